// The user's part in a goal: a draft to accept, a question to answer, and a hint.
package transcripts_test

import (
	"syscall"
	"testing"

	"github.com/stretchr/testify/assert"

	. "pi-goal/e2e/scripted"
	. "pi-goal/e2e/story"
)

func propose(criterion, command string) Script {
	return Do(Goal("propose", "require", criterion, "commands", []string{command}, "note", "Is that all?"))
}

func TestNothingOfADraftBindsUntilItIsAccepted(t *testing.T) {
	s := tell(t)
	s.Extension("navigate")
	s.Worker(Do(Fix, Goal("start"), Audit), propose("Sum is tidy", "touch first.log"))
	told := s.Send("/goal --auto --draft Get this ready")
	s.Stopped("blocked")
	s.Has(told, "Sum is tidy", "touch first.log", "Is that all?", "/goal accept")
	for _, result := range s.Results()[:3] {
		s.Has(result, "The goal is a draft")
	}
	s.Has(s.Send("/goal audit"), "The goal is a draft")
	atFirstProposal := Last(s.Entries(`id`)).Get("id").Str

	s.Worker(Say("I have dropped that command."))
	s.Has(s.Send("Drop the command"), "has not changed its proposal", "touch first.log")

	// The files stay closed to the worker under a new Pi, and under a new plugin.
	s.Open("-c")
	s.Sees("goal: waiting for you")
	endPlugin(s, syscall.SIGKILL)
	s.Worker(Do(Fix), propose("Sum adds", Check))
	s.Has(s.Send("No, make it about addition"), "Sum adds", Check)
	s.Stopped("blocked")
	assert.Empty(t, s.Sh("git status --short --ignored"))
	assert.Equal(t, "1 0", s.Get("requirements.#")+" "+s.Get("checks.#"))
	assert.Empty(t, s.Requests(Evaluator))

	// The first round fails its check, so it takes --auto to get to the second.
	s.Worker(Done, Do(Fix))
	s.Send("/goal accept")
	s.IsComplete()
	assert.Equal(t, "Sum adds | "+Check, s.Get("requirements.1.text")+" | "+s.Get("checks.0"))
	s.Lacks(s.Dossier(), "Sum is tidy")
	assert.Equal(t, "M src/sum.js", s.Sh("git status --short --ignored"))

	s.Send("/go " + atFirstProposal)
	s.Has(s.Send("/goal"), "Sum is tidy", "/goal accept")
}

func TestADraftWithoutATerminal(t *testing.T) {
	s := tell(t)
	s.Worker(propose("Sum adds", Check))
	stdout, _, code := s.Headless("-p", "/goal --draft Get this ready")
	s.Has(stdout, "Sum adds", Check, "/goal accept")
	assert.Equal(t, 1, code)

	s.Worker(Do(Fix, Audit))
	_, _, code = s.Headless("-c", "-p", "/goal accept")
	assert.Equal(t, 0, code)
	s.IsComplete()
}

func TestAReplyIsOneRoundOfTheGoal(t *testing.T) {
	s := tell(t)
	s.Worker(AskWhich)
	s.Send(Checked + "--auto Fix it")
	s.Stopped("blocked")

	// A reply that leads to no work is not audited, and leaves the question open.
	s.Worker(Say("Its name says add, and its code subtracts."))
	s.Send("What do you mean?")
	s.Stopped("blocked")
	assert.Empty(t, s.Requests(Evaluator))

	s.Worker(Fail(401, "No key"))
	s.Send("Add")
	s.Stopped("provider_error")

	s.Open("-c")
	s.Worker(Do(Fix))
	s.Evaluator(Rule("no", "It lacks a comment."))
	s.Send("It should add")
	s.Stopped("unmet")
	s.Asked(6, 1)
	s.Has(s.Dossier(), "[U3] It should add\nThat replies to the worker's question", "| Should sum add or subtract?")
	s.Has(s.Send("/goal report"), "The worker asked: Should sum add or subtract?\n  - U3, the user's reply: It should add")

	// The question is answered, so the next message is chat.
	s.Worker(Do(Write("other.txt", "")))
	s.Send("Write some other file")
	s.Asked(8, 1)
}

func TestAReplyAndAHintWithoutATerminal(t *testing.T) {
	s := tell(t)
	s.Worker(AskWhich)
	s.Headless("-p", Checked+"--auto Fix it")
	s.Worker(Do(Write("src/sum.js", "")))
	stdout, _, _ := s.Headless("-c", "-p", "It should add")
	s.Has(stdout, "Goal not complete: unmet")

	// Unlike a reply, a resume lets rounds follow.
	s.Worker(Done, Do(Fix))
	_, _, code := s.Headless("-c", "-p", "/goal resume --hint Don't empty the file --rounds 3")
	assert.Equal(t, 0, code)
	s.Has(s.Dossier(), "[U2] Don't empty the file\n")
}

func TestARecapHoldsWhatTheUserHasSaidSince(t *testing.T) {
	s := tell(t)
	s.CompactsEagerly()
	s.Worker(AskWhich)
	s.Send(Checked + "Fix it")
	s.Send("It should add")
	s.Send("And keep its name")
	s.Call("compact", nil)
	s.Send("/goal resume")
	s.Has(Last(s.Requests(Worker)).Texts("user")[0], "Should sum add or subtract?\nThe user said:\n| It should add", "| And keep its name")
}
