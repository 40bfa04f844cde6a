package audit

import (
	"context"
	"slices"

	"pi-goal/audit/internal/proof"
	"pi-goal/internal/project"
	"pi-goal/internal/testrun"
)

// This file makes the runs that package proof asks for, and gathers the facts that it needs.

// A commandKey identifies a command within one audit. It includes the author, because that affects how the command is run.
type commandKey struct {
	text   string
	author testrun.Author
}

// commandRuns holds the runs of one command that an audit relies on.
type commandRuns struct {
	// list holds the runs in the workspace and in the copy. They have not been shortened for storage.
	list []testrun.Run
	// before is the scan before the first run in the workspace, and after is the scan after the last.
	before, after scan
}

func (c *commandRuns) has(place testrun.Place) bool {
	return slices.ContainsFunc(c.list, func(run testrun.Run) bool { return run.Place == place })
}

func (r *auditRun) runsOf(c command) *commandRuns {
	key := commandKey{c.text, c.author}
	if r.runs[key] == nil {
		r.runs[key] = new(commandRuns)
	}
	return r.runs[key]
}

// outdateRuns invalidates earlier runs after a run of c has changed files. before is the scan from before that run.
// A change to source or tests invalidates the runs of every command.
// A change to any other file of the baseline invalidates only the runs of other commands.
// Runs on the baseline always remain valid.
func (r *auditRun) outdateRuns(ctx context.Context, c command, before scan) {
	if len(r.runs) == 0 {
		return
	}
	changed := changedPaths(before, r.now)
	changedCode := slices.ContainsFunc(changed, project.AffectsTests)
	changedOriginal := r.hasOriginalFile(ctx, changed)
	for key, runs := range r.runs {
		isOwn := key.text == c.text
		if !changedCode && (isOwn || !changedOriginal) {
			continue
		}
		runs.list = slices.DeleteFunc(runs.list, func(run testrun.Run) bool {
			return run.Place != testrun.InPlace && run.Place != testrun.OnBaseline
		})
		for i, run := range runs.list {
			runs.list[i].Outdated = run.Place == testrun.InPlace
		}
	}
}

// makeRuns calls next and makes the run of c that it asks for, repeatedly, until next returns a result.
func makeRuns[Result any](ctx context.Context, r *auditRun, c command, next func(proof.Facts) proof.Step[Result]) (Result, error) {
	for {
		step := next(r.factsOf(ctx, c))
		var err error
		switch step.Place {
		case "":
			return step.Result, nil
		case testrun.InPlace:
			err = r.runSuiteInPlace(ctx, c)
		default:
			err = r.tryInCopy(ctx, step.Place, c)
		}
		if err != nil {
			return step.Result, err
		}
	}
}

// withRunInPlace wraps next so that it sees inPlace as the only run in the workspace.
// Use it for a command that has already run there.
func withRunInPlace[Result any](inPlace testrun.Run, next func(proof.Facts) proof.Step[Result]) func(proof.Facts) proof.Step[Result] {
	inPlace.Place = testrun.InPlace
	inPlace.Outdated = false
	return func(facts proof.Facts) proof.Step[Result] {
		others := slices.DeleteFunc(facts.Runs, func(run testrun.Run) bool { return run.Place == testrun.InPlace })
		facts.Runs = slices.Concat(others, []testrun.Run{inPlace})
		return next(facts)
	}
}

func (r *auditRun) runSuiteInPlace(ctx context.Context, c command) error {
	runs := r.runsOf(c)
	if !runs.has(testrun.InPlace) {
		runs.before = r.now
	}
	run, err := r.runInPlace(ctx, c)
	if err != nil {
		return err
	}
	run.Outdated = len(run.ChangedCode) > 0
	runs.list = append(runs.list, run)
	runs.after = r.now
	// The real goal records these writes only when the event is stored. Later steps need them now, so record them on the clone.
	r.Goal.Evidence.RecordWrites(run)
	return nil
}

func (r *auditRun) factsOf(ctx context.Context, c command) proof.Facts {
	runs := r.runsOf(c)
	if !runs.has(testrun.OnBaseline) {
		// Always include an earlier audit's run on the original files.
		// Its passes count even if this audit would not ask for such a run.
		if trial, stillHolds := r.earlierTrial(testrun.OnBaseline, c); stillHolds {
			runs.list = append(runs.list, trial)
		} else if c.author == testrun.ByProject && !r.hadTests(ctx, c) {
			runs.list = append(runs.list, withoutTests(testrun.OnBaseline), withoutTests(testrun.OnOriginalTests))
		}
	}
	facts := proof.Facts{
		Runs:      slices.Concat(r.Goal.Tests.RunsBefore(c.text), r.inheritedRuns(c), runs.list),
		Work:      r.changesToTests(ctx),
		Limit:     c.timeout,
		Accepted:  r.Goal.Tests.AcceptedRed[c.suite],
		Inherited: r.inherited(c),
		Verified:  r.Goal.Tests.VerifiedRun(c.suite),

		AfterUnfinished: r.Goal.Tests.Inherited.Work.IsInBaseline,
		RedEarlier:      r.Goal.Tests.Inherited.Work.OldRed,
	}
	if last := r.Goal.Tests.Result(c.suite); r.Goal.IsSameWork(last.Run.Fingerprint, r.now.Fingerprint) && last.Run.Ended() {
		facts.FailedOnTheseFiles = slices.DeleteFunc(testrun.IDs(last.Broken), func(test testrun.TestID) bool {
			return slices.Contains(facts.Accepted, test)
		})
	}
	return facts
}

// inherited lists the tests of c that an earlier goal left broken. That goal may have run them by another command.
func (r *auditRun) inherited(c command) []testrun.TestID {
	named := slices.DeleteFunc(r.Goal.Tests.Inherited.Broken.All(), func(test testrun.TestID) bool { return test == testrun.TestID{} })
	return slices.Concat(r.Goal.Tests.Inherited.Broken[c.suite], named)
}

// inheritedRuns returns the runs of c from before an earlier goal's work.
// They ran on older files than this goal's baseline, so only their passes count.
func (r *auditRun) inheritedRuns(c command) (runs []testrun.Run) {
	for _, run := range r.Goal.Tests.Inherited.Work.Runs {
		if run.Command == c.text {
			// Relabel the run, so that one from the copy is not mistaken for this goal's own run on its baseline.
			run.Place = testrun.AtStart
			run.Doubt = testrun.Cause{Kind: testrun.EarlierWork}
			runs = append(runs, run)
		}
	}
	return runs
}

// withoutTests returns a placeholder for a run on a project that had no tests.
func withoutTests(place testrun.Place) testrun.Run {
	return testrun.Run{Place: place, Status: testrun.Passed, Tests: &testrun.Report{Runner: testrun.NoRunner}}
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
