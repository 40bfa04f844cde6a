package view

import (
	"slices"
	"strings"

	"pi-goal/goal"
	"pi-goal/goal/ruling"
	"pi-goal/goal/suites"
	"pi-goal/internal/testrun"
	"pi-goal/internal/text"
)

// This file tells the user why an audit has failed.

// faultsForUser lists why an audit failed without a ruling.
func faultsForUser(a goal.Audited) []string {
	var faults []string
	for _, fault := range a.Unmet().Faults {
		faults = append(faults, FaultForUser(fault))
	}
	return faults
}

// whyFailed gives each of an audit's reasons, whole.
func whyFailed(g *goal.Goal, a goal.Audited) string {
	var reasons []string
	runs := redRuns(g, a)
	sentence, aboutTests := brokenTests(g, a, runs)
	for i, fault := range a.Unmet().Faults {
		// The Failing row names the tests of the first red run, with their messages.
		isInFailingRow := i == 0 && fault.Kind == goal.FaultCheck && fault.Tests.Count > 0 && len(runs) > 0 && runs[0].hasMessages()
		switch {
		case fault.Kind == aboutTests:
			reasons = append(reasons, sentence)
		case isInFailingRow:
			reasons = append(reasons, FaultForUser(goal.Fault{Kind: goal.FaultCheck, Run: fault.Run}))
		default:
			reasons = append(reasons, FaultForUser(fault))
		}
	}
	for _, doubt := range a.Ruling.Doubts() {
		reasons = append(reasons, doubtForUser(a.Ruling, doubt))
	}
	if a.FailsOnlyForGaps() || a.Proof.AsksForCommand {
		reasons = append(reasons, gapsInWords(a.Proof.OpenGaps())...)
	}
	return strings.Join(reasons, "\n")
}

// lastAudit writes why the last audit failed, where that is not why the goal has stopped.
func (p *page) lastAudit(g *goal.Goal) {
	onlyNamesOpenTasks := g.Tasks.HasOpen() && slices.EqualFunc(g.Audits.Last.Faults, g.TaskFaults(), goal.Fault.Equal)
	if why := whyFailed(g, *g.Audits.Last); why != "" && !onlyNamesOpenTasks && !g.Audits.Last.NeedsWorker {
		p.field("Unmet", why)
	}
}

// brokenTests counts the broken tests in a sentence, which stands for the fault of the given kind because the Failing row has their names.
// Both are empty unless that fault is the only one about tests.
func brokenTests(g *goal.Goal, a goal.Audited, runs []redRun) (sentence string, fault goal.FaultKind) {
	faults := g.ProofFaults(a.Proof)
	isUnclear := slices.ContainsFunc(a.Proof.Suites, func(r suites.Result) bool { return r.Run.Status == testrun.TimedOut })
	if len(faults) != 1 || len(runs) != 1 || !runs[0].hasMessages() || isUnclear {
		return "", ""
	}
	tests := text.Count(len(runs[0].failures), "test")
	switch {
	case slices.ContainsFunc(runs[0].failures, testrun.Failure.IsCrash) && hasRegression(a):
		// One failure to load or to build may stand for any number of tests.
		return "Tests that worked before the goal now crash, or do not build or load.", faults[0].Kind
	case slices.ContainsFunc(runs[0].failures, testrun.Failure.IsCrash):
	case hasRegression(a) && a.Proof.Arrived != nil:
		return "Now failing: " + tests + " that worked before the goal.", faults[0].Kind
	case hasRegression(a) && g.Tests.Inherited.Exist():
		return "Failing: " + tests + " that worked before this goal and the unfinished one before it.", faults[0].Kind
	case hasRegression(a):
		return "Broke " + tests + " that worked before the goal.", faults[0].Kind
	case a.Proof.OriginalTests.IsRed():
		return "Broke " + tests + " that worked before the goal, and changed the tests to match (--keep-tests).", faults[0].Kind
	}
	return "", ""
}

func hasRegression(a goal.Audited) bool {
	return slices.ContainsFunc(a.Proof.Suites, func(r suites.Result) bool { return len(r.Broken) > 0 })
}

// A redRun is a failed command, with the failures that matter first.
type redRun struct {
	command  string
	failures []testrun.Failure
	output   string
	// isOriginalTests says that it is a trial, and so that the same command may pass in place.
	isOriginalTests bool
}

