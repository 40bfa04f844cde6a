package view_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"pi-goal/goal"
	"pi-goal/goal/measure"
	"pi-goal/goal/ruling"
	"pi-goal/goal/suites"
	"pi-goal/goal/task"
	"pi-goal/internal/testrun"
	"pi-goal/internal/text"
	"pi-goal/view"
	"pi-goal/view/internal/given"
)

var spentBudget = goal.BudgetUse{Spent: goal.Spend{Tokens: 1200, Cost: 1}, Limit: goal.Spend{Tokens: 1000, Cost: 2}}

func TestEachFaultSaysWhatIsWrongAndOnlyTheWorkerGetsAdvice(t *testing.T) {
	const callAudit = "The worker must call audit."
	run := testrun.Run{Command: "make", Status: testrun.Failed, Exit: 2}
	tests := text.Shorten(testrun.IDs(given.Failures("a", "b", "c")), 2)
	tasks := text.Shorten([]task.Summary{{ID: "t1", State: task.Ready}, {ID: "t2", State: task.Failed, Note: "no key"}}, 2)
	protected := func(change goal.ProtectedChange) goal.Fault {
		change.Path = "a.lock"
		change.How = "removed"
		return goal.Fault{Kind: goal.FaultProtected, Change: change}
	}
	for _, c := range []struct {
		fault         goal.Fault
		wrong, advice string
	}{
		{goal.Fault{Kind: goal.FaultOpenTasks, Tasks: tasks}, "Required tasks are not done: t1 is ready; t2 is failed (no key).", ""},
		{goal.Fault{Kind: goal.FaultCheck, Run: run}, "The check `make` exited 2.", ""},
		{goal.Fault{Kind: goal.FaultCheck, Run: run, Tests: tests, Tasks: tasks}, "The check `make` exited 2. Failing: a; b; and 1 more. It passed before, so this reopens t1, t2.", ""},
		{goal.Fault{Kind: goal.FaultBroken, Run: run, Tests: tests}, "Tests that worked before the goal now fail: a; b; and 1 more (`make`).", ""},
		{goal.Fault{Kind: goal.FaultHang, Run: run, Detail: "They took 2s before."}, "The tests (`make`) now hang. They took 2s before.", ""},
		{goal.Fault{Kind: goal.FaultLostTests, Lost: suites.LostTests{Count: 2}}, "The original tests must still pass (--keep-tests), and on the new code some no longer run: 2 tests.", ""},
		{goal.Fault{Kind: goal.FaultOriginalTests}, "The original tests must still pass (--keep-tests), and on the new code they do not.", ""},
		{goal.Fault{Kind: goal.FaultOriginalTests, Tests: tests}, "The original tests must still pass (--keep-tests), and on the new code they do not: a; b; and 1 more.", ""},
		{protected(goal.ProtectedChange{}), "The protected file a.lock was removed.", "pi-goal cannot put it back. Call block, and tell the user."},
		{protected(goal.ProtectedChange{UndoCommand: "cp x a.lock"}), "The protected file a.lock was removed.",
			"If you did not do that, leave it and call block. If you did, this undoes it and deletes nothing. Undo that with:\ncp x a.lock"},
		{protected(goal.ProtectedChange{ByCheck: true, FromOthers: true}), "The protected file a.lock was removed by a check.",
			"If that is harmless, the user can narrow --protect with /goal edit. That came with commits that are not yours. " +
				"Leave it as it is, and call block: the user can accept it with /goal edit --rebaseline."},
		{goal.Fault{Kind: goal.FaultMoreProtected, Files: text.Shortened[string]{Count: 3}}, "3 more protected files changed too; a later audit names them.", ""},
		{goal.Fault{Kind: goal.FaultProtectedUnknown, Detail: "The cache is gone."}, "The protected files cannot be compared. The cache is gone.", "The user can accept them as they are with /goal edit --rebaseline."},
		{goal.Fault{Kind: goal.FaultNoValue, Run: run, Detail: "printed no number"}, "There is no measurement: `make` printed no number.", ""},
		{goal.Fault{Kind: goal.FaultTargetMissed, Value: 7, Target: measure.Target{Value: 9, AtLeast: true}}, "The measure is 7, and the target is at least 9.", ""},
		{goal.Fault{Kind: goal.FaultCheckNeedsCall, Run: testrun.Run{Command: "make", Author: testrun.ByUser}}, "The check `make` must go through the bash tool, and can run only inside a tool call.", callAudit},
		{goal.Fault{Kind: goal.FaultCheckNeedsCall, Run: run}, "The check `make` has not passed on the files as they are now, and can run only inside a tool call.", callAudit},
		{goal.Fault{Kind: goal.FaultSuiteNeedsCall, Run: run}, "The tests (`make`) can run only inside a tool call.", callAudit},
		{goal.Fault{Kind: goal.FaultTrialNeedsCall, Run: testrun.Run{Place: testrun.OnBaseline}}, "A trial of the tests on the original files can run only inside a tool call.", callAudit},
		{goal.Fault{Kind: goal.FaultMeasureNeedsCall}, "The measure must go through the replaced bash tool, and can run only inside a tool call.", callAudit},
		{goal.Fault{Kind: goal.FaultNoAuditsLeft}, "All the evaluator audits that --rounds allows are used.", "The user can grant more with /goal resume."},
		{goal.Fault{Kind: goal.FaultBudgetSpent, Budget: spentBudget}, "The budget was spent (1,200 of 1,000 tokens) before the evaluator ruled.", ""},
		{goal.Fault{Kind: goal.FaultChangedInRuling}, "The pass is void, because files changed while the evaluator ruled: protected ones.", "Stop whatever is writing them, and try again."},
		{goal.Fault{Kind: goal.FaultChangedInRuling, Files: text.Shorten([]string{"a", "b"}, 2)}, "The pass is void, because files changed while the evaluator ruled: a, b.", "Stop whatever is writing them, and try again."},
		{goal.Fault{Kind: goal.FaultMessageInRuling}, "The pass is void, because the user sent a message while the evaluator ruled.", "Act on that first."},
		{goal.Fault{Kind: goal.FaultRecorded, Detail: "An old sentence."}, "An old sentence.", ""},
	} {
		assert.Equal(t, c.wrong, view.FaultForUser(c.fault))
		assert.Equal(t, strings.TrimSpace(c.wrong+"\n"+c.advice), view.FaultForWorker(c.fault))
	}
}

