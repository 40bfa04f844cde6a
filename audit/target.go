package audit

import (
	"context"
	"slices"

	"pi-goal/goal"
	"pi-goal/internal/project"
	"pi-goal/internal/testrun"
)

// This file holds the audit's steps for a goal that has a measure.

// takeMeasurement measures the files. If that changes source, tests or any of the original files, as a build does, the tests must run again.
func (r *auditRun) takeMeasurement(ctx context.Context) error {
	tested := r.now
	if err := r.measureOrReuse(ctx); err != nil {
		return err
	}
	if r.isRestarted {
		if m := r.event.Measurement; m != nil && len(m.Run.ChangedCode) > 0 {
			m.Samples = nil
			m.Problem = "changed source that the tests had run on"
		}
		return nil
	}
	changed := changedPaths(tested, r.now)
	if slices.ContainsFunc(changed, project.AffectsTests) || r.hasOriginalFile(ctx, changed) {
		r.event.Measurement = nil
		return errTestsOutdated
	}
	return nil
}

// checkTarget fails the audit if the target is not met, or if tasks are open. Without a measure, open tasks prevent the whole audit.
func (r *auditRun) checkTarget(context.Context) error {
	r.targetFaults = slices.Concat(r.Goal.TargetFaults(r.event.Measurement), r.Goal.TaskFaults())
	return nil
}

func (r *auditRun) listGapsOfMeasurement(context.Context) error {
	r.event.Proof.Gaps = append(r.event.Proof.Gaps, r.Goal.GapsOfMeasurement(r.event.Measurement)...)
	return nil
}

// measureOrReuse sets the event's measurement for the current files, reusing an earlier one if it can.
// If measuring needs a tool call, it records a fault instead.
func (r *auditRun) measureOrReuse(ctx context.Context) error {
	if err := r.readActivity(ctx); err != nil {
		return err
	}
	m, isReusable := r.Goal.Values.Reusable(r.now.exact, r.activity)
	switch {
	case isReusable && (m.AfterTests || len(r.ran) == 0):
	case r.canRun(r.measureCommand()):
		var err error
		if m, err = r.measure(ctx); err != nil {
			return err
		}
		m.AfterTests = !r.event.Proof.LacksCall()
		// The real goal records these writes only when the event is stored. Later steps need them now, so record them on the clone.
		r.Goal.Evidence.RecordWrites(m.Run)
	default:
		r.needCall(goal.FaultMeasureNeedsCall, testrun.Run{})
		return nil
	}
	r.event.Measurement = &m
	return nil
}
