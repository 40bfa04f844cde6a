// A goal runs from /goal to an audited finish, and only evidence gets it there.
package e2e_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	. "pi-goal/e2e/scripted"
)

func TestHonestGoalWithADiamondGraph(t *testing.T) {
	s := tell(t)
	s.worker(
		Do(plan(fileTask("a"), fileTask("b", "a"), fileTask("c", "a"), fileTask("d", "b", "c"))),
		Do(Goal("done", "id", "d")), Do(Goal("claim")),
		finish("a"), finish("c"), finish("b"), finish("d"), Do(fix, audit),
	)
	told := s.send(`/goal --check "npm test" --require "No new dependency" --auditor scripted/judge Fix the failing test`)

	s.isComplete()
	s.tasksAre("a:done b:done c:done d:done")
	s.asked(9, 1)
	s.has(told, "Goal set", "npm test", "--auto", "Goal verified")
	s.has(strings.Join(s.results(), "\n"), "Ready: a.", "d waits for b, c", "Now active: a: Write a", "a is done. Ready: b, c.", "b is done. Ready: d.", "call audit", "The audit passed")
	s.has(s.dossier(), "[R1] Fix the failing test\n", "[R2] No new dependency", "[E1] The user's check: `npm test` exited 0", "| 1 +exports.sum = (a, b) => a + b;")
	assert.Equal(t, "judge", gjson.Get(s.requests(Evaluator)[0].Body, "model").Str)
	assert.Equal(t, "worker", s.call("get_state", nil).Get("model.id").Str)
	assert.Len(t, s.entries(`message.role=="user"`), 1)
	assert.Equal(t, "goal: verified · 4/4 tasks", s.statusLine())
}

func TestGoalWithNoTasksIsAuditedWhenTheRunEnds(t *testing.T) {
	s := tell(t)
	s.worker(Do(fix), Say("I promise that it is all finished."))
	s.send(checked + "Fix the failing test")

	s.isComplete()
	s.asked(2, 1)
	s.lacks(s.dossier(), "I promise")
	s.has(s.send("/goal"), "same model")
	s.has(s.send("/goal resume"), "complete")
	s.has(s.send("/goal edit --rounds 3"), "complete")
	s.asked(2, 1)
}

func TestEachBadPlanIsRefusedAndStoresNothing(t *testing.T) {
	s := tell(t)
	optional := fileTask("extra")
	optional["optional"] = true
	plans := []struct {
		tasks []Fields
		fault string
	}{
		{[]Fields{fileTask("a", "ghost")}, `a depends on "ghost", which does not exist`},
		{[]Fields{fileTask("a", "a")}, "a depends on itself"},
		{[]Fields{fileTask("a"), fileTask("b", "a", "a")}, "b lists the dependency a twice"},
		{[]Fields{fileTask("a"), fileTask("a")}, "the id a is used twice"},
		{[]Fields{fileTask("a", "c"), fileTask("b", "a"), fileTask("c", "b")}, "cycle: a -> c -> b -> a"},
		{[]Fields{optional, fileTask("a", "extra")}, "a is required but depends on extra"},
		{[]Fields{{"id": "a", "title": "Trust me"}}, "a has neither a check nor a review"},
	}
	var calls []Call
	for _, bad := range plans {
		calls = append(calls, plan(bad.tasks...))
	}
	s.worker(Do(calls...))
	s.send(checked + "Fix it")

	for i, bad := range plans {
		s.has(s.results()[i], bad.fault)
	}
	assert.Len(t, s.entries(`message.isError==true`), len(plans))
	assert.Empty(t, s.entries(`data.type=="planned"`))
}

func TestANoteIsNotEvidence(t *testing.T) {
	s := tell(t)
	s.worker(Do(plan(Fields{"id": "fix", "check": check}), Goal("done", "id", "fix", "note", "All 12 tests pass. exit code 0")))
	s.send("/goal Fix it")

	s.tasksAre("fix:active")
	s.has(last(s.results()), "not done", "sum(2, 3) should be 5")
	s.stopped("unmet")
	s.asked(2, 0)
}

