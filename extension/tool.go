package extension

import (
	"cmp"
	"context"

	"pi-goal/audit"
	"pi-goal/goal"
	"pi-goal/internal/text"
	"pi-goal/tools"
	"pi-goal/view"
)

// maxRefusal bounds an error that the worker is sent, in characters.
const maxRefusal = 7900

// callTool serves the worker's tool. Whatever goes wrong is a result for the model to read.
func (p *plugin) callTool(params toolParams, reply func(toolResult, error)) {
	p.advance(params.Meter)
	answer := func(event goal.Event, err error) {
		if err != nil {
			reply(toolResult{text.Head(text.Plain(err.Error()), maxRefusal), true}, nil)
			return
		}
		words, ok := view.Reply(p.branch.Goal, event)
		reply(toolResult{words, !ok}, nil)
	}
	request, err := tools.Parse(params.Arguments)
	if err == nil {
		err = p.damage()
	}
	if err != nil {
		answer(nil, err)
		return
	}
	switch request := request.(type) {
	case tools.Status:
		if status, err := view.WorkerStatus(p.branch.Goal, request.ID); err != nil {
			answer(nil, err)
		} else {
			reply(toolResult{Text: status}, nil)
		}
	case tools.Change:
		answer(p.decide(request.Command))
	case tools.Done:
		p.verifyTask(params.facts, request, answer)
	case tools.Audit:
		p.auditForWorker(params.facts, request.Offer, answer)
	}
}

func (p *plugin) verifyTask(f facts, request tools.Done, answer func(goal.Event, error)) {
	task, err := p.branch.Goal.Workable(request.ID)
	if err == nil {
		err = cmp.Or(goal.CheckNote(request.Note), p.misplaced())
	}
	if err != nil {
		answer(nil, err)
		return
	}
	examine(p, f, true, func(a *audit.Auditor, ctx context.Context) (goal.Verified, error) {
		return a.Verify(ctx, task, request.Note)
	},
		func(event goal.Verified, err error) { answer(event, err) })
}

func (p *plugin) auditForWorker(f facts, offer goal.Offered, answer func(goal.Event, error)) {
	err := cmp.Or(goal.Check(p.branch.Goal, offer), p.misplaced())
	if err == nil && offer != (goal.Offered{}) {
		err = p.record(offer)
	}
	if err == nil && p.branch.Goal.Exhausted(p.now()) != "" {
		err = goal.Refusal("The budget is spent, so there is no audit and the goal is not complete.")
	}
	if err != nil {
		answer(nil, err)
		return
	}
	examine(p, f, true, (*audit.Auditor).Audit, func(event goal.Audited, err error) { answer(event, err) })
}
