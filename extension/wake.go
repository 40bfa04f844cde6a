package extension

import (
	"pi-goal/goal"
	"pi-goal/internal/rpc"
)

const (
	heldAtLimit = "Another extension tried to continue the run, and was stopped: the goal is at its limit. " +
		"Send a message, or use /goal resume."
	heldAfterPass = "Another extension tried to continue the run, and was stopped: the goal is verified, and its rounds are used."
	unseenSpend   = "Another extension has woken the worker. If it ran a model in the background, " +
		"Pi may not see that spend, and then the goal's budget does not count it."
)

// wake takes in that another extension has started or prolonged a run. It halts the run if that would pass a limit.
func (p *plugin) wake() (orders, error) {
	if event := p.loop.Woken(p.branch.Goal, p.now()); event != nil && !p.atLimit {
		if err := p.record(event); err != nil {
			p.loop.Halt()
			return orders{Abort: true}, err
		}
	}
	if !p.atLimit {
		return orders{}, nil
	}
	p.loop.Halt()
	return orders{Abort: true, Warning: heldAtLimit}, nil
}

// startByExtension opens a run that another extension has started: as the goal's own, or else as chat.
func (p *plugin) startByExtension() rpc.Answer[orders] {
	if err := p.closeStaleRun(); err != nil {
		return fail(err)
	}
	o, err := p.wake()
	if err != nil || o.Abort {
		return rpc.Now(o, err)
	}
	if p.roundIsOpen() {
		return order(orders{Warning: p.warnOfUnseenSpend()})
	}
	return rpc.Now(o, p.startChat())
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
func (p *plugin) prolong(f facts) rpc.Answer[orders] {
	if !p.branch.Goal.Unfinished() {
		return p.allowProlonging()
	}
	return p.afterCheckpoint(func(files goal.FileState) rpc.Answer[orders] {
		g := p.branch.Goal
		// While a message is queued the host reports no normal end, so the last round would otherwise get no audit.
		_, isLastRound := p.loop.Woken(g, p.now()).(goal.Stopped)
		if !isLastRound || !g.AuditDue(p.now()) || g.AuditedInRound(files.Fingerprint) {
			return p.allowProlonging()
		}
		run := p.runs
		return rpc.Then(p.runAudit(f, atRunEnd), func(_ goal.Audited, err error) rpc.Answer[orders] {
			if err != nil && !wasDropped(err) {
				return fail(err)
			}
			if p.loop == nil || p.runs != run {
				return order(orders{})
			}
			return p.allowProlonging()
		})
	})
}

// allowProlonging lets the run go on for another extension, unless that would pass a limit.
func (p *plugin) allowProlonging() rpc.Answer[orders] {
	g := p.branch.Goal
	switch {
	case p.loop.Halted():
		return order(orders{Abort: true})
	case g.PassedInRun() && !p.loop.ProlongedAfterPass(g):
		return order(orders{Abort: true, Warning: heldAfterPass})
	}
	if o, err := p.wake(); err != nil || o.Abort {
		return rpc.Now(o, err)
	}
	return rpc.Now(p.permit())
}

// rearm serves /goal resume during a run, after a message has ended the automatic rounds.
func (p *plugin) rearm(r request) rpc.Answer[orders] {
	contract, warning, err := p.resumedContract(r)
	if err != nil {
		return fail(err)
	}
	if !p.branch.Goal.MayArm(contract) || p.loop == nil || p.loop.Halted() {
		return fail(errBusy)
	}
	if !r.Bare() {
		if err := p.record(goal.Edited{Contract: contract}); err != nil {
			return fail(err)
		}
	}
	p.loop.Arm(contract)
	p.redraw()
	return order(orders{Text: "Automatic rounds are on again.", Warning: warning})
}
