package report

import (
	"cmp"
	"slices"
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

// rulings sets each requirement and each finding beside the evaluator's ruling on it.
func (p *page) rulings(g *goal.Goal) {
	if g.Audits.Last == nil || g.Audits.Last.Ruling == nil {
		if further := g.Requirements()[1:]; len(further) > 0 {
			p.Line("\n### Requirements\n\nThe evaluator has not ruled on these.\n")
			p.requirementList(further)
		}
		return
	}
	ruling := g.Audits.Last.Ruling
	p.Line("\n### %s\n", strings.TrimSuffix("Requirements: "+view.CountMet(ruling), ": "))
	isReworded := !slices.Equal(ruling.Criteria, g.Requirements())
	p.Line("| | Asked for | Met | The evaluator's reason |\n|---|---|---|---|")
	for i, requirement := range ruling.Criteria {
		asked := requirement.Text
		if i == 0 && asked == g.Objective {
			asked = "The objective"
		}
		point := ruling.Point(requirement.ID)
		p.Line("| %s | %s | %s | %s |", escaped(requirement.ID), escaped(asked), metWords[point.Met], reasonWithCites(point))
	}
	if isReworded {
		p.Line("\nThe goal has been reworded since that ruling. It now asks for:\n")
		p.requirementList(g.Requirements())
	}
	if len(ruling.Findings) > 0 {
		p.Line("\n### Findings\n\nThese are doubts that pi-goal raised, and that the evaluator ruled on.\n")
	}
	for _, finding := range ruling.Findings {
		point := ruling.Point(finding.ID)
		p.Line("- %s: %s\n  - %s: %s", escaped(finding.ID), escaped(finding.Text), cmp.Or(harmlessWords[point.Met], "**undecided**"), reasonWithCites(point))
	}
}

func (p *page) requirementList(requirements []ruling.Requirement) {
	for _, requirement := range requirements {
		p.Line("- %s: %s", escaped(requirement.ID), escaped(requirement.Text))
	}
}

func reasonWithCites(point ruling.Point) string {
	if len(point.Cites) == 0 {
		return escaped(view.MarkedReason(point.Reason, point.Traced))
	}
	return escaped(view.MarkedReason(point.Reason, point.Traced) + " (cites " + strings.Join(point.Cites, ", ") + ")")
}
