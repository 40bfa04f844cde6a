package proof

import (
	"cmp"
	"maps"
	"slices"

	"pi-goal/internal/testrun"
)

// This file decides, from all earlier runs together, what the past of a failing test is.

// A past is how a failing test ended before the goal.
type past int

const (
	pastUnknown past = iota
	wasAbsent
	wasRed          // with the same message
	wasRedOtherwise // at the start and in the copy, but with another message than now
	wasGreen
)

// A tracedFailure is a failure with its past.
type tracedFailure struct {
	testrun.Failure
	past past
	// oldMessage is the message with which the test failed at the start, if it did.
	oldMessage string
	// needsCopy is true if the runs at the start do not show the test's past, so that it has to come from a run in the copy.
	needsCopy bool
}

// isSuspect reports whether the failure is a regression or may be one, unless it is flaky.
func (f tracedFailure) isSuspect() bool { return f.past == wasGreen || f.past == pastUnknown }

// trace gives the past of each failure of a run in place.
func (f Facts) trace(run testrun.Run) []tracedFailure {
	failures := run.Failures()
	if len(failures) == 0 {
		return nil
	}
	atStart := f.atStart(run)
	baseline, _ := f.firstIn(testrun.OnBaseline)
	inCopy := pairOf(baseline, run, f.Work).counterparts()
	control, _ := f.firstIn(testrun.OnCurrentFiles)
	failsInControl := testsOf(control.Failures())
	isCopyInDoubt := f.doubtAboutCopy().Exists()
	lateStart, _ := f.firstIn(testrun.AtStart)
	redInPlace := testsOf(lateStart.Failures())
	redWhenVerified := testsOf(f.Verified.Failures())
	accepted, inherited := setOf(f.Accepted), setOf(f.Inherited)
	redEarlier := tally[testrun.Failure]{}
	for _, failure := range f.RedEarlier {
		redEarlier[failure.WithoutMessage()]++
	}

	traced := make([]tracedFailure, len(failures))
	for i, failure := range failures {
		test := failure.TestID
		next := tracedFailure{Failure: failure, oldMessage: atStart[i].message}
		brokeSinceVerified := f.Verified.Finished() && !redWhenVerified.take(test)
		switch {
		case accepted[test]:
			next.past = wasRed
		case inherited[test], brokeSinceVerified, atStart[i].result == passed:
			next.past = wasGreen
		case atStart[i].result == sameFailure:
			next.past = wasRed
		case atStart[i].result == absent:
			next.past = wasAbsent
		default:
			next.needsCopy = true
			isIdentifiable := failure.MessageHash() != "" || (!failure.IsCrash() && redInPlace[test] > 0)
			next.past = pastByCopy(atStart[i].result, inCopy[i].result, isCopyInDoubt, isIdentifiable)
			if next.past == wasGreen && control.Finished() && failsInControl[test] == 0 {
				// The test fails only in the project's own folder, so its pass on the original files in the copy proves nothing.
				next.past = pastUnknown
			}
		}
		isOld := next.past == wasRed || next.past == wasRedOtherwise
		if isOld && f.AfterUnfinished && !accepted[test] && !redEarlier.take(failure.WithoutMessage()) {
			next.past = pastUnknown
		}
		traced[i] = next
	}
	return traced
}

// pastByCopy returns the past of a failure that the runs at the start did not show, or showed with another message. isIdentifiable is
// true if the failure has a message, or was seen in place too.
// Otherwise it cannot be distinguished from a failure that the copy itself causes.
func pastByCopy(atStart, inCopy result, isCopyInDoubt, isIdentifiable bool) past {
	switch {
	case inCopy == passed:
		return wasGreen
	case inCopy == absent:
		return wasAbsent
	case inCopy == unseen, isCopyInDoubt:
		return pastUnknown
	case atStart == otherFailure:
		return wasRedOtherwise
	case inCopy == sameFailure && isIdentifiable:
		return wasRed
	}
	return pastUnknown
}

// atStart returns, for each failure of a run, how that test ended in the runs at the start.
// A pass or an absence counts from any of those runs. A failure counts only if the worker had done nothing but read by then.
func (f Facts) atStart(run testrun.Run) []counterpart {
	found := make([]counterpart, len(run.Failures()))
	for _, start := range f.runsIn(testrun.AtStart) {
		for i, next := range pairOf(start, run, f.Work).counterparts() {
			// Do not trust a run that showed no tests, since its dependencies may have been missing.
			// The exception is a command of the worker's, which may be a linter.
			isLinter := start.Author == testrun.ByWorker && !start.Cause.Exists()
			isTrusted := !start.Doubt.Exists() && (start.ShowsTests() || isLinter)
			isFirst := found[i].result == unseen
			if next.result == passed || (isFirst && (isTrusted || next.result == absent)) {
				found[i] = next
			}
		}
	}
	return found
}

// doubtAboutCopy says why a failure on the original files may be caused by the copy itself.
// It is zero if nothing suggests that.
func (f Facts) doubtAboutCopy() testrun.Cause {
	baseline, _ := f.firstIn(testrun.OnBaseline)
	control, _ := f.firstIn(testrun.OnCurrentFiles)
	endsAlike := func(run testrun.Run) bool {
		return control.Ended() && maps.Equal(testsOf(control.Failures()), testsOf(run.Failures()))
	}
	if control.Status != testrun.NotRun && !slices.ContainsFunc(f.currentRuns(), endsAlike) {
		return cmp.Or(baseline.Doubt, testrun.Cause{Kind: testrun.CopyDiffers})
	}
	return baseline.Doubt
}

func setOf(tests []testrun.TestID) map[testrun.TestID]bool {
	set := make(map[testrun.TestID]bool, len(tests))
	for _, test := range tests {
		set[test] = true
	}
	return set
}
