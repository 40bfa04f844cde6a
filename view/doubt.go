package view

import (
	"fmt"

	"pi-goal/goal/ruling"
	"pi-goal/internal/text"
)

// This file puts into words the evaluator's answers that are not a yes.

// Objections gives each doubt of a ruling, which may be nil. It spells out a finding, because the reader may not know its ID.
func Objections(r *ruling.Ruling) []string {
	var objections []string
	for _, doubt := range r.Doubts() {
		// A long finding must not crowd out the reason.
		finding := text.Head(doubt.Finding, maxSentence)
		reason := markedReason(doubt.Reason, doubt.Traced)
		switch {
		case doubt.Finding == "":
			objections = append(objections, doubtByID(doubt))
		case doubt.Met == ruling.No:
			objections = append(objections, finding+"\n  That is not harmless: "+reason)
		default:
			objections = append(objections, finding+"\n  Whether that is harmless cannot be told: "+reason)
		}
	}
	return objections
}

func doubtByID(doubt ruling.Doubt) string {
	label := labelOfPoint(doubt.ID, doubt.Item)
	if doubt.Met != ruling.No {
		label += " cannot be told"
	}
	return label + ": " + markedReason(doubt.Reason, doubt.Traced)
}

// labelOfPoint quotes the item of a plan, if the point is on one, because nobody has been shown its number.
func labelOfPoint(id, item string) string {
	if item == "" {
		return id
	}
	return fmt.Sprintf("%s “%s”", id, text.Line(item, maxTitle))
}

func markedReason(reason string, isTraced bool) string {
	if isTraced {
		return reason + " (traced through the code, and not run)"
	}
	return reason
}

// leftOut names each item that the evaluator has skipped, with its reason.
func leftOut(r *ruling.Ruling) []string {
	var skipped []string
	for _, point := range r.Points {
		if point.Met == ruling.Skip {
			skipped = append(skipped, labelOfPoint(point.ID, r.ItemText(point.ID))+": "+point.Reason)
		}
	}
	return skipped
}

// doubtForUser says what a point is about, because its ID alone means nothing to the user.
func doubtForUser(r *ruling.Ruling, doubt ruling.Doubt) string {
	says := "The evaluator says: "
	if doubt.Met != ruling.No {
		says = "The evaluator cannot tell: "
	}
	says += markedReason(doubt.Reason, doubt.Traced)
	if doubt.Finding != "" {
		return doubt.Finding + "\n  " + says
	}
	// The first requirement is the objective, which the user has in view.
	for _, requirement := range r.Criteria[min(1, len(r.Criteria)):] {
		if requirement.ID == doubt.ID {
			return doubt.ID + " “" + text.Line(requirement.Text, maxOneLine) + "”\n  " + says
		}
	}
	return says
}
