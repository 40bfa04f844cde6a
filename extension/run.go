package extension

import (
	"pi-goal/goal"
	"pi-goal/internal/rpc"
	"pi-goal/view"
)

// This file opens and closes one of the host's runs, and takes in what the user does during it.

// A pendingLaunch is a run that the host has been asked for, and has yet to begin.
type pendingLaunch struct {
	ticket int
	event  goal.Event // opens the run
	// seq is the number under which event must be stored. Any entry in between outdates the launch.
	seq       int
	userSpoke bool
}

// launch asks the host for the run that event will open.
func (p *plugin) launch(event goal.Event, prompt, message string) orders {
	p.tickets++
	p.pending = &pendingLaunch{ticket: p.tickets, event: event, seq: p.branch.NextSeq()}
	return orders{Launch: &launch{Prompt: prompt, Message: message, Ticket: p.tickets}}
}

// startRun opens a run: the one that a ticket was issued for, or else chat.
func (p *plugin) startRun(params startParams) rpc.Answer[orders] {
	defer p.redraw()
	p.dropJob("a run began")
	pending := p.pending
	p.pending = nil
	p.nextWait = nil
	p.seen = nil
	p.runs++
	p.loop = new(goal.Loop)
	if params.Ticket == 0 && params.ByExtension {
		return p.startByExtension()
	}
	p.atLimit = false
	if params.Ticket == 0 {
		return rpc.Now(orders{}, p.startChat())
	}
	// The run makes no request unless its event is stored.
	p.loop.Halt()
	if pending == nil || pending.ticket != params.Ticket || pending.seq != p.branch.NextSeq() {
		return order(orders{Abort: true, Refusal: "The goal was stopped or changed before its run began, so nothing was started."})
	}
	if err := p.closeStaleRun(); err != nil {
		return fail(err)
	}
	if err := p.record(pending.event); err != nil {
		return fail(err)
	}
	p.loop = p.branch.Goal.Launched(pending.userSpoke)
	if !p.branch.Goal.AuditsAtStart() {
		return order(orders{})
	}
	return rpc.Then(p.runAudit(params.facts, atRunEnd), p.askForCallOrStop)
}

// askForCallOrStop lets a run under --audit-only make its first request only if the audit needs a tool call.
func (p *plugin) askForCallOrStop(_ goal.Audited, err error) rpc.Answer[orders] {
	if p.loop == nil {
		return order(orders{})
	}
	if err != nil && !wasDropped(err) {
		return fail(err)
	}
	if p.roundIsOpen() {
		event, err := p.endRound(goal.FileState{})
		if _, continues := event.(goal.Started); continues || err != nil {
			return rpc.Now(orders{}, err)
		}
	}
	p.loop.Halt()
	return order(orders{Abort: true})
}

func (p *plugin) startChat() error {
	if err := p.closeStaleRun(); err != nil {
		return err
	}
	if !p.branch.Goal.IsActive() {
		return nil
	}
	return p.record(goal.Started{Cause: goal.ByChat})
}

// settleRun notes that the host is idle. However the run has ended, its pass stands only on the audited files.
func (p *plugin) settleRun(params settledParams) rpc.Answer[orders] {
	if p.loop == nil {
		return order(orders{Outcome: p.outcome()})
	}
	p.loop.Halt()
	if params.Aborted {
		p.loop.Abort()
	}
	p.dropJob("the run ended")
	run := p.runs
	// A pass is confirmed last, so that no change of the files can come after that.
	confirmed := rpc.Then(p.checkpointIfStopping(), func(goal.FileState, error) rpc.Answer[bool] { return p.confirmPass() })
	return rpc.Then(confirmed, func(_ bool, err error) rpc.Answer[orders] {
		defer p.redraw()
		if p.runs != run {
			// Another run has begun meanwhile, and has closed this one.
			return rpc.Now(orders{}, err)
		}
		if err == nil && p.roundIsOpen() {
			_, err = p.endRound(goal.FileState{})
		}
		p.loop = nil
		return rpc.Now(orders{Outcome: p.outcome()}, err)
	})
}

// checkpointIfStopping keeps the files of a run that an abort or a pause has ended before its round could.
func (p *plugin) checkpointIfStopping() rpc.Answer[goal.FileState] {
	if !p.branch.Goal.Unfinished() {
		return rpc.Now(goal.FileState{}, nil)
	}
	return p.checkpoint()
}

func (p *plugin) outcome() *outcome {
	g := p.branch.Goal
	return &outcome{Complete: g != nil && g.State == goal.Complete, Text: view.OutcomeWith(g, p.seen)}
}

// userSpoke takes in a message from the user, and ends a wait so that it is answered.
func (p *plugin) userSpoke() {
	p.atLimit = false
	if p.pending != nil {
		p.pending.userSpoke = true
	}
	if p.loop != nil {
		p.loop.UserSpoke()
		p.redraw()
	}
	if p.isWaiting() {
		p.dropJob("the user sent a message")
	}
}

func (p *plugin) userAborted() {
	if p.loop != nil {
		p.loop.Abort()
	}
	p.dropJob("it was aborted")
}

// order answers at once.
func order(o orders) rpc.Answer[orders] { return rpc.Now(o, nil) }

// fail answers at once with an error.
func fail(err error) rpc.Answer[orders] { return rpc.Now(orders{}, err) }
