package extension

import (
	"cmp"
	"errors"

	"pi-goal/goal"
	"pi-goal/internal/hashes"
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

// A runID tells one of the host's runs from every other, and from the idle time after it.
type runID struct {
	number  int
	isGoing bool
}

func (p *plugin) currentRun() runID { return runID{number: p.runs, isGoing: p.loop != nil} }

// errRunIsOver ends a handler whose run has ended, or has been replaced by another, while it waited.
var errRunIsOver = errors.New("the run is over")

// inSameRun takes a step that may wait. It is the one place that asks whether the run is still the same afterwards.
func inSameRun[T any](p *plugin, step func() (T, error)) (T, error) {
	run := p.currentRun()
	result, err := step()
	if p.currentRun() != run {
		return result, errRunIsOver
	}
	return result, err
}

// launch asks the host for the run that event will open.
func (p *plugin) launch(event goal.Event, prompt, message string) orders {
	p.tickets++
	p.pending = &pendingLaunch{ticket: p.tickets, event: event, seq: p.branch.NextSeq()}
	return orders{Launch: &launch{Prompt: prompt, Message: message, Ticket: p.tickets}}
}

// startRun opens a run: the one that a ticket was issued for, or else chat.
func (p *plugin) startRun(params startParams) (orders, error) {
	defer p.redraw()
	if _, err := inSameRun(p, p.awaitRestore); err != nil {
		return fail(err)
	}
	p.dropJob("a run began")
	pending := p.pending
	p.pending = nil
	p.nextWait = nil
	lastSeen := p.seen
	p.seen = nil
	p.finished = nil
	p.watch = editWatch{}
	p.hasUndone = false
	p.shell = params.facts
	p.hasJustLeft = false
	p.wasJustTold = false
	p.runs++
	p.loop = new(goal.Loop)
	if params.Ticket == 0 {
		return p.startByMessage(params)
	}
	p.atLimit = false
	// The run makes no request unless its event is stored.
	p.loop.Halt()
	if pending == nil || pending.ticket != params.Ticket || pending.seq != p.branch.NextSeq() {
		return orders{Abort: true, Refusal: "The goal was stopped or changed before its run began, so nothing was started."}, nil
	}
	if err := p.closeStaleRun(); err != nil {
		return fail(err)
	}
	if err := p.record(pending.event); err != nil {
		return fail(err)
	}
	p.loop = p.branch.Goal.Launched(pending.userSpoke)
	started, isStart := pending.event.(goal.Started)
	if isStart && p.branch.Goal.StartsFresh(started) {
		// The host can store the compaction only after the first request, which needs the recap too.
		p.seen = lastSeen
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
	if err := p.closingAudit(f); err != nil {
		return fail(err)
	}
	if p.roundIsOpen() {
		event, err := p.endRound(hashes.FileState{})
		if _, continues := event.(goal.Started); continues || err != nil {
			return orders{}, err
		}
	}
	p.loop.Halt()
	return orders{Abort: true}, nil
}

// startByMessage opens a run that the user's message, or another extension, has started.
func (p *plugin) startByMessage(params startParams) (orders, error) {
	p.atLimit = p.atLimit && params.ByExtension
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
	message := view.Answered(p.branch.Goal)
	return orders{Message: message}, p.watchEditsFrom(files.Fingerprint)
}

// settleRun notes that the host is idle. However the run has ended, its pass stands only on the audited files.
func (p *plugin) settleRun(params settledParams) (orders, error) {
	if p.loop == nil {
		// A run that still waits for a restore has ended before it began.
		p.runs++
		return orders{Outcome: p.outcome()}, nil
	}
	p.loop.Halt()
	if params.Aborted {
		p.loop.Abort()
	}
	p.dropJob("the run ended")
	defer p.redraw()
	warning, err := p.keepFilesIfOutOfTime()
	if err == nil {
		_, err = inSameRun(p, p.settleFiles)
	}
	if errors.Is(err, errRunIsOver) {
		// Another run has begun meanwhile, and has closed this one.
		return fail(err)
	}
	if err == nil && p.roundIsOpen() {
		_, err = p.endRound(hashes.FileState{})
	}
	if limit, isReached := p.loop.LimitAfterPass(p.branch.Goal, p.now()); isReached && params.Aborted {
		warning += view.StoppedAfterPass(limit)
	}
	p.loop = nil
	if err != nil {
		// Without an outcome, the goal counts as not complete.
		return orders{Warning: warning + view.EndNotStored(err)}, nil
	}
	o := orders{Outcome: p.outcome(), Warning: warning}
	if p.hasUndone {
		o.Message = view.Undone(p.branch.Goal)
	}
	return o, nil
}

// settleFiles keeps the files of a run that an abort or a pause has ended before its round could, and confirms its pass.
func (p *plugin) settleFiles() (passWithdrawn bool, err error) {
	if p.branch.Goal.Unfinished() {
		// The run must be closed even if its checkpoint cannot be stored.
		_, _ = p.checkpoint()
	}
	// A pass is confirmed last, so that no change of the files can come after that.
	return p.confirmPass()
}

func (p *plugin) outcome() *outcome {
	g := p.branch.Goal
	return &outcome{Complete: g != nil && g.State == goal.Complete, Text: view.Outcome(g, p.seen)}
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

// afterUnwatchedRun takes in that the host has had a run which it did not report.
func (p *plugin) afterUnwatchedRun() {
	p.wasJustTold = false
	p.redraw()
	p.watchFiles(false)
}

func (p *plugin) userAborted() {
	if p.loop != nil {
		p.loop.Abort()
	}
	p.dropJob("it was aborted")
}

// fail answers with an error, and orders nothing.
func fail(err error) (orders, error) { return orders{}, err }
