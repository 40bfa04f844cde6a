package screen

import (
	"cmp"
	"fmt"
	"strings"

	"pi-goal/goal"
	"pi-goal/goal/ruling"
	"pi-goal/goal/suites"
	"pi-goal/goal/task"
	"pi-goal/internal/text"
	"pi-goal/view"
)

// This file says how a run has ended, for its closing card, the status and a headless run.

// Outcome is what a headless run prints as it ends. files is nil if they are not known.
// Scripts read its last line, so the form of that line must not change from release to release.
func Outcome(g *goal.Goal, files *view.Files) string {
	if g == nil {
		return "There is no goal."
	}
	var p page
	p.Line("%s", phaseOf(g, Live{}).headline(g))
	if g.State == goal.Complete {
		p.pass(g, "")
		p.progress(g, Live{Files: files})
		p.Line("Goal %s: %s", passForScripts(g.Gaps()), view.AuditSummary(*g.Audits.Last))
		return p.Text()
	}
	p.stop(g, files, lastRedRuns(g))
	p.openTaskIDs(g)
	p.progress(g, Live{Files: files})
	// Under --audit-only the caller is most likely a CI job, where nobody can type.
	if !g.AuditOnly {
		p.Field("Next", nextStep(g))
	}
	p.Line("Goal not complete: %s.", view.StandstillOf(g).Reason)
	return p.Text()
}

// passForScripts is how the last line of [Outcome] says that a goal has passed.
func passForScripts(gaps []suites.Gap) string {
	switch {
	case len(gaps) == 0:
		return "verified and complete"
	case gaps[0].Accepted:
		return "verified, with " + text.Count(len(gaps), "accepted gap")
	}
	return "verified, with " + text.Count(len(gaps), "gap")
}

// stop writes why the goal has stopped, and what its last audit left unmet. Of the failed runs, it shows the first.
func (p *page) stop(g *goal.Goal, files *view.Files, failed []view.RedRun) {
	last := g.Audits.Last
	areUnjudged := g.Timeline.Current().Changed > 0 && !view.AreFilesJudged(g, files)
	why := view.StopDetail(g)
	if view.StoppedOnAudit(g) && !g.AwaitsAcceptance() {
		why = strings.TrimSpace(why + "\n" + whyFailed(g, *last))
	}
	if why != "" {
		p.Field("Why", why)
	}
	p.openProposal(g)
	if g.Worker.Handover != "" {
		p.Field("Question", g.Worker.Handover)
	}
	if g.AwaitsAcceptance() && !isTooLateToAccept(g, Live{Files: files}) {
		// The user must decide whether to accept the gaps, and so is shown all that a pass would show.
		p.pass(g, "The evaluator has passed the work: "+view.AuditSummary(*last))
	} else if g.AuditApplies() {
		switch {
		case view.StoppedOnAudit(g):
		case areUnjudged:
			p.lastAudit(g, "Earlier")
		default:
			p.lastAudit(g, "Unmet")
		}
		p.firstFailure(failed)
		p.objectionsBeforeDenial(g)
		p.itemRulings(last.Ruling)
		p.otherCauses(g, *last)
	}
	if areUnjudged {
		p.Field("Proof", "none: no audit has judged these files")
	}
}

// openTaskIDs counts the tasks, and names those that are open.
func (p *page) openTaskIDs(g *goal.Goal) {
	if g.Tasks.Len() == 0 {
		return
	}
	tasks := view.TasksDone(g) + " done"
	if open := g.Tasks.Open(); len(open) > 0 {
		tasks += "; open: " + text.List(task.IDs(open), ", ", view.SomeItems)
	}
	p.Field("Tasks", tasks)
}

