package extension

import (
	"pi-goal/goal"
)

const (
	heldAtLimit = "Another extension tried to continue the run, and was stopped: the goal is at its limit. " +
		"Send a message, or use /goal resume."
	heldAfterPass    = "Another extension tried to continue the run, and was stopped: the goal is verified, and its rounds are used."
	heldAfterRestore = "Another extension tried to start a run, and was stopped: a restore was cut off, so only some files are restored."
	unseenSpend      = "Another extension has woken the worker. If it ran a model in the background, " +
		"Pi may not see that spend, and then the goal's budget does not count it."
)

// wake takes in that another extension has started or prolonged a run. It halts the run if that would pass a limit.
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
	return orders{Abort: true, Warning: heldAtLimit}, nil
}

// startByExtension opens a run that another extension has started: as the goal's own, or else as chat.
func (p *plugin) startByExtension() (orders, error) {
	if g := p.branch.Goal; g != nil && g.Timeline.Restoring.To != "" {
		p.run.Halt()
		return orders{Abort: true, Warning: heldAfterRestore}, nil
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
	return unseenSpend
}

// prolong closes the round whose worker had ended its turn, before the request that another extension wants.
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
	case g.PassedInRun() && !p.run.ProlongedAfterPass(g):
		return orders{Abort: true, Warning: heldAfterPass}, nil
	}
	if o, err := p.wake(); err != nil || o.Abort {
		return o, err
	}
	return p.permit()
}
