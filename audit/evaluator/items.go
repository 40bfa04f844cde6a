package evaluator

import (
	"cmp"
	"fmt"

	"pi-goal/goal"
)

// This file holds what the evaluator is told of a plan's items, and how many of them it can rule on.

const aboutItems = `
## Items of the plan (each was an open box, and is a requirement of its own)
Rule on the work, because a box that the worker has ticked proves nothing. Keep the reason for a yes to a few words.
Answer skip, with the reason, only for an item that the user's words leave out, or that only a person can do. One that is hard or undone is a no.
`

// headingOf returns the line that introduces the items under one heading of a plan.
func headingOf(item goal.Item) string {
	if item.Heading == "" {
		return fmt.Sprintf("In %q:\n", item.File)
	}
	return fmt.Sprintf("In %q, under %q:\n", item.File, item.Heading)
}

// These estimate the length of a verdict, in tokens: a short ruling on one item, and everything other than the items.
const (
	itemRuling   = 35
	otherRulings = 400
)

// CanRuleOn reports whether a model's window has room for both the items and the evidence, and its reply has room for a ruling
// on each item.
func CanRuleOn(model Model, items []goal.Item) bool {
	size := 0
	places := map[string]bool{}
	for _, item := range items {
		size += sizeOf(item.Text) + itemOverhead
		if !places[headingOf(item)] {
			places[headingOf(item)] = true
			size += sizeOf(headingOf(item))
		}
	}
	fitsWindow := size <= roomOf(model, new(Input))*dossierTargetPercent/100/2
	return fitsWindow && len(items)*itemRuling+otherRulings <= replyRoomOf(model)
}

// replyRoomOf returns how many tokens of a model's window are kept for its reply.
func replyRoomOf(model Model) int {
	window := cmp.Or(model.Window, assumedWindow)
	return min(cmp.Or(model.MaxOutput, window), window/replyShareOfWindow)
}
