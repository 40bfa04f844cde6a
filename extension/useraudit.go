package extension

import (
	"cmp"

	"pi-goal/goal"
	"pi-goal/internal/rpc"
	"pi-goal/view"
)

// This file serves /goal audit.

func (p *plugin) auditForUser(r request) rpc.Answer[orders] {
	if p.branch.Goal.State == goal.Paused {
		return fail(errPaused)
	}
	contract, err := r.Over(p.branch.Goal.Contract)
	if err != nil {
		return fail(err)
	}
	return rpc.Then(p.prepareEdit(r, contract, ""), func(edit amendment, err error) rpc.Answer[orders] {
		switch {
		case err != nil:
			return fail(err)
		case p.loop != nil:
			return fail(errBusy)
		case p.branch.Goal.State == goal.Complete:
			return p.auditAgain(r, edit)
		}
		return p.auditNow(r, edit)
	})
}

// auditNow audits an unfinished goal, under the contract that the request's flags have changed.
func (p *plugin) auditNow(r request, edit amendment) rpc.Answer[orders] {
	if !r.Bare() {
		if err := p.record(edit.event); err != nil {
			return fail(err)
		}
	}
	if err := p.record(goal.Requested{}); err != nil {
		return fail(err)
	}
	return rpc.Then(p.runAudit(r.facts, byUser), func(event goal.Audited, err error) rpc.Answer[orders] {
		if err != nil {
			return fail(err)
		}
		g := p.branch.Goal
		if event.NeedsWorker && g.Exhausted(p.now()) == "" {
			return order(p.launch(goal.Started{Cause: goal.ByAudit}, "", view.AuditRequest))
		}
		if g.IsActive() {
			_, err = p.endRound(goal.FileState{})
		}
		return rpc.Now(orders{Outcome: p.outcome()}, err)
	})
}

// auditAgain opens a complete goal again and audits it, if its files have changed or its proof has a gap.
func (p *plugin) auditAgain(r request, edit amendment) rpc.Answer[orders] {
	return rpc.Then(p.checkpoint(), func(files goal.FileState, err error) rpc.Answer[orders] {
		g := p.branch.Goal
		switch {
		case err != nil:
			return fail(err)
		case p.loop != nil:
			return fail(errBusy)
		case g == nil || g.Unfinished():
			return fail(errMovedOn)
		}
		hasChanged := g.StandingOn(files.Fingerprint) == goal.FilesChanged
		switch {
		case !hasChanged && len(g.Gaps()) == 0:
			return fail(errStillDone)
		case g.Exhausted(p.now()) != "":
			return fail(errNoBudgetLeft)
		}
		reopened := goal.Outdated{ForGap: !hasChanged}
		// Flags that will be refused must leave the goal verified.
		open, err := goal.Apply(g.Clone(), reopened, p.now())
		if err := cmp.Or(err, goal.Check(open, edit.event)); err != nil {
			return fail(err)
		}
		if err := p.record(reopened); err != nil {
			return fail(err)
		}
		return p.auditNow(r, edit)
	})
}
