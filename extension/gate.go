package extension

import (
	"context"
	"strings"
	"time"

	"pi-goal/goal"
	"pi-goal/internal/hashes"
	"pi-goal/tools"
	"pi-goal/view/worker"
)

// This file decides whether the host may make its next model request.

// spendRefresh is how often the spend is redrawn between quick replies.
const spendRefresh = 200 * time.Millisecond

// A retryWait is the pause before the next request after a provider error.
type retryWait struct {
	providerError string
	until         time.Time
}

// gate serves run/gate. It answers once the next model request may start, or orders an abort.
func (p *plugin) gate(params gateParams) (orders, error) {
	didWork := p.run.Observe(params.calls(), tools.Name)
	if err := p.watchCalls(nil); err != nil {
		return fail(err)
	}
	if p.run.IsOverlong(p.branch.Goal) {
		return p.endOverlongRound()
	}
	if didWork && p.branch.Goal.PassedInRun() {
		return p.permitAfterPass()
	}
	if params.Prolonged && !p.run.Halted() {
		return p.prolong(params.facts)
	}
	wait := p.run.nextWait
	p.run.nextWait = nil
	if wait != nil && p.run.IsAutomatic() {
		return p.permitAfterWait(wait)
	}
	warning, err := p.prepareHalt(p.run.shell)
	if err != nil {
		return fail(err)
	}
	o, err := p.permit()
	o.Warning = warning
	// One answer cannot both empty the context and add a message, so with a message the context is left to the next gate.
	if err != nil || o.Abort || o.Message != "" {
		return o, err
	}
	switch p.loop().ObserveContext(p.branch.Goal, goal.ContextSize(params.Context)) {
	case goal.AskForTask:
		o.Message = worker.TaskRequest(p.branch.Goal)
	case goal.EmptyContext:
		o.Fresh = worker.ContextEmptied
	case goal.KeepContext:
	}
	return o, nil
}

// prepareHalt measures and keeps the files if a limit is about to end the round.
func (p *plugin) prepareHalt(f facts) (warning string, err error) {
	if !p.roundIsOpen() || !p.run.MustHalt(p.branch.Goal, p.now()) {
		return "", nil
	}
	end, err := p.endRound(beforeHalt, f)
	return end.warning, err
}

// permitAfterWait lets the run go on once a provider's error has been waited out.
func (p *plugin) permitAfterWait(wait *retryWait) (orders, error) {
	j := &job{retry: wait}
	length := wait.until.Sub(p.now())
	// The error does not matter: a handler that ends the wait also halts the run if that must not go on.
	_, _ = runJob(p, j, func(ctx context.Context) (struct{}, error) {
		p.sleep(ctx, length)
		return struct{}{}, nil
	})
	return p.permit()
}

func (p *plugin) isWaiting() bool { return p.job != nil && p.job.retry != nil }

// permitAfterPass lets the run that earned a pass go on, and tells the worker if the pass has been withdrawn.
func (p *plugin) permitAfterPass() (orders, error) {
	withdrawn, err := inSameRun(p, p.withdrawPassIfChanged)
	if err != nil {
		return fail(err)
	}
	o, err := p.permit()
	if withdrawn {
		o.Message = strings.TrimSpace(worker.Reopening + "\n" + o.Message)
	}
	return o, err
}

// permit lets the run go on, with a warning for the worker if one is due.
func (p *plugin) permit() (orders, error) {
	// Between quick replies only the spend changes, faster than anyone can read, so some redraws are left out.
	// With a budget none is, because the user may be watching that figure.
	g := p.branch.Goal
	hasBudget := g != nil && g.Budget != (goal.Spend{})
	if hasBudget || p.now().Sub(p.branch.shownAt) > spendRefresh {
		defer p.redraw()
	}
	halted, err := p.haltIfDue()
	if halted || err != nil {
		return orders{Abort: true}, err
	}
	if g.WarningDue(p.now()) {
		return orders{Message: worker.BudgetWarning(g.BudgetUse(p.now()))}, p.record(goal.Warned{})
	}
	return orders{}, nil
}

// haltIfDue stops a run that has spent a budget or repeats itself. A goal that
// has just passed stays complete, but its run gets no further request.
func (p *plugin) haltIfDue() (halted bool, err error) {
	if p.run == nil {
		return false, nil
	}
	if p.run.MustHalt(p.branch.Goal, p.now()) {
		p.run.Halt()
		if p.branch.Goal.IsActive() {
			_, err = p.closeRound(hashes.FileState{})
		}
	}
	return p.run.Halted(), err
}

// allowsUnaskedRequest says whether the host may make a request that passes no gate, and that the user did not ask for.
// That is one that keeps a cache warm, or a compaction before another extension's prompt.
func (p *plugin) allowsUnaskedRequest(facts) (bool, error) {
	if err := p.countOtherBranches(); err != nil {
		return false, err
	}
	g := p.branch.Goal
	isOverBudget := g.IsActive() && g.BudgetUse(p.now()).IsSpent()
	return !p.branch.atLimit && !isOverBudget, nil
}
