package extension

import (
	"pi-goal/goal"
	"pi-goal/view/screen"
)

// This file holds another extension to the goal's limits when it starts a run, or makes one go on.

// wake counts it as a round that another extension has started or prolonged a run. It halts the run if that would pass a limit.
func (p *plugin) wake() (orders, error) {
	if event := p.run.Woken(p.branch.Goal, p.now()); event != nil && !p.branch.atLimit {
		if err := p.recordEndOfRound(event); err != nil {
			return orders{Abort: true}, err
		}
	}
	if !p.branch.atLimit {
		return orders{}, nil
	}
	p.run.Halt()
	return orders{Abort: true, Warning: screen.HeldAtLimit}, nil
}

// startByExtension opens a run that another extension has started: as the goal's own, or else as chat.
func (p *plugin) startByExtension() (orders, error) {
	if g := p.branch.Goal; g != nil && g.Timeline.Restoring.To != "" {
		p.run.Halt()
		return orders{Abort: true, Warning: screen.HeldAfterRestore}, nil
	}
	o, err := p.wake()
	if err != nil || o.Abort {
		return o, err
	}
	if p.roundIsOpen() {
		return orders{Warning: p.warnOfUnseenSpend()}, nil
	}
	if !p.branch.Goal.IsActive() {
		return o, nil
	}
	return o, p.record(goal.Started{Cause: goal.ByChat})
}

// warnOfUnseenSpend returns the warning once for each goal that has a budget of tokens or money.
func (p *plugin) warnOfUnseenSpend() string {
	budget := p.branch.Goal.Budget
	limitsModels := budget.Tokens > 0 || budget.Cost > 0
	if !limitsModels || p.branch.warnedOfWake == p.branch.SetSeq {
		return ""
	}
	p.branch.warnedOfWake = p.branch.SetSeq
	return screen.UnseenSpend
}

// prolong ends the round before a request that another extension wants, after the worker had ended its turn.
func (p *plugin) prolong(f facts) (orders, error) {
	if !p.branch.Goal.Unfinished() {
		return p.allowProlonging()
	}
	if _, err := p.endRound(beforeProlonging, f); err != nil {
		return fail(err)
	}
	return p.allowProlonging()
}

// allowProlonging lets the run go on for another extension, unless that would pass a limit.
func (p *plugin) allowProlonging() (orders, error) {
	g := p.branch.Goal
	switch {
	case p.run.Halted():
		return orders{Abort: true}, nil
	case g.LimitsRunAfterPass() && !p.run.ProlongedAfterPass(g):
		return orders{Abort: true, Warning: screen.HeldAfterPass}, nil
	}
	if o, err := p.wake(); err != nil || o.Abort {
		return o, err
	}
	return p.permit()
}
