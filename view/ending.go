package view

import (
	"slices"
	"strings"

	"pi-goal/goal"
	"pi-goal/internal/text"
)

// This file says how a run has ended, for its closing card and for a headless run.

// OutcomeWith is the last word of a headless run. files is nil if they are not known.
func OutcomeWith(g *goal.Goal, files *Files) string {
	if g == nil {
		return "There is no goal."
	}
	var p page
	if g.State == goal.Complete {
		p.gaps(*g.Audit)
		p.answer(g)
		p.audit(g, *g.Audit)
		p.progress(g, files)
		if len(g.Gaps()) > 0 {
			p.line("Goal %s: %s", verifiedWords(g), g.Audit.Summary())
		} else {
			p.line("Goal verified and complete: %s", g.Audit.Summary())
		}
		return p.text()
	}
	p.stop(g, files)
	if g.AuditApplies() {
		p.rawOutput(g, *g.Audit)
	}
	// Under --audit-only the caller is most likely a CI job, where nobody can type.
	if !g.AuditOnly {
		p.field("Next", nextCommand(g))
	}
	p.line("Goal not complete: %s.", stopOf(g).Reason)
	return p.text()
}

// progress writes the files that changed, each round's result, and the cost.
func (p *page) progress(g *goal.Goal, files *Files) {
	p.changedFiles(g, files)
	if rounds := roundsInBrief(g); rounds != "" {
		p.field("Rounds", rounds)
	}
	p.values(g)
	p.betterRound(g)
	p.field("Spent", spent(g, Live{}))
}

// stop writes why the goal stopped, and how far the work has got.
func (p *page) stop(g *goal.Goal, files *Files) {
	questionIsWhy := g.Handover != "" && stopOf(g).Reason == goal.StopBlocked
	if !questionIsWhy {
		p.field("Why", whyStopped(g))
	}
	p.openProposal(g)
	if g.Handover != "" {
		p.field("Question", g.Handover)
	}
	if g.AuditApplies() {
		p.itemRulings(g.Audit.Ruling)
		p.failing(g, *g.Audit)
		p.otherCauses(g, *g.Audit)
	}
	if len(g.Tasks) > 0 {
		tasks := tasksDone(g) + " done"
		if open := g.Open(); len(open) > 0 {
			tasks += "; open: " + text.List(goal.IDs(open), ", ", someItems)
		}
		p.field("Tasks", tasks)
	}
	if current := g.CurrentCheckpoint(); current.Changed > 0 && current.Score.Verdict == "" {
		p.field("Proof", "none: no audit has judged these files")
	}
	p.progress(g, files)
}

// whyStopped is the stop's detail, with a failed audit put into the user's words.
func whyStopped(g *goal.Goal) string {
	stop := stopOf(g)
	if !stoppedOnAudit(g) {
		return stop.Detail
	}
	var why page
	if stop.Reason == goal.StopMaxRounds {
		usedUp, _, _ := strings.Cut(stop.Detail, "\n")
		why.line("%s", usedUp)
	}
	for _, reason := range unmetForUser(g, *g.Audit) {
		why.line("%s", reason)
	}
	return text.Head(why.text(), replyUnmet)
}

// stoppedOnAudit reports whether what the last audit left unmet is why the goal has stopped.
func stoppedOnAudit(g *goal.Goal) bool {
	reason := stopOf(g).Reason
	isForUnmet := reason == goal.StopUnmet || reason == goal.StopMaxRounds || reason == goal.StopInconclusive
	return isForUnmet && g.AuditApplies() && !g.HasOpen()
}

// unmetForUser leaves the names of failing tests to the field that gives them with their messages.
func unmetForUser(g *goal.Goal, a goal.Audited) []string {
	if broken := brokenTests(g, a); broken != "" {
		return []string{broken}
	}
	unmet := a.Unmet()
	if a.Ruling == nil {
		return unmet
	}
	doubts := slices.DeleteFunc(slices.Clone(a.Ruling.Points), func(p goal.Point) bool { return !p.IsDoubt() })
	for i, point := range doubts {
		if point.ID == "R1" && point.Met == goal.No {
			unmet[i] = "The evaluator says: " + point.MarkedReason()
		}
	}
	return unmet
}

// brokenTests counts the broken tests in a sentence. It is empty unless they are all that is wrong, and each has a name.
func brokenTests(g *goal.Goal, a goal.Audited) string {
	runs := redRuns(g, a)
	onlyTestsFailed := len(a.Faults) == 1 && len(g.ProofFaults(a.Proof)) == 1
	if !onlyTestsFailed || len(runs) == 0 || !runs[0].hasMessages() {
		return ""
	}
	tests := text.Count(len(runs[0].failures), "test")
	switch {
	case slices.ContainsFunc(a.Proof.Suites, func(r goal.SuiteResult) bool { return r.NoOriginal != "" || r.Run.TimedOut }):
	case slices.ContainsFunc(runs[0].failures, goal.TestFailure.IsCrash):
	case hasRegression(a) && a.Proof.Arrived != nil:
		return "Now failing: " + tests + " that worked before the goal."
	case hasRegression(a):
		return "Broke " + tests + " that worked before the goal."
	case a.Proof.OriginalTests.IsRed():
		return "Broke " + tests + " that worked before the goal, and changed the tests to match (--keep-tests)."
	}
	return ""
}
