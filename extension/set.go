package extension

import (
	"context"
	"strings"

	"pi-goal/audit"
	"pi-goal/extension/internal/slash"
	"pi-goal/goal"
	"pi-goal/internal/rpc"
	"pi-goal/internal/text"
	"pi-goal/view"
)

const errNobodyToAsk = goal.Refusal("This session has an unfinished goal, and there is nobody to ask about " +
	"replacing it. Use /goal resume, or /goal clear first.")

// set serves /goal <objective>.
func (p *plugin) set(r request) rpc.Answer[orders] {
	defaults, err := slash.Defaults(r.Settings)
	if err != nil {
		return fail(err)
	}
	contract, warning, err := p.contractFor(r, defaults)
	if err != nil {
		return fail(err)
	}
	contract = contract.WithDefaultSuite()
	if err := audit.CheckGlobs(p.workspaceOf(r.Dir), contract.Protect); err != nil {
		return fail(err)
	}
	old := p.branch.Goal
	if !old.Unfinished() {
		return p.beginGoal(r, contract, warning)
	}
	if !r.CanAsk {
		return fail(errNobodyToAsk)
	}
	question := dialog{Title: "Replace the unfinished goal?", Text: view.Replacement(old, contract)}
	return rpc.Then(p.ask(question), func(yes bool, err error) rpc.Answer[orders] {
		switch {
		case err != nil:
			return fail(err)
		case !yes:
			return fail(goal.Refusal("The unfinished goal was kept."))
		case p.loop != nil:
			return fail(errBusy)
		}
		return p.beginGoal(r, contract, warning)
	})
}

// ask puts a yes-or-no question to the user.
func (p *plugin) ask(question dialog) rpc.Answer[bool] {
	return whileUnchanged(p, func(ctx context.Context) (bool, error) { return p.host.confirm(ctx, question) })
}

// A newGoal is the event that sets a goal, with what the user should know of it.
type newGoal struct {
	event   goal.Set
	warning string
}

// beginGoal takes the baseline and launches a new goal's first run.
func (p *plugin) beginGoal(r request, contract goal.Contract, warning string) rpc.Answer[orders] {
	files := p.workspaceOf(r.Dir)
	if r.ShellReplaced {
		warning += "Another extension has replaced bash. Checks go through it, but files on another machine are not seen by the audit.\n"
	}
	if outside := audit.Outside(files, contract.Objective); len(outside) > 0 {
		listed := text.Line(strings.Join(outside, ", "), maxQuoted)
		warning += "The evaluator cannot read " + listed + ", which is outside the workspace. Copy it in, or quote it.\n"
	}
	j := &job{shown: view.Live{Doing: "taking the baseline"}}
	prepared := runJob(p, j, func(ctx context.Context) (newGoal, error) {
		return takeBaseline(ctx, files, goal.Set{Contract: contract, Dir: r.Dir})
	})
	return rpc.Then(prepared, func(next newGoal, err error) rpc.Answer[orders] {
		if err != nil {
			return fail(err)
		}
		g, err := goal.Apply(nil, next.event, p.now())
		if err != nil {
			return fail(err)
		}
		o := p.launch(next.event, contract.Objective, view.Opening(g))
		o.Warning = warning + next.warning
		return order(o)
	})
}

// takeBaseline completes event with the baseline, or with why there is none.
func takeBaseline(ctx context.Context, files audit.Workspace, event goal.Set) (newGoal, error) {
	base, err := files.Keep(ctx, audit.Pins(files, event.Contract))
	if err == nil {
		event.Baseline.ID = base.ID
		event.Baseline.Sight = goal.Sight{Fingerprint: base.Fingerprint, Commit: files.Commit(ctx)}
		if event.FindsSuites() {
			event.Found = audit.FindSuites(ctx, files, base)
		}
		return newGoal{event, unmatchedGlobs(files, event.Contract, base)}, nil
	}
	if len(event.Protect) > 0 {
		return newGoal{}, goal.Refusal("--protect needs a baseline, and none can be taken: " + err.Error() + ".")
	}
	if event.KeepTests {
		return newGoal{}, goal.Refusal("--keep-tests needs a baseline, and none can be taken: " + err.Error() + ".")
	}
	event.Baseline.Problem = text.Line(err.Error(), maxQuoted)
	warning := "No baseline can be taken: " + event.Baseline.Problem +
		". The evaluator will get no diff, and edited tests will not be noticed.\n"
	return newGoal{event, warning}, nil
}
