package session

import (
	"cmp"
	"slices"

	"pi-goal/goal"
	"pi-goal/goal/ruling"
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
	case goal.TaskChecked:
		e.Outcome = cmp.Or(e.Outcome, impliedOutcome(e))
		return e
	}
	return event
}

func impliedVerdict(e goal.Audited) ruling.Verdict {
	switch {
	case e.Error != "":
		return ""
	case len(e.Faults) > 0 || e.Denied.Exists() || e.Ruling == nil || hasAnswer(e.Ruling, ruling.No):
		return ruling.Fail
	case hasAnswer(e.Ruling, ruling.Unknown) || len(e.Proof.OpenGaps()) > 0:
		return ruling.Inconclusive
	}
	return ruling.Pass
}

func impliedOutcome(e goal.TaskChecked) goal.TaskOutcome {
	switch {
	case e.Evidence != nil && e.Evidence.Status != testrun.Passed:
		return goal.CheckFailed
	case e.Error != "" || e.Denied.Exists():
		return goal.NotRuled
	case e.Ruling != nil && (hasAnswer(e.Ruling, ruling.No) || hasAnswer(e.Ruling, ruling.Unknown)):
		return goal.ReviewFailed
	}
	return goal.Finished
}

func hasAnswer(r *ruling.Ruling, met ruling.Met) bool {
	return slices.ContainsFunc(r.Points, func(p ruling.Point) bool { return p.Met == met })
}
