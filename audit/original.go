package audit

import (
	"context"
	"errors"
	"slices"

	"pi-goal/audit/internal/proof"
	"pi-goal/goal"
	"pi-goal/internal/project"
)

// This file holds the two trials that follow green checks and suites: the
// original tests on the new code, and the new tests on the original code.

// A testCommand is a command that has run tests in place.
type testCommand struct {
	command
	inPlace goal.Evidence
}

func (c testCommand) passedTests() bool { return c.inPlace.Tests.AnyPassed() }

// testCommands lists the suites and the user's checks that are known to run
// tests. Where there is none, withWorkers lets the worker's checks stand in.
func (r *auditRun) testCommands(withWorkers bool) []testCommand {
	var all []testCommand
	for _, s := range r.judged {
		// A command of the worker's that counts no test is a linter or the like.
		if s.result.NotRun == "" && (!s.ByWorker || s.result.Run.Tests.RanTests()) {
			all = append(all, testCommand{r.suiteCommand(s.suite, s.result.Run.Command), s.result.Run})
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
	if !slices.ContainsFunc(r.changesByRole(ctx), roleChange.altersTests) {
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
	if comparison != nil && comparison.Conclusion == goal.StillPass && slices.ContainsFunc(changes, func(c roleChange) bool { return c.hasOtherInlineTests }) {
		comparison = &goal.Comparison{Conclusion: goal.NotComparable, Why: "the new tests lie inside the source files, so they cannot be run on the original code"}
	}
	r.event.Proof.OriginalCode = comparison
	return err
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
	_, isKnown := r.earlierTrial(kind, c.command)
	if !isKnown && !r.canRun(c.command) && r.whyNeverInCopy(ctx, c.command) == "" {
		if !r.Goal.MayGoOnWithoutCall() {
			return goal.Comparison{}, errNoCall
		}
		r.event.Proof.NoCall = append(r.event.Proof.NoCall, c.text)
	}
	next := proof.OriginalCode
	if kind == goal.OnOriginalTests {
		next = proof.OriginalTests
	}
	comparison, err := carryOut(ctx, r, c.command, beside(c, next))
	comparison.Failures = withFirstMessages(comparison.Failures)
	// The worker's check may name a test that the original tests do not have.
	mayLackItsTest := c.author == goal.ByWorker && kind == goal.OnOriginalTests && comparison.Conclusion == goal.DoesNotRun
	if mayLackItsTest {
		return goal.Comparison{Command: c.text, Conclusion: goal.NotComparable, Why: "the worker's check does not run without the new tests"}, err
	}
	return comparison, err
}
