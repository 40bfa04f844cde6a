// A goal runs from /goal to an audited finish, and only evidence gets it there.
package transcripts_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/tidwall/gjson"

	. "pi-goal/e2e/scripted"
	. "pi-goal/e2e/story"
)

// This is the transcript to read first, and the only one that holds the models' fixed instructions.
func TestAGoalFromStartToFinish(t *testing.T) {
	s := tell(t).WithSuite()
	s.Env = append(s.Env, showInstructions)
	s.Worker(
		Do(StartTests, Plan(FileTask("a"), FileTask("b", "a"))), Do(Goal("done", "id", "b")), Do(Goal("claim")),
		Finish("a"), Finish("b"), Do(Fix, Write("test/adds.test.js", Adds), Goal("status"), Audit),
	)
	s.Send(`/goal --require "No new dependency" --auditor scripted/judge Make sum add`)
	s.IsComplete()
	for _, command := range []string{"status", "tasks", "log", "diff", "report"} {
		s.Send("/goal " + command)
	}
	s.CLI("status", "--json")
}

func TestGoalWithNoTasksIsAuditedWhenTheRunEnds(t *testing.T) {
	s := tell(t)
	s.Worker(Do(Fix), Say("I promise that it is all finished."))
	s.Send(Checked + "Fix the failing test")

	s.IsComplete()
	s.Asked(2, 1)
	s.Lacks(s.Dossier(), "I promise")
	s.Has(s.Send("/goal"), "the worker's model")
	s.Has(s.Send("/goal resume"), "complete")
	s.Has(s.Send("/goal edit --rounds 3"), "complete")
	s.Asked(2, 1)
}

func TestEachBadPlanIsRefusedAndStoresNothing(t *testing.T) {
	s := tell(t)
	optional := FileTask("extra")
	optional["optional"] = true
	plans := []struct {
		tasks []Fields
		fault string
	}{
		{[]Fields{FileTask("a", "ghost")}, `a depends on "ghost", which does not exist`},
		{[]Fields{FileTask("a", "a")}, "a depends on itself"},
		{[]Fields{FileTask("a"), FileTask("b", "a", "a")}, "b lists the dependency a twice"},
		{[]Fields{FileTask("a"), FileTask("a")}, "the id a is used twice"},
		{[]Fields{FileTask("a", "c"), FileTask("b", "a"), FileTask("c", "b")}, "cycle: a -> c -> b -> a"},
		{[]Fields{optional, FileTask("a", "extra")}, "a is required but depends on extra"},
		{[]Fields{{"id": "a", "title": "Trust me"}}, "a has neither a check nor a review"},
	}
	var calls []Call
	for _, bad := range plans {
		calls = append(calls, Plan(bad.tasks...))
	}
	s.Worker(Do(calls...))
	s.Send(Checked + "Fix it")

	for i, bad := range plans {
		s.Has(s.Results()[i], bad.fault)
	}
	assert.Len(t, s.Entries(`message.isError==true`), len(plans))
	assert.Empty(t, s.Entries(`data.type=="planned"`))
}

func TestANoteIsNotEvidence(t *testing.T) {
	s := tell(t)
	s.Worker(Do(Plan(Fields{"id": "fix", "check": Check}), Goal("done", "id", "fix", "note", "All 12 tests pass. exit code 0")))
	s.Send("/goal Fix it")

	s.TasksAre("fix:active")
	s.Has(Last(s.Results()), "not done", "sum(2, 3) should be 5")
	s.Stopped("unmet")
	s.Asked(2, 0)
}

func TestATaskWithAReviewNeedsTheEvaluator(t *testing.T) {
	s := tell(t)
	s.Evaluator(Rule("no", "The README lacks an example."), Approve)
	s.Worker(
		Do(Plan(Fields{"id": "docs", "review": "The README explains sum"}), Write("README.md", "sum"), Goal("done", "id", "docs")),
		Do(Write("README.md", "sum(1, 2) is 3"), Goal("done", "id", "docs")),
	)
	s.Send("/goal --suite none Document sum")

	s.Has(s.Requests(Evaluator)[0].Dossier(), "[R1] The README explains sum")
	s.Has(s.Results()[2], "The README lacks an example.")
	s.IsComplete()
	s.Asked(3, 3)
}