// pass writes what the audit that passed has and has not proven, and every finding. summary is the evaluator's, and may be empty.
func (p *page) pass(g *goal.Goal, summary string) {
	a := *g.Audits.Last
	p.gaps(a.Proof.Gaps)
	p.firstFailure(view.RedRunsOfGaps(a))
	if len(g.Tests.AcceptedRed) > 0 {
		p.Field("Accepted", "You let these tests fail, whether or not they failed before the goal: "+view.ListOfTests(g.Tests.AcceptedRed.All()))
	}
	if answer := view.JudgedAnswer(g); answer != "" {
		p.Field("Answer", answer)
	}
	if proof := view.PartsOfProof(g, a); len(proof) > 0 {
		p.Field("Proof", strings.Join(proof, "\n"))
	}
	p.itemRulings(a.Ruling)
	if summary != "" {
		p.Field("Summary", summary)
	}
	p.harmlessFindings(a)
}

// harmlessFindings writes what the evaluator has let pass, and what the audit could not see.
func (p *page) harmlessFindings(a goal.Audited) {
	if a.Ruling != nil {
		for _, remark := range a.Ruling.Remarks {
			p.Field("Remark", remark)
		}
		for _, finding := range a.Ruling.Findings {
			if point := a.Ruling.Point(finding.ID); point.Met == ruling.Yes {
				p.Field("Flagged", finding.Text+"\nThe evaluator finds that harmless: "+point.Reason)
			}
		}
	}
	if a.Blind != "" {
		p.Field("Caution", a.Blind)
	}
}

// progress writes the files that changed, each round's result, and the cost.
func (p *page) progress(g *goal.Goal, live Live) {
	p.changedFiles(g, live.Files)
	if g.HasMeasure() {
		p.values(g)
	} else if rounds := roundsInBrief(g); rounds != "" {
		p.Field("Rounds", rounds)
	}
	if view.AreFilesJudged(g, live.Files) {
		p.betterRound(g)
	}
	p.Field("Spent", view.TotalSpent(g, live.Now))
}

// openProposal writes the proposal that waits for the user, if there is one.
func (p *page) openProposal(g *goal.Goal) {
	if g.Worker.Proposal == nil {
		return
	}
	if !view.StoppedOnProposal(g) {
		p.Field("Proposed", "by the worker; it counts only once you accept it")
	}
	p.Proposal(*g.Worker.Proposal)
}

// changedFiles names the first few changed files. It writes nothing if they are not known.
func (p *page) changedFiles(g *goal.Goal, files *view.Files) {
	if files == nil || files.Unlisted {
		return
	}
	p.Field("Files", cmp.Or(text.List(view.FileNames(view.OwnChanges(g, files)), ", ", view.FewItems), "none changed"))
}

// betterRound names an earlier checkpoint that did better than the last audit, and says why it did not pass either.
func (p *page) betterRound(g *goal.Goal) {
	c, found := g.BetterCheckpoint()
	if !found {
		return
	}
	score := g.Audits.OfCheckpoint(c).Score
	lacked := view.ScoreInWords(score)
	if score.Summary != "" {
		lacked = "the evaluator said: " + text.Line(score.Summary, view.MaxOneLine)
	}
	p.Field("Better", fmt.Sprintf("round %d (checkpoint %s); %s\nto put it back: /goal restore %[2]s", c.Round, c.ID, lacked))
}

// GapLabel returns the label of a gap's row, which says whether the user has accepted the gap.
func GapLabel(gap suites.Gap) string {
	if gap.Accepted {
		return "Accepted"
	}
	return notProvenLabel
}

func (p *page) gaps(gaps []suites.Gap) {
	for _, gap := range gaps {
		p.Field(GapLabel(gap), view.GapInWords(gap))
	}
}

// itemRulings writes how many requirements are met, and which items were left out. The ruling may be nil.
func (p *page) itemRulings(r *ruling.Ruling) {
	if r == nil {
		return
	}
	if met := view.CountMet(r); met != "" {
		p.Field("Required", met)
	}
	if skipped := view.SkippedItems(r); len(skipped) > 0 {
		p.Field("Left out", text.List(skipped, "\n", view.FewItems))
	}
}
