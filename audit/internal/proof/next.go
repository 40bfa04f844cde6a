package proof

import (
	"slices"

	"pi-goal/goal"
	"pi-goal/goal/suites"
	"pi-goal/internal/testrun"
)

// Next returns the run that a suite needs next, or else what its runs prove.
// The caller fills in which suite the result is of, and which others it covers.
func Next(f Facts) Step[suites.Result] {
	if len(f.currentRuns()) == 0 {
		return Step[suites.Result]{Place: testrun.InPlace}
	}
	a := assess(f)
	if place := a.nextPlace(); place != "" {
		return Step[suites.Result]{Place: place}
	}
	return Step[suites.Result]{Result: a.resultBy(table(a))}
}

func (a *assessment) nextPlace() testrun.Place {
	switch {
	case a.now.Status == testrun.NotRun:
		return ""
	case a.needsBaseline():
		return testrun.OnBaseline
	case a.needsAnotherTry():
		return testrun.InPlace
	case a.needsAnotherBaseline():
		return testrun.OnBaseline
	case a.needsControl():
		return testrun.OnCurrentFiles
	}
	return ""
}

// needsBaseline reports whether the runs at the start leave a question that the copy can answer.
func (a *assessment) needsBaseline() bool {
	if _, exists := a.firstIn(testrun.OnBaseline); exists {
		return false
	}
	// A run before an earlier goal's work lacks the tests which that goal has added.
	starts := slices.DeleteFunc(a.runsIn(testrun.AtStart), func(run testrun.Run) bool { return run.Doubt.Kind == testrun.EarlierWork })
	anyStart := func(holds func(testrun.Run) bool) bool { return slices.ContainsFunc(starts, holds) }
	hadAsLong := func(run testrun.Run) bool {
		return run.Status == testrun.TimedOut && goal.Seconds(run.Seconds) >= a.Limit
	}
	mayShowMore := !anyStart(testrun.Run.ShowsTests) && !anyStart(hadAsLong)
	if a.now.Status == testrun.TimedOut {
		return mayShowMore
	}
	if !a.now.IsRed() {
		// Without a count there is nothing to compare, and with one, tests may have been lost.
		return a.now.Tests.IsKnown() && mayShowMore
	}
	return a.has(func(f countedFailure) bool { return f.byCopy })
}

// needsAnotherTry reports whether a test has failed once, and nothing is yet known to be broken.
func (a *assessment) needsAnotherTry() bool {
	hasFailedOnce := func(f countedFailure) bool { return f.isSuspect() && f.times == 1 }
	isSettled := a.has(a.isBroken) || (a.has(a.isInDoubt) && len(a.runs) > 1)
	return a.now.Ended() && len(a.runs) < maxTries && a.has(hasFailedOnce) && !isSettled
}

// needsAnotherBaseline reports whether all that is broken fails only now and then, so that the original files may do the same.
func (a *assessment) needsAnotherBaseline() bool {
	inCopy := a.runsIn(testrun.OnBaseline)
	canRun := !slices.ContainsFunc(inCopy, func(run testrun.Run) bool { return !run.Ended() })
	alwaysFails := func(f countedFailure) bool { return a.isBroken(f) && !f.isIntermittent() }
	return canRun && len(inCopy) < maxTries && a.has(a.isBroken) && !a.has(alwaysFails)
}

// needsControl reports whether the result would rest on a copy that has not been seen to work.
func (a *assessment) needsControl() bool {
	baseline, _ := a.firstIn(testrun.OnBaseline)
	if _, exists := a.firstIn(testrun.OnCurrentFiles); exists || !baseline.Ended() {
		return false
	}
	if a.has(a.isBroken) {
		// A test that fails only now and then may pass in the control by chance.
		isSure := func(f countedFailure) bool { return a.isBroken(f) && (!f.byCopy || f.isIntermittent()) }
		return !a.has(isSure)
	}
	// Tests that fail only in the copy suggest that those which fail in both may do so for the copy's own reasons.
	failsOnlyInCopy := len(without(baseline.Failures(), a.now.Failures())) > 0
	return failsOnlyInCopy && a.has(func(f countedFailure) bool { return f.byCopy && f.past == wasRed })
}

// GapOf returns the gap that a run at the start points to: the one that it would leave at an audit if nothing got worse. That may be nil.
func GapOf(start testrun.Run) *suites.Gap {
	start.Place = testrun.InPlace
	start.Outdated = false
	a := assess(Facts{Runs: []testrun.Run{start}, Accepted: testrun.IDs(start.Failures())})
	return a.resultBy(table(a)).Gap
}
