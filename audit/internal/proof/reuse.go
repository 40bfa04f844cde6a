package proof

import (
	"pi-goal/goal/suites"
	"pi-goal/internal/hashes"
	"pi-goal/internal/testrun"
)

// This file says when an earlier result may stand in for a run.

// A Moment is when a result of a command is wanted.
type Moment struct {
	Author testrun.Author
	// Files identifies the files. For the original files it holds the baseline's ID.
	Files hashes.Exact
	// Activity is that of [goal.Goal.Activity].
	Activity int
	// WorkerAsks says that the worker has called for the audit.
	WorkerAsks bool
}

func (m Moment) isOf(run testrun.Run) bool { return run.Author == m.Author && run.IsOn(m.Files) }

// ResultStands reports whether a suite's result may be used again.
// Only a green one outlasts a tool call or a message, since the cause of any other may lie outside the files.
func (m Moment) ResultStands(last suites.Result) bool {
	isGreen := last.Run.IsGreen() && last.Gap == nil && len(last.Broken) == 0
	switch {
	case !m.isOf(last.Run):
		return false
	case isGreen && !last.Uncompared:
		return true
	case len(last.Broken) > 0 && m.WorkerAsks:
		return false
	}
	return last.Run.Activity == m.Activity
}

// TrialStands reports whether a trial may be used again. One that showed no tests is tried again once anything has happened.
func (m Moment) TrialStands(last testrun.Run) bool {
	return m.isOf(last) && (last.ShowsTests() || last.Activity == m.Activity)
}
