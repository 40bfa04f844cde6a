package view

import (
	"cmp"
	"strings"

	"pi-goal/goal"
	"pi-goal/goal/ruling"
	"pi-goal/goal/task"
	"pi-goal/internal/text"
)

// This file says how a run has ended, for its closing card, the status and a headless run.

// Outcome is the last word of a headless run. files is nil if they are not known.
// Scripts read its last line, so that keeps its form from release to release.
func Outcome(g *goal.Goal, files *Files) string {
	if g == nil {
		return "There is no goal."
	}
	var p page
	if g.State == goal.Complete {
		p.pass(g, "")
		p.progress(g, Live{Files: files})
		if len(g.Gaps()) > 0 {
			p.line("Goal %s: %s", passInWords(g, nil), summaryOf(*g.Audits.Last))
		} else {
			p.line("Goal verified and complete: %s", summaryOf(*g.Audits.Last))
		}
		return p.text()
	}
	p.stop(g, files, lastRedRuns(g))
	p.openTaskIDs(g)
	p.progress(g, Live{Files: files})
	// Under --audit-only the caller is most likely a CI job, where nobody can type.
	if !g.AuditOnly {
		p.field("Next", nextStep(g))
	}
	p.line("Goal not complete: %s.", standstillOf(g).reason)
	return p.text()
}

// passInWords is how every headline says that a goal has passed. files is nil if they are not known.
func passInWords(g *goal.Goal, files *Files) string {
	gaps := g.Gaps()
	switch {
	case hasChangedSincePass(g, files):
		return "verified, but changed since"
	case len(gaps) == 0:
		return "verified"
	case gaps[0].Accepted:
		return "verified, with " + text.Count(len(gaps), "accepted gap")
	}
	return "verified, with " + text.Count(len(gaps), "gap")
}

// gapsLeft says why an audit that the evaluator has passed is no pass.
func gapsLeft(a goal.Audited) string {
	return "the tests leave " + text.Count(len(a.Proof.OpenGaps()), "gap")
}

var reasonWords = map[goal.Reason]string{
	goal.StopUser:         "paused",
	goal.StopBudget:       "out of budget",
	goal.StopAborted:      "the run was aborted",
	goal.StopInterrupted:  "interrupted",
	goal.StopProvider:     "the model's provider failed",
	goal.StopAuditError:   "the audit has no verdict",
	goal.StopInconclusive: "the evaluator cannot tell",
	goal.StopBlocked:      "the work is blocked",
	goal.StopStalled:      "the work has stalled",
	goal.StopMaxRounds:    "out of rounds",
	goal.StopUnmet:        "the round has ended",
}

// stopInWords is how every headline says why a goal has stopped.
func stopInWords(g *goal.Goal) string {
	switch reason := standstillOf(g).reason; {
	case reason == goal.StopInconclusive && g.AwaitsAcceptance():
		return gapsLeft(*g.Audits.Last)
	case reason == goal.StopUnmet && stoppedOnAudit(g):
		return "the audit failed"
	case reason == goal.StopUnmet && stoppedOnOpenTasks(g):
		return "tasks are still open"
	case reason == goal.StopBlocked && g.Worker.Handover != "":
		return "the worker has a question"
	case reason == goal.StopBlocked && g.Worker.Proposal != nil:
		return "the worker has a proposal"
	default:
		return reasonWords[reason]
	}
}

// stoppedOnAudit reports whether what the last audit left unmet is why the goal has stopped.
func stoppedOnAudit(g *goal.Goal) bool {
	reason := standstillOf(g).reason
	isForUnmet := reason == goal.StopUnmet || reason == goal.StopMaxRounds || reason == goal.StopInconclusive
	return isForUnmet && g.AuditApplies() && !g.Tasks.HasOpen()
}

// stoppedOnOpenTasks reports whether the stop's record only lists the open tasks.
func stoppedOnOpenTasks(g *goal.Goal) bool {
	reason := standstillOf(g).reason
	return (reason == goal.StopUnmet || reason == goal.StopMaxRounds) && g.Tasks.HasOpen() && !g.Draft && !g.Values.IsUndone(g.Rounds)
}

// stopDetail is what the stop adds to its headline and to the rows below that. It may be empty.
func stopDetail(g *goal.Goal) string {
	now := standstillOf(g)
	headlineSaysWhy := now.reason == goal.StopUser || now.reason == goal.StopBudget || now.reason == goal.StopAborted
	rowsSayWhy := stoppedOnAudit(g) || stoppedOnOpenTasks(g)
	switch {
	case !now.isAsStored:
		return now.words
	case now.reason == goal.StopMaxRounds && rowsSayWhy:
		return text.FirstLine(now.words)
	case headlineSaysWhy, rowsSayWhy:
		return ""
	case now.reason == goal.StopBlocked && (g.Worker.Handover != "" || g.Stop.Kind == goal.WhyProposal):
		return ""
	}
	return now.words
}

