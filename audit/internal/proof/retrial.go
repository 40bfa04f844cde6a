package proof

import (
	"slices"
	"strings"

	"pi-goal/goal"
	"pi-goal/internal/project"
	"pi-goal/internal/testrun"
)

// This file decides whether a failure lies in the tests that the work added or edited, and so is no regression.

// A retrial is what the original tests did on the new code.
type retrial struct {
	// noWorse says that they did no worse than before. If they did worse, broken holds what shows it.
	noWorse bool
	broken  []testrun.Failure
	// stillRed holds, beside broken, the tests that were red before and are so there.
	stillRed []testrun.Failure
	// isWhole says that the run which shows no harm reached its end.
	isWhole bool
}

// retrial says how the original tests do on the new code. Where that is not known, the result is zero.
func (a *assessment) retrial() retrial {
	if !a.testsTouched() {
		return retrial{}
	}
	if a.namesShowNoHarm() {
		return retrial{noWorse: true, isWhole: true}
	}
	run, isMade := a.Trials[goal.OnOriginalTests]
	_, hadTests := a.fullest()
	if !isMade || !run.ended() || run.lacksProgram() || run.Doubt != "" || (hadTests && run.isGreen() && !run.Tests.RanTests()) {
		return retrial{}
	}
	failures := a.byPast(run, run.failures(), true)
	broken := failures[passed]
	if a.wasGreen() {
		broken = slices.Concat(broken, failures[unknown], failures[absent])
	}
	switch {
	case len(broken) > 0 && a.copyDiffers():
		// Only what also fails in place is sure not to be the copy's own fault.
		return retrial{broken: without(broken, without(broken, a.now.failures()))}
	case len(broken) > 0:
		return retrial{broken: broken, stillRed: failures[wasRed]}
	case len(failures[unknown]) > 0, a.lostIn(run, true).Count > 0:
		return retrial{}
	case len(a.TestFiles) == 0 && a.SupportEdited && a.namesOldTest():
		// No test was added or edited, so whatever was put back has broken them.
		return retrial{broken: slices.Concat(a.failures[passed], a.failures[unknown])}
	}
	return retrial{noWorse: true, isWhole: run.ReachedEnd() && !hasCrash(run.failures())}
}

// namesOldTest reports whether a test fails that is not known to be new, or to have been red.
func (a *assessment) namesOldTest() bool {
	return slices.ContainsFunc(slices.Concat(a.failures[passed], a.failures[unknown]), func(f testrun.Failure) bool { return !f.IsCrash() })
}

// isOutsideEditedTests reports whether a failure may lie in a test that the work has left alone, and be due to another edit.
func (a *assessment) isOutsideEditedTests(failure testrun.Failure) bool {
	// A workspace's package stands before the file.
	file := failure.Scope[strings.LastIndex(failure.Scope, " ")+1:]
	if !project.IsTest(file) {
		return a.SupportEdited
	}
	return a.TestsEdited && !slices.ContainsFunc(a.TestFiles, func(edited string) bool { return strings.HasSuffix("/"+edited, "/"+file) })
}

// namesShowNoHarm reports whether every test that passed before is seen to pass now, so that no trial need show it.
func (a *assessment) namesShowNoHarm() bool {
	areOthers := len(a.failures[passed])+len(a.failures[unknown]) == 0
	before, ok := a.fullest()
	if !ok || !areOthers || !a.now.isRed() || !a.now.ReachedEnd() || hasCrash(a.now.failures()) {
		return false
	}
	p := pairOf(before, a.now, false)
	return p.passedBefore.areAll && p.passedAfter.areAll && len(p.lostNames()) == 0
}

func hasCrash(failures []testrun.Failure) bool {
	return slices.ContainsFunc(failures, testrun.Failure.IsCrash)
}

// regressions returns what worked before and fails now, given how the original tests did.
func (a *assessment) regressions(r retrial) []testrun.Failure {
	if r.noWorse {
		return nil
	}
	// A test that has moved, and broke, fails under one title in place and under another with the original tests.
	suspects := slices.Concat(a.failures[passed], a.failures[unknown], a.failures[moved])
	brokenInBoth := without(r.broken, without(r.broken, suspects))
	switch {
	case len(brokenInBoth) > 0:
		return slices.Concat(brokenInBoth, without(a.failures[passed], brokenInBoth))
	case len(a.failures[passed]) == 0 && (len(a.failures[unknown]) > 0 || !r.showsStillRed(a.failures[moved])):
		return r.broken
	}
	return a.failures[passed]
}

// showsStillRed reports whether each failure has an old red test of its name that the work has not mended.
// If the old test now passes, the failure is of another test with the same name.
func (r retrial) showsStillRed(failures []testrun.Failure) bool {
	names := namesOf(r.stillRed)
	return !slices.ContainsFunc(failures, func(f testrun.Failure) bool { return !names.take(f.Name) })
}
