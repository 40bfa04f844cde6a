package view

import (
	"cmp"
	"fmt"

	"pi-goal/goal"
	"pi-goal/goal/ruling"
)

// This file puts the result of an audit into words.

// EvaluatorInWords names the model that rules on the goal.
func EvaluatorInWords(c goal.Contract) string {
	return cmp.Or(c.Auditor, "the worker's model, in a conversation of its own")
}

// PassInWords is how every headline says that a goal has passed. files is nil if they are not known.
func PassInWords(g *goal.Goal, files *Files) string {
	gaps := g.Gaps()
	switch {
	case HasChangedSincePass(g, files):
		return "verified, but changed since"
	case len(gaps) == 0:
		return "verified"
	case gaps[0].Accepted:
		return "verified, with missing proof accepted"
	}
	return "verified, with some proof missing"
}

// AreFilesJudged reports whether an audit has given a verdict on the current files. files is nil if they have not been looked at.
func AreFilesJudged(g *goal.Goal, files *Files) bool {
	current := g.Timeline.Current()
	hasChangedSince := files != nil && cmp.Or(files.Fingerprint, current.Fingerprint) != current.Fingerprint
	return g.Audits.OfCheckpoint(current).Score.Verdict != "" && !hasChangedSince
}

// JudgedAnswer returns the worker's answer to a goal that is a question. It is empty unless the last audit ruled on it.
func JudgedAnswer(g *goal.Goal) string {
	if g.Audits.Last == nil || g.Audits.Last.Basis.Claim == "" {
		return ""
	}
	return g.Worker.Answer
}

// AuditSummary is the evaluator's summary of an audit, or else the first thing that is unmet.
func AuditSummary(a goal.Audited) string {
	if a.Ruling != nil {
		return a.Ruling.Summary
	}
	if faults := a.Unmet().Faults; len(faults) > 0 {
		return FaultForUser(faults[0])
	}
	return ""
}

// CountMet counts the requirements other than the objective, as in "11 of 12 met".
// An item that the evaluator has left out is no requirement. The text is empty if there are none, or r is nil.
func CountMet(r *ruling.Ruling) string {
	if r == nil || len(r.Criteria) < 2 {
		return ""
	}
	further := r.Criteria[1:]
	count := map[ruling.Met]int{}
	for _, requirement := range further {
		count[r.Point(requirement.ID).Met]++
	}
	required := len(further) - count[ruling.Skip]
	if required == 0 {
		return ""
	}
	return fmt.Sprintf("%d of %d met", count[ruling.Yes], required)
}
