package proof

import (
	"pi-goal/goal/suites"
	"pi-goal/internal/hashes"
	"pi-goal/internal/testrun"
)

// This file decides when an earlier result can be reused instead of running a command again.

// Conditions are the circumstances in which a command's result is needed.
type Conditions struct {
	Author testrun.Author
	// Files identifies the files. For the original files it holds the baseline's ID.
	Files hashes.Exact
	// Activity is the current value of [goal.Goal.Activity].
	Activity int
	// WorkerAsks says that the worker has called for the audit.
	WorkerAsks bool
}

func (c Conditions) match(run testrun.Run) bool { return run.Author == c.Author && run.IsOn(c.Files) }

// CanReuseResult reports whether a suite's result may be used again.
// A result that is not green is reused only until the next tool call or message, because its cause may lie outside the files.
func (c Conditions) CanReuseResult(last suites.Result) bool {
	isGreen := last.Run.IsGreen() && last.Gap == nil && len(last.Broken) == 0
	switch {
	case !c.match(last.Run):
		return false
	case isGreen && !last.Uncompared:
		return true
	case len(last.Broken) > 0 && c.WorkerAsks:
		return false
	}
	return last.Run.Activity == c.Activity
}

// CanReuseTrial reports whether a trial may be used again.
// One that showed no tests is reused only until the next tool call or message.
func (c Conditions) CanReuseTrial(last testrun.Run) bool {
	return c.match(last) && (last.ShowsTests() || last.Activity == c.Activity)
}
