package extension

import (
	"strings"

	"pi-goal/extension/internal/slash"
	"pi-goal/goal"
	"pi-goal/view"
)

// This file serves /goal resume and /goal accept.

func (p *plugin) resume(r request) (orders, error) {
	contract, warning, err := p.resumedContract(r)
	if err != nil {
		return fail(err)
	}
	return p.resumeUnder(r, contract, warning)
}

// accept makes the proposal part of the contract, and starts the work.
func (p *plugin) accept(r request) (orders, error) {
	if err := goal.Check(p.branch.Goal, goal.Accepted{}); err != nil {
		return fail(err)
	}
	contract, warning, err := p.resumedContract(r)
	if err != nil {
		return fail(err)
	}
	// Flags that will be refused must leave the proposal open.
	if _, err := goal.Decide(p.branch.Goal, goal.Resume{Contract: contract}); err != nil {
		return fail(err)
	}
	if err := p.record(goal.Accepted{}); err != nil {
		return fail(err)
	}
	accepted := p.branch.Goal.Contract
	contract.Require = accepted.Require
	contract.Checks = accepted.Checks
	contract.Draft = false
	return p.resumeUnder(r, contract, warning)
}

// resumeUnder launches the next run, under a contract that the request's flags may have changed.
func (p *plugin) resumeUnder(r request, contract goal.Contract, warning string) (orders, error) {
	// A resume that will be refused must not change the contract.
	if _, err := goal.Decide(p.branch.Goal, goal.Resume{Contract: contract}); err != nil {
		return fail(err)
	}
	if r.ChangesContract() {
		if err := p.record(goal.Edited{Contract: contract}); err != nil {
			return fail(err)
		}
	}
	files, err := p.scanFiles()
	if err != nil {
		return fail(err)
	}
	plans, err := p.settlePlans(r)
	if err != nil {
		return fail(err)
	}
	g := p.branch.Goal
	event, err := goal.Decide(g, goal.Resume{Contract: g.Contract, Sight: files, Hint: r.Hint()})
	if err != nil {
		return fail(err)
	}
	message := view.Resumption(g)
	if r.Is(slash.Accept) {
		message = view.Acceptance(g)
	}
	o := p.launch(event, r.Hint(), strings.TrimSpace(message+"\n"+plans.Message))
	o.Launch.Fresh = p.handoverFor(event)
	o.Warning = warning + plans.Warning
	return o, nil
}

// rearm serves /goal resume during a run, after a message has ended the automatic rounds.
func (p *plugin) rearm(r request) (orders, error) {
	if r.Hint() != "" {
		return fail(goal.Refusal("The worker is running, so send the hint as a message. /goal resume then turns --auto on again."))
	}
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
	if !r.Bare() {
		p.dropJob("the user changed the goal")
	}
	p.redraw()
	return orders{Text: "Automatic rounds are on again.", Warning: warning}, nil
}
