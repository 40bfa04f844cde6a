package proof

import (
	"cmp"
	"slices"

	"pi-goal/goal/suites"
	"pi-goal/internal/testrun"
)

// This file holds the trials of --keep-tests and --fail-first, which follow once no suite shows a regression.
// The facts that each function is given must hold exactly one run in place: the one that the audit accepted.

// OriginalTests returns the next step in finding out whether the original tests pass on the new code.
func OriginalTests(f Facts) Step[suites.Comparison] {
	trial, exists := f.firstIn(testrun.OnOriginalTests)
	if !exists {
		return Step[suites.Comparison]{Place: testrun.OnOriginalTests}
	}
	before := f.fullestOriginal()
	if _, hasBaseline := f.firstIn(testrun.OnBaseline); trial.Tests.IsKnown() && before.Tests == nil && !hasBaseline {
		return Step[suites.Comparison]{Place: testrun.OnBaseline}
	}
	comparison := f.compare(trial)
	if comparison.IsRed() {
		return f.withoutControlFailures(comparison)
	}
	if lost := pairOf(before, trial, Work{}).lost(); lost.Count > 0 && comparison.Conclusion == suites.StillPass {
		comparison.Conclusion = suites.Fails
		comparison.Failures = []testrun.Failure{{TestID: testrun.TestID{Name: "no longer run: " + lost.String()}}}
	}
	return Step[suites.Comparison]{Result: comparison}
}

// OriginalCode returns the next step in finding out whether the new tests fail on the original code.
func OriginalCode(f Facts) Step[suites.Comparison] {
	trial, exists := f.firstIn(testrun.OnOriginalCode)
	if !exists {
		return Step[suites.Comparison]{Place: testrun.OnOriginalCode}
	}
	comparison := f.compare(trial)
	if comparison.IsRed() {
		return f.withoutControlFailures(comparison)
	}
	return Step[suites.Comparison]{Result: comparison}
}

// compare finds what fails in a trial and not in place.
func (f Facts) compare(trial testrun.Run) suites.Comparison {
	now, _ := f.firstIn(testrun.InPlace)
	stillRed := tally[string]{} // by name
	for _, failure := range without(now.Failures(), trial.Failures()) {
		stillRed[failure.Name]++
	}
	accepted := setOf(f.Accepted)
	failures := slices.DeleteFunc(without(trial.Failures(), now.Failures()), func(failure testrun.Failure) bool {
		hasMoved := !failure.IsCrash() && stillRed.take(failure.Name)
		return hasMoved || accepted[failure.TestID]
	})
	c := suites.Comparison{Command: now.Command, Conclusion: suites.NotComparable, Cause: cmp.Or(trial.WhyNoTests(), trial.Doubt)}
	switch {
	case c.Cause.Exists():
	case slices.ContainsFunc(failures, func(failure testrun.Failure) bool { return !failure.IsCrash() }):
		c.Conclusion = suites.Fails
		c.Failures = failures
	case len(failures) > 0:
		c.Conclusion = suites.DoesNotRun
		c.Failures = failures
	case !trial.Tests.RanTests() && (trial.IsRed() || now.Tests.RanTests()):
		c.Cause = testrun.Cause{Kind: testrun.NoTests}
	default:
		c.Conclusion = suites.StillPass
	}
	return c
}

// withoutControlFailures removes from a red comparison the tests that also fail in the control run, since the copy itself causes those failures.
// It asks for the control run if there is none yet.
func (f Facts) withoutControlFailures(c suites.Comparison) Step[suites.Comparison] {
	control, exists := f.firstIn(testrun.OnCurrentFiles)
	if !exists {
		return Step[suites.Comparison]{Place: testrun.OnCurrentFiles}
	}
	c.Failures = without(c.Failures, control.Failures())
	if why := control.WhyNoTests(); why.Exists() || len(c.Failures) == 0 {
		c = suites.Comparison{Command: c.Command, Conclusion: suites.NotComparable, Cause: cmp.Or(why, testrun.Cause{Kind: testrun.CopyDiffers})}
	}
	return Step[suites.Comparison]{Result: c}
}

// FailsAsBefore returns the next step in finding out whether every failure of a red check is a test that failed before the goal too.
func FailsAsBefore(f Facts) Step[bool] {
	a := assess(f)
	if a.needsBaseline() {
		return Step[bool]{Place: testrun.OnBaseline}
	}
	isOtherFailure := func(failure countedFailure) bool { return failure.IsCrash() || failure.past != wasRed }
	return Step[bool]{Result: !a.has(isOtherFailure)}
}
