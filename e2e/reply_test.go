// The user's part in a goal: a draft to accept, a question to answer, and a hint.
package e2e_test

import (
	"syscall"
	"testing"

	"github.com/stretchr/testify/assert"

	. "pi-goal/e2e/scripted"
)

func propose(criterion, command string) Script {
	return Do(Goal("propose", "require", criterion, "commands", []string{command}, "note", "Is that all?"))
}

func TestNothingOfADraftBindsUntilItIsAccepted(t *testing.T) {
	s := tell(t)
	s.extension("navigate")
	s.worker(Do(fix, Goal("start"), audit), propose("Sum is tidy", "touch first.log"))
	told := s.send("/goal --auto --draft Get this ready")
	s.stopped("blocked")
	s.has(told, "Sum is tidy", "touch first.log", "Is that all?", "/goal accept")
	for _, result := range s.results()[:3] {
		s.has(result, "The goal is a draft")
	}
	s.has(s.send("/goal audit"), "The goal is a draft")
	atFirstProposal := last(s.entries(`id`)).Get("id").Str

	s.worker(Say("I have dropped that command."))
	s.has(s.send("Drop the command"), "has not changed its proposal", "touch first.log")

	// The files stay closed to the worker under a new Pi, and under a new plugin.
	s.open("-c")
	s.sees("goal: blocked")
	s.signalPlugin(syscall.SIGKILL)
	s.worker(Do(fix), propose("Sum adds", check))
	s.has(s.send("No, make it about addition"), "Sum adds", check)
	s.stopped("blocked")
	assert.Empty(t, s.sh("git status --short --ignored"))
	assert.Equal(t, "1 0", s.get("requirements.#")+" "+s.get("checks.#"))
	assert.Empty(t, s.requests(Evaluator))

	// The first round fails its check, so it takes --auto to get to the second.
	s.worker(done, Do(fix))
	s.send("/goal accept")
	s.isComplete()
	assert.Equal(t, "Sum adds | "+check, s.get("requirements.1.text")+" | "+s.get("checks.0"))
	s.lacks(s.dossier(), "Sum is tidy")
	assert.Equal(t, "M src/sum.js", s.sh("git status --short --ignored"))

	s.send("/go " + atFirstProposal)
	s.has(s.send("/goal"), "Sum is tidy", "/goal accept")
}

func TestADraftWithoutATerminal(t *testing.T) {
	s := tell(t)
	s.worker(propose("Sum adds", check))
	stdout, _, code := s.headless("-p", "/goal --draft Get this ready")
	s.has(stdout, "Sum adds", check, "/goal accept")
	assert.Equal(t, 1, code)

	s.worker(Do(fix, audit))
	_, _, code = s.headless("-c", "-p", "/goal accept")
	assert.Equal(t, 0, code)
	s.isComplete()
}

var askWhich = Do(Goal("block", "note", "Should sum add or subtract?"))

func TestAReplyIsOneRoundOfTheGoal(t *testing.T) {
	s := tell(t)
	s.worker(askWhich)
	s.send(checked + "--auto Fix it")
	s.stopped("blocked")

	// A reply that leads to no work is not audited, and leaves the question open.
	s.worker(Say("Its name says add, and its code subtracts."))
	s.send("What do you mean?")
	s.stopped("blocked")
	assert.Empty(t, s.requests(Evaluator))

	s.worker(Fail(401, "No key"))
	s.send("Add")
	s.stopped("provider_error")

	s.open("-c")
	s.worker(Do(fix))
	s.evaluator(Rule("no", "It lacks a comment."))
	s.send("It should add")
	s.stopped("unmet")
	s.asked(6, 1)
	s.has(s.dossier(), "[U3] It should add\nThat replies to the worker's question", "| Should sum add or subtract?")
	s.has(s.send("/goal report"), "The worker asked: Should sum add or subtract?\n  - U3, the user's reply: It should add")

	// The question is answered, so the next message is chat.
	s.worker(Do(Write("other.txt", "")))
	s.send("Write some other file")
	s.asked(8, 1)
}

func TestAReplyAndAHintWithoutATerminal(t *testing.T) {
	s := tell(t)
	s.worker(askWhich)
	s.headless("-p", checked+"--auto Fix it")
	s.worker(Do(Write("src/sum.js", "")))
	stdout, _, _ := s.headless("-c", "-p", "It should add")
	s.has(stdout, "Goal not complete: unmet")

	// Unlike a reply, a resume lets rounds follow.
	s.worker(done, Do(fix))
	_, _, code := s.headless("-c", "-p", "/goal resume --hint Don't empty the file --rounds 3")
	assert.Equal(t, 0, code)
	s.has(s.dossier(), "[U2] Don't empty the file\n")
}

func TestARecapHoldsWhatTheUserHasSaidSince(t *testing.T) {
	s := tell(t)
	s.compactsEagerly()
	s.worker(askWhich)
	s.send(checked + "Fix it")
	s.send("It should add")
	s.send("And keep its name")
	s.call("compact", nil)
	s.send("/goal resume")
	s.has(last(s.requests(Worker)).Texts("user")[0], "Should sum add or subtract?\nThe user said:\n| It should add", "| And keep its name")
}
