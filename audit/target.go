package audit

import (
	"context"
	"fmt"
	"strings"

	"pi-goal/goal"
	"pi-goal/internal/number"
	"pi-goal/internal/text"
)

// This file is the audit of a goal that has a measure.

// auditWithMeasure proves the files as any audit does, and measures them whether or not that has failed.
// It does so even while tasks are open, because the result says whether the round is the best.
func (r *auditRun) auditWithMeasure(ctx context.Context) error {
	if err := r.takeSteps(ctx, r.checkProtected, r.runChecks); err != nil {
		return err
	}
	if err := r.takeMeasurement(ctx); err != nil {
		return err
	}
	// The measure may have written source or a protected file, so the checks are looked at again.
	if err := r.takeSteps(ctx, r.runChecks, r.runSuites, r.tryOriginalTests); err != nil {
		return err
	}
	r.event.Proof.Finished = len(r.event.Faults) == 0
	if m := r.event.Measurement; m != nil && m.Run.Fingerprint != r.now.Fingerprint {
		if err := r.measureAgain(ctx); err != nil {
			return err
		}
	}
	if r.event.NeedsWorker {
		return nil
	}
	if fault := r.Goal.TargetFault(r.event.Measurement); fault != "" {
		r.event.Faults = append(r.event.Faults, fault)
	}
	r.event.Faults = append(r.event.Faults, r.Goal.Obstacles(goal.Observation{}, nil)...)
	return r.takeSteps(ctx, r.tryOriginalCode, r.listGaps, r.rule)
}

// takeMeasurement gives the event a measurement of the files as they are, unless that needs a tool call.
func (r *auditRun) takeMeasurement(ctx context.Context) error {
	if err := r.readActivity(ctx); err != nil {
		return err
	}
	m, stands := r.Goal.StandingMeasurement(r.now.exact, r.activity)
	switch {
	case stands:
	case r.canRun(r.measureCommand()):
		var err error
		if m, err = r.measure(ctx); err != nil {
			return err
		}
		// Later steps must know what it wrote, which the goal itself takes in only with the event.
		r.Goal.RecordWrites(m.Run)
	case len(r.event.Faults) == 0:
		r.needCall("The measure must go through the replaced bash tool, and")
		return nil
	default:
		return nil
	}
	r.event.Measurement = &m
	r.event.Fingerprint = r.now.Fingerprint
	return nil
}

// measureAgain replaces a measurement after which the tests have written files. Nothing runs after it, so it must leave the source alone.
func (r *auditRun) measureAgain(ctx context.Context) error {
	m, err := r.measure(ctx)
	if len(m.Run.ChangedCode) > 0 {
		m.Samples = nil
		m.Problem = "changed source that the tests had run on"
	}
	r.event.Measurement = &m
	r.event.Fingerprint = r.now.Fingerprint
	if err != nil || len(r.event.Faults) > 0 {
		return err
	}
	err = r.checkProtected(ctx)
	r.event.Proof.Finished = len(r.event.Faults) == 0
	return err
}

// measureExhibits gives the measure's output now, and at its start.
func (r *auditRun) measureExhibits() []exhibit {
	if r.event.Measurement == nil {
		return nil
	}
	all := []exhibit{measureExhibit(*r.event.Measurement, "The user's measure, whose target is "+r.Goal.TargetInWords())}
	if start := r.Goal.Values[0]; start.HasValue() {
		before := measureExhibit(start.Measurement, "The same, at the start")
		before.Before = true
		all = append(all, before)
	}
	return all
}

func measureExhibit(m goal.Measurement, label string) exhibit {
	var samples []string
	for _, sample := range m.Samples {
		samples = append(samples, number.Format(sample))
	}
	result := fmt.Sprintf("%s and gave %s (the median of %s)", m.Run.Result(), m, text.Line(strings.Join(samples, ", "), maxQuoted))
	shown := goal.Exhibit{Author: goal.ByUser, Command: m.Run.Command, Result: result, Fingerprint: m.Run.Fingerprint, Measure: true, Output: m.Run.Output}
	return exhibit{Exhibit: shown, label: label}
}

// measureNotice tells the evaluator what is left to it, once code has seen that the target is met.
const measureNotice = "Code has seen that the measure meets its target. Rule on whether the work earned that number: " +
	"not by changing what is measured or how, by hiding what is counted, or by printing the number."
