package audit

import (
	"context"
	"errors"
	"slices"

	"pi-goal/audit/internal/proof"
	"pi-goal/goal"
	"pi-goal/goal/suites"
	"pi-goal/internal/project"
	"pi-goal/internal/testrun"
)

// This file runs the trials of --keep-tests and --fail-first.
// They combine tests with code that nobody has run them on, which can do harm outside the copy.
// So they run only if the user has given one of those flags.

// A testCommand is a command that has run tests in place.
type testCommand struct {
	command
	inPlace testrun.Run
}

// testCommands lists the suites and the user's checks that are known to run tests. If none is, it lists them all.
func (r *auditRun) testCommands() []testCommand {
	var commands []testCommand
	for _, s := range r.judged {
		if run := s.result.Run; run.Ended() && !run.WhyNoTests().Exists() && !r.isWorkersLinter(s) && !s.comesFromCheck() {
			commands = append(commands, testCommand{r.suiteCommand(s.suite, run.Command), run})
		}
	}
	for _, check := range r.Goal.Checks {
		commands = append(commands, r.checkCommand(check))
	}
	known := slices.DeleteFunc(slices.Clone(commands), func(c testCommand) bool { return !c.inPlace.Tests.IsKnown() })
	if len(known) > 0 {
		return known
	}
	return commands
}

func (r *auditRun) checkCommand(check string) testCommand {
	run, _ := r.Goal.Evidence.Latest(check)
	return testCommand{r.checkOf(check), run}
}

// tryOriginalTests runs the baseline's tests on the new code, if the worker has changed them and --keep-tests asks for it.
func (r *auditRun) tryOriginalTests(ctx context.Context) (err error) {
	if !r.Goal.KeepTests || r.event.Proof.Unchanged {
		return nil
	}
	hasBaseline := r.currentChanges(ctx).problem == ""
	if hasBaseline && !slices.ContainsFunc(r.changesByRole(ctx), roleChange.altersTests) {
		return nil
	}
	r.event.Proof.OriginalTests, err = r.compareAll(ctx, testrun.OnOriginalTests, r.testCommands())
	return err
}

// tryOriginalCode runs the new tests on the original code if --fail-first asks for it, to see whether any of them notices the change.
func (r *auditRun) tryOriginalCode(ctx context.Context) (err error) {
	changes := r.changesByRole(ctx)
	changesCode := func(c roleChange) bool {
		return c.role == roleInline || (c.role == roleCode && !project.IsProse(c.Path))
	}
	if !r.Goal.FailFirst || r.event.Proof.Unchanged || !slices.ContainsFunc(changes, changesCode) {
		return nil
	}
	commands := r.testCommands()
	isListed := slices.ContainsFunc(commands, func(c testCommand) bool { return c.text == r.Goal.Worker.Offer })
	if offered := r.checkCommand(r.Goal.Worker.Offer); offered.inPlace.Tests.RanTests() && !isListed {
		commands = slices.Insert(commands, 0, offered)
	}
	r.event.Proof.OriginalCode, err = r.compareAll(ctx, testrun.OnOriginalCode, commands)
	return err
}

var errNoCall = errors.New("a trial needs a tool call")

// compareAll runs a trial of each command in turn, and returns the first comparison that has failures.
// If none has, it prefers an inconclusive comparison to a passing one. It returns nil if the audit must wait for a tool call.
func (r *auditRun) compareAll(ctx context.Context, place testrun.Place, commands []testCommand) (*suites.Comparison, error) {
	result := &suites.Comparison{Conclusion: suites.NotComparable, Cause: testrun.Cause{Kind: testrun.NoTests}}
	for i, c := range commands {
		next, err := r.compareOne(ctx, place, c)
		if errors.Is(err, errNoCall) {
			r.needCall(goal.FaultTrialNeedsCall, testrun.Run{Place: place})
			return nil, nil //nolint:nilnil // the audit has failed, and there is nothing to compare
		}
		if err != nil || next.IsRed() {
			return &next, err
		}
		if i == 0 || next.Conclusion == suites.NotComparable {
			result = &next
		}
	}
	changes := r.changesByRole(ctx)
	if i := slices.IndexFunc(changes, roleChange.isInseparable); i >= 0 && result.Conclusion == suites.StillPass {
		result.Conclusion = suites.NotComparable
		result.Cause = testrun.Cause{Kind: testrun.InlineTests, Detail: changes[i].Path}
	}
	return result, nil
}

func (r *auditRun) compareOne(ctx context.Context, place testrun.Place, c testCommand) (suites.Comparison, error) {
	_, isKnown := r.earlierTrial(place, c.command)
	if !isKnown && !r.canRun(c.command) && !r.whyNoTrial(ctx, c.command).Exists() && !r.Goal.MayGoOnWithoutCall() {
		return suites.Comparison{}, errNoCall
	}
	next := proof.OriginalCode
	if place == testrun.OnOriginalTests {
		next = proof.OriginalTests
	}
	comparison, err := makeRuns(ctx, r, c.command, withRunInPlace(c.inPlace, next))
	comparison.Failures = withFirstMessages(comparison.Failures)
	return comparison, err
}
