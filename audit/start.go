package audit

import (
	"context"
	"fmt"
	"slices"

	"pi-goal/goal"
	"pi-goal/internal/project"
	"pi-goal/internal/text"
	"pi-goal/internal/workspace"
)

// TestBefore runs the suites in place before the work, and then those of the worker's commands that are new.
func (a *Auditor) TestBefore(ctx context.Context, commands []string) (goal.TestedBefore, error) {
	talk, err := a.Host.Talk(ctx)
	if err != nil {
		return goal.TestedBefore{}, err
	}
	s := &starter{auditRun: a.begin(ctx), workerHasActed: talk.mayHaveChangedThings() || a.Goal.RanWorkersCommand()}
	s.isBeforeWork = true
	suites := slices.DeleteFunc(s.seekSuites(ctx), suite.isOptional)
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
	return s.result, ctx.Err()
}

// A starter is one call of start under way.
type starter struct {
	*auditRun
	result goal.TestedBefore
	// workerHasActed says that the worker may have changed something, in the files or outside them.
	workerHasActed bool
}

// whyTooLate says why a run in place would not show the tests as they were, or is empty.
func (s *starter) whyTooLate(ctx context.Context) string {
	changes := s.currentChanges(ctx)
	switch {
	case s.Goal.Since != "":
		return "the goal also covers earlier changes"
	case changes.problem != "" && s.workerHasActed:
		return "files may have changed"
	}
	i := slices.IndexFunc(changes.list, func(c workspace.Change) bool {
		return project.AffectsTests(c.Path) || project.MayHoldHarness(c.Path) || project.HarnessFile.MatchString(c.Path)
	})
	if i < 0 {
		return ""
	}
	return text.Line(changes.list[i].Path, maxQuoted) + " has changed"
}

func (s *starter) isPristine(ctx context.Context) bool {
	changedOtherwise := slices.ContainsFunc(s.currentChanges(ctx).list, func(c workspace.Change) bool {
		return !s.isByproduct(c) && !slices.Contains(s.Goal.Written(), c.Path)
	})
	return !s.workerHasActed && !changedOtherwise
}

// runSuite tries a suite's commands until one shows something of the tests.
func (s *starter) runSuite(ctx context.Context, known suite) error {
	if s.whyTooLate(ctx) != "" || s.hasBeenSeen(ctx, known) {
		return nil
	}
	if why := s.whyWithheld(known); why != "" {
		s.result.Runs = append(s.result.Runs, goal.RunBefore{Run: goal.Evidence{Command: known.id()}, NotRun: why, Unusable: true})
		return nil
	}
	for _, text := range s.candidatesOf(known) {
		before, err := s.run(ctx, s.suiteCommand(known, text))
		if err != nil {
			return err
		}
		s.result.Runs = append(s.result.Runs, before)
		if runOf(before.Run).ShowsTests() || before.Run.Problem != "" {
			break
		}
	}
	return nil
}

// hasBeenSeen reports whether another run could add nothing. A red one may turn green once the worker has set something up.
func (s *starter) hasBeenSeen(ctx context.Context, known suite) bool {
	return slices.ContainsFunc(s.Goal.RunsBefore(s.Goal.CommandOf(known.Suite)), func(before goal.RunBefore) bool {
		isGreen := !before.Run.IsRed()
		return runOf(before.Run).ShowsTests() && (isGreen || s.isPristine(ctx))
	})
}

// addCommand runs a command of the worker's, and has it join the suites unless it cannot run.
func (s *starter) addCommand(ctx context.Context, command string) error {
	refuse := func(why string) {
		s.result.Refused = append(s.result.Refused, fmt.Sprintf("`%s`: %s", text.Line(command, maxQuoted), why))
	}
	if _, err := project.ParseShell(command); err != nil {
		refuse("it is no valid shell command (" + text.Line(err.Error(), maxProblem) + ")")
		return nil
	}
	before, err := s.run(ctx, s.suiteCommand(suite{Suite: goal.Suite{ByWorker: true}}, command))
	if err != nil {
		return err
	}
	s.workerHasActed = true
	if before.NotRun != "" {
		refuse(before.NotRun)
		return nil
	}
	s.result.Runs = append(s.result.Runs, before)
	s.result.Added = append(s.result.Added, command)
	return nil
}

func (s *starter) run(ctx context.Context, c command) (goal.RunBefore, error) {
	before := goal.RunBefore{Pristine: s.isPristine(ctx), Unusable: s.whyTooLate(ctx) != ""}
	run, err := s.runInPlace(ctx, c)
	if err != nil {
		return before, err
	}
	s.Goal.RecordWrites(run.evidence)
	before.Time = run.time
	before.NotRun = runOf(run.evidence).WhyNotRun(c.timeout)
	before.Run = run.evidence
	before.Run.Tests = forStorageAsBefore(run.evidence.Tests)
	if !before.Run.IsRed() {
		before.Run.Output = ""
	}
	return before, nil
}
