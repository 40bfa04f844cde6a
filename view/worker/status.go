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
	if id != "" {
		return taskStatus(g, id)
	}
	var p, terms page
	terms.terms(g.Contract)
	terms.measureAndTests(g)
	p.Line("The goal is %s: %s", g.State, text.Head(g.Objective, maxContract))
	p.WriteString(text.Head(terms.String(), statusTerms))
	p.latestValue(g)
	p.openTasks(g, statusTasks)
	if g.AuditApplies() && g.Unfinished() {
		p.leftUnmet(*g.Audits.Last, statusUnmet)
	}
	if g.IsDrafting() {
		p.Line("It is a draft. %s", proposeNow)
	} else if g.IsActive() {
		p.Line("%s", text.Head(whatNext(g, ""), statusNextStep))
	}
	return p.Text(), nil
}

func taskStatus(g *goal.Goal, id string) (string, error) {
	t, err := g.Tasks.Find(id)
	if err != nil {
		return "", err
	}
	var p page
	p.Line("%s (%s): %s", t.ID, view.TaskStanding(g, t), text.Head(t.Title, view.MaxParagraph))
	if len(t.DependsOn) > 0 {
		p.Line("Depends on: %s", text.List(t.DependsOn, ", ", view.ManyItems))
	}
	// The note comes early, so that it is whole even if the reply is cut.
	if t.Note != "" {
		p.Line("Note: %s", t.Note)
	}
	p.taskContract(t)
	if evidence, ok := g.Evidence.Latest(t.Check); ok {
		p.Line("Its check last %s.", evidence.Result())
		p.output(view.RedRunOf(evidence), statusOutput)
	}
	return text.Head(p.Text(), maxReply), nil
}
