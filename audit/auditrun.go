package audit

import (
	"context"

	"pi-goal/goal"
	"pi-goal/internal/testrun"
)

// This file holds the state that the steps of one audit share.

// maxQuoted is the most characters of a command, a path or a name that a message quotes.
const maxQuoted = 200

// An auditRun holds the state of one audit or task verification while it runs.
type auditRun struct {
	*Auditor
	event goal.Audited
	now   scan          // the files as the last command left them
	ran   []testrun.Run // the runs of checks, suites and the measure so far, in order
	// runs holds the runs of the suites, and the trials of any command.
	runs map[commandKey]*commandRuns
	// fullRuns holds, by command, the last run in the workspace of each check and suite, before it was shortened for storage.
	fullRuns map[string]testrun.Run
	judged   []judgedSuite
	activity int // see [goal.Goal.Activity]
	// isBeforeWork is true while the tests or the measure run at the start of the goal, and not for an audit.
	isBeforeWork bool

	// targetFaults holds the faults that only a goal with a measure has at this stage: a missed target, and open tasks.
	targetFaults []goal.Fault
	// isRestarted is true while the steps run for the second time. See [errTestsOutdated].
	isRestarted bool
	changes     *changeSet // caches the result of [auditRun.currentChanges]
}

func (a *Auditor) begin(ctx context.Context) *auditRun {
	a.Masker.Learn(a.Workspace.Secrets(ctx))
	return &auditRun{
		Auditor:  a,
		event:    goal.Audited{InToolCall: a.InToolCall},
		now:      a.scanFiles(ctx),
		runs:     map[commandKey]*commandRuns{},
		fullRuns: map[string]testrun.Run{},
	}
}

// needCall fails the audit because a command can run only during a tool call of the worker. wanted describes that command.
func (r *auditRun) needCall(kind goal.FaultKind, wanted testrun.Run) {
	r.event.NeedsWorker = true
	r.event.Faults = append(r.event.Faults, goal.Fault{Kind: kind, Run: wanted})
}

func (r *auditRun) readActivity(ctx context.Context) error {
	talk, err := r.Host.Talk(ctx)
	r.activity = r.Goal.Activity(talk.OtherCalls, len(talk.UserMessages))
	return err
}
