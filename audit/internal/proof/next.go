package proof

import (
	"slices"

	"pi-goal/goal"
	"pi-goal/internal/testrun"
)

// Next returns the run that a suite needs next, or else what its runs prove.
func Next(f Facts) Step[Outcome] { return next(f, table) }

func next(f Facts, rows func(*assessment) []row) Step[Outcome] {
	if len(f.currentRuns()) == 0 {
		return Step[Outcome]{Run: InPlace}
	}
	a := assess(f)
	switch {
	case a.needsBaseline():
		return Step[Outcome]{Run: goal.OnBaseline}
	case a.needsSecondRun():
		return Step[Outcome]{Run: InPlace}
	case a.needsOriginalTests():
		return Step[Outcome]{Run: goal.OnOriginalTests}
	case a.needsControl():
		return Step[Outcome]{Run: goal.OnCurrentFiles}
	}
	return Step[Outcome]{Result: a.outcome(rows(a))}
}

// needsBaseline reports whether the runs in place from before the work leave a question that the copy can answer.
func (a *assessment) needsBaseline() bool {
	if a.has(goal.OnBaseline) || a.now.NotRun != "" {
		return false
	}
	anyBefore := func(holds func(Run) bool) bool { return slices.ContainsFunc(a.Before, holds) }
	switch {
	case a.now.isGreen():
		// Without a count there is nothing to compare, and with one, tests may have been lost.
		return a.now.Tests.IsKnown() && !anyBefore(Run.ShowsTests)
	case a.now.TimedOut:
		return !anyBefore(func(r Run) bool { return r.ShowsTests() || (r.TimedOut && r.Time >= a.Limit) })
	}
	return !anyBefore(func(r Run) bool { return r.ended() && r.ShowsTests() && (r.isGreen() || r.Doubt == "") })
}

// needsSecondRun reports whether something fails that did not before, and may be flaky.
func (a *assessment) needsSecondRun() bool {
	return a.now.isRed() && len(a.Now) < maxRuns && len(a.failures[wasRed])+len(a.failures[moved]) < len(a.now.failures())
}

// needsOriginalTests reports whether the failures may lie in the tests that the work added or edited.
func (a *assessment) needsOriginalTests() bool {
	if a.has(goal.OnOriginalTests) || !a.testsTouched() || a.namesShowNoHarm() {
		return false
	}
	couldBeExcused := (a.now.isRed() && !a.isOld()) || (a.now.lacksProgram() && a.wasGreen())
	return couldBeExcused && (a.hasOriginal() || a.wasGreen() || len(a.failures[passed]) > 0)
}

// needsControl reports whether the result would rest on a copy that has not been seen to work.
func (a *assessment) needsControl() bool {
	if a.has(goal.OnCurrentFiles) || !a.now.isRed() {
		return false
	}
	r := a.retrial()
	if len(without(a.regressions(r), a.now.failures())) > 0 {
		// The work would be blamed for something that has failed only in the copy.
		return true
	}
	baseline, isMade := a.Trials[goal.OnBaseline]
	if !isMade || !baseline.ended() {
		return false
	}
	withoutCopy := a.Facts
	withoutCopy.Trials = nil
	if blames(a, r) {
		return !blames(assess(withoutCopy), r)
	}
	// Tests that fail only in the copy suggest that those which fail in both may do so for the copy's own reasons.
	failsOnlyInCopy := len(without(baseline.failures(), a.now.failures())) > len(a.failures[moved])
	return (failsOnlyInCopy && len(a.failures[wasRed]) > 0) || (a.runsOnlyInPlace(baseline) && !r.noWorse)
}

// blames reports whether the work is seen to have broken a test or the command.
func blames(a *assessment, r retrial) bool {
	return len(a.regressions(r)) > 0 || a.brokeCommand(r)
}

func (a *assessment) brokeCommand(r retrial) bool {
	fails := (a.now.isRed() && !a.isOld()) || (a.now.lacksProgram() && !a.acceptsWholeRun())
	return fails && a.wasGreen() && !r.noWorse
}

func (a *assessment) acceptsWholeRun() bool {
	return slices.Contains(a.AcceptedRed, testrun.Failure{}.Title())
}
