package view

import (
	"fmt"
	"slices"
	"strings"

	"pi-goal/goal"
	"pi-goal/goal/ruling"
	"pi-goal/internal/checklist"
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
func rulingsOn(r *ruling.Ruling) []ruling.Point {
	if r == nil {
		return nil
	}
	var points []ruling.Point
	for _, requirement := range r.Criteria {
		if point := r.Point(requirement.ID); point.ID != "" {
			points = append(points, point)
		}
	}
	return points
}

// countMet counts the requirements beside the objective, as in "11 of 12 met". It is empty if the evaluator had none.
func countMet(r *ruling.Ruling) string {
	if r == nil || len(r.Criteria) < 2 {
		return ""
	}
	further := r.Criteria[1:]
	count := map[ruling.Met]int{}
	for _, requirement := range further {
		count[r.Point(requirement.ID).Met]++
	}
	words := fmt.Sprintf("%d of %d met", count[ruling.Yes], len(further))
	if count[ruling.Skip] > 0 {
		words += fmt.Sprintf(", %d left out", count[ruling.Skip])
	}
	return words
}

// itemRulings writes how many requirements are met, and which items were left out. The ruling may be nil.
func (p *page) itemRulings(r *ruling.Ruling) {
	met := countMet(r)
	if met == "" {
		return
	}
	p.field("Required", met)
	if skipped := leftOut(r); len(skipped) > 0 {
		p.field("Left out", text.List(skipped, "\n", fewItems))
	}
}

// PlanChanges says what accepting changed plans would do to the items, and what else has changed in each file.
// The items that would go come first and are never cut, because the worker may have removed them.
func PlanChanges(before, after []goal.Item, changes []checklist.Change) string {
	var p page
	lost := textsOnlyIn(before, after)
	gained := textsOnlyIn(after, before)
	if len(lost) > 0 {
		p.line("No longer required:\n%s", marked("- ", lost, len(lost)))
	}
	if len(gained) > 0 {
		p.line("Newly required:\n%s", marked("+ ", gained, manyItems))
	}
	for _, change := range changes {
		otherLost := linesWithout(change.Lost, lost)
		otherGained := linesWithout(change.Gained, gained)
		p.line("Changed: %s", text.Line(change.Path, maxOneLine))
		if len(otherLost) > 0 {
			p.line("%s", marked("- ", otherLost, someItems))
		}
		if len(otherGained) > 0 {
			p.line("%s", marked("+ ", otherGained, someItems))
		}
	}
	return p.text()
}

// textsOnlyIn lists the items that others lacks. Two items may have the same words, so each counts once.
func textsOnlyIn(items, others []goal.Item) []string {
	unmatched := map[string]int{}
	for _, other := range others {
		unmatched[other.Text]++
	}
	var texts []string
	for _, item := range items {
		unmatched[item.Text]--
		if unmatched[item.Text] < 0 {
			texts = append(texts, item.Text)
		}
	}
	return texts
}

func linesWithout(lines, items []string) []string {
	return slices.DeleteFunc(slices.Clone(lines), func(line string) bool {
		return slices.ContainsFunc(items, func(item string) bool { return strings.HasSuffix(line, "] "+item) })
	})
}

func marked(mark string, lines []string, limit int) string {
	shown := make([]string, len(lines))
	for i, line := range lines {
		shown[i] = "  " + mark + text.Line(line, maxOneLine)
	}
	return text.List(shown, "\n", limit)
}

// PlanAmended tells the worker what the user has changed in the plan. It is empty without changes.
func PlanAmended(changes string) string {
	if changes == "" {
		return ""
	}
	return "The user has changed the plan. Read it again, and bring your tasks in line with it.\n" + quoted(changes, maxContract)
}
