package audit

import (
	"cmp"
	"context"
	"slices"

	"pi-goal/audit/internal/proof"
	"pi-goal/goal"
	"pi-goal/goal/suites"
	"pi-goal/internal/project"
	"pi-goal/internal/testrun"
	"pi-goal/internal/text"
	"pi-goal/internal/workspace"
)

// This file runs the tests before the work begins, so that an audit can compare with them.

// TestBefore runs the suites in the workspace before the work begins, and then each of the worker's commands that is not a suite yet.
// If the worker gives a reason why the original tests are unsafe, it runs nothing.
func (a *Auditor) TestBefore(ctx context.Context, commands []string, unsafe string) (goal.TestedBefore, error) {
	if unsafe = cmp.Or(unsafe, a.Goal.Tests.Unsafe); unsafe != "" {
		return goal.TestedBefore{Unsafe: unsafe}, nil
	}
	talk, err := a.Host.Talk(ctx)
	if err != nil {
		return goal.TestedBefore{}, err
	}
	s := &starter{auditRun: a.begin(ctx), workerHasActed: talk.mayHaveChangedThings() || a.Goal.RanWorkersCommand()}
	suites := slices.DeleteFunc(s.listSuites(ctx), suite.isOptional)
	s.isBeforeWork = true
	s.result.Found = s.foundIfChanged(suites)
	s.result.TooLate = s.whyTooLate(ctx)
	for _, known := range suites {
		if err := s.runSuite(ctx, known); err != nil {
			return s.result, err
		}
	}
	for _, text := range commands {
		isKnown := slices.ContainsFunc(suites, func(known suite) bool { return known.ReachesOut == "" && slices.Contains(known.Candidates, text) })
		if isKnown || slices.Contains(s.result.Added, text) {
			continue
		}
		if err := s.addCommand(ctx, text); err != nil {
			return s.result, err
		}
	}
	s.result.Gaps, err = s.predictGaps(ctx)
	return s.result, cmp.Or(err, ctx.Err())
}

// A starter holds the state of one call of [Auditor.TestBefore].
type starter struct {
	*auditRun
	result goal.TestedBefore
	// workerHasActed says that the worker may have changed something, in the files or outside them.
	workerHasActed bool
}

// whyTooLate says why a run in the workspace would no longer show how the tests did before the work.
// It is zero if it is not too late.
func (s *starter) whyTooLate(ctx context.Context) testrun.Cause {
	changes := s.currentChanges(ctx)
	switch {
	case s.Goal.Since != "":
		return testrun.Cause{Kind: testrun.EarlierWork}
	case changes.problem != "" && s.workerHasActed:
		return testrun.Cause{Kind: testrun.WorkBegun}
	}
	i := slices.IndexFunc(changes.list, func(c workspace.Change) bool { return isCodeOrHarness(c.Path) })
	if i < 0 {
		return testrun.Cause{}
	}
	return testrun.Cause{Kind: testrun.WorkBegun, Detail: text.Line(changes.list[i].Path, maxQuoted)}
}

// isPristine reports whether the worker has changed nothing and run no command of its own.
// Only then does a failure count as older than the work.
func (s *starter) isPristine(ctx context.Context) bool {
	changedOtherwise := slices.ContainsFunc(s.currentChanges(ctx).list, func(c workspace.Change) bool {
		return !s.isByproduct(c) && !slices.Contains(s.Goal.Evidence.Written, c.Path)
	})
	return !s.workerHasActed && !changedOtherwise
}

// runSuite tries a suite's candidate commands in turn, until one reports on tests or fails to finish.
func (s *starter) runSuite(ctx context.Context, known suite) error {
	if known.InCheck {
		// The audit will compare the check's run with this one, so run the check's command and not the suite's.
		known = suite{Suite: suites.Suite{Candidates: []string{known.check}, Typed: true}}
	}
	// One check may run several suites.
	hasJustRun := slices.ContainsFunc(s.result.Runs, func(run testrun.Run) bool { return run.Command == known.id() })
	if hasJustRun || s.whyTooLate(ctx).Exists() || s.needsNoNewRun(ctx, known) {
		return nil
	}
	if why := s.whyWithheld(known); why.Exists() {
		s.result.Runs = append(s.result.Runs, testrun.Run{Command: known.id(), Place: testrun.AtStart, Cause: why, Outdated: true})
		return nil
	}
	for _, text := range s.candidatesOf(known) {
		run, err := s.run(ctx, s.suiteCommand(known, text))
		if err != nil {
			return err
		}
		s.result.Runs = append(s.result.Runs, run)
		if run.ShowsTests() || !run.Ended() {
			break
		}
	}
	return nil
}