func TestEachStopSaysAllThatItRecords(t *testing.T) {
	const refused = " The last bash call was refused: Denied."
	stall := goal.Stall{Tool: "bash", Refusal: "Denied."}
	tasks := text.Shorten([]task.Summary{{ID: "t1", State: task.Blocked}}, 1)
	for _, c := range []struct {
		stop goal.Stop
		want string
	}{
		{goal.Stop{Kind: goal.WhyPaused}, "You paused the goal."},
		{goal.Stop{Kind: goal.WhyError, Detail: "429"}, "429"},
		{goal.Stop{Kind: goal.WhyBudgetSpent, Budget: spentBudget}, "Spent 1,200 of 1,000 tokens."},
		{goal.Stop{Kind: goal.WhyDeadlock, Tasks: tasks}, "No required task can go on: t1 is blocked."},
		{goal.Stop{Kind: goal.WhyStuck, Stall: stall}, "For ten replies in a row no tool call was allowed to run." + refused},
		{goal.Stop{Kind: goal.WhyStuck, Stall: goal.Stall{Cycle: 1, Tool: "read"}}, "The same read call gave the same result ten times in a row."},
		{goal.Stop{Kind: goal.WhyStuck, Stall: goal.Stall{Cycle: 2}}, "The same 2 replies came round ten times in a row, and their tool calls gave the same results."},
		{goal.Stop{Kind: goal.WhyNoChange}, "Three rounds in a row changed no file and finished no task."},
		{goal.Stop{Kind: goal.WhyNothingNew, Stall: stall}, "Three rounds in a row tried nothing new and finished no task." + refused},
		{goal.Stop{Kind: goal.WhyOnlyDiary, Files: []string{"a.md", "b.md"}}, "Three rounds in a row finished no task and left the same tests red. The last only added to a.md, b.md."},
		{goal.Stop{Kind: goal.WhyVoidTwice, Detail: "db", Files: []string{"*.tmp"}}, "db changed during two rulings, and made both passes void.\n" +
			"If it changes by itself, and is neither protected nor named in the objective:\n" + `/goal edit --ignore "*.tmp" --ignore "db"`},
		{goal.Stop{Kind: goal.WhyUndone, Flaw: measure.Flaw{Kind: measure.FlawWorse, Value: 5, Best: 3}}, "The last round was undone, because 5 is worse than the best, 3."},
		{goal.Stop{Kind: goal.WhyOpenTasks, Tasks: tasks, Rounds: 1}, "Used 1 round.\nTasks still open: t1."},
		{goal.Stop{Kind: goal.WhyAuditUnmet, Audits: 1, Unmet: goal.Unmet{Faults: given.Faults("Red."), Gaps: 1}},
			"Used 1 evaluator audit.\nRed.\nThe evaluator has passed the work, but the audit leaves 1 gap."},
		{goal.Stop{Kind: goal.WhyNoAudit, Overlong: true}, "The round was ended after 300 replies in which no task was done.\nThe run ended before an audit could rule."},
		{goal.Stop{Kind: goal.WhyRestored, Detail: "2"}, "The last round ended without a pass. Checkpoint 2 has been restored since."},
	} {
		assert.Equal(t, c.want, view.StopInFull(c.stop))
	}
}

