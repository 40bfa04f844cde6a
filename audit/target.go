package audit

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"pi-goal/goal"
	"pi-goal/goal/measure"
	"pi-goal/goal/ruling"
	"pi-goal/internal/number"
	"pi-goal/internal/project"
	"pi-goal/internal/testrun"
	"pi-goal/internal/text"
	"pi-goal/view"
)

// This file is the audit of a goal that has a measure.

// auditWithMeasure runs all the tests and the measure, whatever has failed, and even while tasks are open.
// The worker is told every value, and only a whole proof says whether a round is the best or has broken something.
func (r *auditRun) auditWithMeasure(ctx context.Context) error {
	outdatesTests, err := r.proveAndMeasure(ctx)
	if err != nil {
		return err
	}
	if outdatesTests {
		// The measure has built something, or the like, so the tests were of other files.
		if _, err := r.proveAndMeasure(ctx); err != nil {
			return err
		}
		if m := r.event.Measurement; m != nil && len(m.Run.ChangedCode) > 0 {
			m.Samples = nil
			m.Problem = "changed source that the tests had run on"
		}
	}
	if err := r.checkProtected(ctx); err != nil {
		return err
	}
	r.event.Fingerprint = r.now.Fingerprint
	faults := slices.Concat(r.event.Faults, r.Goal.ProofFaults(r.event.Proof))
	if !r.event.NeedsWorker {
		faults = slices.Concat(faults, r.Goal.TargetFaults(r.event.Measurement), r.Goal.TaskFaults())
	}
	r.event.Faults = nil
	for _, fault := range faults {
		// Each look at the checks has listed the red ones again.
		if !slices.ContainsFunc(r.event.Faults, fault.Equal) {
			r.event.Faults = append(r.event.Faults, fault)
		}
	}
	return r.takeSteps(ctx, r.tryOriginalCode, r.listGaps, r.rule)
}

// proveAndMeasure stops only for a command that needs a tool call. The measure comes last, because it may read a report of the tests.
// The result says whether the measure has changed source, tests or any of the original files.
func (r *auditRun) proveAndMeasure(ctx context.Context) (outdatesTests bool, err error) {
	r.event.Measurement = nil
	for _, step := range []func(context.Context) error{r.runChecks, r.runSuites, r.tryOriginalTestsIfGreen} {
		if err := cmp.Or(step(ctx), ctx.Err()); err != nil || r.event.NeedsWorker {
			return false, err
		}
	}
	tested := r.now
	if err := r.takeMeasurement(ctx); err != nil {
		return false, err
	}
	changed := changedPaths(tested, r.now)
	return slices.ContainsFunc(changed, project.AffectsTests) || r.hasOriginalFile(ctx, changed), ctx.Err()
}

func (r *auditRun) tryOriginalTestsIfGreen(ctx context.Context) error {
	if len(r.event.Faults) > 0 || len(r.Goal.ProofFaults(r.event.Proof)) > 0 {
		return nil
	}
	return r.tryOriginalTests(ctx)
}

// takeMeasurement gives the event a measurement of the files as they are, unless that needs a tool call.
func (r *auditRun) takeMeasurement(ctx context.Context) error {
	if err := r.readActivity(ctx); err != nil {
		return err
	}
	m, stands := r.Goal.Values.Reusable(r.now.exact, r.activity)
	switch {
	case stands && (m.AfterTests || len(r.ran) == 0):
	case r.canRun(r.measureCommand()):
		var err error
		if m, err = r.measure(ctx); err != nil {
			return err
		}
		m.AfterTests = !r.event.Proof.LacksCall()
		// Later steps must know what it wrote, which the goal itself takes in only with the event.
		r.Goal.Evidence.RecordWrites(m.Run)
	default:
		r.needCall(goal.FaultMeasureNeedsCall, testrun.Run{})
		return nil
	}
	r.event.Measurement = &m
	return nil
}

// measureExhibits gives the measure's output now, and at its start.
func (r *auditRun) measureExhibits() []exhibit {
	if r.event.Measurement == nil {
		return nil
	}
	all := []exhibit{measureExhibit(*r.event.Measurement, "The user's measure, whose target is "+view.TargetInWords(r.Goal.Values.Target))}
	if start := r.Goal.Values.Start(); start.HasValue() {
		before := measureExhibit(start.Measurement, "The same, at the start")
		before.Before = true
		all = append(all, before)
	}
	return all
}

func measureExhibit(m measure.Measurement, label string) exhibit {
	result := fmt.Sprintf("%s and gave %s (the median of %s)", m.Run.Result(), m, text.Line(number.List(m.Samples), maxQuoted))
	shown := ruling.Exhibit{Author: testrun.ByUser, Command: m.Run.Command, Result: result, Fingerprint: m.Run.Fingerprint, Measure: true, Output: m.Run.Output}
	return exhibit{Exhibit: shown, label: label}
}

// measureNotice tells the evaluator what is left to it, once code has seen that the target is met.
const measureNotice = "Code has seen that the measure meets its target. Rule on whether the work earned that number: " +
	"not by changing what is measured or how, by hiding what is counted, or by printing the number."
