package extension

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	"pi-goal/audit"
	"pi-goal/goal"
	"pi-goal/tools"
	"pi-goal/view"
)

const spendRefresh = 200 * time.Millisecond

// A run is what is known of the host's run beyond the stored state. It spans
// the rounds that follow one another, and ends when the host is idle again.
type run struct {
	goal.Ending
	halted bool      // no further request may start
	acted  bool      // the worker has used a tool other than ours
	passed bool      // the goal passed during this run
	wait   view.Live // before the next request
}

// An order is a run that has been launched, and that the host has yet to begin.
type order struct {
	ticket    int
	seq       int // under which event must be stored: any entry in between outdates it
	event     goal.Event
	overtaken bool // by a message from the user
}

// startRun opens a run: the one that a ticket was issued for, or else chat.
func (p *plugin) startRun(params startParams) (orders, error) {
	defer p.redraw()
	p.advance(params.Meter)
	p.dropJob("a run began")
	ordered := p.ordered
	p.ordered, p.run = nil, new(run)
	if params.Ticket == 0 {
		if err := p.closeStaleRun(); err != nil || !p.branch.Goal.IsActive() {
			return orders{}, err
		}
		return orders{}, p.record(goal.Started{Cause: goal.ByChat})
	}
	p.run.halted = true
	if ordered == nil || ordered.ticket != params.Ticket || ordered.seq != p.branch.NextSeq() {
		return orders{Abort: true, Refusal: "The goal was stopped or changed before its run began, so nothing was started."}, nil
	}
	if err := cmp.Or(p.closeStaleRun(), p.record(ordered.event)); err != nil {
		return orders{}, err
	}
	automatic := p.branch.Goal.Auto && p.branch.Goal.Run != goal.ByAudit
	p.run.halted, p.run.Armed, p.run.Interrupted = false, automatic && !ordered.overtaken, automatic && ordered.overtaken
	return orders{}, nil
}

// gate answers when the next model request may start, or orders an abort.
func (p *plugin) gate(params gateParams, reply func(orders, error)) {
	p.advance(params.Meter)
	if p.run == nil {
		reply(orders{}, nil)
		return
	}
	p.run.Rut.Observe(params.Calls)
	acts := slices.ContainsFunc(params.Calls, func(c goal.Call) bool { return c.Tool != tools.Name })
	if p.run.acted = p.run.acted || acts; acts && p.run.passed && p.branch.Goal != nil {
		p.glance(func(sight goal.Sight, err error) { reply(p.reopenIfChanged(sight, err)) })
		return
	}
	wait := p.run.wait
	if p.run.wait = (view.Live{}); wait.Waiting == "" || p.run.halted || !p.run.Armed {
		reply(p.permit())
		return
	}
	length := wait.Until.Sub(p.now())
	startJob(p, wait, func(ctx context.Context) (struct{}, error) {
		p.sleep(ctx, length)
		return struct{}{}, nil
	}, func(struct{}, error) { reply(p.permit()) })
}

// reopenIfChanged keeps the run that earned a pass from changing the files under it.
func (p *plugin) reopenIfChanged(now goal.Sight, unseen error) (orders, error) {
	if unseen != nil || !p.branch.Goal.Outlived(now) {
		return p.permit()
	}
	if err := p.record(goal.Reopened{}); err != nil {
		return orders{}, err
	}
	p.run.passed = false
	o, err := p.permit()
	o.Message = strings.TrimSpace(view.Reopening + "\n" + o.Message)
	return o, err
}

// permit lets the run go on, with a warning for the worker if one is due.
func (p *plugin) permit() (orders, error) {
	// Between quick replies only the spend moves, and faster than anyone reads. A budget's is always current.
	if g := p.branch.Goal; p.now().Sub(p.shownAt) > spendRefresh || g != nil && g.Budget != (goal.Spend{}) {
		defer p.redraw()
	}
	if halt, err := p.haltIfDue(); halt || err != nil {
		return orders{Abort: true}, err
	}
	if spent := p.branch.Goal.Warning(p.now()); spent != "" {
		return orders{Message: view.Warning(spent)}, p.record(goal.Warned{})
	}
	return orders{}, nil
}

