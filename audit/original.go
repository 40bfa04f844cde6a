package audit

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"pi-goal/goal"
	"pi-goal/internal/project"
	"pi-goal/internal/workspace"
)

// This file holds the two trials that follow green checks and suites: the
// original tests on the new code, and the new tests on the original code.

// A testCommand is a command that has run tests in place.
type testCommand struct {
	command
	inPlace goal.Evidence
}

// testCommands lists the suites and the user's checks that are known to run
// tests. Where there is none, withWorkers lets the worker's checks stand in.
func (r *auditRun) testCommands(withWorkers bool) []testCommand {
	var all []testCommand
	for _, result := range r.event.Proof.Suites {
		if result.NotRun == "" {
			all = append(all, testCommand{r.suiteCommand(goal.Suite{Typed: result.Typed}, result.Run.Command), result.Run})
		}
	}
	all = append(all, r.checkCommands(r.Goal.Checks)...)
	printsNoResults := func(c testCommand) bool { return !c.inPlace.Tests.IsKnown() }
	known := slices.DeleteFunc(slices.Clone(all), printsNoResults)
	switch {
	case len(known) > 0:
		return known
	case r.Goal.KeepTests:
		return all
	case withWorkers:
		const maxCommands = 3 // A plan may have a check for each of hundreds of tasks.
		known = slices.DeleteFunc(r.checkCommands(r.Goal.WorkerChecks()), printsNoResults)
		return known[max(len(known)-maxCommands, 0):]
	}
	return nil
}

func (r *auditRun) checkCommands(texts []string) []testCommand {
	var commands []testCommand
	for _, text := range texts {
		evidence, _ := r.Goal.Evidence(text)
		commands = append(commands, testCommand{r.checkOf(text), evidence})
	}
	return commands
}

// A role is what a changed file is to the tests.
type role int

const (
	roleCode    role = iota // it is what the tests test
	roleTest                // a test or its data
	roleHarness             // it decides which tests run, and how
	roleMixed               // a manifest, whose harness has changed too
)

// A roleChange is a change with its role. Only a mixed one has its contents.
type roleChange struct {
	workspace.Change
	role role
	// The new file with the old harness, and the old file with the new harness.
	withOldHarness, withNewHarness []byte
}

func (r *auditRun) changesByRole(ctx context.Context) []roleChange {
	var texts []string
	for _, c := range r.testCommands(true) {
		texts = append(texts, c.text)
	}
	reach := r.reachOf(ctx, texts...)
	var all []roleChange
	for _, change := range r.currentChanges(ctx).list {
		next := roleChange{Change: change}
		switch {
		case project.IsLitter(change.Path):
			continue
		case project.IsHarness(change.Path, reach):
			next.role = roleHarness
		case project.IsTest(change.Path), project.IsTestData(change.Path):
			next.role = roleTest
		case change.Kind() == workspace.Changed && project.MayHoldHarness(change.Path):
			before := keptContent(ctx, r.Workspace, change.Old)
			after := r.reader(ctx, r.now)(change.Path)
			var differs bool
			next.withOldHarness, differs = project.WithHarnessOf(change.Path, after, before, reach)
			if differs {
				next.role = roleMixed
				next.withNewHarness, _ = project.WithHarnessOf(change.Path, before, after, reach)
			}
		}
		all = append(all, next)
	}
	return all
}

// replacementsFor returns how the copy must differ from the workspace for a kind of trial.
func (r *auditRun) replacementsFor(ctx context.Context, kind goal.TrialKind) ([]workspace.Replacement, error) {
	if kind == goal.OnCurrentFiles {
		return nil, nil
	}
	var replacements []workspace.Replacement
	var reverted []workspace.Change
	var old []workspace.File
	for _, change := range r.changesByRole(ctx) {
		isCode := change.role == roleCode
		switch {
		case change.role == roleMixed && kind == goal.OnOriginalTests:
			replacements = append(replacements, workspace.Replacement{Path: change.Path, Mode: change.New.Mode, Content: change.withOldHarness})
		case change.role == roleMixed && kind == goal.OnOriginalCode:
			replacements = append(replacements, workspace.Replacement{Path: change.Path, Mode: change.Old.Mode, Content: change.withNewHarness})
		case kind == goal.OnBaseline, isCode == (kind == goal.OnOriginalCode):
			reverted = append(reverted, change.Change)
			old = append(old, change.Old)
		}
	}
	err := r.Workspace.ReadKept(ctx, old, func(i int, content []byte) error {
		if why := workspace.Opaque(content); why != "" {
			return fmt.Errorf("the original of %s is not kept, as %s", reverted[i].Path, why)
		}
		replacements = append(replacements, workspace.Replacement{Path: reverted[i].Path, Mode: old[i].Mode, Content: content})
		return nil
	})
	return replacements, err
}

