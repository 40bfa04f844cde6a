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

// maxQuoted is how much of a command, a path or a name a message holds, in characters.
const maxQuoted = 200

// A scan is the workspace at one moment. If it has no snapshot, problem says why.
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

// Observe looks at the workspace: its fingerprint, and whether the protected files are intact.
func (a *Auditor) Observe(ctx context.Context) (goal.Observation, error) {
	return a.observe(ctx, a.scanFiles(ctx)), ctx.Err()
}

func (a *Auditor) observe(ctx context.Context, now scan) goal.Observation {
	return goal.Observation{Fingerprint: now.Fingerprint, Violations: a.violations(ctx, now)}
}

// An auditRun is one audit or verification under way.
type auditRun struct {
	*Auditor
	event goal.Audited
	now   scan          // the files as the last command left them
	ran   []testrun.Run // the checks, the suites and the measure, in order
	// runs holds the runs of the suites, and the trials of any command.
	runs map[commandKey]*commandRuns
	// wholeRuns holds the last run in place of each check and suite, with the results that are not stored.
	wholeRuns map[string]testrun.Run
	judged    []judgedSuite
	activity  int // see [goal.Goal.Activity]
	// isBeforeWork says that the runs are those of the worker's start, or of the measure's.
	isBeforeWork bool

	// targetFaults holds what keeps a goal with a measure from passing, apart from its files and its tests.
	targetFaults []goal.Fault
	// hasBegunAgain says that the steps are being taken for the second time.
	hasBegunAgain bool
	changes       *changeSet // of now, once it has been asked for
}

func (a *Auditor) begin(ctx context.Context) *auditRun {
	a.Masker.Learn(a.Workspace.Secrets(ctx))
	return &auditRun{
		Auditor:   a,
		event:     goal.Audited{InToolCall: a.InToolCall},
		now:       a.scanFiles(ctx),
		runs:      map[commandKey]*commandRuns{},
		wholeRuns: map[string]testrun.Run{},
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
func (a *Auditor) Verify(ctx context.Context, t task.Task, note string) (goal.TaskChecked, error) {
	event := goal.TaskChecked{ID: t.ID, Note: note}
	r := a.begin(ctx)
	if t.Check != "" {
		evidence, err := r.runSettled(ctx, a.checkOf(t.Check))
		if err != nil {
			return event, err
		}
		a.Goal.RecordCheck(evidence)
		event.Evidence = &evidence
	}
	if event.Judge(t.Spec) == goal.NotRuled {
		var err error
		if event.RulingResult, err = r.getRuling(ctx, subject{task: &t, note: note}); err != nil {
			return event, err
		}
	}
	event.Outcome = event.Judge(t.Spec)
	if a.KeepTask != nil && r.now.problem == "" && event.Outcome == goal.Finished {
		event.Files = a.KeepTask(ctx, r.now.Snapshot)
	}
	return event, ctx.Err()
}

// checkProtected fails the audit on a protected file that has changed, and on any red check so far.
func (r *auditRun) checkProtected(ctx context.Context) error {
	now := r.observe(ctx, r.now)
	r.event.Proof.ChangedProtected = len(now.Violations) > 0
	found := r.Goal.FileFaults(now, r.event.Evidence)
	// An earlier look has found some of the same faults.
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
		// Later steps must see this run, which the goal itself takes in only with the event.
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

// needCall fails the audit until the worker makes a tool call. wanted is the run that could not be made.
func (r *auditRun) needCall(kind goal.FaultKind, wanted testrun.Run) {
	r.event.NeedsWorker = true
	r.event.Faults = append(r.event.Faults, goal.Fault{Kind: kind, Run: wanted})
}

// rule puts the requirements and the findings to the evaluator.
func (r *auditRun) rule(ctx context.Context) (err error) {
	if r.BeforeRuling != nil {
		r.BeforeRuling(ctx)
	}
	r.event.Blind = r.currentChanges(ctx).problem
	r.event.RulingResult, err = r.getRuling(ctx, subject{note: r.Goal.Worker.Answer})
	return err
}
