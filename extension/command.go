package extension

import (
	"errors"
	"unicode"
	"unicode/utf8"

	"pi-goal/audit"
	"pi-goal/extension/internal/slash"
	"pi-goal/goal"
	"pi-goal/internal/text"
	"pi-goal/view"
)

// A request is one use of /goal on its way to an answer.
type request struct {
	commandParams
	slash.Command
	reply func(orders, error)
}

// answer sends o, or else err as a refusal.
func (r request) answer(o orders, err error) {
	if _, stale := errors.AsType[dropped](err); stale {
		o = orders{Warning: err.Error(), Outcome: &outcome{Text: err.Error()}}
	} else if err != nil {
		first, size := utf8.DecodeRuneInString(err.Error())
		o = orders{Refusal: text.Plain(string(unicode.ToUpper(first)) + err.Error()[size:]), Abort: o.Abort, Editor: o.Editor}
	}
	r.reply(o, nil)
}

func (r request) refuse(err error) { r.answer(orders{}, err) }

const (
	errBusy   = goal.Refusal("A run is going. Wait for it, or stop it with Esc or /goal pause.")
	errNoGoal = goal.Refusal("There is no goal on this branch. Set one with /goal <objective>.")
	errDone   = goal.Refusal("The goal is complete. Set a new one with /goal <objective>.")
)

func (p *plugin) command(params commandParams, reply func(orders, error)) {
	p.advance(params.Meter)
	command, err := slash.Parse(params.Text)
	r := request{params, command, reply}
	if err == nil {
		err = p.mayRun(r)
	}
	if err != nil {
		r.refuse(err)
		return
	}
	switch command.Verb {
	case slash.Help:
		r.answer(orders{Text: slash.Usage()}, nil)
	case slash.Status:
		r.answer(orders{Text: view.Status(p.branch.Goal, p.live())}, nil)
	case slash.Report:
		r.answer(orders{Text: view.Report(p.branch.Goal, false)}, nil)
	case slash.Pause, slash.Clear:
		r.answer(p.stop(command.Verb))
	case slash.Set:
		p.set(r)
	case slash.Edit:
		p.edit(r)
	case slash.Resume:
		p.resume(r)
	case slash.Audit:
		p.auditForUser(r)
	}
}

// mayRun refuses a command for which this is not the moment.
func (p *plugin) mayRun(r request) error {
	verb, g := r.Verb, p.branch.Goal
	startsRun := verb == slash.Set || verb == slash.Resume || verb == slash.Audit
	changesGoal := verb == slash.Resume || verb == slash.Audit || verb == slash.Edit
	switch {
	case p.branch.Damage != nil && verb != slash.Set && verb != slash.Clear && verb != slash.Help:
		return p.damage()
	case changesGoal && g == nil:
		return errNoGoal
	case changesGoal && !g.Unfinished():
		return errDone
	case startsRun && (!r.Idle || p.run != nil):
		return errBusy
	case startsRun && !r.ToolAvailable:
		return goal.Refusal("Pi's --tools or --exclude-tools leaves out the goal tool, without which the worker cannot prove anything. Start Pi with it, as in --tools read,bash,edit,write,goal.")
	case startsRun && changesGoal:
		return p.misplaced()
	}
	return nil
}

// stop pauses or clears the goal. The work stops even if that cannot be stored.
func (p *plugin) stop(verb slash.Verb) (o orders, err error) {
	g := p.branch.Goal
	p.ordered = nil
	if o.Abort = p.run != nil && (g.Working() || p.job != nil || g.IsActive() && p.run.acted); o.Abort {
		p.run.halted = true
	}
	switch {
	case g == nil && p.branch.Damage == nil:
		o.Text = errNoGoal.Error()
	case verb == slash.Clear:
		if err = p.record(goal.Cleared{}); err == nil && g.Unfinished() {
			o.Message = view.Clearing
		}
	case !g.Unfinished():
		err = errDone
	case g.State == goal.Paused:
		o.Text = "The goal is already paused. /goal resume continues it."
	default:
		if _, err = p.decide(goal.Pause{}); err == nil {
			o.Message = view.Pausing
		}
	}
	p.dropJob("the user stopped the goal")
	return o, err
}

// launch orders the run that event will open.
func (p *plugin) launch(event goal.Event, prompt, message string) orders {
	p.tickets++
	p.ordered = &order{ticket: p.tickets, seq: p.branch.NextSeq(), event: event}
	return orders{Launch: &launch{prompt, message, p.tickets}}
}

func (p *plugin) resume(r request) {
	contract, warning, err := p.amend(r, p.branch.Goal.Contract)
	if err == nil {
		_, err = goal.Decide(p.branch.Goal, goal.Resume{Contract: contract})
	}
	if err == nil && !r.Bare() {
		err = p.record(goal.Edited{Contract: contract})
	}
	if err != nil {
		r.refuse(err)
		return
	}
	p.glance(func(sight goal.Sight, err error) {
		var event goal.Event
		if err == nil {
			event, err = goal.Decide(p.branch.Goal, goal.Resume{Contract: p.branch.Goal.Contract, Sight: sight})
		}
		if err != nil {
			r.refuse(err)
			return
		}
		o := p.launch(event, "", view.Resumption(p.branch.Goal))
		o.Warning = warning
		r.answer(o, nil)
	})
}

func (p *plugin) auditForUser(r request) {
	if p.branch.Goal.State == goal.Paused {
		r.refuse(goal.Refusal("The goal is paused, and nothing is audited then. /goal resume continues it."))
		return
	}
	if err := p.record(goal.Requested{}); err != nil {
		r.refuse(err)
		return
	}
	examine(p, r.facts, false, (*audit.Auditor).Audit, func(event goal.Audited, err error) {
		if err == nil && event.NeedsWorker && p.branch.Goal.Exhausted(p.now()) == "" {
			r.answer(p.launch(goal.Started{Cause: goal.ByAudit}, "", view.AuditRequest), nil)
			return
		}
		if err == nil && p.branch.Goal.IsActive() {
			_, err = p.conclude()
		}
		r.answer(orders{Outcome: p.outcome()}, err)
	})
}
