package proof

import "pi-goal/goal"

// This file says when an earlier result may stand in for a run.

// A Moment is when a result is wanted.
type Moment struct {
	Key goal.RunKey
	// Activity is that of [goal.Goal.Activity].
	Activity int
	// WorkerAsks says that the worker has called for the audit, so a suite can run.
	WorkerAsks bool
}

func (m Moment) isOf(key goal.RunKey) bool { return key == m.Key && key.Files != "" }

// ResultStands reports whether a suite's result may be used again.
// Only a green one outlasts a tool call or a message, since the cause of any other may lie outside the files.
func (m Moment) ResultStands(last goal.SuiteResult) bool {
	isGreen := last.NotRun == "" && !last.Run.IsRed()
	switch {
	case !m.isOf(last.Key):
		return false
	case isGreen && !last.Uncompared:
		return true
	case len(last.Broken) > 0 && m.WorkerAsks:
		return false
	}
	return last.Activity == m.Activity
}

// TrialStands reports whether a trial may be used again. One that showed no tests is tried again once anything has happened.
func (m Moment) TrialStands(last goal.Trial) bool {
	showedTests := !last.TimedOut && (last.Tests.RanTests() || last.Passed())
	return m.isOf(last.Key) && (showedTests || last.Activity == m.Activity)
}
