package screen

import (
	"fmt"

	"pi-goal/goal"
	"pi-goal/view"
)

// Status describes the whole goal for the user.
func Status(g *goal.Goal, live Live) string {
	if g == nil {
		return view.NoGoal + " /goal help has examples."
	}
	var p page
	state := phaseOf(g, live)
	p.Line("%s", state.headline(g))
	p.Field("Objective", g.Objective)
	p.contract(g)
	if g.Worker.Offer != "" {
		p.Field("Offered", g.Worker.Offer+" (the worker's own check)")
	}
	if g.Tasks.Len() > 0 {
		p.Field("Tasks", view.TasksDone(g)+" done")
		p.taskList(g, g.Tasks.InDependencyOrder(), maxStatusTasks, "  ")
	}
	last := g.Audits.Last
	switch {
	case g.State == goal.Complete:
		p.pass(g, view.AuditSummary(*last))
		if g.Commits.Last != nil {
			p.Field("Commit", commitInWords(*g.Commits.Last))
		}
	case state.stopped:
		p.stop(g, live.Files, lastRedRuns(g))
	case g.AuditApplies():
		p.lastAudit(g, "Unmet")
		p.firstFailure(lastRedRuns(g))
		p.otherCauses(g, *last)
	}
	if g.Unfinished() && g.AuditApplies() {
		p.harmlessFindings(*last)
	}
	if g.Unfinished() && g.AuditIsOfOtherFiles() {
		restored := g.Timeline.Current()
		p.Field("Restored", fmt.Sprintf("checkpoint %s: %s", restored.ID, view.ResultOfFiles(g, restored)))
	}
	p.progress(g, live)
	p.noticeAndNextStep(g, live, state)
	return p.Text()
}

// noticeAndNextStep ends the status with any notice about the files, and with what to type.
func (p *page) noticeAndNextStep(g *goal.Goal, live Live, state phase) {
	notice, next := filesNotice(g, live)
	// The work can be resumed on files that another branch has left. Every other notice must be dealt with first.
	mustActOnNotice := live.WrongFolder != nil || g.Timeline.Restoring.To != "" || isTooLateToAccept(g, live)
	mayGoOn := state.stopped && !mustActOnNotice && live.hasForeignFiles()
	switch {
	case notice != "" && mayGoOn:
		p.Field("Note", notice+"\n"+next)
		p.Field("Next", nextStep(g))
	case notice != "":
		p.Field("Note", notice)
		p.Field("Next", next)
	case state.stopped, g.State == goal.Complete:
		p.Field("Next", nextStep(g))
	default:
		p.Field("Next", "an audit, when the work is finished\nto stop the work: /goal pause")
	}
}
