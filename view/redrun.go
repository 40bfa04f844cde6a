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

// This file picks out the runs for which an audit has failed.

func HasRegression(a goal.Audited) bool {
	return slices.ContainsFunc(a.Proof.Suites, func(r suites.Result) bool { return len(r.Broken) > 0 })
}

// A RedRun is a failed command, with the failures that matter first.
type RedRun struct {
	Command  string
	Failures []testrun.Failure
	Output   string
	// IsOriginalTests says that it is a trial, and so that the same command may pass in place.
	IsOriginalTests bool
}

func RedRunOf(e testrun.Run) RedRun {
	return RedRun{Command: e.Command, Failures: e.Tests.Failing(), Output: e.Output}
}

// RedRuns lists the runs for which an audit failed: checks, suites, and the original tests.
// A run that only raised a finding counts if the evaluator has not ruled that harmless.
func RedRuns(g *goal.Goal, a goal.Audited) []RedRun {
	var runs []RedRun
	for _, evidence := range a.Evidence {
		if !evidence.Passed() {
			runs = append(runs, RedRunOf(evidence))
		}
	}
	for _, result := range a.Proof.Suites {
		run := RedRunOf(result.Run)
		switch {
		case len(result.Broken) > 0:
			run.Failures = result.Broken
			runs = append(runs, run)
		case result.Run.IsRed() && (objectsTo(a, ruling.AboutSuite) || isInDoubt(a, result)):
			runs = append(runs, run)
		}
	}
	if c := a.Proof.OriginalTests; c.IsRed() && (g.KeepTests || objectsTo(a, ruling.AboutOriginalTests)) {
		trial, _ := g.Tests.LastTrial(testrun.OnOriginalTests, c.Command)
		runs = append(runs, RedRun{Command: c.Command, Failures: c.Failures, Output: trial.Output, IsOriginalTests: true})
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

// HasMessages reports whether the failures say enough without the raw output.
func (r RedRun) HasMessages() bool {
	return slices.ContainsFunc(r.Failures, func(f testrun.Failure) bool { return f.Message != "" })
}

// FailureList gives the first few failures with the start of their messages: so many lines of the first, and so many of the others.
func (r RedRun) FailureList(count, firstLines, otherLines int) string {
	var list Page
	lines := firstLines
	for _, failure := range r.Failures[:min(len(r.Failures), count)] {
		list.Line("%s", failure.Title())
		if failure.Message != "" {
			message := strings.Split(failure.Message, "\n")
			list.Line("%s", text.Indent(strings.Join(message[:min(len(message), lines)], "\n"), "  "))
		}
		lines = otherLines
	}
	if more := len(r.Failures) - count; more > 0 {
		list.Line("… and %d more", more)
	}
	return list.Text()
}
