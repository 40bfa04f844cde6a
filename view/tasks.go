package view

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
)

// This file shows the task graph to the user.

// maxStatusTasks is how many tasks the user's status draws.
const maxStatusTasks = 200

var taskMarks = map[task.State]string{
	task.Done: "✓", task.Active: "●", task.Ready: "○", task.Pending: "·", task.Blocked: "?", task.Failed: "✗",
}

// taskLine is not indented by depth, which would put a task under one that it does not depend on.
func taskLine(g *goal.Goal, t task.Task) string {
	return fmt.Sprintf("%s %s (%s)", taskMarks[g.Tasks.StateOf(t)], label(t), standing(g, t))
}

// taskList writes the first of the given tasks, one to a line.
func (p *page) taskList(g *goal.Goal, tasks []task.Task, limit int, margin string) {
	for _, t := range tasks[:min(len(tasks), limit)] {
		p.line("%s%s", margin, taskLine(g, t))
	}
	if len(tasks) > limit {
		p.line("%s… and %d more; to list them all: /goal tasks", margin, len(tasks)-limit)
	}
}

// Tasks lists all tasks in dependency order, each with its evidence. g may be nil.
func Tasks(g *goal.Goal) string {
	if g == nil {
		return NoGoal
	}
	if g.Tasks.Len() == 0 {
		return "The worker has planned no tasks. Small work needs none."
	}
	var p page
	p.line("Tasks: %s done", tasksDone(g))
	for _, t := range g.Tasks.InDependencyOrder() {
		p.line("%s", taskLine(g, t))
		for _, line := range evidenceOf(g, t) {
			p.line("    %s", line)
		}
	}
	if done := g.Tasks.InState(task.Done); len(done) > 0 {
		if last, err := g.Checkpoint(timeline.TaskPrefix + done[len(done)-1].ID); err == nil {
			p.line("To see the work up to a task: /goal diff %s\nTo put its files back: /goal restore %[1]s", last.ID)
		}
	}
	return p.text()
}

// evidenceOf says what has been seen of a task's check and review. The worker's note is only its own word.
func evidenceOf(g *goal.Goal, t task.Task) []string {
	var lines []string
	if t.Check != "" {
		result := "not run yet"
		if evidence, ran := g.Evidence.Latest(t.Check); ran {
			result = "last " + evidence.Result()
		}
		lines = append(lines, fmt.Sprintf("check   %s (%s)", text.Line(t.Check, maxOneLine), result))
	}
	if t.Review != "" {
		result := "no ruling yet"
		ruled := g.Rulings.Last(t.ID)
		if ruled != nil && slices.ContainsFunc(ruled.Criteria, func(r ruling.Requirement) bool { return r.Text == t.Review }) {
			result = fmt.Sprintf("last ruled %s: %s", ruled.Verdict(), text.Line(ruled.Point("R1").Reason, maxOneLine))
		}
		lines = append(lines, fmt.Sprintf("review  %s (%s)", text.Line(t.Review, maxOneLine), result))
	}
	if t.Note != "" && g.Tasks.StateOf(t) == task.Done {
		lines = append(lines, "note    "+text.Line(t.Note, maxOneLine))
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
	body.taskList(g, slices.DeleteFunc(g.Tasks.InDependencyOrder(), func(t task.Task) bool { return !planned[t.ID] }), manyItems, "")
	return Card{Tone: muted, Title: "The worker has planned " + text.Count(len(e.Tasks), "task"), Body: body.text()}
}

// ToolLine tells the user what came of a call of the worker's tool. It is empty if the call itself, or a card, says all.
func ToolLine(g *goal.Goal, event goal.Event) string {
	switch event := event.(type) {
	case goal.Claimed:
		t, _ := g.Tasks.Find(event.ID)
		return taskMarks[task.Active] + " " + label(t)
	case goal.Shelved:
		t, _ := g.Tasks.Find(event.ID)
		return taskLine(g, t)
	case goal.TaskChecked:
		return verifiedLine(g, event)
	}
	return ""
}

func verifiedLine(g *goal.Goal, event goal.TaskChecked) string {
	t, _ := g.Tasks.Find(event.ID)
	if g.Tasks.StateOf(t) == task.Done {
		return taskMarks[task.Done] + " " + label(t)
	}
	var why page
	switch {
	case event.Evidence != nil && !event.Evidence.Passed():
		why.field("Why", fmt.Sprintf("Its check `%s` %s.", text.Line(t.Check, maxOneLine), event.Evidence.Result()))
		why.failedRun(redRunOf(*event.Evidence))
	case event.Ruling != nil:
		why.field("Why", whyFailed(g, goal.Audited{RulingResult: event.RulingResult}))
	default:
		why.field("Why", cmp.Or(text.FirstLine(event.Error), FaultForUser(event.Denied)))
	}
	return fmt.Sprintf("%s %s is not done\n%s", taskMarks[task.Failed], label(t), text.Indent(why.text(), "  "))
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
	first := max(min(at-1, len(ordered)-fewItems), 0)
	var lines []Line
	for _, t := range ordered[first:min(first+fewItems, len(ordered))] {
		line := Line{muted, "  " + strings.TrimSuffix(taskLine(g, t), " (done)")}
		if found && t.ID == focus.ID {
			line.Tone = accent
		}
		lines = append(lines, line)
	}
	return lines
}
