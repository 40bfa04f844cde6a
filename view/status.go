package view

import (
	"fmt"
	"strings"

	"pi-goal/goal"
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
	if g.Offer != "" {
		p.field("Offered", g.Offer+" (the worker's own check)")
	}
	if len(g.Tasks) > 0 {
		p.field("Tasks", tasksDone(g)+" done")
		p.taskList(g, g.InDependencyOrder(), maxStatusTasks, "  ")
	}
	switch {
	case g.State == goal.Complete:
		p.pass(g, summaryOf(*g.Audit))
	case state.stopped:
		p.stop(g, live.Files, lastRedRuns(g))
	case g.AuditApplies():
		p.lastAudit(g)
		p.firstFailure(lastRedRuns(g))
		p.otherCauses(g, *g.Audit)
	}
	if g.Unfinished() && g.AuditApplies() {
		p.harmlessFindings(*g.Audit)
	}
	if g.Unfinished() && g.AuditIsOfOtherFiles() {
		restored := g.CurrentCheckpoint()
		p.field("Restored", fmt.Sprintf("checkpoint %s: %s", restored.ID, resultOfFiles(g, restored)))
	}
	p.progress(g, live)
	notice, next := filesNotice(g, live)
	// Work may go on with another branch's files, but not in the other cases that have a notice.
	mayGoOn := state.stopped && live.WrongFolder == nil && g.Restoring == "" && !isPastAccepting(g, live)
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

func spent(g *goal.Goal, live Live) string {
	limited, unlimited := spending(g.BudgetUse(live.Now))
	return strings.Join(append(append(limited, unlimited...), text.Count(g.Rounds, "round")), " · ")
}

// standing gives a task's state, and the reason that it waits.
func standing(g *goal.Goal, task goal.Task) string {
	state := g.StateOf(task)
	words := string(state)
	switch state {
	case goal.TaskPending:
		words = "waits for " + text.List(g.WaitsFor(task), ", ", fewItems)
	case goal.TaskBlocked, goal.TaskFailed:
		words += ": " + text.Line(task.Note, maxOneLine)
	case goal.TaskActive, goal.TaskReady:
		if evidence, ok := g.Evidence(task.Check); ok && !evidence.Passed() {
			words += "; its check " + evidence.Result()
		}
	case goal.TaskDone:
	}
	if task.Optional {
		words += "; optional"
	}
	return words
}

// Replacement sets an unfinished goal beside the one that would replace it.
func Replacement(old *goal.Goal, next goal.Contract) string {
	return fmt.Sprintf("Now: %s\nNew: %s\nIts tasks, checks and budget do not carry over. To keep them, use /goal edit --objective, or /goal resume --hint TEXT.",
		text.Line(old.Objective, maxOneLine), text.Line(next.Objective, maxOneLine))
}