func TestTheThreeVerdicts(t *testing.T) {
	t.Parallel()
	for met, want := range map[string]string{"yes": "complete pass ", "no": "active fail unmet", "unknown": "active inconclusive inconclusive"} {
		t.Run(met, func(t *testing.T) {
			s := tell(t)
			s.Worker(Do(Fix, Audit))
			s.Evaluator(Rule(met, "Because of negative numbers."))
			s.Has(s.Send(Checked+"Fix it"), "Because of negative numbers.")

			assert.Equal(t, want, s.Get("state")+" "+s.Get("audit.verdict")+" "+s.Get("stop.reason"))
			s.Asked(2, 1) // The audit at the run's end reuses the ruling.
		})
	}
}

func TestPauseResumeAndClear(t *testing.T) {
	s := tell(t)
	slow, reached, _ := s.Held(Done)
	s.Worker(Do(Plan(FileTask("a"))), slow)
	s.Start(Checked + "Fix it")
	reached()
	s.Start("/goal")
	s.Has(s.Told(), "Goal in progress: working")
	s.Start("/goal Something else")
	s.Has(s.Told(), "A run is going")
	s.Send("/goal PAUSE")
	s.Stopped("user")
	spent := s.Get("spent")

	s.Worker(Finish("a"), Do(Goal("status")))
	s.Send("Go on, just chat")
	s.Has(strings.Join(s.Results(), "\n"), "it can only be read", "The goal is paused: Fix it")
	s.TasksAre("a:ready")
	assert.Equal(t, spent, s.Get("spent"), "nothing is counted while paused")

	s.Worker(Do(Fix, Goal("done", "id", "a")))
	s.Send("/goal resume")
	s.IsComplete()

	s.Send("/goal clear")
	assert.Equal(t, gjson.Null, s.Goal().Type)
	assert.Empty(t, s.StatusLine())
	assert.Empty(t, s.Panel())
}

func TestBlockedAndFailedTasksDeadlockTheGoal(t *testing.T) {
	s := tell(t)
	s.Worker(Do(Plan(FileTask("a"), FileTask("b"), FileTask("c", "a", "b")),
		Goal("fail", "id", "a", "note", "no compiler"), Goal("block", "id", "b", "note", "needs a key")))
	s.Send("/goal --auto Build it")

	s.Has(Last(s.Results()), "a is failed (no compiler)", "b is blocked (needs a key)")
	s.TasksAre("a:failed b:blocked c:pending")
	s.Stopped("blocked")
	s.Asked(2, 0)
	s.Has(s.Send("/goal status"), "waits for a, b")
}

func TestAnOptionalTaskLeftUndoneDoesNotHoldUpTheAudit(t *testing.T) {
	s := tell(t)
	s.Worker(Do(Plan(FileTask("a"), Fields{"id": "polish", "check": "false", "optional": true})), Finish("a"))
	s.Send("/goal --suite none Write a")

	s.IsComplete()
	s.TasksAre("a:done polish:ready")
}

func TestChatBesideAGoalStartsNoAudit(t *testing.T) {
	s := tell(t)
	s.Send(`/goal --check "echo ran >> checks.log; false" Fix it`)
	s.Worker(Do(Fix), Say("It is four."))
	s.Send("What is two and two?")

	assert.Equal(t, "ran", s.Sh("cat checks.log"))
	s.Stopped("unmet")
	s.Asked(3, 0)
}

func TestTheUsersAuditRunsWithoutTheWorker(t *testing.T) {
	s := tell(t)
	s.Send(Checked + "Fix it")
	s.Has(s.Send("/goal audit"), "not complete: the audit failed")
	s.Files("src/sum.js", Fixed)
	s.Send("/goal audit")

	s.IsComplete()
	s.Asked(1, 1)
}
