package report

import (
	"cmp"
	"strings"

	"pi-goal/goal"
	"pi-goal/goal/ruling"
	"pi-goal/view"
)

// This file sets the requirements and findings beside the evaluator's rulings.

var (
	metWords      = map[ruling.Met]string{ruling.Yes: "yes", ruling.No: "**no**", ruling.Unknown: "**cannot tell**", ruling.Skip: "left out"}
	harmlessWords = map[ruling.Met]string{ruling.Yes: "ruled harmless", ruling.No: "**upheld**"}
)

// lastRuling returns the ruling of the last audit. It is nil if there was no audit, or the evaluator was not asked.
func lastRuling(g *goal.Goal) *ruling.Ruling {
	if g.Audits.Last == nil {
		return nil
	}
	return g.Audits.Last.Ruling
}

// rulings sets each requirement and each finding beside the evaluator's ruling on it.
func (p *page) rulings(g *goal.Goal) {
	last := lastRuling(g)
	if last == nil {
		if further := g.Requirements()[1:]; len(further) > 0 {
			p.Line("\n### Requirements\n\nThe evaluator has not ruled on these.\n")
			p.requirementList(further)
		}
		return
	}
	heading := "Requirements"
	if met := view.CountMet(last); met != "" {
		heading += ": " + met + ", besides the objective"
	}
	p.Line("\n### %s\n", heading)
	isReworded := !last.IsOn(g.Requirements())
	p.Line("| | Asked for | Met | The evaluator's reason |\n|---|---|---|---|")
	for i, requirement := range last.Criteria {
		asked := withHeading(requirement)
		if i == 0 && asked == g.Objective {
			asked = "The objective"
		}
		point := last.Point(requirement.ID)
		p.Line("| %s | %s | %s | %s |", escaped(requirement.ID), escaped(asked), metWords[point.Met], reasonWithCites(point))
	}
	if isReworded {
		p.Line("\nThe goal has been reworded since that ruling. It now asks for:\n")
		p.requirementList(g.Requirements())
	}
	if len(last.Findings) > 0 {
		p.Line("\n### Findings\n\nThese are doubts that pi-goal raised, and that the evaluator ruled on.\n")
	}
	for _, finding := range last.Findings {
		point := last.Point(finding.ID)
		p.Line("- %s: %s\n  - %s: %s", escaped(finding.ID), escaped(finding.Text), cmp.Or(harmlessWords[point.Met], "**undecided**"), reasonWithCites(point))
	}
}

func (p *page) requirementList(requirements []ruling.Requirement) {
	for _, requirement := range requirements {
		p.Line("- %s: %s", escaped(requirement.ID), escaped(withHeading(requirement)))
	}
}

func withHeading(r ruling.Requirement) string {
	if r.Heading == "" {
		return r.Text
	}
	return r.Heading + ": " + r.Text
}

func reasonWithCites(point ruling.Point) string {
	reason := view.MarkedReason(point.Reason, point.Traced)
	if len(point.Cites) > 0 {
		reason += " (cites " + strings.Join(point.Cites, ", ") + ")"
	}
	return escaped(reason)
}
