package audit

import (
	"context"
	"errors"
	"fmt"

	"pi-goal/goal/measure"
	"pi-goal/internal/testrun"
	"pi-goal/internal/text"
	"pi-goal/internal/workspace"
	"pi-goal/internal/workspace/scratch"
)

// This file runs the measure in a copy that holds the files on which its starting value was measured.

// A controlRunner makes the control runs of one measurement, which measure the original files in a copy.
type controlRunner struct {
	*auditRun
	copied *scratch.Copy // nil until the first run
}

// addSample runs the measure in the copy, and adds its value to control. If there is no value, it records why instead.
func (c *controlRunner) addSample(ctx context.Context, control *measure.Control) error {
	if c.copied == nil {
		if err := c.prepare(ctx, control); err != nil || c.copied == nil {
			return err
		}
		// The first run in the copy may have to build the project or fill a cache, so its result is not used.
		if _, err := c.run(ctx, "warming up"); err != nil {
			return err
		}
	}
	run, err := c.run(ctx, fmt.Sprintf("run %d", len(control.Samples)+1))
	reading := c.readMeasure(&run)
	value, isComparable := reading.In(c.Goal.Values.Start().Unit)
	switch {
	case err != nil:
		return err
	case run.Doubt.Exists():
		*control = measure.Control{Failed: run.Doubt}
	case reading.Problem != "":
		*control = measure.Control{Failed: testrun.Cause{Kind: testrun.NoValue, Detail: reading.Problem}}
	case !isComparable:
		*control = measure.Control{Failed: testrun.Cause{Kind: testrun.NoValue, Detail: inOtherUnit(reading.Line, c.Goal.Values.Start().Measurement)}}
	default:
		control.Samples = append(control.Samples, value)
	}
	return nil
}

func (c *controlRunner) run(ctx context.Context, which string) (testrun.Run, error) {
	c.Progress("measuring the original files in a copy, " + which)
	return c.execute(ctx, c.measureCommand(), c.originalTree(ctx), c.copied)
}

// prepare makes the copy. If it cannot, it records the reason in control.
func (c *controlRunner) prepare(ctx context.Context, control *measure.Control) error {
	switch why := c.whyNoTrial(ctx, c.measureCommand()); {
	case why.Kind == testrun.Unsafe && !c.Goal.NoTrials:
		// Only the worker says that the run is unsafe, and that must not make a pass easier. So the control counts as failed.
		control.Failed = why
		return nil
	case why.Exists():
		control.Forbidden = why
		return nil
	}
	c.Progress("copying the project, to measure the original files")
	copied, err := c.copyOfStart(ctx)
	if err != nil {
		control.Failed = c.causeOfNoCopy(err)
		return ctx.Err()
	}
	if isSeen, err := c.shellCanAccess(ctx, copied); err != nil || !isSeen {
		control.Forbidden = testrun.Cause{Kind: testrun.ShellElsewhere}
		return err
	}
	c.copied = &copied
	return nil
}

// copyOfStart returns a copy that holds the files on which the starting value was measured.
// They differ from the baseline under --since, or after an edit of the measure.
func (c *controlRunner) copyOfStart(ctx context.Context) (scratch.Copy, error) {
	checkpoint, isKept := c.Goal.CheckpointOfValue(c.Goal.Values.Start())
	if !isKept {
		return scratch.Copy{}, errors.New("the files of the measure's start are not kept")
	}
	start, err := c.Workspace.Load(ctx, checkpoint.Kept)
	if err != nil {
		return scratch.Copy{}, err
	}
	changes, err := c.Workspace.Since(ctx, start, c.now.Snapshot, nil)
	if err != nil {
		return scratch.Copy{}, err
	}
	replacements, err := c.originalsOf(ctx, changes)
	if err != nil {
		return scratch.Copy{}, err
	}
	copied, err := c.Copier.PrepareCopy(ctx, c.now.Snapshot, replacements, c.Goal.Origin.At)
	if err != nil || len(copied.NewerIgnored) == 0 {
		return copied, err
	}
	// An ignored file that was written during the goal may have been built from the new code. The measure must build it again, or fail.
	restored := workspace.Paths(changes)
	for _, name := range text.OnlyIn(copied.NewerIgnored, restored) {
		replacements = append(replacements, scratch.Replacement{Path: name})
	}
	return c.Copier.PrepareCopy(ctx, c.now.Snapshot, replacements, c.Goal.Origin.At)
}
