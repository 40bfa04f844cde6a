package view

import (
	"fmt"

	"pi-goal/goal"
	"pi-goal/internal/text"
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
	printNothing = "nothing" // because the run's outcome says the same
)

// HasCard reports whether an event is drawn in the transcript.
func HasCard(event goal.Event) bool {
	switch event := event.(type) {
	case goal.Set, goal.Edited, goal.Accepted, goal.Cleared, goal.TestedBefore, goal.Audited, goal.Reopened, goal.Stopped, goal.CutOff, goal.UndoOffered:
		return true
	case goal.Restored:
		return event.Done && event.Undo != ""
	case goal.Checkpointed:
		return event.Problem != ""
	case goal.Planned:
		// The tool's own line has room for a few tasks.
		return len(event.Tasks) > 2
	case goal.Started:
		return event.Cause == goal.ByResume || event.Cause == goal.ByAnswer || event.Cause == goal.ByRound || event.Cause == goal.ByRetry
	}
	return false
}

// CardWith returns the card of such an event, which has just led to g. files is nil if they are not known.
func CardWith(g *goal.Goal, event goal.Event, files *Files) Card {
	var body page
	switch event := event.(type) {
	case goal.Set:
		body.field("Objective", text.Line(g.Objective, maxOneLine))
		body.contract(g)
		if event.Uncommitted > 0 {
			body.field("Note", text.Count(event.Uncommitted, "file")+" had uncommitted changes, which count as the start; --since HEAD audits them too")
		}
		return Card{Tone: accent, Title: "● Goal set", Body: body.text(), Print: printWhole}
	case goal.Edited:
		body.field("Objective", text.Line(g.Objective, maxOneLine))
		body.contract(g)
		if event.Rebaseline != "" {
			body.field("Baseline", "the protected files are accepted as they are now")
		}
		if event.Plans != "" {
			body.field("Amended", "the work is held to the plan as it is now")
		}
		if event.AcceptRed {
			body.field("Accepted", "these count as red before the goal: "+text.Line(text.List(g.AcceptedRed, "; ", fewItems), maxSentence))
		}
		return Card{Tone: accent, Title: "● Goal changed", Body: body.text(), Print: printWhole}
	case goal.Accepted:
		body.field("Objective", text.Line(g.Objective, maxOneLine))
		body.contract(g)
		return Card{Tone: accent, Title: "● Proposal accepted", Body: body.text(), Print: printWhole}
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
		return undoCard(*g.Undo)
	case goal.Reopened:
		return Card{Tone: warning, Title: "● Files changed after the audit, so the goal is open again"}
	}
	body.stop(g, files)
	body.field("Next", nextCommand(g))
	var more page
	if g.AuditApplies() {
		more.rawOutput(g, *g.Audit)
	}
	p := phaseOf(g, Live{})
	return Card{Tone: p.tone, Title: fmt.Sprintf("%s Goal not complete: %s", p.mark, p.word), Body: body.text(), More: more.text()}
}

func startCard(g *goal.Goal, event goal.Started) Card {
	switch {
	case event.Wait > 0:
		return Card{Tone: warning, Title: fmt.Sprintf("◔ The provider failed; trying again in %s", event.Wait)}
	case event.Cause == goal.ByAnswer:
		return Card{Tone: accent, Title: "● The goal goes on with your reply, for one round"}
	case event.Cause == goal.ByRound:
		return Card{Tone: accent, Title: "● Round " + roundOfLimit(g)}
	}
	return Card{Tone: accent, Title: "● Goal resumed"}
}

func auditCard(g *goal.Goal, a goal.Audited, files *Files) Card {
	var body, more page
	for _, evidence := range a.Evidence {
		more.field("Check", text.Line(evidence.Command, maxOneLine)+" "+evidence.Result())
	}
	for _, run := range redRuns(g, a) {
		if run.output != "" {
			more.field("Output", text.LastLines(run.output, outputLines))
		}
	}
	if a.Ruling != nil {
		for _, point := range a.Ruling.Points {
			more.field(point.ID+" "+string(point.Met), point.Reason)
		}
		more.field("Evaluator", a.Ruling.Model)
	}
	card := Card{Tone: failure, More: more.text()}
	switch a.Verdict() {
	case goal.Pass:
		body.gaps(a)
		body.answer(g)
		body.audit(g, a)
		body.progress(g, files)
		body.field("Next", afterPass(g))
		card.Tone = success
		card.Print = printNothing
		if len(a.Proof.Gaps) > 0 {
			card.Tone = warning
		}
		card.Title = "✓ Goal " + verifiedWords(g) + ": " + a.Summary()
		card.Body = body.text()
	case goal.Inconclusive:
		card.Tone = warning
		card.Title = "? Audit inconclusive: " + a.Summary()
	case goal.Fail:
		if a.NeedsWorker {
			return Card{Tone: muted, Title: "The audit goes on when the worker calls for it, because only then can Pi's bash tool run the tests.", More: a.Summary()}
		}
		body.failing(g, a)
		card.Body = body.text()
		card.Title = "✗ Audit failed: " + text.Line(a.Summary(), maxParagraph)
	default:
		card.Title = "✗ No audit: " + text.Line(a.Error, maxParagraph)
	}
	return card
}

func afterPass(g *goal.Goal) string {
	if len(g.Gaps()) > 0 {
		return closingGaps(g)
	}
	if g.Since != "" {
		// The diff begins where the goal was set, and so lacks the earlier work.
		return "/goal report gives the proof"
	}
	return "/goal diff shows the work, and /goal report the proof"
}
