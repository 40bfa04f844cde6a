package extension

import (
	"cmp"
	"context"
	"strings"
	"time"

	"pi-goal/goal"
	"pi-goal/internal/rpc"
	"pi-goal/tools"
	"pi-goal/view"
)

// This file follows one of the host's runs, from run/start to run/settled.

// spendRefresh is how often the spend is redrawn between quick replies.
const spendRefresh = 200 * time.Millisecond

// A pendingLaunch is a run that the host has been asked for, and has yet to begin.
type pendingLaunch struct {
	ticket int
	event  goal.Event // opens the run
	// seq is the number under which event must be stored. Any entry in between outdates the launch.
	seq       int
	userSpoke bool
}

// A retryWait is the pause before the next request after a provider error.
type retryWait struct {
	providerError string
	until         time.Time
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
		event, err := p.endRound(goal.Sight{})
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

// gate answers when the next model request may start, or orders an abort.
func (p *plugin) gate(params gateParams) rpc.Answer[orders] {
	if p.loop == nil {
		return order(orders{})
	}
	didWork := p.loop.Observe(params.Calls, tools.Name)
	if didWork && p.branch.Goal.PassedInRun() {
		return rpc.Then(p.confirmPass(), p.permitAfterPass)
	}
	if params.Prolonged && p.branch.Goal.Unfinished() && !p.loop.Halted() {
		return p.prolong()
	}
	wait := p.nextWait
	p.nextWait = nil
	if wait != nil && p.loop.Armed() {
		return p.waitForProvider(wait)
	}
	return p.keepingFilesIfHalting(func() rpc.Answer[orders] { return rpc.Now(p.permit()) })
}

// keepingFilesIfHalting goes on with next, after a checkpoint if a limit is about to end the round.
func (p *plugin) keepingFilesIfHalting(next func() rpc.Answer[orders]) rpc.Answer[orders] {
	if !p.roundIsOpen() || !p.loop.MustHalt(p.branch.Goal, p.now()) {
		return next()
	}
	return p.afterCheckpoint(func(goal.Sight) rpc.Answer[orders] { return next() })
}

// afterCheckpoint goes on with next once the files are kept. If the run is over by then, there is nothing left to order.
func (p *plugin) afterCheckpoint(next func(goal.Sight) rpc.Answer[orders]) rpc.Answer[orders] {
	run := p.runs
	return rpc.Then(p.checkpoint(), func(files goal.Sight, err error) rpc.Answer[orders] {
		if err != nil || p.loop == nil || p.runs != run {
			return rpc.Now(orders{}, err)
		}
		return next(files)
	})
}

func (p *plugin) waitForProvider(wait *retryWait) rpc.Answer[orders] {
	j := &job{retry: wait, shown: view.Live{Waiting: wait.providerError, Until: wait.until}}
	length := wait.until.Sub(p.now())
	slept := runJob(p, j, func(ctx context.Context) (struct{}, error) {
		p.sleep(ctx, length)
		return struct{}{}, nil
	})
	// Whoever drops the wait has halted the run if it must not go on.
	return rpc.Then(slept, func(struct{}, error) rpc.Answer[orders] { return rpc.Now(p.permit()) })
}

// permitAfterPass lets the run that earned a pass go on, and tells the worker if the pass has been withdrawn.
func (p *plugin) permitAfterPass(withdrawn bool, err error) rpc.Answer[orders] {
	if err != nil {
		return fail(err)
	}
	o, err := p.permit()
	if withdrawn {
		o.Message = strings.TrimSpace(view.Reopening + "\n" + o.Message)
	}
	return rpc.Now(o, err)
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

// permit lets the run go on, with a warning for the worker if one is due.
func (p *plugin) permit() (orders, error) {
	// Between quick replies only the spend moves, and faster than anyone reads.
	// Where there is a budget, it is always shown as it is.
	g := p.branch.Goal
	hasBudget := g != nil && g.Budget != (goal.Spend{})
	if hasBudget || p.now().Sub(p.shownAt) > spendRefresh {
		defer p.redraw()
	}
	halted, err := p.haltIfDue()
	if halted || err != nil {
		return orders{Abort: true}, err
	}
	if spent := g.Warning(p.now()); spent != "" {
		return orders{Message: view.Warning(spent)}, p.record(goal.Warned{})
	}
	return orders{}, nil
}

// haltIfDue stops a run that has spent a budget or repeats itself. A goal that
// has just passed stays complete, but its run gets no further request.
func (p *plugin) haltIfDue() (halted bool, err error) {
	if p.loop == nil {
		return false, nil
	}
	if p.loop.MustHalt(p.branch.Goal, p.now()) {
		p.loop.Halt()
		if p.branch.Goal.IsActive() {
			_, err = p.endRound(goal.Sight{})
		}
	}
	return p.loop.Halted(), err
}

// endRound records what follows the round that has ended on the given files.
// Outside a run, it records why the goal stays stopped.
func (p *plugin) endRound(files goal.Sight) (goal.Event, error) {
	loop := cmp.Or(p.loop, new(goal.Loop))
	event := loop.Next(p.branch.Goal, files, p.now())
	if err := p.record(event); err != nil {
		loop.Halt()
		return nil, err
	}
	loop.Followed(event)
	return event, nil
}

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

// roundIsOpen reports whether the goal has a round under way that nothing has closed yet.
func (p *plugin) roundIsOpen() bool {
	return p.loop != nil && p.branch.Goal.IsActive() && p.branch.Goal.Run != ""
}

// nextRound closes the round, and answers with the message of the one that follows, if any.
func (p *plugin) nextRound(facts) rpc.Answer[orders] { return p.afterConfirmingPass(p.closeRound) }

func (p *plugin) closeRound() rpc.Answer[orders] {
	if !p.roundIsOpen() {
		return order(orders{})
	}
	return p.afterCheckpoint(p.continueOrStop)
}

func (p *plugin) continueOrStop(files goal.Sight) rpc.Answer[orders] {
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
	confirmed := rpc.Then(p.checkpointIfStopping(), func(goal.Sight, error) rpc.Answer[bool] { return p.confirmPass() })
	return rpc.Then(confirmed, func(_ bool, err error) rpc.Answer[orders] {
		defer p.redraw()
		if p.runs != run {
			// Another run has begun meanwhile, and has closed this one.
			return rpc.Now(orders{}, err)
		}
		if err == nil && p.roundIsOpen() {
			_, err = p.endRound(goal.Sight{})
		}
		p.loop = nil
		return rpc.Now(orders{Outcome: p.outcome()}, err)
	})
}

// checkpointIfStopping keeps the files of a run that an abort or a pause has ended before its round could.
func (p *plugin) checkpointIfStopping() rpc.Answer[goal.Sight] {
	if !p.branch.Goal.Unfinished() {
		return rpc.Now(goal.Sight{}, nil)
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

func (p *plugin) isWaiting() bool { return p.job != nil && p.job.retry != nil }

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
