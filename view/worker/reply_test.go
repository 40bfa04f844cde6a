package worker_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"pi-goal/goal"
	"pi-goal/goal/measure"
	"pi-goal/goal/ruling"
	"pi-goal/goal/suites"
	"pi-goal/goal/task"
	"pi-goal/internal/testrun"
	"pi-goal/view/internal/given"
	"pi-goal/view/worker"
)

func TestAReplyOnATaskSaysWhatToDoNext(t *testing.T) {
	plan := goal.Planned{Tasks: []task.Spec{{ID: "a", Check: "make"}, {ID: "b", Title: "Second", Review: "Tidy"}, {ID: "c", Check: "lint", DependsOn: []string{"a"}}}}
	done := func(id string, run testrun.Run) goal.TaskChecked {
		return goal.TaskChecked{ID: id, Outcome: goal.Finished, Evidence: &run}
	}
	aDone := done("a", given.Green("make", 1))
	bDone := goal.TaskChecked{ID: "b", Outcome: goal.Finished, RulingResult: given.Ruled(ruling.Yes, "").RulingResult}
	empty := testrun.Run{Command: "lint", Status: testrun.Passed, Tests: &testrun.Report{Runner: testrun.TAP}, Unseen: []string{"/tmp/x"}}
	traced := given.Ruled(ruling.No, "Messy.").RulingResult
	traced.Ruling.Points[0].Traced = true
	for _, c := range []struct {
		events []goal.Event
		ok     bool
		want   string
	}{
		{nil, true, "Planned: 0/3 tasks done. Ready: a, b."},
		{[]goal.Event{goal.Claimed{ID: "a"}}, true, "Now active: a\nCheck: make"},
		{[]goal.Event{goal.Claimed{ID: "b"}}, true, "Now active: b: Second\nReview: Tidy"},
		{[]goal.Event{aDone}, true, "a is done. Ready: c."},
		{[]goal.Event{bDone}, true, "b is done. Next: a."},
		{[]goal.Event{aDone, bDone, done("c", empty)}, true, "c is done. No required task is open: call audit.\nIts check ran no test, which the final audit will question.\n" +
			"The check `lint` runs on /tmp/x, which is ignored or outside the workspace. The audit cannot see those files, and judges only the workspace's own: the work and its checks belong there."},
		{[]goal.Event{bDone, goal.Shelved{ID: "a", State: task.Failed, Note: "no key"}}, true,
			"a is failed. No required task can go on: a is failed (no key). Claim one to try again, change the plan, or call block without an id to ask the user."},
		{[]goal.Event{goal.TaskChecked{ID: "a", Outcome: goal.CheckFailed, Evidence: new(given.Red("make"))}}, false,
			"a is not done: its check `make` exited 1. Fix the cause and send done again.\nFrom the output of `make`:\n| raw output"},
		{[]goal.Event{goal.TaskChecked{ID: "b", Outcome: goal.ReviewFailed, RulingResult: traced}}, false, "b is not done: its review did not pass.\n- R1: Messy. (traced through the code, and not run)\n" +
			"Run a traced input before you change anything. If the code is right, give the task a check that runs it, with plan."},
		{[]goal.Event{goal.TaskChecked{ID: "b", Outcome: goal.NotRuled, RulingResult: goal.RulingResult{Error: "429"}}}, false, "b is not done. 429"},
	} {
		events := append([]goal.Event{plan}, c.events...)
		reply, ok := worker.Reply(given.Goal(t, goal.Contract{}, events...), events[len(events)-1])
		assert.Equal(t, c.want, reply)
		assert.Equal(t, c.ok, ok, c.want)
	}
}

