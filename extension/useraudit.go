package extension

import (
	"cmp"

	"pi-goal/goal"
	"pi-goal/internal/hashes"
	"pi-goal/view/worker"
)

// This file serves /goal audit.

func (p *plugin) auditForUser(r request) (orders, error) {
	if p.branch.Goal.State == goal.Paused {
		return fail(errPaused)
	}
	if p.branch.Goal.IsDrafting() {
		return fail(goal.Check(p.branch.Goal, goal.Requested{}))
	}
	if _, err := p.scanFiles(); err != nil {
		return fail(err)
	}
	contract, err := r.ApplyTo(p.branch.Goal.Contract)
	if err != nil {
		return fail(err)
	}
	edit, err := p.prepareEdit(r, contract, "")
	if err := cmp.Or(err, p.checkStillIdle()); err != nil {
		return fail(err)
	}
	if p.branch.Goal.State == goal.Complete {
		if err := p.reopenForAudit(edit); err != nil {
			return fail(err)
		}
	}
	if !r.HasNoFlags() {
		if err := p.record(edit.event); err != nil {
			return fail(err)
		}
	}
	return p.auditNow(r.facts)
}

// auditNow audits an unfinished goal, and asks for a run if that needs the worker's tool call.
func (p *plugin) auditNow(f facts) (orders, error) {
	if err := p.record(goal.Requested{}); err != nil {
		return fail(err)
	}
	event, err := p.runAudit(f, byUser)
	if err != nil {
		return fail(err)
	}
	g := p.branch.Goal
	if event.NeedsWorker && !g.BudgetUse(p.now()).IsSpent() {
		return p.launch(goal.Started{Cause: goal.ByAudit}, "", worker.AuditRequest), nil
	}
	if g.IsActive() {
		_, err = p.closeRound(hashes.FileState{})
	}
	return orders{Outcome: p.outcome()}, err
}

// reopenForAudit opens a complete goal again, if its files have changed or its proof has a gap.
func (p *plugin) reopenForAudit(edit amendment) error {
	files, err := p.checkpoint()
	if err := cmp.Or(err, p.checkStillIdle()); err != nil {
		return err
	}
	g := p.branch.Goal
	hasChanged := g.StandingOn(files.Fingerprint) == goal.FilesChanged
	switch {
	case g == nil || g.Unfinished():
		return errMovedOn
	case !hasChanged && len(g.Gaps()) == 0:
		return errStillDone
	case g.BudgetUse(p.now()).IsSpent():
		return errNoBudgetLeft
	case hasChanged:
		return p.reopenBefore(edit.event, goal.WhyFilesChanged)
	}
	return p.reopenBefore(edit.event, goal.WhyGapOpen)
}