func TestAStopDoesNotRepeatWhatItsHeadlineOrItsRowsSay(t *testing.T) {
	failed := given.Ruled(ruling.No, "Wrong.")
	planned := goal.Planned{Tasks: []task.Spec{{ID: "a", Check: "make"}}}
	outOfRounds := goal.Stopped{Stop: goal.Stop{Reason: goal.StopMaxRounds, Rounds: 10, Detail: "The detail."}}
	for _, c := range []struct {
		events           []goal.Event
		headline, detail string
	}{
		{nil, "interrupted", "The record ends during a run: it is still going in Pi, or was cut off."},
		{[]goal.Event{given.Stopped(goal.StopUser)}, "paused", ""},
		{[]goal.Event{given.Stopped(goal.StopAborted)}, "the run was aborted", ""},
		{[]goal.Event{given.Stopped(goal.StopBudget)}, "paused", "The budget was spent, and has been raised since."},
		{[]goal.Event{given.Stopped(goal.StopUnmet)}, "the worker has stopped", "The detail."},
		{[]goal.Event{failed, given.Stopped(goal.StopUnmet)}, "the audit failed", ""},
		{[]goal.Event{failed, given.Stopped(goal.StopInconclusive)}, "the evaluator cannot tell", ""},
		{[]goal.Event{failed, given.Stopped(goal.StopStalled)}, "the work has stalled", "The detail."},
		{[]goal.Event{failed, planned, given.Stopped(goal.StopUnmet)}, "tasks are still open", ""},
		{[]goal.Event{planned, given.Stopped(goal.StopProvider)}, "the model's provider failed", "The detail."},
		{[]goal.Event{outOfRounds}, "out of rounds", "Used 10 rounds.\nThe detail."},
		{[]goal.Event{failed, outOfRounds}, "out of rounds", "Used 10 rounds."},
		{[]goal.Event{planned, outOfRounds}, "out of rounds", "Used 10 rounds."},
		{[]goal.Event{given.Stopped(goal.StopBlocked)}, "the work is blocked", "The detail."},
		{[]goal.Event{goal.HandedOver{Note: "Which?"}, given.Stopped(goal.StopBlocked)}, "the worker has a question", ""},
	} {
		g := given.Goal(t, goal.Contract{}, c.events...)
		assert.Equal(t, c.headline, view.StopInWords(g))
		assert.Equal(t, c.detail, view.StopDetail(g), c.headline)
	}
}

func TestEachGapSaysWhatIsNotProven(t *testing.T) {
	noTrials := testrun.Cause{Kind: testrun.NoTrials}
	tests := testrun.IDs(given.Failures("a", "b"))
	for want, gap := range map[string]suites.Gap{
		"The original tests were not run, because the worker says that they are unsafe to run (they send mail).": {
			Kind: suites.GapNotRun, Cause: testrun.Cause{Kind: testrun.Unsafe, Detail: "they send mail"}},
		"The tests of `make` were not run, because files may have changed.":         {Kind: suites.GapNotRun, Command: "make", Cause: testrun.Cause{Kind: testrun.WorkBegun}},
		"The tests of `make` were not run, because a.go has changed.":               {Kind: suites.GapNotRun, Command: "make", Cause: testrun.Cause{Kind: testrun.WorkBegun, Detail: "a.go"}},
		"No command has been seen to run these Go tests: a, b, c.":                  {Kind: suites.GapUncovered, Language: "Go", Paths: []string{"a", "b", "c"}, Count: 3},
		"No command has been seen to run these Go tests: a, b, c and 1 more.":       {Kind: suites.GapUncovered, Language: "Go", Paths: []string{"a", "b", "c", "d"}, Count: 4},
		"`make` fails, and pi-goal cannot read from its output which tests failed.": {Kind: suites.GapUnreadable, Command: "make"},
		"pi-goal cannot read the output of `make`, and it may exit 0 although tests fail.": {
			Kind: suites.GapUnreadable, Command: "make", Cause: testrun.Cause{Kind: testrun.HiddenExit}},
		"`make` may have stopped before its last test, so the later ones may not have run.": {Kind: suites.GapStoppedEarly, Command: "make"},
		"`make` fails, and no test passes in it.":                                           {Kind: suites.GapNonePassed, Command: "make"},
		"`make` fails (a; b), and whether the work is why is not known, because no run on the original files shows the same failure.": {
			Kind: suites.GapUnknownPast, Command: "make", Tests: tests},
		"`make` fails (a; b), and whether the work is why is not known, because --no-trials forbids a run in a copy.": {
			Kind: suites.GapUnknownPast, Command: "make", Tests: tests, Cause: noTrials},
		"`make` no longer runs 2 tests that ran before the goal.":                                      {Kind: suites.GapLost, Command: "make", Count: 2},
		"`make` fails (a; b), which may be a test that passed before under another name.":              {Kind: suites.GapMayBeRenamed, Command: "make", Tests: tests},
		"Files changed during or after the last run of `make`, so it has not run on them as they are.": {Kind: suites.GapUnsettled, Command: "make"},
		"Tests were edited, and --keep-tests could not run the original ones on the new code, because --no-trials forbids a run in a copy.": {
			Kind: suites.GapKeptTests, Cause: noTrials},
		"An old sentence.": {Kind: suites.GapRecorded, Cause: testrun.Cause{Kind: testrun.Recorded, Detail: "An old sentence."}},
	} {
		assert.Equal(t, want, view.GapInWords(gap))
	}
}

