package view

import (
	"fmt"
	"strings"
	"time"

	"pi-goal/goal"
	"pi-goal/goal/task"
	"pi-goal/internal/text"
)

// NoGoal answers a command that needs a goal.
const NoGoal = "There is no goal on this branch of the session. Set one with /goal <objective>."

// Status describes the whole goal for the user.
func Status(g *goal.Goal, live Live) string {
	if g == nil {
		return NoGoal + " /goal help has examples."
	}
	var p page
	state := phaseOf(g, live)
	p.line("%s", state.headline(g))
	p.field("Objective", g.Objective)
	p.contract(g)
	if g.Worker.Offer != "" {
		p.field("Offered", g.Worker.Offer+" (the worker's own check)")
	}
	if g.Tasks.Len() > 0 {
		p.field("Tasks", tasksDone(g)+" done")
		p.taskList(g, g.Tasks.InDependencyOrder(), maxStatusTasks, "  ")
	}
	switch {
	case g.State == goal.Complete:
		p.pass(g, summaryOf(*g.Audits.Last))
	case state.stopped:
		p.stop(g, live.Files, lastRedRuns(g))
	case g.AuditApplies():
		p.lastAudit(g)
		p.firstFailure(lastRedRuns(g))
		p.otherCauses(g, *g.Audits.Last)
	}
	if g.Unfinished() && g.AuditApplies() {
		p.harmlessFindings(*g.Audits.Last)
	}
	if g.Unfinished() && g.AuditIsOfOtherFiles() {
		restored := g.Timeline.Current()
		p.field("Restored", fmt.Sprintf("checkpoint %s: %s", restored.ID, resultOfFiles(g, restored)))
	}
	p.progress(g, live)
	notice, next := filesNotice(g, live)
	// Work may go on with another branch's files, but not in the other cases that have a notice.
	mayGoOn := state.stopped && live.WrongFolder == nil && g.Timeline.Restoring.To == "" && !isPastAccepting(g, live)
	switch {
	case notice != "" && mayGoOn:
		p.field("Note", notice+"\n"+next)
		p.field("Next", nextStep(g))
	case notice != "":
		p.field("Note", notice)
		p.field("Next", next)
	case state.stopped, g.State == goal.Complete:
		p.field("Next", nextStep(g))
	default:
		p.field("Next", "an audit, when the work is finished\nto stop the work: /goal pause")
	}
	return p.text()
}

// spent gives all that the goal has used up to now, in one line. Pass the zero time for a goal at rest.
func spent(g *goal.Goal, now time.Time) string {
	limited, unlimited := spending(g.BudgetUse(now))
	return strings.Join(append(append(limited, unlimited...), text.Count(g.Rounds, "round")), " · ")
}

// standing gives a task's state, and the reason that it waits.
func standing(g *goal.Goal, t task.Task) string {
	state := g.Tasks.StateOf(t)
	words := string(state)
	switch state {
	case task.Pending:
		words = "waits for " + text.List(g.Tasks.WaitsFor(t), ", ", fewItems)
	case task.Blocked, task.Failed:
		words += ": " + text.Line(t.Note, maxOneLine)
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

// Replacement sets an unfinished goal beside the one that would replace it.
func Replacement(old *goal.Goal, next goal.Contract) string {
	return fmt.Sprintf("Now: %s\nNew: %s\nIts tasks, checks and budget do not carry over. To keep them, use /goal edit --objective, or /goal resume --hint TEXT.",
		text.Line(old.Objective, maxOneLine), text.Line(next.Objective, maxOneLine))
}
