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

// whyFailed gives each of an audit's reasons, whole.
func whyFailed(g *goal.Goal, a goal.Audited) string {
	var reasons []string
	runs := view.RedRuns(g, a)
	sentence, aboutTests := brokenTests(g, a, runs)
	for i, fault := range a.Unmet().Faults {
		// The Failing row names the tests of the first red run, with their messages.
		isInFailingRow := i == 0 && fault.Kind == goal.FaultCheck && fault.Tests.Count > 0 && len(runs) > 0 && runs[0].HasMessages()
		switch {
		case fault.Kind == aboutTests:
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

// lastAudit writes why the last audit failed, where that is not why the goal has stopped.
func (p *page) lastAudit(g *goal.Goal) {
	onlyNamesOpenTasks := g.Tasks.HasOpen() && slices.EqualFunc(g.Audits.Last.Faults, g.TaskFaults(), goal.Fault.Equal)
	if why := whyFailed(g, *g.Audits.Last); why != "" && !onlyNamesOpenTasks && !g.Audits.Last.NeedsWorker {
		p.Field("Unmet", why)
	}
}

// brokenTests counts the broken tests in a sentence, which stands for the fault of the given kind because the Failing row has their names.
// Both are empty unless that fault is the only one about tests.
func brokenTests(g *goal.Goal, a goal.Audited, runs []view.RedRun) (sentence string, fault goal.FaultKind) {
	faults := g.ProofFaults(a.Proof)
	isUnclear := slices.ContainsFunc(a.Proof.Suites, func(r suites.Result) bool { return r.Run.Status == testrun.TimedOut })
	if len(faults) != 1 || len(runs) != 1 || !runs[0].HasMessages() || isUnclear {
		return "", ""
	}
	tests := text.Count(len(runs[0].Failures), "test")
	switch {
	case slices.ContainsFunc(runs[0].Failures, testrun.Failure.IsCrash) && view.HasRegression(a):
		// One failure to load or to build may stand for any number of tests.
		return "Tests that worked before the goal now crash, or do not build or load.", faults[0].Kind
	case slices.ContainsFunc(runs[0].Failures, testrun.Failure.IsCrash):
	case view.HasRegression(a) && a.Proof.Arrived != nil:
		return "Now failing: " + tests + " that worked before the goal.", faults[0].Kind
	case view.HasRegression(a) && g.Tests.Inherited.Exist():
		return "Failing: " + tests + " that worked before this goal and the unfinished one before it.", faults[0].Kind
	case view.HasRegression(a):
		return "Broke " + tests + " that worked before the goal.", faults[0].Kind
	case a.Proof.OriginalTests.IsRed():
		return "Broke " + tests + " that worked before the goal, and changed the tests to match (--keep-tests).", faults[0].Kind
	}
	return "", ""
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

// doubtInWords says what a point is about, because its ID alone means nothing to the user.
func doubtInWords(r *ruling.Ruling, doubt ruling.Doubt) string {
	says := "The evaluator says: "
	if doubt.Met != ruling.No {
		says = "The evaluator cannot tell: "
	}
	says += view.MarkedReason(doubt.Reason, doubt.Traced)
	if doubt.Finding != "" {
		return doubt.Finding + "\n  " + says
	}
	// The first requirement is the objective, which the user has in view.
	for _, requirement := range r.Criteria[min(1, len(r.Criteria)):] {
		if requirement.ID == doubt.ID {
			return doubt.ID + " “" + text.Line(requirement.Text, view.MaxOneLine) + "”\n  " + says
		}
	}
	return says
}