func TestFlawsObstaclesAndTrialsAreClauses(t *testing.T) {
	for _, c := range []struct{ want, got string }{
		{"the check `make` fails", view.FlawInWords(measure.Flaw{Kind: measure.FlawBrokenCheck, Detail: "make"})},
		{"a test is broken", view.FlawInWords(measure.Flaw{Kind: measure.FlawBrokenTest, Detail: "unused"})},
		{"an old clause", view.FlawInWords(measure.Flaw{Kind: measure.FlawRecorded, Detail: "an old clause"})},
		{"the measure itself was changed (a.sh, b.sh)", view.FlawOfValue(measure.Value{Measurement: measure.Measurement{Samples: []float64{1}, ChangedParts: []string{"a.sh", "b.sh"}}})},
		{"there is no measurement", view.FlawOfValue(measure.Value{})},
		{"HEAD has moved since the best round, by commits that may not be the worker's", view.ObstacleInWords(measure.Obstacle{Kind: measure.HeadMoved})},
		{"the disk is full", view.ObstacleInWords(measure.Obstacle{Kind: measure.RestoreFailed, Detail: "the disk is full"})},
		{"the new code with the original tests", view.FilesOfTrial(testrun.OnOriginalTests)},
		{"the original code with the new tests", view.FilesOfTrial(testrun.OnOriginalCode)},
		{"a copy of the current files", view.FilesOfTrial(testrun.OnCurrentFiles)},
	} {
		assert.Equal(t, c.want, c.got)
	}
}

func TestADoubtNamesWhatItIsAbout(t *testing.T) {
	answer := &ruling.Ruling{
		Criteria: []ruling.Requirement{{ID: "R1", Text: "Fix it"}, {ID: "R2", Text: "Add docs"}, {ID: "R3", Text: "Release"}, {ID: "R4", Text: "Test"}},
		Items:    3,
		Findings: []ruling.Finding{{ID: "F1", Text: "A test is gone."}, {ID: "F2", Text: "A lint is off."}},
		Points: []ruling.Point{
			{ID: "R1", Met: ruling.No, Reason: "It crashes.", Traced: true},
			{ID: "R2", Met: ruling.Unknown, Reason: "Not shown."},
			{ID: "R3", Met: ruling.Skip, Reason: "For a person."},
			{ID: "R4", Met: ruling.Yes},
			{ID: "F1", Met: ruling.No, Reason: "It failed."},
			{ID: "F2", Met: ruling.Unknown, Reason: "Unclear."},
		},
	}
	requirements := []string{"R1: It crashes. (traced through the code, and not run)", "R2 “Add docs” cannot be told: Not shown."}
	findings := []string{"A test is gone.\n  That is not harmless: It failed.", "A lint is off.\n  Whether that is harmless cannot be told: Unclear."}
	assert.Equal(t, slices.Concat(requirements, findings), view.Objections(answer))
	findings = []string{"F1: It failed. (A test is gone.)", "F2 cannot be told: Unclear. (A lint is off.)"}
	assert.Equal(t, slices.Concat(requirements, findings), view.UnmetInWords(goal.Unmet{Doubts: answer.Doubts()}))
	assert.Equal(t, []string{"R3 “Release”: For a person."}, view.SkippedItems(answer))
	assert.Equal(t, "1 of 2 met", view.CountMet(answer))
	answer.Criteria = answer.Criteria[:2]
	assert.Equal(t, "0 of 1 met", view.CountMet(answer))
}
