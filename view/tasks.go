package view

import (
	"fmt"

	"pi-goal/goal"
	"pi-goal/goal/task"
	"pi-goal/internal/text"
)

// This file names a task and its state.

var TaskMarks = map[task.State]string{
	task.Done: "✓", task.Active: "●", task.Ready: "○", task.Pending: "·", task.Blocked: "?", task.Failed: "✗",
}

func TasksDone(g *goal.Goal) string {
	done := 0
	for _, t := range g.Tasks.All() {
		if g.Tasks.StateOf(t) == task.Done {
			done++
		}
	}
	return fmt.Sprintf("%d/%d", done, g.Tasks.Len())
}

func TaskLabel(t task.Task) string {
	if t.Title == "" {
		return t.ID
	}
	return t.ID + ": " + text.Line(t.Title, MaxTitle)
}

// TaskStanding gives a task's state, and the reason that it waits.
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
