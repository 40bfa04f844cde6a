package screen

import (
	"slices"
	"strings"

	"pi-goal/goal"
	"pi-goal/goal/ruling"
	"pi-goal/goal/suites"
	"pi-goal/internal/testrun"
	"pi-goal/internal/text"
	"pi-goal/view"
)

// This file tells the user why an audit has failed.

// whyFailed gives each reason for which an audit failed on a line of its own. It cuts none of them.
func whyFailed(g *goal.Goal, a goal.Audited) string {
	var reasons []string
	runs := view.RedRuns(g, a)
	hasFailingRow := len(runs) > 0 && runs[0].HasMessages()
	sentence, replaced := brokenTests(g, a, runs)
	for i, fault := range a.Unmet().Faults {
		// The Failing row names the tests of the first red run, with their messages.
		namesTests := fault.Kind == goal.FaultCheck && fault.Tests.Count > 0
		isInFailingRow := i == 0 && namesTests && hasFailingRow
		switch {
		case fault.Kind == replaced:
			reasons = append(reasons, sentence)
		case isInFailingRow:
			reasons = append(reasons, view.FaultForUser(goal.Fault{Kind: goal.FaultCheck, Run: fault.Run}))
		default:
			reasons = append(reasons, view.FaultForUser(fault))
		}
	}
	for _, doubt := range a.Ruling.Doubts() {
		reasons = append(reasons, doubtInWords(a.Ruling, doubt))
	}
	if a.FailsOnlyForGaps() || a.Proof.AsksForCommand {
		reasons = append(reasons, view.GapsInWords(a.Proof.OpenGaps())...)
	}
	return strings.Join(reasons, "\n")
}

// lastAudit writes why the last audit failed. It is for a goal that is still running, or has stopped for another reason.
func (p *page) lastAudit(g *goal.Goal, label string) {
	last := *g.Audits.Last
	onlyNamesOpenTasks := g.Tasks.HasOpen() && slices.EqualFunc(last.Faults, g.TaskFaults(), goal.Fault.Equal)
	if onlyNamesOpenTasks || last.NeedsWorker {
		return
	}
	if why := whyFailed(g, last); why != "" {
		p.Field(label, why)
	}
}

// objectionsBeforeDenial writes the evaluator's last objections, if it could not be asked whether they are mended.
func (p *page) objectionsBeforeDenial(g *goal.Goal) {
	last := g.Rulings.Last(goal.WholeGoal)
	if g.Audits.Last.Denied.Kind != goal.FaultNoAuditsLeft {
		return
	}
	for _, doubt := range last.Doubts() {
		p.Field("Earlier", doubtInWords(last, doubt))
	}
}

// brokenTests returns a sentence that counts the broken tests, and the kind of fault that the sentence replaces.
// The fault's own words would name the tests, which the Failing row does already.
// Both results are empty unless exactly one fault and one run are about tests.
func brokenTests(g *goal.Goal, a goal.Audited, runs []view.RedRun) (sentence string, replaces goal.FaultKind) {
	faults := g.ProofFaults(a.Proof)
	if len(faults) != 1 || len(runs) != 1 {
		return "", ""
	}
	suiteTimedOut := slices.ContainsFunc(a.Proof.Suites, func(r suites.Result) bool { return r.Run.Status == testrun.TimedOut })
	if suiteTimedOut || !runs[0].HasMessages() {
		return "", ""
	}
	tests := text.Count(len(runs[0].Failures), "test")
	hasRegression := view.HasRegression(a)
	switch {
	case runs[0].HasCrash() && hasRegression:
		// One failure to load or to build may stand for any number of tests.
		sentence = "Tests that worked before the goal now crash, or do not build or load."
	case runs[0].HasCrash():
		return "", ""
	case hasRegression && g.Tests.WasVerified():
		sentence = "Broke " + tests + " that did not fail when the goal was verified."
	case hasRegression && a.Proof.Arrived != nil:
		sentence = "Now failing: " + tests + " that worked before the goal."
	case hasRegression && g.Tests.Inherited.Exist():
		sentence = "Failing: " + tests + " that worked before this goal and the unfinished one before it."
	case hasRegression:
		sentence = "Broke " + tests + " that worked before the goal."
	case a.Proof.OriginalTests.IsRed():
		sentence = "Broke " + tests + " that worked before the goal, and changed the tests to match (--keep-tests)."
	default:
		return "", ""
	}
	return sentence, faults[0].Kind
}

// lastRedRuns is [view.RedRuns] of the last audit, if that still applies.
func lastRedRuns(g *goal.Goal) []view.RedRun {
	if !g.AuditApplies() {
		return nil
	}
	return view.RedRuns(g, *g.Audits.Last)
}

// firstFailure is [page.failedRun] for the first of runs, if there is one.
func (p *page) firstFailure(runs []view.RedRun) {
	if len(runs) > 0 {
		p.failedRun(runs[0])
	}
}

// failedRun writes a run's failing tests with the start of their messages, or else what it printed.
func (p *page) failedRun(run view.RedRun) {
	const tests, firstLines, otherLines = 3, 3, 1
	switch {
	case run.HasMessages():
		list := withShortLines(run.FailureList(tests, firstLines, otherLines))
		if run.IsOriginalTests {
			list += "\n(the original tests, run in a copy on the new code)"
		}
		p.Field("Failing", list)
	case strings.TrimSpace(run.Output) != "":
		p.Field("Output", shownOutput(run.Output))
	}
}

// shownOutput is the part of a command's output that fits a card.
func shownOutput(output string) string {
	const maxLength = 500
	return withShortLines(text.Excerpt(strings.TrimSpace(output), maxLength))
}

// withShortLines cuts each line, because a test may print a whole document as the value that it got.
func withShortLines(s string) string {
	lines := strings.Split(s, "\n")
	for i, line := range lines {
		lines[i] = text.Head(line, view.MaxOneLine)
	}
	return strings.Join(lines, "\n")
}

// doubtInWords gives a doubt with the finding or the requirement that it is about, because an ID alone means nothing to the user.
func doubtInWords(r *ruling.Ruling, doubt ruling.Doubt) string {
	says := "The evaluator says: "
	if doubt.Met != ruling.No {
		says = "The evaluator cannot tell: "
	}
	says += view.MarkedReason(doubt.Reason, doubt.Traced)
	if doubt.Finding != "" {
		return doubt.Finding + "\n  " + says
	}
	// The first requirement is the objective, which is on the screen already.
	for _, requirement := range r.Criteria[min(1, len(r.Criteria)):] {
		if requirement.ID == doubt.ID {
			return doubt.ID + " " + view.QuotedRequirement(requirement, view.MaxOneLine) + "\n  " + says
		}
	}
	return says
}
