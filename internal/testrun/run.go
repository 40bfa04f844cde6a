package testrun

import (
	"cmp"
	"fmt"
	"slices"

	"pi-goal/internal/hashes"
)

// A Run is one execution of a command by pi-goal: a check, a suite or a measure, in the project or in a copy.
// The zero value is a run that never took place, and so is no pass.
type Run struct {
	Command string
	Author  Author
	Place   Place

	Status Status
	Exit   int // set only if the status is Failed
	// Cause says why the command did not run or did not finish, or that it lacks a program.
	Cause Cause
	// Doubt says why the result may not be true of the files that the run was meant to test.
	Doubt   Cause
	Seconds float64
	Output  string // the end of what it printed, and perhaps its first failure too
	// Tests is nil if the output shows no sign of a test.
	Tests *Report

	// Fingerprint identifies the files as the command left them. For the original files in a copy, it is the baseline's ID.
	Fingerprint hashes.Fingerprint
	// Exact is like Fingerprint, but also covers the files that change by themselves. It is empty if there are none.
	Exact hashes.Exact
	// Before is the fingerprint at the start, if the command wrote files.
	Before hashes.Fingerprint
	// Outdated says that the result may not hold for the files that the run stands for, because some of them differed when it ran.
	Outdated bool
	// Activity counts the actions of the worker and the user up to this run.
	// A result that may depend on something besides the files is reused only while that count stays the same.
	Activity int

	// Each of these lists holds only the first few paths.

	Wrote   []string
	Created []string // those of Wrote that were not there before
	// ChangedCode lists source and tests that changed while the command ran, whoever changed them.
	ChangedCode []string
	// Unseen lists paths that the command uses and that no fingerprint covers, because they are ignored or outside the workspace.
	Unseen []string
}

// An Author is where a command came from.
type Author string

// The authors.
const (
	ByUser    Author = "user"
	ByWorker  Author = "worker"
	ByProject Author = "project" // a suite that was found
)

// A Place says which files a run was on.
type Place string

// The first two places are the project's own folder. The others are a copy of it, and a run there is called a trial.
const (
	InPlace         Place = "in_place"       // the files as the worker has left them
	AtStart         Place = "start"          // the files before the work
	OnBaseline      Place = "baseline"       // the files as they were when the goal was set
	OnOriginalTests Place = "original_tests" // the new code, with the baseline's tests, fixtures and harness
	OnOriginalCode  Place = "original_code"  // the baseline's code, with the new tests
	OnCurrentFiles  Place = "control"        // the files as they are, which shows whether the copy can be trusted
)

// A Status is how a run ended.
type Status string

// The statuses.
const (
	NotRun   Status = "" // a command that was killed has this status too
	Passed   Status = "passed"
	Failed   Status = "failed"
	TimedOut Status = "timed_out"
	// Waiting says that a runner was ended as it waited for changes, and that later steps of the command were not reached.
	Waiting Status = "waiting"
)

// Passed reports whether the command ran and exited 0.
func (r Run) Passed() bool { return r.Status == Passed }

// Ended reports whether the command has a result.
func (r Run) Ended() bool { return r.Status != NotRun && r.Status != TimedOut }

// IsRed reports whether the command ended with a failure, or reported one.
func (r Run) IsRed() bool { return r.Status == Failed || (r.Ended() && r.Tests.AnyFailed()) }

// IsGreen reports whether the command exited 0, and reported no failure.
func (r Run) IsGreen() bool { return r.Passed() && !r.IsRed() }

// Finished reports whether every test of the command is known to have been reached.
func (r Run) Finished() bool { return r.IsGreen() || (r.IsRed() && r.Tests != nil && r.Tests.Finished) }

// HadNoTests reports whether a runner has said that it had nothing to run.
func (r Run) HadNoTests() bool {
	return r.Ended() && r.Tests.IsKnown() && !r.Tests.RanTests() && len(r.Tests.Failures) == 0
}

// ShowsTests reports whether the run can be compared with another: it ran tests, or it passed without saying that it had none.
func (r Run) ShowsTests() bool {
	return (r.Ended() && r.Tests.RanTests()) || (r.IsGreen() && !r.HadNoTests())
}

// Failures lists what failed. If the named failures do not explain a red run, a zero Failure stands for the run as a whole.
func (r Run) Failures() []Failure {
	if !r.IsRed() {
		return nil
	}
	failures := r.Tests.Failing()
	if len(failures) == 0 || r.Tests.Unexplained {
		return append(slices.Clone(failures), Failure{})
	}
	return failures
}

// WhyNoTests says why a run has no test results. It is zero if the run has them, or has simply failed.
func (r Run) WhyNoTests() Cause {
	switch {
	case r.ShowsTests():
		return Cause{}
	case r.HadNoTests():
		return Cause{Kind: NoTests}
	}
	return r.Cause
}

// IsOn reports whether the run was on exactly these files, from its start to its end.
// An empty hash matches no run.
func (r Run) IsOn(files hashes.Exact) bool {
	// A run has no Exact if no file changes by itself, because both hashes are then the same.
	return files != "" && cmp.Or(r.Exact, hashes.Exact(r.Fingerprint)) == files && len(r.ChangedCode) == 0 && !r.Outdated
}

// Result says how the command ended.
func (r Run) Result() string {
	switch r.Status {
	case Passed, Failed:
		return fmt.Sprintf("exited %d", r.Exit)
	case Waiting:
		return "did not finish: it waits for changes"
	default:
		return "did not finish: " + cmp.Or(r.Cause.Detail, "it was not run")
	}
}
