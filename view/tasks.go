package view

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"pi-goal/goal"
	"pi-goal/internal/text"
)

// This file shows the task graph to the user.

// maxStatusTasks is how many tasks the user's status draws.
const maxStatusTasks = 200

var taskMarks = map[goal.TaskState]string{
	goal.TaskDone: "✓", goal.TaskActive: "●", goal.TaskReady: "○", goal.TaskPending: "·", goal.TaskBlocked: "?", goal.TaskFailed: "✗",
}

// taskLine is not indented by depth, which would put a task under one that it does not depend on.
func taskLine(g *goal.Goal, task goal.Task) string {
	return fmt.Sprintf("%s %s (%s)", taskMarks[g.StateOf(task)], label(task), standing(g, task))
}

// taskList writes the first of the given tasks, one to a line.
func (p *page) taskList(g *goal.Goal, tasks []goal.Task, limit int, margin string) {
	for _, task := range tasks[:min(len(tasks), limit)] {
		p.line("%s%s", margin, taskLine(g, task))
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
	if len(g.Tasks) == 0 {
		return "The worker has planned no tasks. Small work needs none."
	}
	var p page
	p.line("Tasks: %s done", tasksDone(g))
	for _, task := range g.InDependencyOrder() {
		p.line("%s", taskLine(g, task))
		for _, line := range evidenceOf(g, task) {
			p.line("    %s", line)
		}
	}
	if done := g.InState(goal.TaskDone); len(done) > 0 {
		if last, err := g.Checkpoint(goal.TaskPrefix + done[len(done)-1].ID); err == nil {
			p.line("To see the work up to a task: /goal diff %s\nTo put its files back: /goal restore %[1]s", last.ID)
		}
	}
	return p.text()
}

// evidenceOf says what has been seen of a task's check and review. The worker's note is only its own word.
func evidenceOf(g *goal.Goal, task goal.Task) []string {
	var lines []string
	if task.Check != "" {
		result := "not run yet"
		if evidence, ran := g.Evidence(task.Check); ran {
			result = "last " + evidence.Result()
		}
		lines = append(lines, fmt.Sprintf("check   %s (%s)", text.Line(task.Check, maxOneLine), result))
	}
	if task.Review != "" {
		result := "no ruling yet"
		ruling := task.Ruling()
		if ruling != nil && slices.ContainsFunc(ruling.Criteria, func(r goal.Requirement) bool { return r.Text == task.Review }) {
			result = fmt.Sprintf("last ruled %s: %s", ruling.Verdict(), text.Line(ruling.Point("R1").Reason, maxOneLine))
		}
		lines = append(lines, fmt.Sprintf("review  %s (%s)", text.Line(task.Review, maxOneLine), result))
	}
	if task.Note != "" && g.StateOf(task) == goal.TaskDone {
		lines = append(lines, "note    "+text.Line(task.Note, maxOneLine))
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
	body.taskList(g, slices.DeleteFunc(g.InDependencyOrder(), func(t goal.Task) bool { return !planned[t.ID] }), manyItems, "")
	return Card{Tone: muted, Title: "The worker has planned " + text.Count(len(e.Tasks), "task"), Body: body.text()}
}

// ToolLine tells the user what came of a call of the worker's tool. It is empty if the call itself, or a card, says all.
func ToolLine(g *goal.Goal, event goal.Event) string {
	switch event := event.(type) {
	case goal.Claimed:
		task, _ := g.Task(event.ID)
		return taskMarks[goal.TaskActive] + " " + label(task)
	case goal.Shelved:
		task, _ := g.Task(event.ID)
		return taskLine(g, task)
	case goal.Verified:
		return verifiedLine(g, event)
	}
	return ""
}

func verifiedLine(g *goal.Goal, event goal.Verified) string {
	task, _ := g.Task(event.ID)
	if g.StateOf(task) == goal.TaskDone {
		return taskMarks[goal.TaskDone] + " " + label(task)
	}
	var why page
	switch {
	case event.Evidence != nil && !event.Evidence.Passed():
		why.field("Why", fmt.Sprintf("Its check `%s` %s.", text.Line(task.Check, maxOneLine), event.Evidence.Result()))
		why.failedRun(redRunOf(*event.Evidence))
	case event.Ruling != nil:
		why.field("Why", whyFailed(g, goal.Audited{RulingResult: event.RulingResult}))
	default:
		why.field("Why", cmp.Or(text.FirstLine(event.Error), FaultForUser(event.Denied)))
	}
	return fmt.Sprintf("%s %s is not done\n%s", taskMarks[goal.TaskFailed], label(task), text.Indent(why.text(), "  "))
}

// tasksAround returns the panel's lines for the current task, the one before it and those after it.
func tasksAround(g *goal.Goal) []Line {
	if len(g.Tasks) == 0 {
		return nil
	}
	ordered := g.InDependencyOrder()
	focus, found := current(g)
	if stuck := g.Deadlock(); len(stuck) > 0 {
		focus, found = stuck[0], true
	}
	at := len(ordered)
	if found {
		at = slices.IndexFunc(ordered, func(t goal.Task) bool { return t.ID == focus.ID })
	}
	first := max(min(at-1, len(ordered)-fewItems), 0)
	var lines []Line
	for _, task := range ordered[first:min(first+fewItems, len(ordered))] {
		line := Line{muted, "  " + strings.TrimSuffix(taskLine(g, task), " (done)")}
		if found && task.ID == focus.ID {
			line.Tone = accent
		}
		lines = append(lines, line)
	}
	return lines
}