// stop writes why the goal has stopped, and what its last audit left unmet. It explains the first of the given runs.
func (p *page) stop(g *goal.Goal, files *Files, failed []redRun) {
	why := stopDetail(g)
	if stoppedOnAudit(g) && !g.AwaitsAcceptance() {
		why = strings.TrimSpace(why + "\n" + whyFailed(g, *g.Audits.Last))
	}
	if why != "" {
		p.field("Why", why)
	}
	p.openProposal(g)
	if g.Worker.Handover != "" {
		p.field("Question", g.Worker.Handover)
	}
	if g.AwaitsAcceptance() && !isPastAccepting(g, Live{Files: files}) {
		// The user is to decide, and so is shown all that a pass would show.
		p.pass(g, "The evaluator has passed the work: "+summaryOf(*g.Audits.Last))
	} else if g.AuditApplies() {
		if !stoppedOnAudit(g) {
			p.lastAudit(g)
		}
		p.firstFailure(failed)
		p.itemRulings(g.Audits.Last.Ruling)
		p.otherCauses(g, *g.Audits.Last)
	}
	if current := g.Timeline.Current(); current.Changed > 0 && !areJudged(g, files) {
		p.field("Proof", "none: no audit has judged these files")
	}
}

// areJudged reports whether an audit has judged the files as they were last seen. files may be nil.
func areJudged(g *goal.Goal, files *Files) bool {
	current := g.Timeline.Current()
	hasChangedSince := files != nil && cmp.Or(files.Fingerprint, current.Fingerprint) != current.Fingerprint
	return g.Audits.OfCheckpoint(current).Score.Verdict != "" && !hasChangedSince
}

// openTaskIDs counts the tasks, and names those that are open.
func (p *page) openTaskIDs(g *goal.Goal) {
	if g.Tasks.Len() == 0 {
		return
	}
	tasks := tasksDone(g) + " done"
	if open := g.Tasks.Open(); len(open) > 0 {
		tasks += "; open: " + text.List(task.IDs(open), ", ", someItems)
	}
	p.field("Tasks", tasks)
}

// pass writes what the audit that passed has and has not proven, and every finding. remarks are the evaluator's, and may be empty.
func (p *page) pass(g *goal.Goal, remarks string) {
	a := *g.Audits.Last
	p.gaps(a.Proof.Gaps)
	if len(g.Tests.AcceptedRed) > 0 {
		p.field("Accepted", "You had these count as red before the goal, whether or not they were: "+listOfTests(g.Tests.AcceptedRed.All()))
	}
	if answer := judgedAnswer(g); answer != "" {
		p.field("Answer", answer)
	}
	if proof := proven(g, a); proof != "" {
		p.field("Proof", proof)
	}
	p.itemRulings(a.Ruling)
	if remarks != "" {
		p.field("Remarks", remarks)
	}
	p.harmlessFindings(a)
}

// harmlessFindings writes what the evaluator has let pass, and what the audit could not see.
func (p *page) harmlessFindings(a goal.Audited) {
	if a.Ruling != nil {
		for _, finding := range a.Ruling.Findings {
			if point := a.Ruling.Point(finding.ID); point.Met == ruling.Yes {
				p.field("Finding", finding.Text+"\nRuled harmless: "+point.Reason)
			}
		}
	}
	if a.Blind != "" {
		p.field("Caution", a.Blind)
	}
}

// judgedAnswer returns the worker's note, where the last audit ruled on it.
func judgedAnswer(g *goal.Goal) string {
	if g.Audits.Last == nil || g.Audits.Last.Basis.Claim == "" {
		return ""
	}
	return g.Worker.Answer
}

// progress writes the files that changed, each round's result, and the cost.
func (p *page) progress(g *goal.Goal, live Live) {
	p.changedFiles(g, live.Files)
	if g.HasMeasure() {
		p.values(g)
	} else if rounds := roundsInBrief(g); rounds != "" {
		p.field("Rounds", rounds)
	}
	if areJudged(g, live.Files) {
		p.betterRound(g)
	}
	p.field("Spent", spent(g, live.Now))
}

// EndNotStored warns that a run has ended, and that the session does not say so.
func EndNotStored(cause error) string {
	return "The goal's run has stopped: " + text.Line(cause.Error(), maxSentence) + ".\nOnce the session can be written again: /goal resume"
}

// StoppedAfterPass says, in a whole line, why a worker was stopped although its goal had passed.
func StoppedAfterPass(limit goal.Stop) string {
	reached := spentBudgets(limit.Budget)
	if limit.Overlong {
		reached = text.Count(goal.MaxReplies, "request")
	}
	return "The goal stays verified. The rest of its run was stopped at " + reached + ".\n"
}
