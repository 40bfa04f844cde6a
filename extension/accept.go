package extension

import (
	"cmp"

	"pi-goal/goal"
	"pi-goal/internal/refusal"
	"pi-goal/view"
	"pi-goal/view/screen"
)

// This file serves /goal accept.

// accept accepts a draft's proposal, or else the gaps of the last audit.
func (p *plugin) accept(r request) (orders, error) {
	if p.branch.Goal.Draft {
		return p.acceptProposal(r)
	}
	return p.acceptGaps(r)
}

// acceptProposal makes the proposal part of the contract, and starts the work.
func (p *plugin) acceptProposal(r request) (orders, error) {
	if _, _, err := p.contractToResume(r); err != nil {
		return fail(err)
	}
	if r.Has("--suite") {
		if err := p.checkEditOfAccepted(r); err != nil {
			return fail(err)
		}
	}
	if err := p.record(goal.Accepted{}); err != nil {
		return fail(err)
	}
	return p.resume(r)
}

// checkEditOfAccepted refuses flags that do not fit the contract as it will be with the proposal's terms. It stores nothing.
func (p *plugin) checkEditOfAccepted(r request) error {
	accepted, err := goal.Apply(p.branch.Goal.Clone(), goal.Accepted{}, p.now())
	if err != nil {
		return err
	}
	contract, _, err := p.contractFor(r, accepted.Contract)
	if err != nil {
		return err
	}
	// The user has not seen a proposal that arrives while the files are read.
	proposal := p.branch.Goal.Worker.Proposal
	edit, err := p.prepareEdit(r, contract, "")
	if err == nil && p.branch.Goal.Worker.Proposal != proposal {
		err = errMovedOn
	}
	return cmp.Or(err, p.checkStillIdle(), goal.Check(accepted, edit.event))
}

// acceptGaps completes the goal without a model call, if the files are still the audited ones.
func (p *plugin) acceptGaps(r request) (orders, error) {
	g := p.branch.Goal
	if !g.HasOnlyGapsLeft() {
		return fail(goal.Check(g, goal.GapsAccepted{}))
	}
	if !r.HasNoFlags() {
		return fail(refusal.Error("/goal accept takes no flags here, because it completes the goal and runs nothing.\n" +
			"To try another test command first: /goal audit --suite CMD"))
	}
	auditor, j := p.newAuditor(screen.Auditing, r.facts, byUser)
	now, err := runJob(p, j, auditor.Observe)
	if err := cmp.Or(err, p.checkStillIdle()); err != nil {
		return fail(err)
	}
	if len(now.Violations) > 0 {
		return fail(refusal.Error("The goal cannot be accepted. " + view.FaultForUser(now.Violations[0])))
	}
	if err := p.record(goal.GapsAccepted{Fingerprint: now.Fingerprint}); err != nil {
		return fail(err)
	}
	return orders{Outcome: p.outcome()}, nil
}
