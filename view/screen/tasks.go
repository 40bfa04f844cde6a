package screen

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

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

// taskLine is not indented by depth, which would put a task under one that it does not depend on.
func taskLine(g *goal.Goal, t task.Task) string {
	return fmt.Sprintf("%s %s (%s)", view.TaskMarks[g.Tasks.StateOf(t)], view.TaskLabel(t), view.TaskStanding(g, t))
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

// evidenceOf says what has been seen of a task's check and review. The worker's note is only its own word.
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
		ruled := g.Rulings.Last(t.ID)
		if ruled != nil && slices.ContainsFunc(ruled.Criteria, func(r ruling.Requirement) bool { return r.Text == t.Review }) {
			result = fmt.Sprintf("last ruled %s: %s", ruled.Verdict(), text.Line(ruled.Point("R1").Reason, view.MaxOneLine))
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
	var body page
	body.taskList(g, slices.DeleteFunc(g.Tasks.InDependencyOrder(), func(t task.Task) bool { return !planned[t.ID] }), view.ManyItems, "")
	return Card{Tone: muted, Title: "The worker has planned " + text.Count(len(e.Tasks), "task"), Body: body.Text()}
}

// ToolLine tells the user what came of a call of the worker's tool. It is empty if the call itself, or a card, says all.
func ToolLine(g *goal.Goal, event goal.Event) string {
	switch event := event.(type) {
	case goal.Claimed:
		t, _ := g.Tasks.Find(event.ID)
		return view.TaskMarks[task.Active] + " " + view.TaskLabel(t)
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
		return view.TaskMarks[task.Done] + " " + view.TaskLabel(t)
	}
	var why page
	switch {
	case event.Evidence != nil && !event.Evidence.Passed():
		why.Field("Why", fmt.Sprintf("Its check `%s` %s.", text.Line(t.Check, view.MaxOneLine), event.Evidence.Result()))
		why.failedRun(view.RedRunOf(*event.Evidence))
	case event.Ruling != nil:
		why.Field("Why", whyFailed(g, goal.Audited{RulingResult: event.RulingResult}))
	default:
		why.Field("Why", cmp.Or(text.FirstLine(event.Error), view.FaultForUser(event.Denied)))
	}
	return fmt.Sprintf("%s %s is not done\n%s", view.TaskMarks[task.Failed], view.TaskLabel(t), text.Indent(why.Text(), "  "))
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
	at := len(ordered)
	if found {
		at = slices.IndexFunc(ordered, func(t task.Task) bool { return t.ID == focus.ID })
	}
	first := max(min(at-1, len(ordered)-view.FewItems), 0)
	var lines []Line
	for _, t := range ordered[first:min(first+view.FewItems, len(ordered))] {
		line := Line{muted, "  " + strings.TrimSuffix(taskLine(g, t), " (done)")}
		if found && t.ID == focus.ID {
			line.Tone = accent
		}
		lines = append(lines, line)
	}
	return lines
}