// tryOriginalTests runs the baseline's tests on the new code, if the worker has touched them.
func (r *auditRun) tryOriginalTests(ctx context.Context) (err error) {
	if r.event.Proof.Unchanged {
		return nil
	}
	commands := r.testCommands(!r.Goal.KeepTests)
	if len(commands) == 0 && !r.Goal.KeepTests {
		return nil
	}
	if r.currentChanges(ctx).problem != "" {
		r.event.Proof.OriginalTests = &goal.Comparison{Conclusion: goal.NotComparable, Why: "there is no baseline"}
		return nil
	}
	altersTests := func(c roleChange) bool {
		isNewTest := c.role == roleTest && c.Kind() == workspace.Added
		return c.role != roleCode && !isNewTest
	}
	if !slices.ContainsFunc(r.changesByRole(ctx), altersTests) {
		return nil
	}
	r.event.Proof.OriginalTests, err = r.compareAll(ctx, goal.OnOriginalTests, commands)
	return err
}

// tryOriginalCode finds out whether anything tells the new code from the old.
func (r *auditRun) tryOriginalCode(ctx context.Context) (err error) {
	var commands []testCommand
	if offered := r.checkCommands([]string{r.Goal.Offer})[0]; offered.inPlace.Tests.RanTests() && r.Goal.Offer != "" {
		commands = append(commands, offered)
	}
	others := slices.DeleteFunc(r.testCommands(true), func(c testCommand) bool { return c.text == r.Goal.Offer && len(commands) > 0 })
	if r.event.Proof.Unchanged || r.Goal.NoTrials || len(commands)+len(others) == 0 {
		return nil
	}
	changes := r.changesByRole(ctx)
	codeChanged := slices.ContainsFunc(changes, func(c roleChange) bool { return c.role == roleCode && !project.IsProse(c.Path) })
	if slices.ContainsFunc(changes, func(c roleChange) bool { return c.role == roleTest }) {
		commands = append(commands, others...)
	}
	if !codeChanged || len(commands) == 0 {
		return nil
	}
	comparison, err := r.compareAll(ctx, goal.OnOriginalCode, commands)
	if comparison != nil && comparison.Conclusion == goal.StillPass && r.hasNewInlineTests(ctx) {
		comparison = &goal.Comparison{Conclusion: goal.NotComparable, Why: "the new tests lie inside the source files, so they cannot be run on the original code"}
	}
	r.event.Proof.OriginalCode = comparison
	return err
}

func (r *auditRun) hasNewInlineTests(ctx context.Context) bool {
	return slices.ContainsFunc(r.currentChanges(ctx).editedTests(ctx), func(file editedTest) bool {
		return !project.IsTest(file.path) && project.InlineTestsDiffer(file.before, file.after)
	})
}

var errNoCall = errors.New("a trial needs a tool call")

// compareAll tries commands in turn, until one shows a difference. If none
// does, a result that is unknown outweighs the green ones. The result is nil if the audit must wait for a tool call.
func (r *auditRun) compareAll(ctx context.Context, kind goal.TrialKind, commands []testCommand) (*goal.Comparison, error) {
	result := &goal.Comparison{Conclusion: goal.NotComparable, Why: "no command runs the tests"}
	for i, c := range commands {
		next, err := r.compareOne(ctx, kind, c)
		if errors.Is(err, errNoCall) {
			r.needCall("A trial of the tests on " + kind.Files())
			return nil, nil //nolint:nilnil // the audit has failed, and there is nothing to compare
		}
		if err != nil || next.IsRed() {
			return &next, err
		}
		if i == 0 || next.Conclusion == goal.NotComparable {
			result = &next
		}
	}
	return result, nil
}

func (r *auditRun) compareOne(ctx context.Context, kind goal.TrialKind, c testCommand) (goal.Comparison, error) {
	_, isKnown := r.Goal.Trial(kind, c.text, r.now.Fingerprint)
	if !isKnown && r.whyNoTrial(ctx, c.command) == noToolCall {
		if !r.Goal.MayGoOnWithoutCall() {
			return goal.Comparison{}, errNoCall
		}
		r.event.Proof.NoCall = append(r.event.Proof.NoCall, c.text)
	}
	trial, err := r.trial(ctx, kind, c.command)
	comparison := goal.Compare(trial, c.inPlace)
	// The worker's check may name a test that the original tests do not have.
	mayLackItsTest := c.author == goal.ByWorker && kind == goal.OnOriginalTests && comparison.Conclusion == goal.DoesNotRun
	if mayLackItsTest {
		return goal.Comparison{Command: c.text, Conclusion: goal.NotComparable, Why: "the worker's check does not run without the new tests"}, err
	}
	if err != nil || !comparison.IsRed() {
		return comparison, err
	}
	control, err := r.trial(ctx, goal.OnCurrentFiles, c.command)
	return comparison.Confirm(control), err
}
