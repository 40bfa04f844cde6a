package audit

import (
	"context"
	"fmt"

	"pi-goal/audit/internal/proof"
	"pi-goal/internal/hashes"
	"pi-goal/internal/project"
	"pi-goal/internal/testrun"
	"pi-goal/internal/text"
	"pi-goal/internal/workspace/scratch"
	"pi-goal/view"
)

// This file runs a command in a copy of the project.

// tryInCopy adds a trial, which is a run in a copy of the project, to the runs of c.
// It reuses an earlier trial if that is still valid.
// If no trial can be made, that is not an error: the added run has a cause that says why.
func (r *auditRun) tryInCopy(ctx context.Context, place testrun.Place, c command) error {
	runs := r.runsOf(c)
	isRepeat := runs.has(place)
	trial, stillHolds := r.earlierTrial(place, c)
	if stillHolds && !isRepeat {
		runs.list = append(runs.list, trial)
		return nil
	}
	trial, err := r.makeTrial(ctx, place, c)
	if err != nil {
		return err
	}
	trial.Command = c.text
	trial.Place = place
	runs.list = append(runs.list, trial)
	// Store only the first trial.
	// A repeat only looks for a flaky test, whose failure must not become the result on the original files.
	if !isRepeat {
		r.Goal.Tests.RecordTrial(forStorage(trial))
		r.event.Proof.Trials = append(r.event.Proof.Trials, forStorage(trial))
	}
	return nil
}

func (r *auditRun) conditionsForTrial(place testrun.Place, c command) proof.Conditions {
	if place == testrun.OnBaseline {
		return r.conditionsFor(c, hashes.Exact(r.Goal.Origin.Baseline.Kept))
	}
	return r.conditionsFor(c, r.now.exact)
}

func (r *auditRun) earlierTrial(place testrun.Place, c command) (_ testrun.Run, stillHolds bool) {
	trial, isMade := r.Goal.Tests.LastTrial(place, c.text)
	return trial, isMade && r.conditionsForTrial(place, c).CanReuseTrial(trial)
}

func (r *auditRun) makeTrial(ctx context.Context, place testrun.Place, c command) (testrun.Run, error) {
	if why := r.whyNoTrial(ctx, c); why.Exists() {
		return testrun.Run{Cause: why}, nil
	}
	if !r.canRun(c) {
		return testrun.Run{Cause: testrun.Cause{Kind: testrun.NoCall}}, nil
	}
	r.Progress("copying the project, to test " + view.FilesOfTrial(place))
	copied, err := r.prepareCopy(ctx, place)
	if err != nil {
		return testrun.Run{Cause: r.causeOfNoCopy(err)}, ctx.Err()
	}
	if isSeen, err := r.shellCanAccess(ctx, copied); err != nil || !isSeen {
		return testrun.Run{Cause: testrun.Cause{Kind: testrun.ShellElsewhere}}, err
	}
	r.Progress(fmt.Sprintf("on %s: %s", view.FilesOfTrial(place), text.Line(c.text, maxQuoted)))
	tree := r.currentTree(ctx)
	if place == testrun.OnBaseline || place == testrun.OnOriginalTests {
		tree = r.originalTree(ctx)
	}
	trial, err := r.execute(ctx, c, tree, &copied)
	trial.Fingerprint = hashes.Fingerprint(r.conditionsForTrial(place, c).Files)
	if trial.ShowsTests() && trial.Passed() {
		trial.Output = text.Tail(trial.Output, shortOutput)
	}
	isOldCode := place == testrun.OnBaseline || place == testrun.OnOriginalCode
	if isOldCode && trial.IsRed() && !trial.Doubt.Exists() {
		trial.Doubt = r.doubtAboutOldCode(ctx, c, copied)
	}
	return trial, err
}

func (r *auditRun) causeOfNoCopy(err error) testrun.Cause {
	return testrun.Cause{Kind: testrun.NoCopy, Detail: text.Line(r.withoutLocalPaths(err.Error()), maxProblem)}
}

// shellCanAccess reports whether the host's shell can access the copy. A replaced shell may run on another machine.
func (r *auditRun) shellCanAccess(ctx context.Context, copied scratch.Copy) (bool, error) {
	if !r.ShellReplaced {
		return true, nil
	}
	script := "test -d " + text.QuoteShell(copied.Root)
	result, err := r.Host.Run(ctx, Command{Script: script, Bare: project.Invocation{Script: script}, Dir: r.Goal.Origin.Dir, Timeout: r.Goal.CheckTimeout, Gated: true})
	if result.Unreachable {
		return false, errShellUnreachable
	}
	return result.Exit != nil && *result.Exit == 0, err
}

// whyNoTrial says why a command must not run in a copy, whether or not the worker makes a tool call. It is zero if it may.
func (r *auditRun) whyNoTrial(ctx context.Context, c command) testrun.Cause {
	switch {
	case r.Goal.Tests.Unsafe != "":
		return r.unsafe()
	case r.Goal.NoTrials || r.Copier == nil:
		return testrun.Cause{Kind: testrun.NoTrials}
	case r.currentChanges(ctx).problem != "":
		return testrun.Cause{Kind: testrun.NoBaseline}
	}
	reach := r.reachOf(ctx, c.text)
	if reach.Installs != "" {
		return testrun.Cause{Kind: testrun.Installs, Detail: text.Line(reach.Installs, maxQuoted)}
	}
	// With --keep-tests the user has asked for trials of their commands, whatever else those do.
	isWanted := r.Goal.KeepTests && c.author != testrun.ByWorker
	if reach.ReachesOut != "" && !isWanted {
		return testrun.Cause{Kind: testrun.ReachesOut, Detail: reach.ReachesOut}
	}
	return testrun.Cause{}
}

// reachOf follows commands through the scripts as they are now and as they were, since a copy may hold either.
func (r *auditRun) reachOf(ctx context.Context, commands ...string) project.Reach {
	original := project.Trace(r.originalTree(ctx), r.Workspace.Prefix(), commands...)
	return original.Join(r.trace(ctx, commands...))
}

func (r *auditRun) prepareCopy(ctx context.Context, place testrun.Place) (scratch.Copy, error) {
	replacements, err := r.replacementsFor(ctx, place)
	if err != nil {
		return scratch.Copy{}, err
	}
	return r.Copier.PrepareCopy(ctx, r.now.Snapshot, replacements, r.Goal.Origin.At)
}

// doubtAboutOldCode says why a failure of the original code may be caused by something that the work has installed or built.
// It is zero if nothing suggests that.
func (r *auditRun) doubtAboutOldCode(ctx context.Context, c command, copied scratch.Copy) testrun.Cause {
	for _, change := range r.currentChanges(ctx).list {
		if project.ChangesEnvironment(change.Path) {
			return testrun.Cause{Kind: testrun.EnvironmentChanged, Detail: text.Line(change.Path, maxQuoted)}
		}
	}
	built := project.LoadedBuildOutput(copied.NewerIgnored, r.currentTree(ctx))
	if built != "" && !r.reachOf(ctx, c.text).Builds {
		return testrun.Cause{Kind: testrun.BuiltFromNewCode, Detail: text.Line(built, maxQuoted)}
	}
	return testrun.Cause{}
}
