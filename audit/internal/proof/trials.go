package proof

import (
	"cmp"
	"slices"

	"pi-goal/goal"
	"pi-goal/internal/testrun"
)

// This file holds the two trials that follow once no suite shows a regression.
// In each the facts hold one run in place, which is the one that the audit accepted.

// OriginalTests returns the next step in finding out whether the original tests pass on the new code.
func OriginalTests(f Facts) Step[goal.Comparison] {
	if !f.has(goal.OnOriginalTests) {
		return Step[goal.Comparison]{Run: goal.OnOriginalTests}
	}
	a := assess(f)
	run := f.Trials[goal.OnOriginalTests]
	_, hasCount := a.fullest()
	if f.KeepTests && run.Tests.IsKnown() && !hasCount && !f.has(goal.OnBaseline) {
		return Step[goal.Comparison]{Run: goal.OnBaseline}
	}
	comparison := a.compare(run)
	if comparison.IsRed() && (f.KeepTests || run.passedCount() == 0) {
		return a.controlled(comparison)
	}
	if lost := a.lostIn(run, true); lost.Count > 0 && comparison.Conclusion == goal.StillPass {
		comparison.Conclusion = goal.Fails
		comparison.Failures = []testrun.Failure{{TestID: testrun.TestID{Name: "no longer run: " + lost.String()}}}
	}
	return Step[goal.Comparison]{Result: comparison}
}

// OriginalCode returns the next step in finding out whether the new tests fail on the original code.
func OriginalCode(f Facts) Step[goal.Comparison] {
	if !f.has(goal.OnOriginalCode) {
		return Step[goal.Comparison]{Run: goal.OnOriginalCode}
	}
	a := assess(f)
	run := f.Trials[goal.OnOriginalCode]
	comparison := a.compare(run)
	// Old tests that pass there show that the copy works, which spares a run of the current files in it.
	before, hasCount := a.fullest()
	fewerPass := !hasCrash(run.failures()) && run.passedCount() < before.passedCount()
	oldTestFails := slices.ContainsFunc(comparison.Failures, passesOf(before).include)
	oldTestsFail := hasCount && !f.TestsEdited && (fewerPass || oldTestFails)
	if comparison.IsRed() && (run.passedCount() == 0 || oldTestsFail) {
		return a.controlled(comparison)
	}
	return Step[goal.Comparison]{Result: comparison}
}

// compare finds what fails in a trial and not in place.
func (a *assessment) compare(trial Run) goal.Comparison {
	c := goal.Comparison{Command: a.Command, Conclusion: goal.NotComparable}
	accepted := setOf(a.AcceptedRed)
	stillRed := namesOf(without(a.now.failures(), trial.failures()))
	failures := slices.DeleteFunc(without(trial.failures(), a.now.failures()), func(f testrun.Failure) bool {
		hasMoved := !f.IsCrash() && stillRed.take(f.Name)
		return hasMoved || accepted[f.Title()]
	})
	ranNoTest := trial.isGreen() && (trial.ranNoTest() || (a.now.Tests.RanTests() && !trial.Tests.RanTests()))
	switch {
	case trial.NotRun != "", trial.lacksProgram(), trial.TimedOut:
		c.Why = trial.WhyNotRun(a.Limit)
	case trial.Doubt != "":
		c.Why = trial.Doubt
	case ranNoTest:
		c.Why = "no test ran in the trial"
	case len(failures) == 0 && trial.isRed() && !trial.Tests.RanTests():
		c.Why = "it fails both here and in the copy, and the failures cannot be compared"
	case len(failures) == 0:
		c.Conclusion = goal.StillPass
	default:
		c.Failures = failures
		c.Conclusion = conclusionOf(failures)
	}
	return c
}

func conclusionOf(failures []testrun.Failure) goal.Conclusion {
	if slices.ContainsFunc(failures, func(f testrun.Failure) bool { return !f.IsCrash() }) {
		return goal.Fails
	}
	return goal.DoesNotRun
}

// controlled returns a red comparison less what fails in a copy of the current files too, which is the copy's own fault.
func (a *assessment) controlled(c goal.Comparison) Step[goal.Comparison] {
	control, isMade := a.Trials[goal.OnCurrentFiles]
	if !isMade {
		return Step[goal.Comparison]{Run: goal.OnCurrentFiles}
	}
	c.Failures = without(c.Failures, control.failures())
	if why := control.WhyNotRun(a.Limit); why != "" || len(c.Failures) == 0 {
		c = goal.Comparison{Command: c.Command, Conclusion: goal.NotComparable, Why: cmp.Or(why, "it fails in a copy of the current files too")}
	}
	return Step[goal.Comparison]{Result: c}
}

// FailsAsBefore returns the next step in finding out whether every failure of a red check is a test that failed before the goal too.
func FailsAsBefore(f Facts) Step[bool] {
	a := assess(f)
	if a.needsBaseline() {
		return Step[bool]{Run: goal.OnBaseline}
	}
	return Step[bool]{Result: a.isOld() && !hasCrash(a.now.failures())}
}
