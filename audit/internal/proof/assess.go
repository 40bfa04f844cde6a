package proof

import (
	"slices"

	"pi-goal/goal"
	"pi-goal/goal/suites"
	"pi-goal/internal/testrun"
)

// This file adds up the runs in place, and tells a flaky test from a broken one.

// maxTries is how often a suite is run to see whether a test that has failed once fails again.
const maxTries = 5

// An assessment is what the runs that have been made so far show.
type assessment struct {
	Facts
	runs []testrun.Run // the runs in the workspace, on the current files
	now  testrun.Run   // the last of them
	// failures holds each test that has failed in any of them.
	failures []countedFailure
}

// A countedFailure is a failure with the number of runs in which it occurred.
type countedFailure struct {
	tracedFailure
	times, tries int
}

// A failureKey identifies a failing test. isSuspect separates two tests that have the same scope and name but different pasts.
type failureKey struct {
	test      testrun.TestID
	isSuspect bool
}

// assess counts the failures over all runs in the workspace. f must hold at least one such run on the current files.
func assess(f Facts) *assessment {
	a := &assessment{Facts: f, runs: f.currentRuns()}
	a.now = a.runs[len(a.runs)-1]
	tries := len(slices.DeleteFunc(slices.Clone(a.runs), func(run testrun.Run) bool { return !run.Ended() }))
	positions := map[failureKey]int{}
	count := func(failures []tracedFailure) {
		isCounted := map[failureKey]bool{}
		for _, failure := range failures {
			key := failureKey{failure.TestID, failure.isSuspect()}
			if _, isKnown := positions[key]; !isKnown {
				positions[key] = len(a.failures)
				a.failures = append(a.failures, countedFailure{tries: tries})
			}
			counted := &a.failures[positions[key]]
			counted.tracedFailure = failure
			if !isCounted[key] {
				isCounted[key] = true
				counted.times++
			}
		}
	}
	// Count the failures of an earlier audit of the same files too.
	// Otherwise a test that often fails could pass the next audit with one lucky run.
	var earlier []tracedFailure
	for _, test := range f.FailedOnTheseFiles {
		earlier = append(earlier, tracedFailure{Failure: testrun.Failure{TestID: test}, past: wasGreen})
	}
	count(earlier)
	for i := range a.failures {
		a.failures[i].tries++
	}
	for _, run := range a.runs {
		count(f.trace(run))
	}
	return a
}

func (a *assessment) where(holds func(countedFailure) bool) []countedFailure {
	return slices.DeleteFunc(slices.Clone(a.failures), func(f countedFailure) bool { return !holds(f) })
}

func (a *assessment) has(holds func(countedFailure) bool) bool {
	return slices.ContainsFunc(a.failures, holds)
}

func (a *assessment) testsWhere(holds func(countedFailure) bool) (tests []testrun.TestID) {
	for _, failure := range a.where(holds) {
		tests = append(tests, failure.TestID)
	}
	return tests
}

func (f countedFailure) isIntermittent() bool { return f.times < f.tries }

// flakesOnOriginal reports whether an intermittent failure has been seen, with the same message, on the original files too.
func (a *assessment) flakesOnOriginal(f countedFailure) bool {
	isSame := func(old testrun.Failure) bool { return old.TestID == f.TestID && old.MessageHash() == f.MessageHash() }
	inCopy := a.runsIn(testrun.OnBaseline)
	// Require a sign that the test can pass on the original files.
	// If it fails in every run in the copy, the copy itself may be the cause.
	isKnownWithoutCopy := !f.needsCopy && f.MessageHash() != ""
	hasPassed := isKnownWithoutCopy || slices.ContainsFunc(inCopy, func(run testrun.Run) bool {
		return run.Finished() && !slices.ContainsFunc(run.Failures(), isSame)
	})
	return f.isIntermittent() && hasPassed && slices.ContainsFunc(inCopy, func(run testrun.Run) bool {
		return !run.Doubt.Exists() && slices.ContainsFunc(run.Failures(), isSame)
	})
}

// failsAgain reports whether a possible regression has failed more than once, and is not known to be flaky on the original files too.
func (a *assessment) failsAgain(f countedFailure) bool {
	return f.isSuspect() && f.times > 1 && !a.flakesOnOriginal(f)
}

func (a *assessment) isBroken(f countedFailure) bool { return f.past == wasGreen && a.failsAgain(f) }
func (a *assessment) isInDoubt(f countedFailure) bool {
	return f.past == pastUnknown && a.failsAgain(f)
}
func (a *assessment) isFlaky(f countedFailure) bool {
	return f.isSuspect() && f.isIntermittent() && !a.failsAgain(f)
}

// lost returns the tests that ran on the original files, and have no result now.
func (a *assessment) lost() suites.LostTests {
	before := a.fullestOriginal()
	isWhole := a.now.Finished() || a.now.HadNoTests()
	if before.Tests == nil || !isWhole {
		return suites.LostTests{}
	}
	lost := pairOf(before, a.now, a.Work).lost()
	lost.Unedited = lost.Count > 0 && !a.Work.MayDisableTests
	return lost
}

// quickOriginal returns a run on the original files that took under a third of the limit, if there is one.
func (a *assessment) quickOriginal() (_ testrun.Run, exists bool) {
	const margin = 3
	for _, run := range a.originals() {
		if run.ShowsTests() && goal.Seconds(run.Seconds*margin) < a.Limit {
			return run, true
		}
	}
	return testrun.Run{}, false
}
