// Package proof says which run of a suite comes next, and what the runs prove.
//
// It is pure. The caller gives [Next] the [Facts], makes the run that the
// returned [Step] asks for, adds it to the facts, and asks again until it gets an outcome.
package proof

import (
	"slices"

	"pi-goal/goal"
	"pi-goal/internal/testrun"
)

// Facts are all that is known of one command.
type Facts struct {
	Command string
	// Now holds this audit's runs in place, in their order.
	Now []Run
	// Before holds the runs in place from before the work.
	Before []Run
	// Trials holds the runs in the copy, those that could not be made included.
	Trials map[goal.TrialKind]Run

	// TestsAdded says that there are new tests. TestsEdited says that old tests, their data or their harness have changed.
	TestsAdded, TestsEdited bool
	// TestFiles lists the added and edited files that a runner picks up as tests.
	TestFiles []string
	// SupportEdited says that the edits include other files: helpers, data or the harness. Those may be product code by another name.
	SupportEdited bool
	// AcceptedRed holds the titles of the failures that the user has said count as red before the goal.
	AcceptedRed []string
	// Limit is how long a run may take.
	Limit     goal.Seconds
	KeepTests bool
	// Lenient says that the worker had no chance to test the original files in place.
	// A red suite that cannot be compared with them is then a gap, and no failure.
	Lenient bool
}

func (f Facts) testsTouched() bool { return f.TestsAdded || f.TestsEdited }

// A Run is how one command ended.
type Run struct {
	Exit     int
	TimedOut bool
	Time     goal.Seconds
	// NotRun says why the command did not run, as when it was blocked, or is empty.
	NotRun string
	// Missing says that a program which it needs is not installed.
	Missing bool
	// Tests is nil if the output shows no sign of a test.
	Tests *testrun.Report
	// Doubt says why a red result may not be the fault of the files that were meant to be tested, or is empty.
	Doubt string
	// Outdated says that files which the tests may depend on have changed since the run began.
	Outdated bool
}

// isRed reports whether the run ended with a failure or reported one. A missing program is not red.
func (r Run) isRed() bool {
	return r.ended() && (len(r.Tests.Failing()) > 0 || r.failedCount() > 0 || (r.Exit != 0 && !r.Missing))
}

func (r Run) isGreen() bool { return r.ended() && r.Exit == 0 && !r.isRed() }

func (r Run) lacksProgram() bool { return r.ended() && r.Missing && !r.isRed() }

func (r Run) ended() bool { return r.NotRun == "" && !r.TimedOut }

// ReachedEnd reports whether every step of the command is known to have run.
func (r Run) ReachedEnd() bool {
	return r.isGreen() || (r.isRed() && r.Tests != nil && r.Tests.Finished)
}

// ranNoTest reports whether a runner has said that it had nothing to run.
func (r Run) ranNoTest() bool { return r.Tests.IsKnown() && !r.Tests.RanTests() }

// ShowsTests reports whether the run is worth comparing with: it ran tests, or passed without saying that it had none.
func (r Run) ShowsTests() bool { return r.Tests.RanTests() || (r.isGreen() && !r.ranNoTest()) }

func (r Run) passedCount() int {
	if r.Tests == nil {
		return 0
	}
	return r.Tests.Passed
}

func (r Run) failedCount() int {
	if r.Tests == nil {
		return 0
	}
	return r.Tests.Failed
}

func (r Run) executedCount() int { return r.passedCount() + r.failedCount() }

func (r Run) isUnexplained() bool { return r.Tests != nil && r.Tests.Unexplained }

// failures lists what failed. Where the named failures do not explain a red run, it has also failed as a whole.
func (r Run) failures() []testrun.Failure {
	if !r.isRed() {
		return nil
	}
	failures := r.Tests.Failing()
	if len(failures) == 0 || r.isUnexplained() {
		return append(slices.Clone(failures), testrun.Failure{})
	}
	return failures
}

// WhyNotRun says why a run shows nothing of the tests, or is empty. limit is the time that it had.
func (r Run) WhyNotRun(limit goal.Seconds) string {
	switch {
	case r.NotRun != "":
		return r.NotRun
	case r.TimedOut:
		return "it takes more than " + limit.String()
	case r.lacksProgram():
		return "a program that it needs is not installed"
	case r.isGreen() && r.ranNoTest():
		return "it runs no test"
	}
	return ""
}

// InPlace is the kind of run that is no trial.
const InPlace goal.TrialKind = "in_place"

// A Step is the run that must be made next, or else the result.
type Step[Result any] struct {
	// Run is [InPlace] or a kind of trial. It is empty once there is a result.
	Run    goal.TrialKind
	Result Result
}

func (f Facts) has(kind goal.TrialKind) bool {
	_, isMade := f.Trials[kind]
	return isMade
}
