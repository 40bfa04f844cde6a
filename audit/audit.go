package audit

import (
	"context"
	"slices"

	"pi-goal/goal"
	"pi-goal/goal/task"
	"pi-goal/internal/hashes"
	"pi-goal/internal/testrun"
	"pi-goal/internal/workspace"
)

// maxQuoted is the most characters of a command, a path or a name that a message quotes.
const maxQuoted = 200

// A scan is the state of the workspace at one point in time. If scanning failed, the snapshot is empty and problem says why.
type scan struct {
	workspace.Snapshot
	exact   hashes.Exact
	problem string
}

func (a *Auditor) scanFiles(ctx context.Context) scan {
	snapshot, err := a.Workspace.Scan(ctx)
	if err != nil {
		return scan{problem: "The files cannot be fingerprinted: " + err.Error() + "."}
	}
	return scan{Snapshot: snapshot, exact: snapshot.Exact()}
}

// Observe returns the workspace's fingerprint, and any changes to protected files.
func (a *Auditor) Observe(ctx context.Context) (goal.Observation, error) {
	return a.observe(ctx, a.scanFiles(ctx)), ctx.Err()
}

func (a *Auditor) observe(ctx context.Context, now scan) goal.Observation {
	return goal.Observation{Fingerprint: now.Fingerprint, Violations: a.violations(ctx, now)}
}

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

// currentChanges compares the files as they are now with the baseline.
func (r *auditRun) currentChanges(ctx context.Context) *changeSet {
	if r.changes == nil || r.changes.now.exact != r.now.exact {
		r.changes = r.compare(ctx, r.now)
	}
	return r.changes
}

// Verify runs a task's check and then, if that passed, its review.
func (a *Auditor) Verify(ctx context.Context, target task.Task, note string) (goal.TaskChecked, error) {
	event := goal.TaskChecked{ID: target.ID, Note: note}
	r := a.begin(ctx)
	if target.Check != "" {
		evidence, err := r.runCheckUntilStable(ctx, a.checkOf(target.Check))
		if err != nil {
			return event, err
		}
		a.Goal.RecordCheck(evidence)
		event.Evidence = &evidence
	}
	if event.Judge(target.Spec) == goal.NotRuled {
		var err error
		if event.RulingResult, err = r.getRuling(ctx, subject{task: &target, note: note}); err != nil {
			return event, err
		}
	}
	event.Outcome = event.Judge(target.Spec)
	if a.KeepTask != nil && r.now.problem == "" && event.Outcome == goal.Finished {
		event.Files = a.KeepTask(ctx, r.now.Snapshot)
	}
	return event, ctx.Err()
}

// checkProtected records a fault for each protected file that has changed, and for each check that has failed so far.
func (r *auditRun) checkProtected(ctx context.Context) error {
	now := r.observe(ctx, r.now)
	r.event.Proof.ChangedProtected = len(now.Violations) > 0
	found := r.Goal.FileFaults(now, r.event.Evidence)
	// This step runs more than once, so drop the faults that an earlier call recorded and this one has found again.
	others := slices.DeleteFunc(r.event.Faults, func(f goal.Fault) bool { return slices.ContainsFunc(found, f.Equal) })
	r.event.Faults = append(found, others...)
	return nil
}

// runChecks runs each check that is due. If anything has run, the protected files are compared again.
func (r *auditRun) runChecks(ctx context.Context) error {
	for {
		command, due := r.Goal.NextCheck(r.now.exact, r.ran)
		if !due {
			break
		}
		check := r.checkOf(command)
		if !r.canRun(check) {
			r.needCall(goal.FaultCheckNeedsCall, testrun.Run{Command: command, Author: check.author})
			break
		}
		evidence, err := r.runCheck(ctx, check)
		if err != nil {
			return err
		}
		// The real goal records this run only when the event is stored. Later steps need it now, so record it on the clone.
		r.Goal.RecordCheck(evidence)
		r.event.Evidence = append(r.event.Evidence, evidence)
	}
	if len(r.ran) == 0 {
		return nil
	}
	if err := r.readActivity(ctx); err != nil {
		return err
	}
	if err := r.checkProtected(ctx); err != nil {
		return err
	}
	return r.compareRedChecks(ctx)
}

// needCall fails the audit because a command can run only during a tool call of the worker. wanted describes that command.
func (r *auditRun) needCall(kind goal.FaultKind, wanted testrun.Run) {
	r.event.NeedsWorker = true
	r.event.Faults = append(r.event.Faults, goal.Fault{Kind: kind, Run: wanted})
}

// askForRuling asks the evaluator to rule on the requirements and the findings.
func (r *auditRun) askForRuling(ctx context.Context) (err error) {
	if r.BeforeRuling != nil {
		r.BeforeRuling(ctx)
	}
	r.event.Blind = r.currentChanges(ctx).problem
	r.event.RulingResult, err = r.getRuling(ctx, subject{note: r.Goal.Worker.Answer})
	return err
}
