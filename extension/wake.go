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
	if event := p.loop.Woken(p.branch.Goal, p.now()); event != nil && !p.atLimit {
		if err := p.record(event); err != nil {
			p.loop.Halt()
			return orders{Abort: true}, err
		}
		p.loop.Followed(event)
	}
	if !p.atLimit {
		return orders{}, nil
	}
	p.loop.Halt()
	return orders{Abort: true, Warning: heldAtLimit}, nil
}

// startByExtension opens a run that another extension has started: as the goal's own, or else as chat.
func (p *plugin) startByExtension() (orders, error) {
	if g := p.branch.Goal; g != nil && g.Timeline.Restoring.To != "" {
		p.loop.Halt()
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
	if !limitsModels || p.warnedOfWake == p.branch.SetSeq {
		return ""
	}
	p.warnedOfWake = p.branch.SetSeq
	return unseenSpend
}

// prolong closes the round whose worker had ended its turn, before the request that another extension wants.
func (p *plugin) prolong(f facts) (orders, error) {
	if !p.branch.Goal.Unfinished() {
		return p.allowProlonging()
	}
	files, err := inSameRun(p, p.checkpoint)
	if err != nil {
		return fail(err)
	}
	g := p.branch.Goal
	// While a message is queued the host reports no normal end, so the last round would otherwise get no audit.
	_, isLastRound := p.loop.Woken(g, p.now()).(goal.Stopped)
	if isLastRound && g.AuditDue(p.now()) && !g.AuditedInRound(files.Fingerprint) {
		if err := p.closingAudit(f); err != nil {
			return fail(err)
		}
	}
	if err := p.measureRound(f); err != nil {
		return fail(err)
	}
	return p.allowProlonging()
}

// allowProlonging lets the run go on for another extension, unless that would pass a limit.
func (p *plugin) allowProlonging() (orders, error) {
	g := p.branch.Goal
	switch {
	case p.loop.Halted():
		return orders{Abort: true}, nil
	case g.PassedInRun() && !p.loop.ProlongedAfterPass(g):
		return orders{Abort: true, Warning: heldAfterPass}, nil
	}
	if o, err := p.wake(); err != nil || o.Abort {
		return o, err
	}
	return p.permit()
}
