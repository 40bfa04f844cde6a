package worker

import (
	"cmp"
	"slices"

	"pi-goal/goal"
	"pi-goal/goal/task"
	"pi-goal/internal/text"
	"pi-goal/view"
)

// Reply answers the tool call that caused an event. g is the goal just after the event.
// ok is false if the worker did not get what it asked for.
func Reply(g *goal.Goal, event goal.Event) (reply string, ok bool) {
	var p page
	ok = true
	switch event := event.(type) {
	case goal.Planned:
		p.Line("Planned: %s tasks done. %s", view.TasksDone(g), whatNext(g, ""))
	case goal.Claimed:
		claimed, _ := g.Tasks.Find(event.ID)
		p.Line("Now active: %s", view.TaskLabel(claimed))
		p.taskContract(claimed)
	case goal.Shelved:
		p.Line("%s is %s. %s", event.ID, event.State, whatNext(g, ""))
	case goal.HandedOver:
		p.Line("The goal is handed to the user and is not complete. Tell them what you need, and end your turn.")
	case goal.Proposed:
		p.Line("The user is shown the proposal, so do not repeat it. Change nothing, and end your turn.")
	case goal.TestedBefore:
		ok = p.testedBefore(g, event)
	case goal.TaskChecked:
		ok = p.taskChecked(g, event)
	case goal.Audited:
		ok = p.audited(g, event)
	}
	return text.Head(p.Text(), maxReply), ok
}

// ReadyTasks answers a worker that hands the goal over although tasks are ready.
func ReadyTasks(g *goal.Goal) string {
	ready := text.List(task.IDs(g.Tasks.InState(task.Ready)), ", ", view.SomeItems)
	return "The goal is not handed over yet, because these tasks are ready: " + ready + ". " +
		"The user may be away for hours, so first do those that do not need them. To set one task aside, call block with its id. " +
		"If none can go on, call block without an id again."
}

// whatNext tells the worker what to work on. If justDone is the ID of a task, only the ready tasks that depend on it are listed.
func whatNext(g *goal.Goal, justDone string) string {
	if stuck := g.Tasks.Deadlock(); len(stuck) > 0 {
		return view.DeadlockInWords(g.Tasks.Summarize(stuck)) + " Claim one to try again, change the plan, or call block without an id to ask the user."
	}
	current, found := g.Tasks.Current()
	if !found || !g.Tasks.HasOpen() {
		return "No required task is open: call audit."
	}
	ready := slices.DeleteFunc(g.Tasks.InState(task.Ready), func(t task.Task) bool { return justDone != "" && !slices.Contains(t.DependsOn, justDone) })
	if len(ready) > 0 {
		return "Ready: " + text.List(task.IDs(ready), ", ", view.SomeItems) + "."
	}
	return "Next: " + current.ID + "."
}

// taskChecked answers a call of done. It reports whether the task is done.
func (p *page) taskChecked(g *goal.Goal, event goal.TaskChecked) bool {
	t, _ := g.Tasks.Find(event.ID)
	switch {
	case g.Tasks.StateOf(t) == task.Done:
		p.Line("%s is done. %s", event.ID, whatNext(g, event.ID))
		if event.Evidence != nil && event.Evidence.HadNoTests() {
			p.Line("Its check ran no test, which the final audit will question.")
		}
		if event.Evidence != nil {
			p.checksOnUnseenFiles(*event.Evidence)
		}
		return true
	case event.Evidence != nil && !event.Evidence.Passed():
		p.Line("%s is not done: its check %s %s. Fix the cause and send done again.", event.ID, view.QuotedCommand(t.Check), event.Evidence.Result())
		p.output(view.RedRunOf(*event.Evidence), replyOutput)
	case event.Ruling != nil:
		p.Line("%s is not done: its review did not pass.\n%s", event.ID, bullets(view.Objections(event.Ruling), replyUnmet))
		p.adviceOnTraced(event.Ruling, "give the task a check that runs it, with plan")
	default:
		p.Line("%s is not done. %s", event.ID, cmp.Or(event.Error, view.FaultForWorker(event.Denied)))
	}
	return false
}

func (p *page) taskContract(t task.Task) {
	if t.Check != "" {
		p.Line("Check: %s", text.Head(t.Check, maxContract))
	}
	if t.Review != "" {
		p.Line("Review: %s", text.Head(t.Review, maxContract))
	}
}
