package audit

import (
	"context"

	"pi-goal/audit/internal/proof"
	"pi-goal/goal"
	"pi-goal/internal/testrun"
	"pi-goal/internal/text"
)

// This file is the audit's step for the checks.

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
	if err := r.checkFiles(ctx); err != nil {
		return err
	}
	return r.compareRedChecks(ctx)
}

// runCheck runs a check in place, and returns its evidence as it is stored.
func (r *auditRun) runCheck(ctx context.Context, c command) (testrun.Run, error) {
	run, err := r.runInPlace(ctx, c)
	r.fullRuns[c.text] = run
	evidence := forStorage(run)
	isTaskCheck := c.author == testrun.ByWorker && c.text != r.Goal.Worker.Offer
	if isTaskCheck && evidence.Passed() {
		evidence.Output = text.Tail(evidence.Output, shortOutput)
	}
	return evidence, err
}

// compareRedChecks records which of the user's failing checks fail only in tests that already failed before the goal.
func (r *auditRun) compareRedChecks(ctx context.Context) error {
	for _, run := range r.event.Evidence {
		if !r.Goal.IsUserCheck(run.Command) || run.Status != testrun.Failed || !run.Tests.RanTests() {
			continue
		}
		failsAsBefore, err := makeRuns(ctx, r, r.checkOf(run.Command), withRunInPlace(r.fullRuns[run.Command], proof.FailsAsBefore))
		if err != nil {
			return err
		}
		if failsAsBefore {
			r.event.Proof.RedBefore = append(r.event.Proof.RedBefore, run.Command)
		}
	}
	return nil
}
