package extension

import (
	"cmp"

	"pi-goal/goal"
	"pi-goal/internal/hashes"
	"pi-goal/view"
)

// This file ends a round: its closing audit, its checkpoint, and what follows it.

// endRun audits at the worker's last word, while the host can still abort.
func (p *plugin) endRun(params endParams) (orders, error) {
	p.loop.ModelStopped(params.Error, params.Replied)
	if _, err := inSameRun(p, p.confirmPass); err != nil {
		return fail(err)
	}
	if err := p.watchCalls(nil); err != nil {
		return fail(err)
	}
	onlyTalked, err := inSameRun(p, p.onlyTalked)
	if err != nil {
		return fail(err)
	}
	if params.Normal && !onlyTalked && !p.loop.Halted() && p.branch.Goal.AuditDue(p.now()) {
		if err := p.closingAudit(params.facts); err != nil {
			return fail(err)
		}
	}
	if params.Normal {
		if err := p.measureRound(params.facts); err != nil {
			return fail(err)
		}
	}
	warning, err := p.keepFilesIfHalting(params.facts)
	if err != nil {
		return fail(err)
	}
	halted, err := p.haltIfDue()
	return orders{Abort: halted, Warning: warning}, err
}

// endOverlongRound ends a round as if the worker had ended its turn. The host's run goes on into the next round, which an abort would prevent.
func (p *plugin) endOverlongRound() (orders, error) {
	ended, err := p.endRun(endParams{facts: p.shell, Normal: true, Replied: true})
	if err != nil || ended.Abort {
		return ended, err
	}
	next, err := p.nextRound(p.shell)
	if err != nil {
		return fail(err)
	}
	if next.Message == "" {
		p.loop.Halt()
		return orders{Abort: true, Warning: next.Warning}, nil
	}
	next.Warning += view.OverlongForUser()
	next.Message = view.OverlongForWorker() + "\n" + next.Message
	if next.Fresh != "" {
		// A message from a gate would be emptied away with the rest.
		next.Fresh += "\n" + next.Message
		next.Message = ""
	}
	return next, nil
}

// onlyTalked reports whether the run is on the user's reply, and has changed nothing that could be audited.
func (p *plugin) onlyTalked() (bool, error) {
	if !p.roundIsOpen() || p.branch.Goal.Run != goal.ByAnswer {
		return false, nil
	}
	files, err := p.checkpoint()
	return p.roundIsOpen() && p.branch.Goal.IsOnlyTalk(files), err
}

// closingAudit runs an audit that nobody has asked for. It is no error if the user drops it.
func (p *plugin) closingAudit(f facts) error {
	_, err := inSameRun(p, func() (goal.Audited, error) {
		event, err := p.runAudit(f, atRunEnd)
		if wasDropped(err) {
			return event, nil
		}
		return event, err
	})
	return err
}

// nextRound closes the round, and answers with the message of the one that follows, if any.
func (p *plugin) nextRound(facts) (orders, error) {
	if _, err := inSameRun(p, p.confirmPass); err != nil || !p.roundIsOpen() {
		return orders{}, err
	}
	files, warning, err := p.keepFilesOfRound()
	if err != nil || !p.roundIsOpen() {
		return orders{Warning: warning}, err
	}
	providerError := cmp.Or(p.loop.ProviderError(), "the evaluator's provider failed")
	event, err := p.endRound(files)
	started, continues := event.(goal.Started)
	if !continues {
		return orders{Warning: warning}, err
	}
	if started.Wait > 0 {
		p.nextWait = &retryWait{providerError: providerError, until: p.now().Add(started.Wait.Duration())}
	}
	return orders{Message: view.Round(p.branch.Goal, started), Fresh: p.handoverFor(started), Warning: warning}, nil
}

// endRound records what follows the round that has ended on the given files.
// Outside a run, it records why the goal stays stopped.
func (p *plugin) endRound(files hashes.FileState) (goal.Event, error) {
	loop := p.loopOrIdle()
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
