// Package proof decides which run of a suite comes next, and what the runs prove.
//
// It does no I/O.
// The caller gives [Next] the [Facts], makes the run that the returned [Step] asks for, adds it to the facts, and asks again
// until it gets a result.
//
// A run "in place" is one in the user's workspace. A trial is a run in a copy of the project.
// The control is a trial with the current files, which shows whether the copy behaves like the workspace.
// A run or a test is red if it fails, and green if it passes.
package proof

import (
	"slices"

	"pi-goal/goal"
	"pi-goal/internal/testrun"
)

// Facts are all that is known of one command.
type Facts struct {
	// Runs holds the runs in every place, in order within each place.
	// It includes the runs that were asked for but could not be made.
	Runs []testrun.Run
	Work Work
	// Limit is how long a run may take.
	Limit goal.Seconds

	// Accepted lists the failing tests that the user has chosen to treat as failing before the goal.
	Accepted []testrun.TestID
	// Inherited lists the tests that an earlier goal broke and did not fix.
	Inherited []testrun.TestID
	// AfterUnfinished says that the original files hold the work of an unfinished goal. RedEarlier lists the failures that are older than that work.
	AfterUnfinished bool
	RedEarlier      []testrun.Failure
	// Verified is the run at the last audit that the goal passed. It is zero if there was none.
	Verified testrun.Run
	// FailedOnTheseFiles lists the tests for which an earlier audit of the same files has failed.
	FailedOnTheseFiles []testrun.TestID
}

// Work is what the changes have done to the tests.
type Work struct {
	// TouchesTests says that any test, its data or its harness was added or changed.
	TouchesTests bool
	// RewritesTests says that old test files have lost lines, so that a test may have been renamed or removed.
	RewritesTests bool
	// MayDisableTests says that tests were rewritten or marked as skipped, or that their harness has changed.
	// If it is false, no edit explains why a test no longer runs.
	MayDisableTests bool
	// OriginOf looks a test up in the test files. It is called only if TouchesTests is true.
	OriginOf func(testrun.TestID) Origin
}

// An Origin says whether a test is older than the goal.
type Origin int

// The origins.
const (
	UnknownOrigin Origin = iota
	OldTest
	NewTest
)

func (w Work) originOf(test testrun.TestID) Origin {
	if !w.TouchesTests {
		return OldTest
	}
	return w.OriginOf(test)
}

// A Step is the run that must be made next, or else the result.
type Step[Result any] struct {
	// Place is where the command must run. It is empty once there is a result.
	Place  testrun.Place
	Result Result
}

func (f Facts) runsIn(place testrun.Place) []testrun.Run {
	return slices.DeleteFunc(slices.Clone(f.Runs), func(run testrun.Run) bool { return run.Place != place })
}

// firstIn returns the first run in a place, and whether one has been asked for.
func (f Facts) firstIn(place testrun.Place) (_ testrun.Run, exists bool) {
	if i := slices.IndexFunc(f.Runs, func(run testrun.Run) bool { return run.Place == place }); i >= 0 {
		return f.Runs[i], true
	}
	return testrun.Run{}, false
}

// currentRuns returns the runs in place on the current files.
// If the files kept changing until no more runs were allowed, it returns the last run.
func (f Facts) currentRuns() []testrun.Run {
	inPlace := f.runsIn(testrun.InPlace)
	current := slices.DeleteFunc(slices.Clone(inPlace), func(run testrun.Run) bool { return run.Outdated })
	if len(current) == 0 && len(inPlace) >= goal.MaxRuns {
		return inPlace[len(inPlace)-1:]
	}
	return current
}

// originals returns the runs on the original files: those at the start, and the first in the copy.
func (f Facts) originals() []testrun.Run {
	originals := f.runsIn(testrun.AtStart)
	if baseline, exists := f.firstIn(testrun.OnBaseline); exists {
		originals = append(originals, baseline)
	}
	return originals
}

// fullestOriginal returns the run on the original files in which the most tests passed. It is zero if none ran a test.
func (f Facts) fullestOriginal() (fullest testrun.Run) {
	for _, run := range f.originals() {
		ranTests := run.Ended() && run.Tests.RanTests()
		if ranTests && (fullest.Tests == nil || run.Tests.Passed > fullest.Tests.Passed) {
			fullest = run
		}
	}
	return fullest
}
