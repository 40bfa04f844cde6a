package session

import (
	"cmp"
	"slices"

	"pi-goal/goal"
	"pi-goal/internal/testrun"
)

// This file supplies the decisions that older entries did not store. It repeats the rules of the releases
// that wrote them, and so must stay as it is when the rules of package goal change.

// withDecision returns event with its verdict or its outcome, if it lacks that.
func withDecision(event goal.Event) goal.Event {
	switch e := event.(type) {
	case goal.Audited:
		e.Verdict = cmp.Or(e.Verdict, impliedVerdict(e))
		return e
	case goal.Verified:
		e.Outcome = cmp.Or(e.Outcome, impliedOutcome(e))
		return e
	}
	return event
}

func impliedVerdict(e goal.Audited) goal.Verdict {
	switch {
	case e.Error != "":
		return ""
	case len(e.Faults) > 0 || e.Denied.Exists() || e.Ruling == nil || hasAnswer(e.Ruling, goal.No):
		return goal.Fail
	case hasAnswer(e.Ruling, goal.Unknown) || len(e.Proof.OpenGaps()) > 0:
		return goal.Inconclusive
	}
	return goal.Pass
}

func impliedOutcome(e goal.Verified) goal.TaskOutcome {
	switch {
	case e.Evidence != nil && e.Evidence.Status != testrun.Passed:
		return goal.CheckFailed
	case e.Error != "" || e.Denied.Exists():
		return goal.NotRuled
	case e.Ruling != nil && (hasAnswer(e.Ruling, goal.No) || hasAnswer(e.Ruling, goal.Unknown)):
		return goal.ReviewFailed
	}
	return goal.Finished
}

func hasAnswer(r *goal.Ruling, met goal.Met) bool {
	return slices.ContainsFunc(r.Points, func(p goal.Point) bool { return p.Met == met })
}
