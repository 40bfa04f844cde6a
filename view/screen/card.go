package screen

import (
	"fmt"
	"slices"
	"strings"

	"pi-goal/goal"
	"pi-goal/goal/ruling"
	"pi-goal/internal/text"
	"pi-goal/view"
)

// A Card is how an event is drawn in the transcript.
type Card struct {
	Tone  Tone   `json:"tone"`
	Title string `json:"title"`
	Body  string `json:"body,omitempty"`
	More  string `json:"more,omitempty"` // shown when expanded
	// Print says what a host without a terminal prints of the card. By default that is the title.
	Print string `json:"print,omitempty"`
}

const (
	printWhole   = "whole"
	printNothing = "nothing" // for a card that [Outcome] repeats
	printEnding  = "ending"  // for a card whose title is printed only if no [Outcome] follows
)

// HasCard reports whether an event is drawn in the transcript.
func HasCard(event goal.Event) bool {
	switch event := event.(type) {
	case goal.Set, goal.Edited, goal.Accepted, goal.GapsAccepted, goal.Cleared, goal.TestedBefore, goal.Reopened, goal.Stopped, goal.CutOff, goal.UndoOffered,
		goal.CommitRequested, goal.CommitChecked:
		return true
	case goal.Audited:
		// An audit that the worker did not ask for is followed by a stop or by a round, whose card says why it failed.
		return event.InToolCall || event.NeedsWorker || event.Verdict == ruling.Pass
	case goal.Restored:
		return event.Done && event.Undo.Exists()
	case goal.Checkpointed:
		return event.Problem != ""
	case goal.Planned:
		// The line that shows the tool call has room for a smaller plan.
		return len(event.Tasks) > 2
	case goal.Started:
		return slices.Contains([]goal.Cause{goal.ByResume, goal.ByAnswer, goal.ByRound, goal.ByRetry}, event.Cause)
	}
	return false
}

// CardOf returns the card of an event for which [HasCard] is true. g is the goal just after the event. files is nil if they are not known.
func CardOf(g *goal.Goal, event goal.Event, files *view.Files) Card {
	switch event := event.(type) {
	case goal.Set:
		return setCard(g, event)
	case goal.Edited:
		return EditCard(nil, g, event)
	case goal.Accepted:
		return Card{Tone: accent, Title: "● Proposal accepted"}
	case goal.GapsAccepted:
		return passCard(g, files)
	case goal.Planned:
		return planCard(g, event)
	case goal.Cleared:
		return Card{Tone: muted, Title: "Goal cleared. Your files stay as they are. /tree can bring the goal back, with its checkpoints."}
	case goal.Started:
		return startCard(g, event)
	case goal.TestedBefore:
		return testedBeforeCard(g, event)
	case goal.Audited:
		return auditCard(g, event, files)
	case goal.Checkpointed:
		return Card{Tone: warning, Title: fmt.Sprintf("The files of round %d could not be kept, so they cannot be restored later: %s.", g.Rounds, event.Problem)}
	case goal.Restored, goal.UndoOffered:
		return undoCard(g)
	case goal.CommitRequested:
		return commitRequestedCard(event)
	case goal.CommitChecked:
		return commitCard(g, files)
	case goal.Reopened:
		return Card{Tone: warning, Title: "● Files changed after the audit, so the goal is open again"}
	}
	return stopCard(g, files)
}

func stopCard(g *goal.Goal, files *view.Files) Card {
	var body, more page
	if g.Audits.WorkerAsked {
		// That audit has had a card of its own, with the failing tests.
		body.stop(g, files, nil)
		more.firstFailure(lastRedRuns(g))
	} else {
		body.stop(g, files, lastRedRuns(g))
	}
	body.openTaskIDs(g)
	body.progress(g, Live{Files: files})
	body.Field("Next", nextStep(g))
	if g.AuditApplies() {
		more.WriteString(auditDetails(g, *g.Audits.Last))
	}
	state := phaseOf(g, Live{})
	return Card{Tone: state.tone, Title: state.headline(g), Body: body.Text(), More: more.Text(), Print: printEnding}
}

