package screen

import (
	"cmp"
	"fmt"
	"slices"

	"pi-goal/goal"
	"pi-goal/goal/ruling"
	"pi-goal/goal/task"
	"pi-goal/goal/timeline"
	"pi-goal/internal/text"
	"pi-goal/view"
)

// This file shows the task graph to the user.

// maxStatusTasks is how many tasks the user's status draws.
const maxStatusTasks = 200

func markedLabel(state task.State, t task.Task) string {
	return view.TaskMarks[state] + " " + view.TaskLabel(t)
}

// taskLine gives a task and its state. Tasks are not indented by depth, because that would put some under a task that they do not depend on.
func taskLine(g *goal.Goal, t task.Task) string {
	return fmt.Sprintf("%s (%s)", markedLabel(g.Tasks.StateOf(t), t), view.TaskStanding(g, t))
}

// taskList writes the first of the given tasks, one to a line.
func (p *page) taskList(g *goal.Goal, tasks []task.Task, limit int, margin string) {
	for _, t := range tasks[:min(len(tasks), limit)] {
		p.Line("%s%s", margin, taskLine(g, t))
	}
	if len(tasks) > limit {
		p.Line("%s… and %d more; to list them all: /goal tasks", margin, len(tasks)-limit)
	}
}

// Tasks lists all tasks in dependency order, each with its evidence. g may be nil.
func Tasks(g *goal.Goal) string {
	if g == nil {
		return view.NoGoal
	}
	if g.Tasks.Len() == 0 {
		return "The worker has planned no tasks. Small work needs none."
	}
	var p page
	p.Line("Tasks: %s done", view.TasksDone(g))
	for _, t := range g.Tasks.InDependencyOrder() {
		p.Line("%s", taskLine(g, t))
		for _, line := range evidenceOf(g, t) {
			p.Line("    %s", line)
		}
	}
	if done := g.Tasks.InState(task.Done); len(done) > 0 {
		if last, err := g.Checkpoint(timeline.TaskPrefix + done[len(done)-1].ID); err == nil {
			p.Line("To see the work up to a task: /goal diff %s\nTo put its files back: /goal restore %[1]s", last.ID)
		}
	}
	return p.Text()
}

// evidenceOf gives the last result of a task's check and of its review, and the worker's note on a task that is done.
func evidenceOf(g *goal.Goal, t task.Task) []string {
	var lines []string
	if t.Check != "" {
		result := "not run yet"
		if evidence, ran := g.Evidence.Latest(t.Check); ran {
			result = "last " + evidence.Result()
		}
		lines = append(lines, fmt.Sprintf("check   %s (%s)", text.Line(t.Check, view.MaxOneLine), result))
	}
	if t.Review != "" {
		result := "no ruling yet"
		isThisReview := func(r ruling.Requirement) bool { return r.Text == t.Review }
		if last := g.Rulings.Last(t.ID); last != nil && slices.ContainsFunc(last.Criteria, isThisReview) {
			result = fmt.Sprintf("last ruled %s: %s", last.Verdict(), text.Line(last.Point("R1").Reason, view.MaxOneLine))
		}
		lines = append(lines, fmt.Sprintf("review  %s (%s)", text.Line(t.Review, view.MaxOneLine), result))
	}
	if t.Note != "" && g.Tasks.StateOf(t) == task.Done {
		lines = append(lines, "note    "+text.Line(t.Note, view.MaxOneLine))
	}
	return lines
}

// planCard lists the tasks that a plan has added or changed.
func planCard(g *goal.Goal, e goal.Planned) Card {
	planned := map[string]bool{}
	for _, spec := range e.Tasks {
		planned[spec.ID] = true
	}
	tasks := slices.DeleteFunc(g.Tasks.InDependencyOrder(), func(t task.Task) bool { return !planned[t.ID] })
	var body page
	body.taskList(g, tasks, view.ManyItems, "")
	return Card{Tone: muted, Title: "The worker has planned " + text.Count(len(e.Tasks), "task"), Body: body.Text()}
}

// ToolLine tells the user the result of a call of the worker's tool. It is empty if the call itself, or a card, shows that already.
func ToolLine(g *goal.Goal, event goal.Event) string {
	switch event := event.(type) {
	case goal.Claimed:
		t, _ := g.Tasks.Find(event.ID)
		return markedLabel(task.Active, t)
	case goal.Shelved:
		t, _ := g.Tasks.Find(event.ID)
		return taskLine(g, t)
	case goal.TaskChecked:
		return taskCheckedLine(g, event)
	}
	return ""
}

func taskCheckedLine(g *goal.Goal, event goal.TaskChecked) string {
	t, _ := g.Tasks.Find(event.ID)
	if g.Tasks.StateOf(t) == task.Done {
		return markedLabel(task.Done, t)
	}
	var why page
	switch {
	case event.Evidence != nil && !event.Evidence.Passed():
		why.Field("Why", fmt.Sprintf("Its check %s %s.", view.QuotedCommand(t.Check), event.Evidence.Result()))
		why.failedRun(view.RedRunOf(*event.Evidence))
	case event.Ruling != nil:
		why.Field("Why", whyFailed(g, goal.Audited{RulingResult: event.RulingResult}))
	default:
		why.Field("Why", cmp.Or(text.FirstLine(event.Error), view.FaultForUser(event.Denied)))
	}
	return markedLabel(task.Failed, t) + " is not done\n" + text.Indent(why.Text(), "  ")
}

// tasksAround returns the panel's lines for the current task, the one before it and those after it.
func tasksAround(g *goal.Goal) []Line {
	if g.Tasks.Len() == 0 {
		return nil
	}
	ordered := g.Tasks.InDependencyOrder()
	focus, found := g.Tasks.Current()
	if stuck := g.Tasks.Deadlock(); len(stuck) > 0 {
		focus, found = stuck[0], true
	}
	focusIndex := len(ordered)
	if found {
		focusIndex = slices.IndexFunc(ordered, func(t task.Task) bool { return t.ID == focus.ID })
	}
	first := max(min(focusIndex-1, len(ordered)-view.FewItems), 0)
	var lines []Line
	for _, t := range ordered[first:min(first+view.FewItems, len(ordered))] {
		line := Line{muted, "  " + taskLine(g, t)}
		if g.Tasks.StateOf(t) == task.Done && !t.Optional {
			line.Text = "  " + markedLabel(task.Done, t)
		}
		if found && t.ID == focus.ID {
			line.Tone = accent
		}
		lines = append(lines, line)
	}
	return lines
}
