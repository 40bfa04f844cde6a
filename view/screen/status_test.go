package screen_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"pi-goal/goal"
	"pi-goal/goal/ruling"
	"pi-goal/goal/suites"
	"pi-goal/internal/testrun"
	"pi-goal/view"
	"pi-goal/view/internal/given"
	"pi-goal/view/screen"
)

func TestARunningGoalShowsWhatItsLastAuditLeftUnmet(t *testing.T) {
	unmet := func(events ...goal.Event) []string {
		g := given.Goal(t, goal.Contract{Require: []string{"It adds"}}, events...)
		return rowsOf(screen.Status(g, screen.Live{Running: true}), "Unmet")
	}
	doubts := given.Ruled(ruling.No, "Wrong.")
	doubts.Ruling.Findings = []ruling.Finding{{ID: "F1", Text: "A test is gone."}}
	doubts.Ruling.Points = append(doubts.Ruling.Points, ruling.Point{ID: "R2", Met: ruling.Unknown, Reason: "Unclear."}, ruling.Point{ID: "F1", Met: ruling.No, Reason: "It failed."})
	assert.Equal(t, []string{"The evaluator says: Wrong.\nR2 “It adds”\n  The evaluator cannot tell: Unclear.\nA test is gone.\n  The evaluator says: It failed."}, unmet(doubts))

	asks := goal.Audited{Faults: given.Faults("Red."), Proof: suites.Proof{AsksForCommand: true, Gaps: []suites.Gap{{Kind: suites.GapNonePassed, Command: "make"}}}}
	assert.Equal(t, []string{"Red.\n`make` fails, and no test passes in it."}, unmet(given.Audit(asks)))
	assert.Empty(t, unmet(given.Audit(goal.Audited{Faults: given.Faults("Red."), NeedsWorker: true})))

	plan := chain(1, 0)[0]
	openTasks := given.Audit(goal.Audited{Faults: given.Goal(t, goal.Contract{}, plan).TaskFaults()})
	assert.Empty(t, unmet(plan, openTasks), "the list of tasks says so")
}

func TestTheStatusPointsToABetterRoundAndNamesARestoredOne(t *testing.T) {
	first := given.Ruled(ruling.No, "Wrong.")
	first.Fingerprint = "a"
	second := broke("x")
	second.Fingerprint = "b"
	events := []goal.Event{first, given.Checkpoint("a", 1), goal.Started{Cause: goal.ByRound}, second, given.Checkpoint("b", 1), given.Stopped(goal.StopUnmet)}
	assert.Equal(t, []string{"round 1 (checkpoint 1); the evaluator said: It prints NaN%.\nto put it back: /goal restore 1"},
		statusRows(given.Goal(t, goal.Contract{}, events...), "Better"))

	g := given.Goal(t, goal.Contract{}, append(events, goal.Restored{To: "1"}, goal.Restored{To: "1", Done: true})...)
	assert.Equal(t, []string{"checkpoint 1: failed by the evaluator"}, statusRows(g, "Restored"))
}

func TestTestsThatAnEarlierGoalBrokeAreToldApart(t *testing.T) {
	set := goal.Set{Inherited: suites.Leftovers{Broken: suites.Tests{"make": {{Name: "a"}}}}}
	g := given.After(t, set, broke("a"), given.Stopped(goal.StopUnmet))
	assert.Equal(t, []string{"The last goal broke these, and they must pass again: a"}, rowsOf(screen.CardOf(g, set, nil).Body, "Broken"))
	assert.Equal(t, []string{"Failing: 1 test that worked before this goal and the unfinished one before it."}, statusRows(g, "Why"))
	assert.Equal(t, []string{"if they may keep failing: /goal edit --accept-red"}, statusRows(g, "Note"))
}

func TestTheStatusShowsWhatTheWorkerHasAdded(t *testing.T) {
	g := given.Goal(t, goal.Contract{}, goal.TestedBefore{Added: []string{"unit"}, Unsafe: "They send mail."}, goal.Offered{Check: "lint"})
	assert.Equal(t, []string{"unit (what passes now must still pass)\nnamed by the worker"}, statusRows(g, "Tests"))
	assert.Equal(t, []string{"no original test is run, because the worker says: They send mail."}, statusRows(g, "Unsafe"))
	assert.Equal(t, []string{"lint (the worker's own check)"}, statusRows(g, "Offered"))
}