func redRunOf(e testrun.Run) redRun {
	return redRun{command: e.Command, failures: e.Tests.Failing(), output: e.Output}
}

// redRuns lists the runs for which an audit failed: checks, suites, and the original tests.
// A run that only raised a finding counts if the evaluator has not ruled that harmless.
func redRuns(g *goal.Goal, a goal.Audited) []redRun {
	var runs []redRun
	for _, evidence := range a.Evidence {
		if !evidence.Passed() {
			runs = append(runs, redRunOf(evidence))
		}
	}
	for _, result := range a.Proof.Suites {
		run := redRunOf(result.Run)
		switch {
		case len(result.Broken) > 0:
			run.failures = result.Broken
			runs = append(runs, run)
		case result.Run.IsRed() && (objectsTo(a, ruling.AboutSuite) || isInDoubt(a, result)):
			runs = append(runs, run)
		}
	}
	if c := a.Proof.OriginalTests; c.IsRed() && (g.KeepTests || objectsTo(a, ruling.AboutOriginalTests)) {
		trial, _ := g.Tests.LastTrial(testrun.OnOriginalTests, c.Command)
		runs = append(runs, redRun{command: c.Command, failures: c.Failures, output: trial.Output, isOriginalTests: true})
	}
	return runs
}

// isInDoubt reports whether a suite's failures may be regressions, for all that the audit has seen.
func isInDoubt(a goal.Audited, result suites.Result) bool {
	return slices.ContainsFunc(a.Proof.OpenGaps(), func(gap suites.Gap) bool {
		return gap.Command == result.Run.Command && !gap.NeedsCommand()
	})
}

// objectsTo reports whether the evaluator has objected to a finding that such a run raised.
func objectsTo(a goal.Audited, source ruling.FindingSource) bool {
	return a.Ruling != nil && slices.ContainsFunc(a.Ruling.Findings, func(f ruling.Finding) bool {
		met := a.Ruling.Point(f.ID).Met
		return f.About == source && (met == ruling.No || met == ruling.Unknown)
	})
}

// hasMessages reports whether the failures say enough without the raw output.
func (r redRun) hasMessages() bool {
	return slices.ContainsFunc(r.failures, func(f testrun.Failure) bool { return f.Message != "" })
}

// failureList gives the first few failures with the start of their messages: so many lines of the first, and so many of the others.
func (r redRun) failureList(count, firstLines, otherLines int) string {
	var list page
	lines := firstLines
	for _, failure := range r.failures[:min(len(r.failures), count)] {
		list.line("%s", failure.Title())
		if failure.Message != "" {
			message := strings.Split(failure.Message, "\n")
			list.line("%s", text.Indent(strings.Join(message[:min(len(message), lines)], "\n"), "  "))
		}
		lines = otherLines
	}
	if more := len(r.failures) - count; more > 0 {
		list.line("… and %d more", more)
	}
	return list.text()
}

// lastRedRuns is [redRuns] of the last audit, if that still applies.
func lastRedRuns(g *goal.Goal) []redRun {
	if !g.AuditApplies() {
		return nil
	}
	return redRuns(g, *g.Audits.Last)
}

// firstFailure is [page.failedRun] for the first of runs, if there is one.
func (p *page) firstFailure(runs []redRun) {
	if len(runs) > 0 {
		p.failedRun(runs[0])
	}
}

// failedRun writes a run's failing tests with the start of their messages, or else what it printed.
func (p *page) failedRun(run redRun) {
	const tests, firstLines, otherLines = 3, 3, 1
	switch {
	case run.hasMessages():
		list := withShortLines(run.failureList(tests, firstLines, otherLines))
		if run.isOriginalTests {
			list += "\n(the original tests, run in a copy on the new code)"
		}
		p.field("Failing", list)
	case strings.TrimSpace(run.output) != "":
		p.field("Output", shownOutput(run.output))
	}
}

// shownOutput is the part of a command's output that fits a card.
func shownOutput(output string) string {
	return withShortLines(text.Excerpt(strings.TrimSpace(output), cardOutput))
}

// withShortLines cuts each line, because a test may print a whole document as the value that it got.
func withShortLines(s string) string {
	lines := strings.Split(s, "\n")
	for i, line := range lines {
		lines[i] = text.Head(line, maxOneLine)
	}
	return strings.Join(lines, "\n")
}
