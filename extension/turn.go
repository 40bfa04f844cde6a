package extension

import (
	"pi-goal/goal"
	"pi-goal/view/screen"
	"pi-goal/view/worker"
)

// This file serves the host's requests at the end of the worker's turn.

// endTurn serves run/end.
func (p *plugin) endTurn(params endParams) (orders, error) {
	p.run.ModelStopped(params.Error, params.Replied)
	steps := afterOtherStop
	if params.Normal {
		steps = afterLastWord
	}
	if _, err := p.endRound(steps, params.facts); err != nil {
		return fail(err)
	}
	warning, err := p.prepareHalt(params.facts)
	if err != nil {
		return fail(err)
	}
	halted, err := p.haltIfDue()
	return orders{Abort: halted, Warning: warning}, err
}

// nextRound serves run/next. It answers with the message of the round that follows, if any.
func (p *plugin) nextRound(f facts) (orders, error) {
	end, err := p.endRound(beforeNextRound, f)
	started, continues := end.next.(goal.Started)
	if !continues {
		return orders{Warning: end.warning}, err
	}
	return orders{Message: worker.Round(p.branch.Goal, started), Fresh: p.handoverFor(started), Warning: end.warning}, nil
}

// endOverlongRound acts as if the worker had ended its turn. The host's run goes on into the next round, which an abort would prevent.
func (p *plugin) endOverlongRound() (orders, error) {
	shell := p.run.shell
	ended, err := p.endTurn(endParams{facts: shell, Normal: true, Replied: true})
	if err != nil || ended.Abort {
		return ended, err
	}
	next, err := p.nextRound(shell)
	if err != nil {
		return fail(err)
	}
	if next.Message == "" {
		p.run.Halt()
		return orders{Abort: true, Warning: next.Warning}, nil
	}
	next.Warning += screen.Overlong()
	next.Message = worker.Overlong() + "\n" + next.Message
	if next.Fresh != "" {
		// The answer to a gate cannot both empty the context and add a message, so the message joins the new context.
		next.Fresh += "\n" + next.Message
		next.Message = ""
	}
	return next, nil
}
