package extension

import (
	"fmt"

	"pi-goal/goal"
	"pi-goal/internal/rpc"
	"pi-goal/internal/text"
	"pi-goal/tools"
	"pi-goal/view"
)

// maxRefusal bounds an error that the worker is sent, in characters.
const maxRefusal = 7900

// callTool serves the worker's tool. Whatever goes wrong is a result for the model to read.
func (p *plugin) callTool(params toolParams) rpc.Answer[toolResult] {
	request, err := tools.Parse(params.Arguments)
	if err != nil {
		return refuseTool(err)
	}
	if err := p.damage(); err != nil {
		return refuseTool(err)
	}
	switch request := request.(type) {
	case tools.Status:
		status, err := view.WorkerStatus(p.branch.Goal, request.ID)
		if err != nil {
			return refuseTool(err)
		}
		return rpc.Now(toolResult{Text: status}, nil)
	case tools.Start:
		return p.testBefore(params.facts, request.Commands)
	case tools.Change:
		return tellWorker(p, rpc.Now(p.decide(request.Command)))
	case tools.Done:
		return p.verifyTask(params.facts, request)
	case tools.Audit:
		return p.auditForWorker(params.facts, request.Offer)
	}
	return refuseTool(fmt.Errorf("internal error: no handler for %T", request))
}

func refuseTool(err error) rpc.Answer[toolResult] {
	return rpc.Now(toolResult{Text: text.Head(text.Plain(err.Error()), maxRefusal), IsError: true}, nil)
}

// tellWorker puts an event into words for the worker, once it has been recorded.
func tellWorker[E goal.Event](p *plugin, recorded rpc.Answer[E]) rpc.Answer[toolResult] {
	return rpc.Then(recorded, func(event E, err error) rpc.Answer[toolResult] {
		if err != nil {
			return refuseTool(err)
		}
		reply, ok := view.Reply(p.branch.Goal, event)
		return rpc.Now(toolResult{Text: reply, IsError: !ok}, nil)
	})
}

func (p *plugin) verifyTask(f facts, request tools.Done) rpc.Answer[toolResult] {
	task, err := p.branch.Goal.Workable(request.ID)
	if err != nil {
		return refuseTool(err)
	}
	if err := goal.CheckNote(request.Note); err != nil {
		return refuseTool(err)
	}
	if err := p.wrongWorkspace(); err != nil {
		return refuseTool(err)
	}
	return tellWorker(p, p.runVerify(f, task, request.Note))
}

func (p *plugin) auditForWorker(f facts, offer goal.Offered) rpc.Answer[toolResult] {
	if err := goal.Check(p.branch.Goal, offer); err != nil {
		return refuseTool(err)
	}
	if err := p.wrongWorkspace(); err != nil {
		return refuseTool(err)
	}
	if offer != (goal.Offered{}) {
		if err := p.record(offer); err != nil {
			return refuseTool(err)
		}
	}
	if p.branch.Goal.Exhausted(p.now()) != "" {
		return refuseTool(goal.Refusal("The budget is spent, so there is no audit and the goal is not complete."))
	}
	return tellWorker(p, p.runAudit(f, byToolCall))
}
