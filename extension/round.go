package extension

import (
	"cmp"

	"pi-goal/goal"
	"pi-goal/internal/rpc"
	"pi-goal/view"
)

// This file ends a round: its closing audit, its checkpoint, and what follows it.

// endRun audits at the worker's last word, while the host can still abort.
func (p *plugin) endRun(params endParams) rpc.Answer[orders] {
	if p.loop == nil {
		return order(orders{})
	}
	p.loop.ModelStopped(params.Error, params.Replied)
	return p.afterConfirmingPass(func() rpc.Answer[orders] { return p.auditIfDue(params) })
}

func (p *plugin) auditIfDue(params endParams) rpc.Answer[orders] {
	if p.loop.Halted() || !params.Normal || !p.branch.Goal.AuditDue(p.now()) {
		return p.abortIfDue()
	}
	return rpc.Then(p.runAudit(params.facts, atRunEnd), func(_ goal.Audited, err error) rpc.Answer[orders] {
		if err != nil && !wasDropped(err) {
			return fail(err)
		}
		return p.abortIfDue()
	})
}

func (p *plugin) abortIfDue() rpc.Answer[orders] {
	return p.keepingFilesIfHalting(func() rpc.Answer[orders] {
		halted, err := p.haltIfDue()
		return rpc.Now(orders{Abort: halted}, err)
	})
}

// nextRound closes the round, and answers with the message of the one that follows, if any.
func (p *plugin) nextRound(facts) rpc.Answer[orders] { return p.afterConfirmingPass(p.closeRound) }

func (p *plugin) closeRound() rpc.Answer[orders] {
	if !p.roundIsOpen() {
		return order(orders{})
	}
	return p.afterCheckpoint(p.continueOrStop)
}

func (p *plugin) continueOrStop(files goal.FileState) rpc.Answer[orders] {
	if !p.roundIsOpen() {
		return order(orders{})
	}
	providerError := cmp.Or(p.loop.ProviderError(), "the evaluator's provider failed")
	event, err := p.endRound(files)
	started, continues := event.(goal.Started)
	if !continues {
		return rpc.Now(orders{}, err)
	}
	if started.Wait > 0 {
		p.nextWait = &retryWait{providerError: providerError, until: p.now().Add(started.Wait.Duration())}
	}
	return order(orders{Message: view.Round(p.branch.Goal, started)})
}

// endRound records what follows the round that has ended on the given files.
// Outside a run, it records why the goal stays stopped.
func (p *plugin) endRound(files goal.FileState) (goal.Event, error) {
	loop := cmp.Or(p.loop, new(goal.Loop))
	event := loop.Next(p.branch.Goal, files, p.now())
	if err := p.record(event); err != nil {
		loop.Halt()
		return nil, err
	}
	loop.Followed(event)
	return event, nil
}

// roundIsOpen reports whether the goal has a round under way that nothing has closed yet.
func (p *plugin) roundIsOpen() bool {
	return p.loop != nil && p.branch.Goal.IsActive() && p.branch.Goal.Run != ""
}

// afterCheckpoint goes on with next once the files are kept. If the run is over by then, there is nothing left to order.
func (p *plugin) afterCheckpoint(next func(goal.FileState) rpc.Answer[orders]) rpc.Answer[orders] {
	run := p.runs
	return rpc.Then(p.checkpoint(), func(files goal.FileState, err error) rpc.Answer[orders] {
		if err != nil || p.loop == nil || p.runs != run {
			return rpc.Now(orders{}, err)
		}
		return next(files)
	})
}

// afterConfirmingPass goes on with next once the pass of this run, if any, has been confirmed or withdrawn.
// If the run is over by then, there is nothing left to order.
func (p *plugin) afterConfirmingPass(next func() rpc.Answer[orders]) rpc.Answer[orders] {
	if p.loop == nil {
		return order(orders{})
	}
	run := p.runs
	return rpc.Then(p.confirmPass(), func(_ bool, err error) rpc.Answer[orders] {
		if err != nil || p.loop == nil || p.runs != run {
			return rpc.Now(orders{}, err)
		}
		return next()
	})
}
