package suites

import "pi-goal/internal/testrun"

// This file holds the trials, which are runs in a copy of the workspace.
// A trial is often meant to be red, so it finishes no task and reopens none.

type trialKey struct {
	place   testrun.Place
	command string
}

// LastTrial returns the latest trial that was made of a command in a place.
func (l *Log) LastTrial(place testrun.Place, command string) (testrun.Run, bool) {
	trial, ok := l.trials[trialKey{place, command}]
	return trial, ok
}

// RecordTrial remembers a trial. One that could not be made is not remembered, so that it is tried again.
func (l *Log) RecordTrial(trial testrun.Run) {
	if trial.Status != testrun.NotRun {
		l.trials[trialKey{trial.Place, trial.Command}] = trial
	}
}

// A Conclusion is what the trials in one place showed.
type Conclusion string

// The conclusions.
const (
	StillPass     Conclusion = "pass"    // no test fails in the copy that does not fail in place
	Fails         Conclusion = "fail"    // tests fail in the copy that do not fail in place
	DoesNotRun    Conclusion = "crash"   // in the copy it does not build, crashes or hangs
	NotComparable Conclusion = "unknown" // the comparison's cause says why
)

// A Comparison is how a trial differs from the same command's run in place.
type Comparison struct {
	Command    string
	Conclusion Conclusion
	Failures   []testrun.Failure
	Cause      testrun.Cause
}

// IsRed reports whether the comparison has shown a difference.
func (c *Comparison) IsRed() bool {
	return c != nil && (c.Conclusion == Fails || c.Conclusion == DoesNotRun)
}
