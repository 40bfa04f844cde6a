package session

import (
	"cmp"
	"slices"

	"pi-goal/goal"
	"pi-goal/goal/ruling"
	"pi-goal/goal/task"
	"pi-goal/internal/testrun"
)

// This file supplies the decisions that older entries did not store. It repeats the rules of the releases
// that wrote them, and so must stay as it is when the rules of package goal change.

// proposalSentence is all that an older entry stored of a stop for a new proposal.
const proposalSentence = "The worker has made a proposal, which waits for you."

// withDecision returns event with its verdict, its outcome or its kind of stop, if it lacks that. g is the goal before the event, and may be nil.
func withDecision(g *goal.Goal, event goal.Event) goal.Event {
	if g == nil {
		return event
	}
	switch e := event.(type) {
	case goal.Audited:
		e.Verdict = cmp.Or(e.Verdict, impliedVerdict(e))
		return e
	case goal.TaskChecked:
		checked, _ := g.Tasks.Lookup(e.ID)
		e.Outcome = cmp.Or(e.Outcome, impliedOutcome(e, checked.Spec))
		return e
	case goal.Stopped:
		if e.Kind == goal.WhyRecorded && e.Detail == proposalSentence {
			return goal.Stopped{Stop: goal.Stop{Reason: e.Reason, Kind: goal.WhyProposal}}
		}
	}
	return event
}

func impliedVerdict(e goal.Audited) ruling.Verdict {
	isNo := func(p ruling.Point) bool { return p.Met == ruling.No }
	switch {
	case e.Error != "":
		return ""
	case len(e.Faults) > 0 || e.Denied.Exists() || e.Ruling == nil || slices.ContainsFunc(e.Ruling.Points, isNo):
		return ruling.Fail
	case hasDoubt(e.Ruling) || len(e.Proof.OpenGaps()) > 0:
		return ruling.Inconclusive
	}
	return ruling.Pass
}

func impliedOutcome(e goal.TaskChecked, spec task.Spec) goal.TaskOutcome {
	checkPassed := e.Evidence != nil && e.Evidence.Status == testrun.Passed
	reviewPassed := e.Ruling.Covers(ruling.OfReview(spec.Review)) && !hasDoubt(e.Ruling)
	switch {
	case spec.Check != "" && !checkPassed:
		return goal.CheckFailed
	case spec.Review == "" || reviewPassed:
		return goal.Finished
	case e.Ruling == nil:
		return goal.NotRuled
	}
	return goal.ReviewFailed
}

func hasDoubt(r *ruling.Ruling) bool {
	return slices.ContainsFunc(r.Points, func(p ruling.Point) bool { return p.Met != ruling.Yes && p.Met != ruling.Skip })
}
