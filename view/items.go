package view

import (
	"fmt"
	"slices"
	"strings"

	"pi-goal/goal"
	"pi-goal/internal/text"
)

// This file puts into words the items of a plan, and how they were ruled on.

// planFiles names the files that the items are from.
func planFiles(c goal.Contract) string {
	var files []string
	for _, item := range c.Items {
		files = append(files, item.File)
	}
	return text.Line(text.List(slices.Compact(files), ", ", someItems), maxParagraph)
}

// checklist tells the user how many items were found.
func (p *page) checklist(c goal.Contract) {
	if len(c.Items) > 0 {
		p.field("Plan", fmt.Sprintf("%s in %s; each is a requirement", text.Count(len(c.Items), "open item"), planFiles(c)))
	}
}

// checklistTerms names the plan's files for the worker, who can read the items there.
func (p *page) checklistTerms(c goal.Contract) {
	if len(c.Items) > 0 {
		p.line("Read the plan in %s. The audit rules on each of its %s, as far as the objective asks for it. "+
			"You may tick a box when its work is done. Never remove or reword an item.", planFiles(c), text.Count(len(c.Items), "open item"))
	}
}

// rulingsOn lists the points of a ruling that are on requirements, in their order. The ruling may be nil.
func rulingsOn(r *goal.Ruling) []goal.Point {
	if r == nil {
		return nil
	}
	var points []goal.Point
	for _, requirement := range r.Criteria {
		if point := r.Point(requirement.ID); point.ID != "" {
			points = append(points, point)
		}
	}
	return points
}

// countMet counts the requirements beside the objective, as in "11 of 12 met". It is empty if the evaluator had none.
func countMet(r *goal.Ruling) string {
	if r == nil || len(r.Criteria) < 2 {
		return ""
	}
	further := r.Criteria[1:]
	count := map[goal.Met]int{}
	for _, requirement := range further {
		count[r.Point(requirement.ID).Met]++
	}
	words := fmt.Sprintf("%d of %d met", count[goal.Yes], len(further))
	if count[goal.Skip] > 0 {
		words += fmt.Sprintf(", %d left out", count[goal.Skip])
	}
	return words
}

// itemRulings writes how many requirements are met, and which items were left out. The ruling may be nil.
func (p *page) itemRulings(r *goal.Ruling) {
	met := countMet(r)
	if met == "" {
		return
	}
	p.field("Required", met)
	if skipped := r.LeftOut(); len(skipped) > 0 {
		p.field("Left out", text.List(skipped, "\n", fewItems))
	}
}

// PlanQuestion asks whether the user has changed the plan. diffs holds each file's name and its changed lines.
func PlanQuestion(diffs []string) string {
	const maxLines = 20
	lines := strings.Split(strings.Join(diffs, "\n"), "\n")
	for i, line := range lines {
		lines[i] = text.Head(line, maxOneLine)
	}
	return text.List(lines, "\n", maxLines) + "\nYes holds the work to the plan as it is now. No holds it to the earlier plan."
}

// PlanAmended tells the worker what the user has changed in the plan.
func PlanAmended(diffs []string) string {
	return "The user has changed the plan. Read it again, and bring your tasks in line with it.\n" + text.Indent(text.Head(strings.Join(diffs, "\n"), maxContract), "| ")
}
