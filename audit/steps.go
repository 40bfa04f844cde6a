package audit

import (
	"context"
	"slices"

	"pi-goal/audit/internal/proof"
	"pi-goal/goal"
	"pi-goal/internal/project"
	"pi-goal/internal/testrun"
)

// This file carries out the steps that package proof asks for, and gathers the facts that it needs.

// commandRuns holds the runs of one command that one audit rests on.
type commandRuns struct {
	inPlace []placeRun
	// trials holds those that are of the files as they are. Their results are whole, and not cut for storage.
	trials map[goal.TrialKind]goal.Trial
}

// judged returns the last run in place that ended, or else the last.
func (c *commandRuns) judged() placeRun {
	for _, run := range slices.Backward(c.inPlace) {
		if run.evidence.Problem == "" && !run.isOutdated {
			return run
		}
	}
	return c.inPlace[len(c.inPlace)-1]
}

func (r *auditRun) runsOf(c command) *commandRuns {
	key := goal.RunKey{Command: c.text, Author: c.author}
	if r.runs[key] == nil {
		r.runs[key] = &commandRuns{trials: map[goal.TrialKind]goal.Trial{}}
	}
	return r.runs[key]
}

// outdateRuns takes in that a run of c has changed the files from before.
// Another command's results no longer hold if source, tests or any file of the original project are among them.
func (r *auditRun) outdateRuns(ctx context.Context, c command, before scan) {
	if len(r.runs) == 0 {
		return
	}
	changed := changedPaths(before, r.now)
	changedCode := slices.ContainsFunc(changed, project.AffectsTests)
	changedOriginal := r.hasOriginalFile(ctx, changed)
	for key, runs := range r.runs {
		isOwn := key.Command == c.text
		if !changedCode && (isOwn || !changedOriginal) {
			continue
		}
		for i := range runs.inPlace {
			runs.inPlace[i].isOutdated = true
		}
		for kind := range runs.trials {
			if kind != goal.OnBaseline {
				delete(runs.trials, kind)
			}
		}
	}
}

// carryOut makes each run of c that next asks for, until it gives a result.
func carryOut[Result any](ctx context.Context, r *auditRun, c command, next func(proof.Facts) proof.Step[Result]) (Result, error) {
	for {
		step := next(r.factsOf(ctx, c))
		var err error
		switch step.Run {
		case "":
			return step.Result, nil
		case proof.InPlace:
			err = r.runSuiteInPlace(ctx, c)
		default:
			err = r.tryInCopy(ctx, step.Run, c)
		}
		if err != nil {
			return step.Result, err
		}
	}
}

// beside returns next for a command whose run in place has been judged already.
func beside[Result any](c testCommand, next func(proof.Facts) proof.Step[Result]) func(proof.Facts) proof.Step[Result] {
	return func(facts proof.Facts) proof.Step[Result] {
		facts.Now = []proof.Run{runOf(c.inPlace)}
		return next(facts)
	}
}

func (r *auditRun) runSuiteInPlace(ctx context.Context, c command) error {
	run, err := r.runInPlace(ctx, c)
	if err != nil {
		return err
	}
	run.isOutdated = len(run.evidence.ChangedCode) > 0
	runs := r.runsOf(c)
	runs.inPlace = append(runs.inPlace, run)
	// Later steps must know what this run wrote, which the goal itself takes in only with the event.
	r.Goal.RecordWrites(run.evidence)
	return nil
}

func (r *auditRun) factsOf(ctx context.Context, c command) proof.Facts {
	facts := proof.Facts{
		Command:     c.text,
		Trials:      map[goal.TrialKind]proof.Run{},
		AcceptedRed: r.Goal.AcceptedRed,
		Limit:       c.timeout,
		KeepTests:   r.Goal.KeepTests,
		Lenient:     r.Goal.Since != "" || r.Goal.AuditOnly || r.Goal.Legacy,
	}
	r.noteTestChanges(ctx, &facts)
	for _, before := range r.Goal.RunsBefore(c.text) {
		facts.Before = append(facts.Before, runOfBefore(before))
	}
	runs := r.runsOf(c)
	for _, placed := range runs.inPlace {
		run := runOf(placed.evidence)
		run.Outdated = placed.isOutdated
		facts.Now = append(facts.Now, run)
	}
	// A pass that an earlier audit saw on the original files counts even where no new run there is needed.
	if trial, isMade := r.Goal.LastTrial(goal.OnBaseline, c.text); isMade && r.momentFor(c, r.Goal.Baseline.ID).TrialStands(trial) {
		facts.Trials[goal.OnBaseline] = runOfTrial(trial)
	}
	for kind, trial := range runs.trials {
		facts.Trials[kind] = runOfTrial(trial)
	}
	if c.author == goal.ByProject && !r.hadTests(ctx, c) {
		nothing := proof.Run{Tests: &testrun.Report{Runner: noRunner}}
		facts.Trials[goal.OnBaseline] = nothing
		facts.Trials[goal.OnOriginalTests] = nothing
	}
	return facts
}

// hadTests reports whether the project of c may have had tests before the goal.
func (r *auditRun) hadTests(ctx context.Context, c command) bool {
	changes := r.currentChanges(ctx)
	if changes.hadTests == nil {
		changes.hadTests = map[string]bool{}
	}
	dir := r.dirOf(c)
	if _, isKnown := changes.hadTests[dir]; !isKnown {
		changes.hadTests[dir] = changes.problem != "" || project.MayHaveTests(r.originalTree(ctx), dir)
	}
	return changes.hadTests[dir]
}

// hasOriginalFile reports whether the baseline holds any of paths.
func (r *auditRun) hasOriginalFile(ctx context.Context, paths []string) bool {
	return slices.ContainsFunc(paths, func(path string) bool { return r.currentChanges(ctx).base.Holds(path) })
}
