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

// HasRegression reports whether a test that worked before the goal has failed in the audit.
func HasRegression(a goal.Audited) bool {
	return slices.ContainsFunc(a.Proof.Suites, func(r suites.Result) bool { return len(r.Broken) > 0 })
}

// A RedRun is a command that has failed. If it has regressions, Failures holds only those.
type RedRun struct {
	Command  string
	Failures []testrun.Failure
	Output   string
	// IsOriginalTests says that the original tests were run in a copy. The same command may pass in the project itself.
	IsOriginalTests bool
}

// RedRunOf returns what is shown of a run that has failed.
func RedRunOf(run testrun.Run) RedRun {
	return RedRun{Command: run.Command, Failures: run.Tests.Failing(), Output: run.Output}
}

// RedRuns lists the runs for which an audit failed: checks, suites, and the original tests.
// A red run that only led to a finding is left out if the evaluator has ruled the finding harmless.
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
	if original := a.Proof.OriginalTests; original.IsRed() && (g.KeepTests || objectsTo(a, ruling.AboutOriginalTests)) {
		trial, _ := g.Tests.LastTrial(testrun.OnOriginalTests, original.Command)
		runs = append(runs, RedRun{Command: original.Command, Failures: original.Failures, Output: trial.Output, IsOriginalTests: true})
	}
	return runs
}

// RedRunsOfGaps lists the failed runs of the commands for which proof is missing. They show the cause, such as a package that is not installed.
func RedRunsOfGaps(a goal.Audited) []RedRun {
	var runs []RedRun
	for _, result := range a.Proof.Suites {
		hasGap := slices.ContainsFunc(a.Proof.OpenGaps(), func(gap suites.Gap) bool { return gap.Command == result.Run.Command })
		if hasGap && result.Run.Status == testrun.Failed {
			runs = append(runs, RedRunOf(result.Run))
		}
	}
	return runs
}

// isInDoubt reports whether the audit could not tell if the work caused a suite's failures.
func isInDoubt(a goal.Audited, result suites.Result) bool {
	return slices.ContainsFunc(a.Proof.OpenGaps(), func(gap suites.Gap) bool {
		return gap.Command == result.Run.Command && !gap.NeedsCommand()
	})
}

// objectsTo reports whether the evaluator has upheld, or could not decide, a finding from the given source.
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

// HasCrash reports whether some tests crashed, or did not build or load.
func (r RedRun) HasCrash() bool { return slices.ContainsFunc(r.Failures, testrun.Failure.IsCrash) }

// FailureList lists up to count failures, each with the start of its message.
// It shows up to firstLines lines of the first message, and up to otherLines of each later one.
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
