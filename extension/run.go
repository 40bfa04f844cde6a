package extension

import (
	"cmp"
	"errors"

	"pi-goal/goal"
	"pi-goal/view/screen"
	"pi-goal/view/worker"
)

// This file opens and closes one of the host's runs, and follows what the user does during it.

// A pendingLaunch is a run that the host has been asked for, and has yet to begin.
type pendingLaunch struct {
	ticket int
	event  goal.Event // opens the run
	// seq is the number under which event must be stored. Any entry in between invalidates the launch.
	seq       int
	userSpoke bool
}

// launch asks the host for the run that event will open.
func (p *plugin) launch(event goal.Event, prompt, message string) orders {
	p.tickets++
	p.branch.pending = &pendingLaunch{ticket: p.tickets, event: event, seq: p.branch.NextSeq()}
	return orders{Launch: &launch{Prompt: prompt, Message: message, Ticket: p.tickets}}
}

// startRun opens a run: the one that a ticket was issued for, or else chat.
func (p *plugin) startRun(params startParams) (orders, error) {
	defer p.redraw()
	if _, err := inSameRun(p, p.awaitRestore); err != nil {
		return fail(err)
	}
	p.dropJob("a run began")
	pending := p.branch.pending
	p.branch.pending = nil
	lastSeen := p.branch.seen
	p.branch.seen = nil
	p.branch.hasJustLeft = false
	p.branch.wasJustTold = false
	p.runs++
	p.run = &hostRun{shell: params.facts}
	if params.Ticket == 0 {
		return p.startByMessage(params)
	}
	p.branch.atLimit = false
	// The run makes no request unless its event is stored.
	p.run.Halt()
	if pending == nil || pending.ticket != params.Ticket || pending.seq != p.branch.NextSeq() {
		return orders{Abort: true, Refusal: screen.LaunchOutdated}, nil
	}
	if err := p.closeStaleRun(); err != nil {
		return fail(err)
	}
	if err := p.record(pending.event); err != nil {
		return fail(err)
	}
	p.run.Loop = p.branch.Goal.Launched(pending.userSpoke)
	if p.branch.Goal.IsCommitting() {
		p.run.Passed(p.now())
		return orders{}, nil
	}
	started, isStart := pending.event.(goal.Started)
	if isStart && p.branch.Goal.StartsFresh(started) {
		// The host can store the compaction only after the first request, which needs the recap too.
		p.branch.seen = lastSeen
		p.renewRecap()
	}
	switch {
	case p.branch.Goal.AuditsAtStart():
		return p.auditAtStart(params.facts)
	case isStart:
		return orders{}, p.watchEditsFrom(started.Fingerprint)
	}
	return orders{}, p.watchEditsFrom(p.branch.Goal.Timeline.Current().Fingerprint)
}

// auditAtStart lets a run under --audit-only make its first request only if the audit needs a tool call.
func (p *plugin) auditAtStart(f facts) (orders, error) {
	end, err := p.endRound(atAuditOnlyStart, f)
	if _, continues := end.next.(goal.Started); continues || err != nil {
		return orders{}, err
	}
	p.run.Halt()
	return orders{Abort: true}, nil
}

// startByMessage opens a run that the user's message, or another extension, has started.
func (p *plugin) startByMessage(params startParams) (orders, error) {
	p.branch.atLimit = p.branch.atLimit && params.ByExtension
	if err := p.catchUp(); err != nil {
		return fail(err)
	}
	files, err := inSameRun(p, p.noteOutsideChanges)
	switch {
	case err != nil:
		return fail(err)
	case params.ByExtension:
		o, err := p.startByExtension()
		return o, cmp.Or(err, p.watchEditsFrom(files.Fingerprint))
	case !p.branch.Goal.IsActive():
		return orders{}, nil
	}
	event := p.branch.Goal.OpenedByMessage(params.Prompt, files)
	if p.wrongWorkspace() != nil {
		event = goal.Started{Cause: goal.ByChat}
	}
	if err := p.record(event); err != nil || event.Cause == goal.ByChat {
		return orders{}, err
	}
	message := worker.Answered(p.branch.Goal)
	return orders{Message: message}, p.watchEditsFrom(files.Fingerprint)
}

// settleRun serves run/settled, which says that the host is idle. It comes however the run has ended.
func (p *plugin) settleRun(params settledParams) (orders, error) {
	if p.run == nil {
		// A run that still waits for a restore has ended before it began.
		p.runs++
		return orders{Outcome: p.outcome()}, nil
	}
	p.run.Halt()
	if params.Aborted {
		p.run.Abort()
	}
	p.dropJob("the run ended")
	defer p.redraw()
	// The check of a commit adds the run's spend to the goal's, so the limit is looked at before it.
	limit, isAtLimit := p.run.LimitAfterPass(p.branch.Goal, p.now())
	end, err := p.endRound(afterRun, params.facts)
	if errors.Is(err, errRunIsOver) {
		// Another run has begun meanwhile, and has closed this one.
		return fail(err)
	}
	warning := end.warning
	if isAtLimit && params.Aborted && !p.branch.Goal.Unfinished() {
		warning += screen.StoppedAfterPass(limit)
	}
	hasUndone := p.run.hasUndone
	p.run = nil
	if err != nil {
		// Without an outcome, the goal counts as not complete.
		return orders{Warning: warning + screen.EndNotStored(err)}, nil
	}
	o := orders{Outcome: p.outcome(), Warning: warning}
	if end.isOfCommit {
		o.Outcome = p.commitOutcome()
	}
	if hasUndone {
		o.Message = worker.Undone(p.branch.Goal)
	}
	return o, nil
}

func (p *plugin) outcome() *outcome {
	g := p.branch.Goal
	return &outcome{Complete: g != nil && g.State == goal.Complete && !g.IsCommitting(), Text: screen.Outcome(g, p.branch.seen)}
}

// userSpoke serves user/message. It ends a wait for the provider, so that the message is answered.
func (p *plugin) userSpoke() {
	p.branch.atLimit = false
	if p.branch.pending != nil {
		p.branch.pending.userSpoke = true
	}
	if p.run != nil {
		p.run.UserSpoke()
		p.redraw()
	}
	if p.isWaiting() {
		p.dropJob("the user sent a message")
	}
}

// afterUnwatchedRun serves files/look, which follows a run that the host did not report.
func (p *plugin) afterUnwatchedRun() {
	p.branch.seqAfterTerms = 0
	p.branch.wasJustTold = false
	p.redraw()
	p.watchFiles(false)
}

func (p *plugin) userAborted() {
	if p.run != nil {
		p.run.Abort()
	}
	p.dropJob("it was aborted")
}

// fail answers with an error, and orders nothing.
func fail(err error) (orders, error) { return orders{}, err }
