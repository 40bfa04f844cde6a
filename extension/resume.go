package extension

import (
	"cmp"
	"errors"
	"strings"

	"pi-goal/extension/internal/slash"
	"pi-goal/goal"
	"pi-goal/internal/refusal"
	"pi-goal/view/screen"
	"pi-goal/view/worker"
)

// This file serves /goal resume.

// contractToResume returns the contract as the request's flags change it. It also refuses a resume that could not begin, before anything is stored.
func (p *plugin) contractToResume(r request) (contract goal.Contract, warning string, err error) {
	contract, warning, err = p.resumedContract(r)
	if err == nil {
		_, err = p.decideResume(goal.Resume{Contract: contract, Hint: r.Hint(), IsFollowUp: !p.branch.Goal.Unfinished()})
	}
	return contract, warning, err
}

// decideResume says which flag to raise if the budget is spent.
func (p *plugin) decideResume(resume goal.Resume) (goal.Event, error) {
	g := p.branch.Goal
	event, err := goal.Decide(g, resume)
	if errors.Is(err, goal.ErrBudgetSpent) {
		return nil, screen.BudgetTooLow(goal.BudgetUse{Spent: g.Account.Spent, Limit: resume.Contract.Budget})
	}
	return event, err
}

func (p *plugin) resume(r request) (orders, error) {
	isFollowUp := !p.branch.Goal.Unfinished()
	contract, warning, err := p.contractToResume(r)
	if err != nil {
		return fail(err)
	}
	hasTerms := p.branch.seqAfterTerms == p.branch.NextSeq() && contract.AsksTheSame(p.branch.Goal.Contract)
	if r.ChangesContract() {
		edit, err := p.prepareEdit(r, contract, "")
		if err := cmp.Or(err, p.checkStillIdle()); err != nil {
			return fail(err)
		}
		if err := p.recordEdit(edit.event); err != nil {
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
	event, err := p.decideResume(goal.Resume{Contract: g.Contract, FileState: files, Hint: r.Hint(), IsFollowUp: isFollowUp})
	if err != nil {
		return fail(err)
	}
	message := worker.Resumption(g)
	switch {
	case r.Is(slash.Accept):
		message = worker.Acceptance(g)
	case isFollowUp:
		message = worker.FollowUp(g)
	case hasTerms:
		message = worker.ResumptionAfterEdit(g)
	}
	o := p.launch(event, r.Hint(), strings.TrimSpace(message+"\n"+plans.Message))
	o.Launch.Fresh = p.handoverFor(event)
	o.Warning = warning + plans.Warning
	return o, nil
}

// resumeAutomaticRounds serves /goal resume during a run, after a message has ended the automatic rounds.
func (p *plugin) resumeAutomaticRounds(r request) (orders, error) {
	if r.Hint() != "" {
		return fail(refusal.Error("The worker is running, so send the hint as a message. /goal resume then turns --auto on again."))
	}
	if r.Has("--suite") {
		return fail(refusal.Error("The worker is running, so give --suite with /goal edit. /goal resume then turns --auto on again."))
	}
	contract, warning, err := p.resumedContract(r)
	if err != nil {
		return fail(err)
	}
	if !p.branch.Goal.MayBeAutomatic(contract) || p.run == nil || p.run.Halted() {
		return fail(errBusy)
	}
	if !r.HasNoFlags() {
		if err := p.record(goal.Edited{Contract: contract}); err != nil {
			return fail(err)
		}
	}
	p.run.MakeAutomatic(contract)
	if !r.HasNoFlags() {
		p.dropJob("the user changed the goal")
	}
	p.redraw()
	return orders{Text: screen.AutomaticAgain, Warning: warning}, nil
}