func TestAReplyOnAnAuditSaysWhatTheWorkerCanDo(t *testing.T) {
	const putRight = "Put this right"
	replyUnder := func(contract goal.Contract, audit goal.Audited) string {
		audit = given.Audit(audit)
		reply, ok := worker.Reply(given.Goal(t, contract), audit)
		assert.Equal(t, audit.Verdict == ruling.Pass, ok)
		return reply
	}
	reply := func(audit goal.Audited) string { return replyUnder(goal.Contract{}, audit) }
	faulty := func(proof suites.Proof, checks ...testrun.Run) goal.Audited {
		return goal.Audited{Faults: given.Faults("Red."), Proof: proof, Evidence: checks}
	}
	passedWith := func(gap suites.Gap, results ...suites.Result) goal.Audited {
		audit := given.Ruled(ruling.Yes, "")
		gap.Command = "make"
		audit.Proof = suites.Proof{Gaps: []suites.Gap{gap}, Suites: results}
		return audit
	}
	regression := []suites.Result{{Run: given.Red("make", "old", "new"), Broken: given.Failures("new")}}
	reused := given.Ruled(ruling.Unknown, "Unclear.")
	reused.Reused = true
	noValue := faulty(suites.Proof{})
	noValue.Measurement = &measure.Measurement{Run: given.Red("size")}
	original := suites.Proof{OriginalTests: &suites.Comparison{Command: "make", Conclusion: suites.Fails, Failures: given.Failures("a")}}
	assertMessages(t, map[string]message{
		"a pass":             {reply(given.Ruled(ruling.Yes, "")), parts("The audit passed"), parts("Tell them")},
		"an accepted gap":    {got: reply(passedWith(suites.Gap{Kind: suites.GapNonePassed, Accepted: true})), has: parts("The audit passed", "not proven:\n- `make` fails")},
		"no verdict":         {got: reply(goal.Audited{RulingResult: goal.RulingResult{Error: "429"}}), has: parts("not complete. 429\nThis is no fault of your work")},
		"a fault":            {got: reply(faulty(suites.Proof{})), has: parts("The audit failed:\n- Red.\n" + putRight)},
		"an old ruling":      {got: reply(reused), has: parts("was inconclusive (R1 is the objective):\n- R1 cannot be told: Unclear.\nThis is the earlier ruling", putRight)},
		"audit only":         {replyUnder(goal.Contract{AuditOnly: true}, faulty(suites.Proof{})), parts("That is the result."), parts(putRight)},
		"a regression":       {reply(faulty(suites.Proof{Suites: regression})), parts("Failing in `make`:\n| new\n|   new is wrong\nIf your work is not the cause"), parts("old", "raw output")},
		"others' commits":    {reply(faulty(suites.Proof{Suites: regression, Arrived: &suites.Arrival{}})), parts("Commits by others"), parts("service")},
		"red before":         {got: reply(faulty(suites.Proof{RedBefore: []string{"make"}})), has: parts("failed before the goal too")},
		"a crash":            {got: reply(faulty(suites.Proof{}, given.Red("make", ""))), has: parts("Failing in `make`", "From the output of `make`:\n| raw output")},
		"four red checks":    {reply(faulty(suites.Proof{}, given.Red("a"), given.Red("b"), given.Red("c"), given.Red("d"))), parts("`a`", "`b`", "`c`"), parts("`d`")},
		"no value":           {got: reply(noValue), has: parts("From the output of `size`")},
		"the original tests": {got: replyUnder(goal.Contract{KeepTests: true, Suite: []string{"make"}}, faulty(original)), has: parts("Failing in `make`, in a copy that has your code")},
		"no command":         {reply(faulty(suites.Proof{AsksForCommand: true})), parts("cannot go on yet", "in another call of audit"), parts("Red.", putRight)},
		"a red gap": {reply(passedWith(suites.Gap{Kind: suites.GapUnknownPast}, suites.Result{Run: given.Red("make", "a")})),
			parts("this is not proven:\n- `make` fails", "a is wrong\nIf your work is why", "Only they can accept that."), parts(putRight, "If you know a command")},
		"a gap for a command": {reply(passedWith(suites.Gap{Kind: suites.GapNonePassed})), parts("If you know a command", "Only they"), parts("If your work is why")},
		"a gap for a call": {reply(passedWith(suites.Gap{Kind: suites.GapNotRun}, suites.Result{Run: testrun.Run{Cause: testrun.Cause{Kind: testrun.NoCall}}})),
			parts("and the tests will run."), parts("Only they")},
	})
}

