// What the user and the worker are shown is up to date, and is said once.
package transcripts_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	. "pi-goal/e2e/scripted"
	. "pi-goal/e2e/story"
)

func TestAFixInTheChatIsOfferedAnAudit(t *testing.T) {
	s := tell(t)
	s.Send(Checked + "Fix it")
	s.Send("Why did that fail?")
	s.Has(s.Panel(), "The check `")
	s.Lacks(s.Panel(), "/goal audit")

	s.Worker(Do(Fix), Say("It adds now."))
	s.Send("Use a plus")
	s.Has(s.Panel(), "The files have changed since the last audit", "next: to audit them: /goal audit")
	s.Lacks(s.Panel(), "The check `")
	s.Has(s.Send("/goal status"), "Next       to audit them: /goal audit")
	s.Send("/goal audit")
	s.IsComplete()
}

func TestAfterAnEditTheWorkerGetsTheTermsOnce(t *testing.T) {
	s := tell(t)
	s.Worker(Do(StartTests), Done)
	s.Evaluator(Rule("no", "Nothing was done."))
	s.Send("/goal Fix it")
	s.Send(`/goal edit --require "No new dependency"`)
	s.Send("/goal resume")
	sent := func() string { return strings.Join(Last(s.Requests(Worker)).Texts("user"), "\n") }
	assert.Equal(t, 1, strings.Count(sent(), "No new dependency"))
	assert.Equal(t, 1, strings.Count(sent(), "Call start"))

	s.Send("/goal resume")
	assert.Equal(t, 2, strings.Count(sent(), "No new dependency"), "a later resume repeats the terms")
}

func TestADraftIsAcceptedWithAnotherTestCommand(t *testing.T) {
	s := tell(t)
	s.Worker(Do(Goal("propose", "require", []string{"It adds"})))
	told := s.Send("/goal --draft Fix it")
	s.Has(told, "Proposal ready")
	s.Lacks(told+s.Panel(), "not complete", "blocked")

	s.Worker(Do(Fix, Audit))
	s.Send(`/goal accept --suite "` + Check + `"`)
	s.IsComplete()
	assert.Equal(t, Check, s.Get("suites.0"))
	assert.Equal(t, "It adds", s.Get("requirements.1.text"))
}

func TestAReportListsTheCommitsOfItsOwnGoal(t *testing.T) {
	s := tell(t)
	verified(s, "")
	s.Lacks(s.Send("/goal report"), "Commits")
	s.Sh("git commit -qam 'Make *sum* add'")
	shown := s.Send("/goal report")
	s.Has(shown, "### Commits", ` Make \*sum\* add`)
	s.Lacks(shown, "<details>")

	s.Has(s.Send("/goal commit"), "Goal committed")
	s.Sh("echo later > later.txt; git add later.txt; git commit -qm 'Other work'")
	stdout, _, _ := s.CLI("report")
	s.Has(stdout, ` Make \*sum\* add`, "<details>")
	s.Lacks(stdout, "Other work")
}

func TestTheTermsAreRepeatedIfTheEditsMessageIsNotOnTheBranch(t *testing.T) {
	s := tell(t)
	s.Extension("navigate")
	s.Send(Checked + "Fix it")
	s.Send(`/goal edit --require "No new dependency"`)
	s.Send("/go " + Last(s.Entries(`data.seq`)).Get("id").Str)
	s.Send("/goal resume")
	s.Has(Last(s.Requests(Worker)).Body, "No new dependency")
}

func TestARefusedSuiteLeavesTheProposalOpen(t *testing.T) {
	s := tell(t)
	s.Worker(Do(Goal("propose", "require", []string{"It adds"})))
	s.Send(`/goal --draft --keep-tests --suite "` + Check + `" Fix it`)
	told := s.Send("/goal accept --suite none")
	s.Has(told, "--keep-tests needs a command")
	s.Lacks(told, "Proposal accepted")

	s.Worker(Do(Fix, Audit))
	s.Send("/goal accept")
	s.IsComplete()
}
