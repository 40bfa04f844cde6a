package audit

import (
	"context"
	"fmt"

	"pi-goal/goal"
	"pi-goal/internal/text"
	"pi-goal/internal/workspace"
)

// maxQuoted is how much of a command, a path or a name a message holds, in characters.
const maxQuoted = 200

// A scan is the workspace at one moment. If it has no snapshot, problem says why.
type scan struct {
	workspace.Snapshot
	problem string
}

func (a *Auditor) scanFiles(ctx context.Context) scan {
	snapshot, err := a.Workspace.Scan(ctx)
	if err != nil {
		return scan{problem: "The files cannot be fingerprinted: " + err.Error() + "."}
	}
	return scan{Snapshot: snapshot}
}

// Observe looks at the workspace: its fingerprint, and whether the protected files are intact.
func (a *Auditor) Observe(ctx context.Context) (goal.Observation, error) {
	return a.observe(ctx, a.scanFiles(ctx)), ctx.Err()
}

func (a *Auditor) observe(ctx context.Context, now scan) goal.Observation {
	return goal.Observation{Fingerprint: now.Fingerprint, Violations: a.violations(ctx, now)}
}

// Verify runs a task's check and then, if that passed, its review.
func (a *Auditor) Verify(ctx context.Context, task goal.Task, note string) (goal.Verified, error) {
	event := goal.Verified{ID: task.ID, Note: note}
	now := a.scanFiles(ctx)
	if task.Check != "" {
		evidence, after, err := a.runTaskCheck(ctx, task.Check, now)
		if err != nil {
			return event, err
		}
		a.Goal.Witness(evidence)
		event.Evidence = &evidence
		now = after
		if !evidence.Passed() {
			return event, nil
		}
	}
	if task.Review == "" {
		return event, ctx.Err()
	}
	var err error
	event.Hearing, err = a.getRuling(ctx, subject{task: &task, note: note, changes: a.compare(ctx, now)})
	return event, err
}

// runTaskCheck runs a task's check, and again if it passed while source or tests changed.
func (a *Auditor) runTaskCheck(ctx context.Context, command string, before scan) (goal.Evidence, scan, error) {
	first, between, err := a.runCheck(ctx, command, before)
	if err != nil || !first.Passed() || len(first.ChangedCode) == 0 {
		return first, between, err
	}
	second, after, err := a.runCheck(ctx, command, between)
	// Only the second run is stored, so it answers for what both wrote.
	noteWrites(&second, before, after)
	return second, after, err
}

// Audit takes the completion audit's steps in order, and stops at the first that fails.
func (a *Auditor) Audit(ctx context.Context) (goal.Audited, error) {
	var event goal.Audited
	// 1. Every required task is done.
	event.Faults = a.Goal.Obstacles(goal.Observation{}, nil)
	if len(event.Faults) > 0 {
		return event, nil
	}

	// 2. No protected file has changed.
	now := a.scanFiles(ctx)
	event.Faults = a.Goal.Obstacles(a.observe(ctx, now), nil)
	if len(event.Faults) > 0 {
		return event, ctx.Err()
	}

	// 3. The checks pass, and leave the protected files alone.
	now, err := a.runChecks(ctx, &event, now)
	if err != nil {
		return event, err
	}
	event.Fingerprint = now.Fingerprint
	if len(event.Evidence) > 0 {
		event.Faults = append(a.Goal.Obstacles(a.observe(ctx, now), event.Evidence), event.Faults...)
	}
	if len(event.Faults) > 0 {
		return event, ctx.Err()
	}

	// 4. The evaluator rules on the requirements and the findings.
	changes := a.compare(ctx, now)
	event.Blind = changes.problem
	event.Hearing, err = a.getRuling(ctx, subject{note: a.Goal.Answer, changes: changes, ran: event.Evidence})
	return event, err
}

// runChecks runs each check that is due, adds its evidence to event, and returns the files as they are afterwards.
func (a *Auditor) runChecks(ctx context.Context, event *goal.Audited, now scan) (scan, error) {
	start := now.Fingerprint
	for {
		command, due := a.Goal.NextCheck(start, event.Evidence)
		if !due {
			return now, nil
		}
		if a.isGated(command) && !a.InToolCall {
			event.NeedsWorker = true
			event.Faults = append(event.Faults, a.needsToolCall(command))
			return now, nil
		}
		evidence, after, err := a.runCheck(ctx, command, now)
		if err != nil {
			return now, err
		}
		// Later steps must see this run, which the goal itself takes in only with the event.
		a.Goal.Witness(evidence)
		event.Evidence = append(event.Evidence, evidence)
		now = after
	}
}

func (a *Auditor) needsToolCall(command string) string {
	why := "has not passed on the files as they are now"
	if a.Goal.IsUserCheck(command) {
		why = "must go through the replaced bash tool"
	}
	return fmt.Sprintf("The check `%s` %s, and can run only inside a tool call. The worker must call audit.", text.Line(command, maxQuoted), why)
}