func TestAReplyOnStartSaysWhichTestsAreRedAlready(t *testing.T) {
	g := given.After(t, goal.Set{Contract: goal.Contract{Checks: []string{"check"}}, Found: []suites.Suite{{Candidates: []string{"make", "other"}}}})
	reply := func(event goal.TestedBefore) string {
		got, ok := worker.Reply(g, event)
		assert.Equal(t, len(event.Refused) == 0, ok)
		return got
	}
	ran := func(runs ...testrun.Run) string { return reply(goal.TestedBefore{Runs: runs}) }
	refused := []testrun.Run{{Command: "x", Cause: testrun.Cause{Kind: testrun.NoTests}}}
	assert.Equal(t, "`make`: 2 passed.\nNow do the work.", ran(given.Green("make", 2), given.Red("other")))
	assertMessages(t, map[string]message{
		"a red suite": {got: ran(given.Red("make", "a")), has: parts("only if the goal asks for it:\n| a\n")},
		"a red check": {got: ran(given.Red("check", "a")), has: parts("because this check must pass:\n| a\n")},
		"no names":    {got: ran(given.Red("make")), has: parts("| raw output")},
		"unsafe":      {got: reply(goal.TestedBefore{Unsafe: "mail"}), has: parts("run nowhere in this goal")},
		"too late":    {got: reply(goal.TestedBefore{TooLate: testrun.Cause{Kind: testrun.WorkBegun}}), has: parts("in place, because files may have changed.")},
		"commands":    {got: reply(goal.TestedBefore{Refused: refused, Added: []string{"a", "b"}}), has: parts("not added: `x`: it runs no test.", "also run `a`, `b`, and", "Now do")},
		"a gap": {reply(goal.TestedBefore{Refused: refused, Gaps: []suites.Gap{{Kind: suites.GapNonePassed, Command: "make"}}}),
			parts("cannot do that for these yet:\n- `make` fails", "another call of start"), parts("Now do")},
	})
}

func TestTheStatusIsOfTheGoalOrOfOneTask(t *testing.T) {
	plan := goal.Planned{Tasks: []task.Spec{{ID: "a", Title: "First", Check: "make"}, {ID: "b", Title: "Second", Review: "Tidy", DependsOn: []string{"a"}}}}
	red := goal.TaskChecked{ID: "a", Outcome: goal.CheckFailed, Note: "Tried.", Evidence: new(given.Red("make"))}
	g := given.Goal(t, goal.Contract{Suite: noSuite, Checks: []string{"lint"}}, given.Ruled(ruling.No, "Wrong."), plan, red)
	for id, want := range map[string]string{
		"": "The goal is active: Fix it\nMust exit 0: lint\nTasks: 0/2 done.\n- a: First (active; its check exited 1)\n- b: Second (waits for a)\n" +
			"The last audit left unmet:\n- R1: Wrong.\nNext: a.",
		"a": "a (active; its check exited 1): First\nNote: Tried.\nCheck: make\nIts check last exited 1.\nFrom the output of `make`:\n| raw output",
		"b": "b (waits for a): Second\nDepends on: a\nReview: Tidy",
	} {
		status, err := worker.Status(g, id)
		require.NoError(t, err)
		assert.Equal(t, want, status)
	}
	_, err := worker.Status(g, "unknown")
	require.Error(t, err)

	status, _ := worker.Status(given.Goal(t, goal.Contract{Suite: noSuite}, given.Ruled(ruling.Yes, "")), "")
	assert.Equal(t, "The goal is complete: Fix it", status)
	status, _ = worker.Status(given.Goal(t, goal.Contract{Draft: true}), "")
	assert.Contains(t, status, "It is a draft.")
}