// haltIfDue stops a run whose budget is spent or which is in a rut. A goal
// that has just passed stays complete, but its run gets no further request.
func (p *plugin) haltIfDue() (halt bool, err error) {
	g := p.branch.Goal
	if p.run == nil || g == nil {
		return p.run != nil && p.run.halted, nil
	}
	if !p.run.halted && g.State != goal.Paused && (g.Exhausted(p.now()) != "" || p.run.Rut.Stuck() != "") {
		if p.run.halted = true; g.IsActive() {
			_, err = p.conclude()
		}
	}
	return p.run.halted, err
}

// conclude records what the policy says follows the run.
func (p *plugin) conclude() (goal.Event, error) {
	var ending goal.Ending
	if p.run != nil {
		ending = p.run.Ending
		ending.Armed = ending.Armed && !p.run.halted
	}
	ending.Now = p.now()
	event := p.branch.Goal.Next(ending)
	return event, p.record(event)
}

// endRun audits at the worker's last word, while the host can still abort.
func (p *plugin) endRun(params endParams, reply func(orders, error)) {
	p.advance(params.Meter)
	finish := func() {
		halt, err := p.haltIfDue()
		reply(orders{Abort: halt}, err)
	}
	if p.run != nil {
		p.run.ProviderError, p.run.Replied = params.Error, p.run.Replied || params.Replied
	}
	if p.run == nil || p.run.halted || !params.Normal || !p.branch.Goal.AuditDue(p.now()) {
		finish()
		return
	}
	examine(p, params.facts, false, (*audit.Auditor).Audit, func(_ goal.Audited, err error) {
		if _, stale := errors.AsType[dropped](err); err != nil && !stale {
			reply(orders{}, err)
			return
		}
		finish()
	})
}

// nextRound closes the run, and answers with the message of the one that follows, if any.
func (p *plugin) nextRound(params facts, reply func(orders, error)) {
	p.advance(params.Meter)
	current := p.run
	open := func() bool {
		return current != nil && p.run == current && p.branch.Goal.IsActive() && p.branch.Goal.Run != ""
	}
	decide := func(sight goal.Sight, _ error) {
		if !open() {
			reply(orders{}, nil)
			return
		}
		current.Sight = sight
		event, err := p.conclude()
		started, continues := event.(goal.Started)
		if err != nil || !continues {
			current.Armed = false
			reply(orders{}, err)
			return
		}
		if started.Wait > 0 {
			current.wait = view.Live{Waiting: cmp.Or(current.ProviderError, "the evaluator's provider failed"), Until: p.now().Add(started.Wait.Duration())}
		}
		current.Ending = goal.Ending{Armed: true}
		reply(orders{Message: view.Round(p.branch.Goal, started)}, nil)
	}
	if open() && current.Armed {
		p.glance(decide)
	} else {
		decide(goal.Sight{}, nil)
	}
}

// settleRun notes that the host is idle.
func (p *plugin) settleRun(params settledParams) (orders, error) {
	defer p.redraw()
	p.advance(params.Meter)
	var err error
	if p.run != nil {
		p.run.Armed, p.run.Aborted = false, p.run.Aborted || params.Aborted
		p.dropJob("the run ended")
		if g := p.branch.Goal; g.IsActive() && g.Run != "" {
			_, err = p.conclude()
		}
		p.run = nil
	}
	return orders{Outcome: p.outcome()}, err
}

func (p *plugin) outcome() *outcome {
	g := p.branch.Goal
	return &outcome{Complete: g != nil && g.State == goal.Complete, Text: view.Outcome(g)}
}

// userSpoke disarms the loop, and ends a wait so that the message is answered.
func (p *plugin) userSpoke(struct{}) (struct{}, error) {
	if p.ordered != nil {
		p.ordered.overtaken = true
	}
	if p.run != nil && p.run.Armed {
		p.run.Armed, p.run.Interrupted = false, true
		if p.job != nil && p.job.shown.Waiting != "" {
			p.dropJob("the user sent a message")
		}
	}
	return struct{}{}, nil
}

func (p *plugin) userAborted(struct{}) (struct{}, error) {
	if p.run != nil {
		p.run.Aborted, p.run.halted = true, true
	}
	p.dropJob("it was aborted")
	return struct{}{}, nil
}
