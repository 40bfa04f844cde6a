package audit

import (
	"context"
	"errors"
	"slices"

	"pi-goal/goal"
)

// This file is the list of an audit's steps.

// A step is one thing that an audit does, and the condition on which it does it.
type step struct {
	take  func(context.Context) error
	isDue func() bool
}

// steps lists all that an audit does, in order.
//
// Without a measure, an audit stops at its first fault. With one, it runs the tests and the measure whatever has failed.
// That is because the worker is told every value, and because only all of the tests can say whether a round has broken something.
func (r *auditRun) steps() []step {
	noFault := func() bool { return len(r.faults()) == 0 }
	hasMeasure := r.Goal.HasMeasure
	hasNoMeasure := func() bool { return !hasMeasure() }
	canMeasure := func() bool { return hasMeasure() && !r.event.NeedsWorker }
	noFaultOrCanMeasure := func() bool { return noFault() || canMeasure() }
	return []step{
		{r.checkFiles, hasNoMeasure},
		{r.runChecks, noFaultOrCanMeasure},
		{r.runSuites, noFaultOrCanMeasure},
		{r.tryOriginalTests, noFault},
		// The measure comes after the tests, because it may read their report.
		{r.takeMeasurement, canMeasure},
		{r.checkFiles, hasMeasure},
		{r.checkTarget, canMeasure},
		{r.tryOriginalCode, noFault},
		{r.listGaps, noFault},
		{r.listGapsOfMeasurement, noFault},
		{r.askForRuling, noFault},
	}
}

// errTestsOutdated is returned by a step that has changed files which the tests ran on. The audit then restarts, at most once.
var errTestsOutdated = errors.New("the tests ran on other files")

// Audit audits the whole goal.
func (a *Auditor) Audit(ctx context.Context) (goal.Audited, error) {
	unchanged := a.Goal.Clone()
	event, err := a.audit(ctx)
	if errors.Is(err, errShellUnreachable) && !a.InToolCall {
		a.Goal = unchanged
		a.ShellReachable = false
		event, err = a.audit(ctx)
	}
	event.Verdict = event.Judge()
	return event, err
}

func (a *Auditor) audit(ctx context.Context) (goal.Audited, error) {
	if open := a.Goal.TaskFaults(); len(open) > 0 && !a.Goal.HasMeasure() {
		return goal.Audited{Faults: open, InToolCall: a.InToolCall}, nil
	}
	r := a.begin(ctx)
	err := r.takeSteps(ctx)
	if errors.Is(err, errTestsOutdated) {
		r.isRestarted = true
		err = r.takeSteps(ctx)
	}
	r.event.Fingerprint = r.now.Fingerprint
	r.event.Faults = r.faults()
	return r.event, err
}

func (r *auditRun) takeSteps(ctx context.Context) error {
	for _, step := range r.steps() {
		if ctx.Err() != nil || !step.isDue() {
			continue
		}
		if err := step.take(ctx); err != nil {
			return err
		}
	}
	return ctx.Err()
}

// faults lists all that the steps so far have found wrong.
func (r *auditRun) faults() []goal.Fault {
	return slices.Concat(r.event.Faults, r.Goal.ProofFaults(r.event.Proof), r.targetFaults)
}