// needsNoNewRun reports whether running a suite again could show nothing new.
// A suite that failed is worth another run once the worker has acted, since the worker may have set up what it needs.
func (s *starter) needsNoNewRun(ctx context.Context, known suite) bool {
	return slices.ContainsFunc(s.Goal.Tests.RunsBefore(s.Goal.Tests.CommandOf(known.Suite)), func(before testrun.Run) bool {
		return (before.ShowsTests() && before.IsGreen()) || (before.Status != testrun.NotRun && s.isPristine(ctx))
	})
}

// addCommand runs a command that the worker has named, and adds it to the suites unless it cannot run.
func (s *starter) addCommand(ctx context.Context, command string) error {
	refuse := func(why testrun.Cause) {
		s.result.Refused = append(s.result.Refused, testrun.Run{Command: command, Cause: why})
	}
	if _, err := project.ParseShell(command); err != nil {
		refuse(testrun.Cause{Kind: testrun.InvalidShell, Detail: text.Line(err.Error(), maxProblem)})
		return nil
	}
	run, err := s.run(ctx, s.suiteCommand(suite{Suite: suites.Suite{Candidates: []string{command}, ByWorker: true}}, command))
	if err != nil {
		return err
	}
	s.workerHasActed = true
	if why := run.WhyNoTests(); why.Exists() {
		refuse(why)
		return nil
	}
	s.result.Runs = append(s.result.Runs, run)
	s.result.Added = append(s.result.Added, command)
	return nil
}

func (s *starter) run(ctx context.Context, c command) (testrun.Run, error) {
	isPristine := s.isPristine(ctx)
	isTooLate := s.whyTooLate(ctx).Exists()
	run, err := s.runInPlace(ctx, c)
	s.Goal.Evidence.RecordWrites(run)
	run.Place = testrun.AtStart
	run.Outdated = isTooLate
	if !isPristine && !run.Doubt.Exists() {
		run.Doubt = testrun.Cause{Kind: testrun.WorkBegun}
	}
	if run.IsGreen() {
		run.Output = ""
	}
	return forStorage(run), err
}

// predictGaps predicts the gaps that the audit would report after a change to any source file, unless the worker names a test command.
func (s *starter) predictGaps(ctx context.Context) (_ []suites.Gap, err error) {
	if s.Goal, err = goal.Apply(s.Goal, s.result, s.Now()); err != nil {
		return nil, err
	}
	// Skip the suites that a check runs. The check must pass at the audit, so its failure now predicts no gap.
	for _, known := range slices.DeleteFunc(s.listSuites(ctx), func(known suite) bool { return known.isOptional() || known.InCheck }) {
		command := s.Goal.Tests.CommandOf(known.Suite)
		runs := slices.Concat(s.Goal.Tests.RunsBefore(command), s.result.Runs)
		for _, run := range slices.Backward(runs) {
			if run.Command == command {
				s.judged = append(s.judged, judgedSuite{known, suites.Result{Run: run, Gap: proof.GapOf(run)}})
				break
			}
		}
	}
	s.findStandIns(ctx)
	return s.gapsOf(ctx, s.testsWithoutCommand(ctx)), nil
}

// testsWithoutCommand returns one test file of each language, unless a check may run it or an audit would find a suite for it.
func (s *starter) testsWithoutCommand(ctx context.Context) (samples []string) {
	tests := s.testFiles(ctx)
	search := project.NewSearch(s.currentTree(ctx), s.Workspace.Prefix())
	checked := s.trace(ctx, s.Goal.Checks...).Selects(tests)
	for language, files := range tests {
		mayTest := func(found project.Suite) bool {
			ranNone := slices.ContainsFunc(s.judged, func(judged judgedSuite) bool { return judged.found.Is(found) && judged.result.Run.HadNoTests() })
			return !ranNone && !found.Wrapped && s.trace(ctx, found.Candidates[0]).MayTest(language, tests)
		}
		files = s.inGoalsFolder(files)
		i := slices.IndexFunc(files, func(file string) bool { return !checked[file] })
		if i >= 0 && !slices.ContainsFunc(search.SuitesFor(files[i]), mayTest) {
			samples = append(samples, files[i])
		}
	}
	return samples
}