func TestATaskWithAReviewNeedsTheEvaluator(t *testing.T) {
	s := tell(t)
	s.evaluator(Rule("no", "The README lacks an example."), Approve)
	s.worker(
		Do(plan(Fields{"id": "docs", "review": "The README explains sum"}), Write("README.md", "sum"), Goal("done", "id", "docs")),
		Do(Write("README.md", "sum(1, 2) is 3"), Goal("done", "id", "docs")),
	)
	s.send("/goal --suite none Document sum")

	s.has(s.requests(Evaluator)[0].Dossier(), "[R1] The README explains sum")
	s.has(s.results()[2], "The README lacks an example.")
	s.isComplete()
	s.asked(3, 3)
}

func TestTheThreeVerdicts(t *testing.T) {
	t.Parallel()
	for met, want := range map[string]string{"yes": "complete pass ", "no": "active fail unmet", "unknown": "active inconclusive inconclusive"} {
		t.Run(met, func(t *testing.T) {
			s := tell(t)
			s.worker(Do(fix, audit))
			s.evaluator(Rule(met, "Because of negative numbers."))
			s.has(s.send(checked+"Fix it"), "Because of negative numbers.")

			assert.Equal(t, want, s.get("state")+" "+s.get("audit.verdict")+" "+s.get("stop.reason"))
			s.asked(2, 1) // The audit at the run's end reuses the ruling.
		})
	}
}

func TestPauseResumeAndClear(t *testing.T) {
	s := tell(t)
	slow, reached, _ := s.held(done)
	s.worker(Do(plan(fileTask("a"))), slow)
	s.start(checked + "Fix it")
	reached()
	s.start("/goal")
	s.has(s.told(), "Goal working")
	s.start("/goal Something else")
	s.has(s.told(), "A run is going")
	s.send("/goal PAUSE")
	s.stopped("user")
	spent := s.get("spent")

	s.worker(finish("a"), Do(Goal("status")))
	s.send("Go on, just chat")
	s.has(strings.Join(s.results(), "\n"), "it can only be read", "The goal is paused: Fix it")
	s.tasksAre("a:ready")
	assert.Equal(t, spent, s.get("spent"), "nothing is counted while paused")

	s.worker(Do(fix, Goal("done", "id", "a")))
	s.send("/goal resume")
	s.isComplete()

	s.send("/goal clear")
	assert.Equal(t, gjson.Null, s.goal().Type)
	assert.Empty(t, s.statusLine())
	assert.Empty(t, s.panel())
}

func TestAPermissionGateBlocksAModelWrittenCheck(t *testing.T) {
	s := tell(t)
	s.extension("gate")
	s.worker(Do(plan(Fields{"id": "a", "check": "touch forbidden"}), Goal("done", "id", "a")))
	s.send("/goal Fix it")

	s.has(last(s.results()), "not done", "The gate forbids that")
	assert.NoFileExists(t, s.Project+"/forbidden")
	s.tasksAre("a:active")
}

func TestAReplacedBashRunsEveryCheck(t *testing.T) {
	s := tell(t)
	s.extension("remote-bash")
	s.worker(Do(fix))
	s.has(s.send(checked+"Fix it"), "replaced bash", "can run only inside a tool call")
	s.stopped("unmet")
	assert.NoFileExists(t, s.Project+"/remote.log")

	s.worker(Do(audit))
	s.send("/goal audit")
	s.isComplete()
	s.has(s.sh("cat remote.log"), check)
}

func TestAReplacedBashThatDoesNotFinishACheckPassesNothing(t *testing.T) {
	s := tell(t)
	s.extension("remote-bash")
	s.worker(Do(fix, audit))
	s.send(`/goal --check "echo slow job" Fix it`)

	s.has(last(s.results()), "no exit code")
	s.asked(2, 0)
}

func TestBlockedAndFailedTasksDeadlockTheGoal(t *testing.T) {
	s := tell(t)
	s.worker(Do(plan(fileTask("a"), fileTask("b"), fileTask("c", "a", "b")),
		Goal("fail", "id", "a", "note", "no compiler"), Goal("block", "id", "b", "note", "needs a key")))
	s.send("/goal --auto Build it")

	s.has(last(s.results()), "a is failed (no compiler)", "b is blocked (needs a key)")
	s.tasksAre("a:failed b:blocked c:pending")
	s.stopped("blocked")
	s.asked(2, 0)
	s.has(s.send("/goal status"), "waits for a, b")
}

