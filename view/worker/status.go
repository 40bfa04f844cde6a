package worker

import (
	"pi-goal/goal"
	"pi-goal/internal/text"
	"pi-goal/view"
)

// Status answers the status action: the goal, or the task with the given ID.
func Status(g *goal.Goal, id string) (string, error) {
	if g == nil {
		return "There is no goal. The user sets one with /goal <objective>.", nil
	}
	var p page
	if id != "" {
		task, err := g.Tasks.Find(id)
		if err != nil {
			return "", err
		}
		p.Line("%s (%s): %s", task.ID, view.TaskStanding(g, task), text.Head(task.Title, view.MaxParagraph))
		if len(task.DependsOn) > 0 {
			p.Line("Depends on: %s", text.List(task.DependsOn, ", ", view.ManyItems))
		}
		p.taskContract(task)
		if task.Note != "" {
			p.Line("Note: %s", text.Head(task.Note, view.MaxSentence))
		}
		if evidence, ok := g.Evidence.Latest(task.Check); ok {
			p.Line("Its check last %s.", evidence.Result())
			p.output(view.RedRunOf(evidence), statusOutput)
		}
		return text.Head(p.Text(), maxReply), nil
	}
	var terms page
	terms.terms(g.Contract)
	terms.measureAndTests(g)
	p.Line("The goal is %s: %s", g.State, text.Head(g.Objective, maxContract))
	p.WriteString(text.Head(terms.String(), statusTerms))
	p.latestValue(g)
	p.openTasks(g, statusTasks)
	if g.AuditApplies() && g.Unfinished() {
		p.Line("The last audit left unmet:\n%s", bullets(unmetInWords(*g.Audits.Last), statusUnmet))
	}
	if g.IsDrafting() {
		p.Line("It is a draft. %s", proposeNow)
	} else if g.IsActive() {
		p.Line("%s", text.Head(whatNext(g, ""), statusNextStep))
	}
	return p.Text(), nil
}
