package audit

import (
	"io/fs"
	"slices"
	"time"

	"pi-goal/audit/internal/proof"
	"pi-goal/goal"
	"pi-goal/internal/project"
	"pi-goal/internal/testrun"
	"pi-goal/internal/text"
)

// This file turns what a runner reported into what is judged and stored.

// How much of a runner's results is kept. Past the first limit, a run cannot be compared with another.
const (
	maxFailures = 2000
	maxPassing  = 10_000 // names that are stored; past this the counts have to do
	maxMessages = 20
	maxMessage  = 600 // characters
	maxTestName = 300 // characters
)

// noRunner stands for the runner of a command that is known to run no test.
const noRunner = "none"

// fileClockSlack allows for file times being coarser than the clock.
const fileClockSlack = 20 * time.Millisecond

// junitReports reads the XML reports that have been written since a command began.
func junitReports(disk fs.FS, patterns []string, began time.Time) (reports [][]byte) {
	for _, pattern := range patterns {
		names, _ := fs.Glob(disk, pattern)
		for _, name := range names {
			info, err := fs.Stat(disk, name)
			if err != nil || info.ModTime().Before(began.Add(-fileClockSlack)) {
				continue
			}
			// A report that cannot be read is empty, and the printed output is then used.
			content, _ := fs.ReadFile(disk, name)
			reports = append(reports, content)
		}
	}
	return reports
}

// testResultsOf returns what an execution shows of tests, or nil if it shows no sign of one.
func testResultsOf(c command, done execution, tree project.Tree) *testrun.Report {
	report := done.report
	if report.Runner == "" {
		if c.author == goal.ByProject && done.exit == 0 && done.steps.RunNoTest() {
			return &testrun.Report{Runner: noRunner}
		}
		return nil
	}
	if done.exit == 0 && !c.isSuite {
		// A check is its exit code, so what looks like a failure in a green one is something that it printed.
		report.Failures = nil
		report.Failed = 0
		report.Unexplained = false
	}
	results := &testrun.Report{
		Runner:      report.Runner,
		Passed:      report.Passed,
		Failed:      report.Failed,
		Skipped:     report.Skipped,
		Ran:         report.Ran,
		Unexplained: done.isCut || report.Unexplained || len(report.Failures) > maxFailures,
		Passing:     testrun.Passes{},
	}
	if isRed := done.exit != 0 || len(report.Failures) > 0; isRed {
		results.Finished = done.steps.AllReported(tree, report)
	}
	results.Passing = report.Passing
	for _, failure := range report.Failures[:min(len(report.Failures), maxFailures)] {
		results.Failures = append(results.Failures, testrun.Failure{
			TestID:  failure.TestID,
			Message: text.Head(failure.Message, maxMessage),
		})
	}
	return results
}

// forStorage returns results without the names of passed tests, and with only the first messages.
func forStorage(results *testrun.Report) *testrun.Report {
	if results == nil {
		return nil
	}
	stored := *results
	stored.Passing = nil
	stored.Failures = withFirstMessages(results.Failures)
	return &stored
}

// forStorageAsBefore is forStorage for a run on the original files, which later audits compare with by name.
func forStorageAsBefore(results *testrun.Report) *testrun.Report {
	stored := forStorage(results)
	if stored != nil && results.Passed <= maxPassing && len(results.Passing) > 0 {
		stored.Passing = results.Passing
	}
	return stored
}

func withFirstMessages(failures []testrun.Failure) []testrun.Failure {
	failures = slices.Clone(failures)
	for i := maxMessages; i < len(failures); i++ {
		failures[i].Message = ""
	}
	return failures
}

// runOf returns a run in place as the proof reads it.
func runOf(e goal.Evidence) proof.Run {
	run := proof.Run{Exit: e.Exit, TimedOut: e.TimedOut, Tests: e.Tests, Missing: testrun.LacksProgram(e.Exit, e.Output)}
	if e.Problem != "" && !e.TimedOut {
		run.NotRun = "it was not allowed to run (" + e.Problem + ")"
	}
	return run
}

func runOfTrial(t goal.Trial) proof.Run {
	return proof.Run{
		Exit:     t.Exit,
		TimedOut: t.TimedOut,
		Time:     t.Time,
		NotRun:   t.NotMade,
		Missing:  testrun.LacksProgram(t.Exit, t.Output),
		Tests:    t.Tests,
		Doubt:    t.Doubt,
	}
}

func runOfBefore(before goal.RunBefore) proof.Run {
	run := runOf(before.Run)
	run.Time = before.Time
	if !before.Pristine {
		run.Doubt = "the worker had begun its work"
	}
	return run
}
