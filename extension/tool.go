package extension

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"pi-goal/goal"
	"pi-goal/goal/timeline"
	"pi-goal/internal/refusal"
	"pi-goal/internal/text"
	"pi-goal/internal/workspace"
	"pi-goal/tools"
	"pi-goal/view"
	"pi-goal/view/screen"
	"pi-goal/view/worker"
)

// These bound an error that the worker is sent, and what the user is shown of it, in characters.
const (
	maxRefusal      = 7900
	maxShownRefusal = 200
)

// callTool serves the worker's tool. Whatever goes wrong is a result for the model to read.
func (p *plugin) callTool(params toolParams) (toolResult, error) {
	if p.run != nil {
		p.run.shell = params.facts
	}
	result, err := withoutWorkersCalls(p, func() (toolResult, error) { return p.runTool(params) })
	if err != nil {
		refusal := text.Head(text.Plain(err.Error()), maxRefusal)
		// The first sentence says what is wrong, and the rest what the worker should do.
		problem := strings.SplitAfterN(text.FirstLine(refusal), ". ", 2)[0]
		return toolResult{Text: refusal, IsError: true, Shown: text.Line(problem, maxShownRefusal)}, nil
	}
	return result, nil
}

func (p *plugin) runTool(params toolParams) (toolResult, error) {
	request, err := tools.Parse(params.Arguments)
	if err := cmp.Or(err, p.damage()); err != nil {
		return toolResult{}, err
	}
	var event goal.Event
	switch request := request.(type) {
	case tools.Status:
		status, err := worker.Status(p.branch.Goal, request.ID)
		return toolResult{Text: status}, err
	case tools.Start:
		event, err = p.testBefore(params.facts, request)
	case tools.Change:
		event, err = p.changeForWorker(request.Command)
	case tools.Done:
		event, err = p.verifyTask(params.facts, request)
	case tools.Audit:
		event, err = p.auditForWorker(params.facts, request.Offer)
	default:
		err = fmt.Errorf("internal error: no handler for %T", request)
	}
	if err != nil {
		return toolResult{}, err
	}
	reply, ok := worker.Reply(p.branch.Goal, event)
	return toolResult{Text: reply, IsError: !ok, Shown: screen.ToolLine(p.branch.Goal, event)}, nil
}

// changeForWorker serves the actions that only change the goal's state.
func (p *plugin) changeForWorker(command goal.Command) (goal.Event, error) {
	handover, handsOver := command.(goal.HandedOver)
	if handsOver && goal.Check(p.branch.Goal, handover) == nil && p.loop().AsksAboutReadyTasks(p.branch.Goal) {
		return nil, refusal.Error(worker.ReadyTasks(p.branch.Goal))
	}
	return p.decide(command)
}

// testBefore serves start. It runs the suites, and records what they show.
func (p *plugin) testBefore(f facts, request tools.Start) (goal.Event, error) {
	if err := cmp.Or(p.branch.Goal.MayTestBefore(request.Commands), p.wrongWorkspace()); err != nil {
		return nil, err
	}
	auditor, j := p.newAuditor(screen.TestingBefore, f, byToolCall)
	event, err := runJob(p, j, func(ctx context.Context) (goal.TestedBefore, error) {
		return auditor.TestBefore(ctx, request.Commands, request.Unsafe)
	})
	if err != nil {
		return nil, err
	}
	return event, p.record(event)
}

// verifyTask serves done. It runs the task's check and review, and records the result.
func (p *plugin) verifyTask(f facts, request tools.Done) (goal.Event, error) {
	task, err := p.branch.Goal.Workable(request.ID)
	if err := cmp.Or(err, goal.CheckNote(request.Note), p.wrongWorkspace()); err != nil {
		return nil, err
	}
	auditor, j := p.newAuditor(screen.CheckingTask, f, byToolCall)
	tracker := p.newFileTracker()
	isFresh := p.branch.Goal.FreshContext
	var changes *view.Files
	var kept workspace.Snapshot
	auditor.KeepTask = func(ctx context.Context, now workspace.Snapshot) *timeline.Files {
		kept = now
		if isFresh {
			// The recap may soon have to name the changed files.
			changes = tracker.changesTo(ctx, now)
		}
		return tracker.keepTask(ctx, now)
	}
	event, err := runJob(p, j, func(ctx context.Context) (goal.TaskChecked, error) { return auditor.Verify(ctx, task, request.Note) })
	if err != nil {
		return nil, err
	}
	if err := cmp.Or(p.recordEdits(kept), p.record(event)); err != nil {
		return nil, err
	}
	if event.Outcome == goal.Finished {
		if p.run != nil {
			p.run.TaskDone(task.ID)
		}
		p.branch.seen = changes
	}
	return event, nil
}

// auditForWorker serves audit.
func (p *plugin) auditForWorker(f facts, offer goal.Offered) (goal.Event, error) {
	if err := cmp.Or(goal.Check(p.branch.Goal, offer), p.wrongWorkspace()); err != nil {
		return nil, err
	}
	if offer != (goal.Offered{}) {
		if err := p.record(offer); err != nil {
			return nil, err
		}
	}
	if p.branch.Goal.BudgetUse(p.now()).IsSpent() {
		return nil, refusal.Error("The budget is spent, so there is no audit and the goal is not complete.")
	}
	audited, err := p.runAudit(f, byToolCall)
	if err == nil && offer.Answer != "" && audited.Measurement != nil {
		err = p.record(p.loop().NewTry(offer.Answer))
	}
	return audited, err
}
