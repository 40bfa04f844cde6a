package audit

import (
	"context"

	"pi-goal/goal"
	"pi-goal/goal/task"
	"pi-goal/internal/testrun"
)

// This file verifies one task.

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

// runCheckUntilStable runs a check.
// If it passes but changes source or tests, it runs once more, so that the result is for the changed files.
func (r *auditRun) runCheckUntilStable(ctx context.Context, c command) (testrun.Run, error) {
	before := r.now
	first, err := r.runCheck(ctx, c)
	if err != nil || !first.Passed() || len(first.ChangedCode) == 0 {
		return first, err
	}
	second, err := r.runCheck(ctx, c)
	// Only the second run is stored, so it must list the files that either run wrote.
	r.recordWrites(&second, before, r.now)
	return second, err
}
