package view

import (
	"pi-goal/goal/ruling"
	"pi-goal/internal/text"
)

// This file puts into words the evaluator's answers that are not a yes.

// Objections returns a text for each doubt of a ruling, which may be nil. A finding is given in full, because the reader may not know its ID.
func Objections(r *ruling.Ruling) []string {
	var objections []string
	for _, doubt := range r.Doubts() {
		// A long finding must not crowd out the reason.
		finding := text.Head(doubt.Finding, MaxSentence)
		reason := MarkedReason(doubt.Reason, doubt.Traced)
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
	return label + ": " + MarkedReason(doubt.Reason, doubt.Traced)
}

// labelOfPoint returns a point's ID. For an item of a plan it adds the item, because nobody has been shown which item has which ID.
func labelOfPoint(id string, item ruling.Requirement) string {
	if item.Text == "" {
		return id
	}
	return id + " " + QuotedRequirement(item, MaxTitle)
}

// QuotedRequirement quotes up to limit characters of a requirement, with its heading if it has one.
func QuotedRequirement(r ruling.Requirement, limit int) string {
	quoted := "“" + text.Line(r.Text, limit) + "”"
	if r.Heading == "" {
		return quoted
	}
	return quoted + " (" + text.Line(r.Heading, MaxOneLine) + ")"
}

// MarkedReason adds a caveat to a reason that rests on code which the evaluator has only read.
func MarkedReason(reason string, isTraced bool) string {
	if isTraced {
		return reason + " (traced through the code, and not run)"
	}
	return reason
}

// SkippedItems names each item that the evaluator has skipped, with its reason.
func SkippedItems(r *ruling.Ruling) []string {
	var skipped []string
	for _, point := range r.Points {
		if point.Met == ruling.Skip {
			skipped = append(skipped, labelOfPoint(point.ID, r.Item(point.ID))+": "+point.Reason)
		}
	}
	return skipped
}
