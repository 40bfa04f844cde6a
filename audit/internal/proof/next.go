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

// needsBaseline reports whether a run on the original files in the copy could show something that the runs at the start did not.
func (a *assessment) needsBaseline() bool {
	if _, exists := a.firstIn(testrun.OnBaseline); exists {
		return false
	}
	// A run before an earlier goal's work lacks the tests which that goal has added.
	starts := slices.DeleteFunc(a.runsIn(testrun.AtStart), func(run testrun.Run) bool { return run.Doubt.Kind == testrun.EarlierWork })
	anyStart := func(holds func(testrun.Run) bool) bool { return slices.ContainsFunc(starts, holds) }
	timedOutWithSameLimit := func(run testrun.Run) bool {
		return run.Status == testrun.TimedOut && goal.Seconds(run.Seconds) >= a.Limit
	}
	mayShowMore := !anyStart(testrun.Run.ShowsTests) && !anyStart(timedOutWithSameLimit)
	if a.now.Status == testrun.TimedOut {
		return mayShowMore
	}
	if !a.now.IsRed() {
		// The suite passes now, so the only question is whether tests were lost. That can be answered only if its tests were counted.
		return a.now.Tests.IsKnown() && mayShowMore
	}
	return a.has(func(f countedFailure) bool { return f.needsCopy })
}

// needsAnotherTry reports whether a test has failed once, and nothing is yet known to be broken.
func (a *assessment) needsAnotherTry() bool {
	hasFailedOnce := func(f countedFailure) bool { return f.isSuspect() && f.times == 1 }
	isSettled := a.has(a.isBroken) || (a.has(a.isInDoubt) && len(a.runs) > 1)
	return a.now.Ended() && len(a.runs) < maxTries && a.has(hasFailedOnce) && !isSettled
}

// needsAnotherBaseline reports whether every broken test fails only intermittently.
// More runs on the original files may then show that it was flaky there too.
func (a *assessment) needsAnotherBaseline() bool {
	inCopy := a.runsIn(testrun.OnBaseline)
	canRun := !slices.ContainsFunc(inCopy, func(run testrun.Run) bool { return !run.Ended() })
	alwaysFails := func(f countedFailure) bool { return a.isBroken(f) && !f.isIntermittent() }
	return canRun && len(inCopy) < maxTries && a.has(a.isBroken) && !a.has(alwaysFails)
}

// needsControl reports whether the result would depend on the copy, although no control run has yet shown that the copy behaves
// like the workspace.
func (a *assessment) needsControl() bool {
	baseline, _ := a.firstIn(testrun.OnBaseline)
	if _, exists := a.firstIn(testrun.OnCurrentFiles); exists || !baseline.Ended() {
		return false
	}
	if a.has(a.isBroken) {
		// A test that fails only now and then may pass in the control by chance.
		isSure := func(f countedFailure) bool { return a.isBroken(f) && (!f.needsCopy || f.isIntermittent()) }
		return !a.has(isSure)
	}
	// If some tests fail only in the copy, then those that fail in both places may also fail there only because it is a copy.
	failsOnlyInCopy := len(without(baseline.Failures(), a.now.Failures())) > 0
	return failsOnlyInCopy && a.has(func(f countedFailure) bool { return f.needsCopy && f.past == wasRed })
}

// GapOf predicts from a run at the start the gap that an audit would report if nothing got worse.
// It returns nil if there would be none.
func GapOf(start testrun.Run) *suites.Gap {
	start.Place = testrun.InPlace
	start.Outdated = false
	a := assess(Facts{Runs: []testrun.Run{start}, Accepted: testrun.IDs(start.Failures())})
	return a.resultBy(table(a)).Gap
}