func startCard(g *goal.Goal, event goal.Started) Card {
	switch {
	case event.Wait > 0:
		return Card{Tone: warning, Title: fmt.Sprintf("◔ The provider failed; trying again in %s", event.Wait)}
	case event.FollowUp != "":
		return Card{Tone: accent, Title: "● Goal opened again, with your hint as a further requirement"}
	case event.Cause == goal.ByAnswer:
		return Card{Tone: accent, Title: "● The goal goes on with your reply, for one round"}
	case event.Cause == goal.ByRound && followsUnshownAudit(g):
		card := failedAuditCard(g, *g.Audits.Last)
		card.Tone = warning
		card.Title = "● Round " + roundOfLimit(g) + ", because the audit failed"
		return card
	case event.Cause == goal.ByRound:
		return Card{Tone: accent, Title: "● Round " + roundOfLimit(g)}
	}
	return Card{Tone: accent, Title: "● Goal resumed"}
}

// followsUnshownAudit reports whether the round before this one ended with a failed audit that has had no card.
func followsUnshownAudit(g *goal.Goal) bool {
	failedLastRound := g.Rounds > 1 && g.Audits.OfRound(g.Rounds-1).Verdict == ruling.Fail
	return failedLastRound && g.AuditApplies() && !g.Audits.WorkerAsked
}

func auditCard(g *goal.Goal, a goal.Audited, files *view.Files) Card {
	gaps := strings.Join(view.GapsInWords(a.Proof.Gaps), "\n")
	switch {
	case a.Verdict == ruling.Pass:
		return passCard(g, files)
	case a.Verdict == "":
		var body page
		body.Field("Why", a.Error)
		return Card{Tone: failure, Title: "✗ No verdict", Body: body.Text(), Print: printWhole}
	case a.Proof.AsksForCommand:
		return Card{Tone: muted, Title: "Some tests have not been run, so the worker is asked for a command that runs them.", More: gaps}
	case a.FailsOnlyForGaps():
		// The ending that follows says the same, with what to type.
		return Card{Tone: muted, Title: "? The evaluator has passed the work, but some proof is missing", More: gaps}
	case a.NeedsWorker:
		return Card{Tone: muted, Title: "The worker is asked to call for the audit, so that the tests run under its permissions.", More: view.AuditSummary(a)}
	}
	return failedAuditCard(g, a)
}

func passCard(g *goal.Goal, files *view.Files) Card {
	last := *g.Audits.Last
	var body page
	body.pass(g, view.AuditSummary(last))
	body.progress(g, Live{Files: files})
	body.Field("Next", nextStep(g))
	state := phaseOf(g, Live{})
	return Card{Tone: state.tone, Title: state.headline(g), Body: body.Text(), More: auditDetails(g, last), Print: printNothing}
}

func failedAuditCard(g *goal.Goal, a goal.Audited) Card {
	var body page
	body.Field("Why", whyFailed(g, a))
	body.firstFailure(view.RedRuns(g, a))
	card := Card{Tone: failure, Title: "✗ Audit failed", Body: body.Text(), More: auditDetails(g, a), Print: printWhole}
	if a.Verdict == ruling.Inconclusive {
		card.Tone = warning
		card.Title = "? Audit inconclusive"
	}
	return card
}

// auditDetails holds each command's result and each ruling, for a card's expanded view.
func auditDetails(g *goal.Goal, a goal.Audited) string {
	var more page
	for _, evidence := range a.Evidence {
		more.Field("Check", text.Line(evidence.Command, view.MaxOneLine)+" "+evidence.Result())
	}
	for i, run := range view.RedRuns(g, a) {
		isOnCard := i == 0 && !run.HasMessages()
		if run.Output != "" && !isOnCard {
			more.Field("Output", shownOutput(run.Output))
		}
	}
	if a.Ruling != nil {
		for _, point := range a.Ruling.Points {
			more.Field(point.ID, string(point.Met)+": "+point.Reason)
		}
		more.Field("Evaluator", a.Ruling.Model)
	}
	return more.Text()
}