func TestAnEditSaysWhatItHasAccepted(t *testing.T) {
	g := given.Goal(t, goal.Contract{})
	g.Tests.AcceptedRed = suites.Tests{"make": {{Name: "a"}}}
	assert.Equal(t, `Accepted   the protected files as they are now
Accepted   the plan as it is now
Accepted   these tests may keep failing: a`, screen.EditCard(g, g, goal.Edited{Rebaseline: "kept", Plans: "kept", AcceptRed: true}).Body)
	assert.Equal(t, []string{"Fix it"}, rowsOf(screen.CardOf(g, goal.Edited{}, nil).Body, "Objective"))
}

func TestEachCommandSaysThatThereIsNoGoal(t *testing.T) {
	for _, shown := range []string{screen.Status(nil, screen.Live{}), screen.Tasks(nil), screen.Outcome(nil, nil)} {
		assert.Contains(t, shown, "There is no goal")
	}
}

func TestTheStatusListsTheTasksAndTheProposal(t *testing.T) {
	assert.Contains(t, screen.Status(given.Goal(t, goal.Contract{}, chain(2, 1)...), screen.Live{}), "Tasks      1/2 done\n  ✓ t1 (done)\n  ○ t2 (ready)\n")
	draft := given.Goal(t, goal.Contract{Draft: true}, goal.Proposed{Require: []string{"It adds"}}, given.Stopped(goal.StopBlocked))
	status := screen.Status(draft, screen.Live{})
	assert.Contains(t, status, "? Proposal ready: the work begins once you accept it\n")
	assert.Contains(t, status, "Require    It adds\n")
}

func TestAUserWhoMayAcceptAGapIsShownAllThatAPassShows(t *testing.T) {
	g := given.Goal(t, goal.Contract{}, withGap(suites.Gap{Kind: suites.GapNonePassed, Command: "make"}), given.Stopped(goal.StopInconclusive))
	status := screen.Status(g, screen.Live{})
	assert.Contains(t, status, "■ Goal not complete: some proof is missing\n")
	assert.Equal(t, []string{"`make` fails, and no test passes in it."}, rowsOf(status, screen.WideLabels()[0]))
	assert.Equal(t, []string{"The evaluator has passed the work: It prints NaN%."}, rowsOf(status, "Summary"))
	assert.Empty(t, rowsOf(screen.Status(g, screen.Live{Files: &view.Files{Fingerprint: "b"}}), "Summary"))
}

func TestTestsThatCannotStartShowTheirCause(t *testing.T) {
	run := given.Red("make", "all")
	run.Tests.Passed = 0
	cause := []string{"all\n  all is wrong"}
	audit := withGap(suites.Gap{Kind: suites.GapNonePassed, Command: "make"})
	audit.Proof.Suites = []suites.Result{{Suite: "make", Run: run}}
	g := given.Goal(t, goal.Contract{}, audit, given.Stopped(goal.StopInconclusive))
	assert.Equal(t, cause, statusRows(g, "Failing"))
	assert.Equal(t, cause, rowsOf(screen.CardOf(g, goal.TestedBefore{Runs: []testrun.Run{run}}, nil).Body, "Failing"))
}

func TestAPassGivesEachProofALineAndLeavesOutHowTheWorkWouldEnd(t *testing.T) {
	audit := given.Ruled(ruling.Yes, "")
	audit.Proof = suites.Proof{Suites: []suites.Result{{Run: given.Green("make", 3)}}, OriginalCode: &suites.Comparison{Conclusion: suites.Fails}}
	g := given.Goal(t, goal.Contract{}, audit)
	assert.Equal(t, []string{"3 tests pass, none broken\nthe new tests would have caught the old behaviour"}, statusRows(g, "Proof"))
	assert.Empty(t, statusRows(g, "Work"))
}

func TestTheLineOfAMeasureIsShownUnlessItIsOnlyTheNumber(t *testing.T) {
	for line, want := range map[string]int{"24": 0, "24 warnings": 1} {
		start := given.Measurement(24, "start")
		start.Line = line
		set := goal.Set{Contract: given.Values(t, 24).Contract, Measurement: &start}
		assert.Len(t, statusRows(given.After(t, set), "Line read"), want, line)
	}
}

func TestAnAuditOfOtherFilesIsCalledEarlier(t *testing.T) {
	g := given.Goal(t, goal.Contract{}, given.Ruled(ruling.No, "Wrong."), goal.Started{Cause: goal.ByRound}, given.Checkpoint("b", 1), given.Stopped(goal.StopAborted))
	assert.Equal(t, []string{"The evaluator says: Wrong."}, statusRows(g, "Earlier"))
	assert.Empty(t, statusRows(g, "Unmet"))
}
