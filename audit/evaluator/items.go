package evaluator

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"pi-goal/goal"
	"pi-goal/goal/ruling"
	"pi-goal/internal/text"
)

// This file shares out the items of a plan among conversations, and carries rulings on them over to the next audit.

const aboutItems = `
## Items of the plan (each was open, and is a requirement of its own)
Rule on the work, because an item that the worker has marked as done proves nothing. Keep the reason for a yes to a few words, and cite the file that does it.
Answer skip, with the reason, only for an item that the user's words leave out, or that only a person can do. One that is hard or undone is a no.
An item that ends in … is cut, and the plan has the rest.
`

// headingOf returns the line that introduces the items under one heading of a plan.
func headingOf(item goal.Item) string {
	if item.Heading == "" {
		return fmt.Sprintf("In %q:\n", item.File)
	}
	return fmt.Sprintf("In %q, under %q:\n", item.File, item.Heading)
}

// listItems writes the items among requirements, each under its heading. line gives the text of one.
func (in *Input) listItems(requirements []ruling.Requirement, line func(ruling.Requirement) string) string {
	var out strings.Builder
	heading := ""
	for _, r := range requirements {
		item, isItem := in.Items[r.ID]
		if !isItem {
			continue
		}
		if headingOf(item) != heading {
			heading = headingOf(item)
			out.WriteString(heading)
		}
		out.WriteString(line(r))
	}
	return out.String()
}

// itemToRuleOn returns an item's line in the dossier, with the places where the readers of the parts have found it.
func (q *question) itemToRuleOn(r ruling.Requirement) string {
	return fmt.Sprintf("[%s] %s%s\n", r.ID, userText(r.Text), q.placesOf(r.ID))
}

// These estimate the length of a verdict, in tokens: a short ruling on one item or finding, and everything else.
const (
	oneRuling    = 45
	otherRulings = 400
)

// groups shares out the requirements, so that each group's items fit a third of a dossier, and their rulings fit one reply.
// The last group has the objective and the other requirements that are not items.
func (q *question) groups(model Model, room int) [][]ruling.Requirement {
	firstItem := len(q.Requirements) - len(q.Items)
	others := q.toRuleOn[:firstItem]
	inOneReply := (replyRoomOf(model) - otherRulings) / oneRuling
	maxSize := dossierTarget(room) / 3
	var groups [][]ruling.Requirement
	var group []ruling.Requirement
	size := 0
	for _, item := range q.toRuleOn[firstItem:] {
		itemSize := sizeOf(q.itemToRuleOn(item))
		if len(group) == 0 || headingOf(q.Items[item.ID]) != headingOf(q.Items[group[len(group)-1].ID]) {
			itemSize += sizeOf(headingOf(q.Items[item.ID]))
		}
		if len(group) > 0 && (len(group) >= inOneReply || size+itemSize > maxSize) {
			groups = append(groups, group)
			group, size = nil, 0
		}
		group = append(group, item)
		size += itemSize
	}
	if len(group) > 0 && len(group)+len(others)+len(q.Findings) > inOneReply {
		groups = append(groups, group)
		group = nil
	}
	return append(groups, slices.Concat(others, group))
}

// replyRoomOf returns how many tokens of a model's window are kept for its reply.
func replyRoomOf(model Model) int {
	window := cmp.Or(model.Window, assumedWindow)
	return min(cmp.Or(model.MaxOutput, window), window/replyShareOfWindow)
}

// carryOverItems settles the items that the last ruling skipped, or found met in files that have not changed since.
func (q *question) carryOverItems() {
	isChanged := func(cite string) bool {
		// A citation may be relative to the goal's folder, so a file of the same name counts.
		return slices.ContainsFunc(q.Earlier.Changes, func(c Change) bool { return path.Base(c.Path) == path.Base(fileOf(cite)) })
	}
	q.toRuleOn = nil
	for _, requirement := range q.Requirements {
		_, isItem := q.Items[requirement.ID]
		point := q.Earlier.Point(requirement.ID)
		// Keep only the citations of files, because the others refer to the last audit's dossier.
		point.Cites = slices.DeleteFunc(slices.Clone(point.Cites), notAFile.MatchString)
		isStillMet := point.Met == ruling.Yes && len(point.Cites) > 0 && !slices.ContainsFunc(point.Cites, isChanged)
		if isItem && (isStillMet || point.Met == ruling.Skip) {
			q.settled = append(q.settled, point)
		} else {
			q.toRuleOn = append(q.toRuleOn, requirement)
		}
	}
}

// settledSection lists the items that have already been ruled on, beginning with those that are not met.
func (q *question) settledSection() section {
	s := section{
		title: "Items that have been ruled on already (rule on one again only if you see that it is broken)",
		hint:  "The plan has the others.",
	}
	points := slices.Clone(q.settled)
	slices.SortStableFunc(points, func(a, b ruling.Point) int { return -cmp.Compare(badnessOf(a.Met), badnessOf(b.Met)) })
	for _, point := range points {
		next := item{head: fmt.Sprintf("%s, %s: %s", point.ID, point.Met, text.Line(q.Items[point.ID].Text, maxShortLine))}
		if point.IsDoubt() {
			next.body = fenced(point.Reason)
		}
		s.items = append(s.items, next)
	}
	return s
}
