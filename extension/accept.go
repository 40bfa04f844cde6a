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
	if err := p.record(goal.Accepted{}); err != nil {
		return fail(err)
	}
	return p.resume(r)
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
