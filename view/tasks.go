package view

import (
	"fmt"

	"pi-goal/goal"
	"pi-goal/goal/task"
	"pi-goal/internal/text"
)

// This file names a task and its state.

// TaskMarks holds the sign that is drawn for each state of a task.
var TaskMarks = map[task.State]string{
	task.Done: "✓", task.Active: "●", task.Ready: "○", task.Pending: "·", task.Blocked: "?", task.Failed: "✗",
}

// TasksDone counts the tasks that are done and all tasks, as in "2/5".
func TasksDone(g *goal.Goal) string {
	return fmt.Sprintf("%d/%d", len(g.Tasks.InState(task.Done)), g.Tasks.Len())
}

// TaskLabel is a task's ID, with the start of its title if it has one.
func TaskLabel(t task.Task) string {
	if t.Title == "" {
		return t.ID
	}
	return t.ID + ": " + text.Line(t.Title, MaxTitle)
}

// TaskStanding gives a task's state, with what keeps it from being done.
func TaskStanding(g *goal.Goal, t task.Task) string {
	state := g.Tasks.StateOf(t)
	words := string(state)
	switch state {
	case task.Pending:
		words = "waits for " + text.List(g.Tasks.WaitsFor(t), ", ", FewItems)
	case task.Blocked, task.Failed:
		words += ": " + text.Line(t.Note, MaxOneLine)
	case task.Active, task.Ready:
		if evidence, ok := g.Evidence.Latest(t.Check); ok && !evidence.Passed() {
			words += "; its check " + evidence.Result()
		}
	case task.Done:
	}
	if t.Optional {
		words += "; optional"
	}
	return words
}