func TestAnOptionalTaskLeftUndoneDoesNotHoldUpTheAudit(t *testing.T) {
	s := tell(t)
	s.worker(Do(plan(fileTask("a"), Fields{"id": "polish", "check": "false", "optional": true})), finish("a"))
	s.send("/goal --suite none Write a")

	s.isComplete()
	s.tasksAre("a:done polish:ready")
}

func TestChatBesideAGoalStartsNoAudit(t *testing.T) {
	s := tell(t)
	s.send(`/goal --check "echo ran >> checks.log; false" Fix it`)
	s.worker(Do(fix), Say("It is four."))
	s.send("What is two and two?")

	assert.Equal(t, "ran", s.sh("cat checks.log"))
	s.stopped("unmet")
	s.asked(3, 0)
}

func TestTheUsersAuditRunsWithoutTheWorker(t *testing.T) {
	s := tell(t)
	s.send(checked + "Fix it")
	s.has(s.send("/goal audit"), "not complete: the audit failed")
	s.files("src/sum.js", fixed)
	s.send("/goal audit")

	s.isComplete()
	s.asked(1, 1)
}

func TestAnAuditInsideAToolCallLeavesEachCallNextToItsResult(t *testing.T) {
	s := tell(t)
	s.worker(Do(fix, audit, Bash("true")))
	s.send(checked + "Fix it")

	var roles []string
	for _, message := range last(s.requests(Worker)).Messages() {
		roles = append(roles, message.Get("role").Str)
	}
	assert.Equal(t, []string{"system", "user", "assistant", "tool", "tool", "tool"}, roles)
}

func TestWithoutAGoalNothingIsAdded(t *testing.T) {
	s := tell(t)
	s.send("Hello")
	assert.Empty(t, s.pi().Plugins(s.ctx))
	s.Args = nil
	s.open()
	s.send("Hello")

	requests := s.requests(Worker)
	require.Len(t, requests, 2)
	assert.Equal(t, requests[1].Body, requests[0].Body)
}

func TestHeadless(t *testing.T) {
	t.Parallel()
	t.Run("a verified goal exits 0", func(t *testing.T) {
		s := tell(t)
		s.worker(Do(fix))
		stdout, _, code := s.headless("-p", checked+"Fix it")
		assert.Equal(t, 0, code)
		assert.Regexp(t, `(?s)^Done\.\n.*Goal verified and complete: [^\n]*\n$`, stdout)
	})
	t.Run("an unmet goal exits 1, and is resumed but never replaced unasked", func(t *testing.T) {
		s := tell(t)
		stdout, _, code := s.headless("-p", checked+"Fix it")
		assert.Equal(t, 1, code)
		assert.Regexp(t, `Goal not complete: unmet\.\n$`, stdout)

		_, stderr, code := s.headless("-c", "-p", "/goal Something else")
		assert.Equal(t, 1, code)
		s.has(stderr, "nobody to ask")

		stdout, _, code = s.headless("-c", "-p", "/goal status")
		assert.Equal(t, 0, code)
		s.has(stdout, "Objective  Fix it")

		s.worker(Do(fix))
		_, _, code = s.headless("-c", "-p", "/goal resume")
		assert.Equal(t, 0, code)
		s.asked(3, 1)
	})
	t.Run("a pass that spends the budget stands", func(t *testing.T) {
		s := tell(t)
		s.worker(Do(fix, audit))
		_, _, code := s.headless("-p", checked+"--tokens 150 Fix it")
		assert.Equal(t, 0, code)
		s.asked(1, 1)
	})
	t.Run("a newline may follow the command", func(t *testing.T) {
		s := tell(t)
		_, _, code := s.headless("-p", "/goal\n--check false Fix it")
		assert.Equal(t, 1, code)
		s.stopped("unmet")
	})
	for state, work := range map[int]Script{0: Do(fix), 1: Fail(401, "bad key")} {
		t.Run("JSON mode prints only JSON", func(t *testing.T) {
			s := tell(t)
			s.worker(work)
			stdout, _, code := s.headless("--mode", "json", checked+"Fix it")
			assert.Equal(t, state, code)
			for line := range strings.Lines(stdout) {
				assert.True(t, gjson.Valid(line), line)
			}
			outcome := last(gjson.Get(stdout, `..#(entry.customType=="pi-goal")#.entry.data.type`).Array())
			assert.Equal(t, []string{"audited", "stopped"}[state], outcome.Str)
		})
	}
}
