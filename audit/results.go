package audit

import (
	"io/fs"
	"os"
	"path"
	"slices"
	"strings"
	"time"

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
)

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

// writtenReports reads the XML files in a folder, with their paths made relative to the root that the command ran under.
func writtenReports(folder, root string) (reports [][]byte) {
	disk := os.DirFS(folder)
	// A report that cannot be read is empty, and then explains no failure.
	_ = fs.WalkDir(disk, ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && entry.Type().IsRegular() && strings.EqualFold(path.Ext(name), ".xml") {
			content, _ := fs.ReadFile(disk, name)
			reports = append(reports, []byte(text.WithoutFolder(string(content), root)))
		}
		return nil
	})
	return reports
}

// withReport returns a run with what its output shows of tests, and with only as much of that output as is stored.
// isFiltered says that another extension has changed the run's output, as to hide a secret, and that the report is of the original.
func withReport(run testrun.Run, c command, report testrun.Report, steps project.Steps, isFiltered bool) testrun.Run {
	shown := text.Plain(testrun.Shown(run.Output))
	if run.Status == testrun.Waiting && report.Finished {
		run.Status = testrun.Passed
		if len(report.Failures)+report.Failed > 0 {
			run.Status = testrun.Failed
			run.Exit = 1
		}
	}
	if run.Status == testrun.Failed && testrun.LacksProgram(run.Exit, shown) {
		run.Cause = testrun.Cause{Kind: testrun.NoProgram}
	}
	run.Output = text.Excerpt(shown, longOutput)
	if run.Passed() {
		run.Output = text.Tail(shown, longOutput)
	}
	if report.Runner == "" {
		if c.author == testrun.ByProject && run.Passed() && steps.RunNoTest() {
			run.Tests = &testrun.Report{Runner: testrun.NoRunner}
		}
		if run.Passed() && steps.HideExit {
			run.Doubt = testrun.Cause{Kind: testrun.HiddenExit}
		}
		return run
	}
	if run.Passed() && c.suite == "" {
		// A check is its exit code, so what looks like a failure in a green one may be something that it printed. It then speaks for no tests.
		if len(report.Failures)+report.Failed > 0 {
			run.Doubt = testrun.Cause{Kind: testrun.HiddenExit}
		}
		report.Failures = nil
		report.Failed = 0
		report.Unexplained = false
	}
	report.Unexplained = report.Unexplained || len(report.Failures) > maxFailures
	report.Failures = report.Failures[:min(len(report.Failures), maxFailures)]
	for i, failure := range report.Failures {
		failure.Message = text.Head(failure.Message, maxMessage)
		report.Failures[i] = failure.WithLines(func(line string) bool { return !isFiltered || strings.Contains(shown, line) })
	}
	run.Tests = &report
	return run
}

// forStorage returns a run with only the first messages.
// It keeps the names of passed tests only for a run on the original files, which later audits compare with.
func forStorage(run testrun.Run) testrun.Run {
	if run.Tests == nil {
		return run
	}
	stored := *run.Tests
	stored.Failures = withFirstMessages(stored.Failures)
	isOriginal := run.Place == testrun.AtStart || run.Place == testrun.OnBaseline
	if !isOriginal || stored.Passed > maxPassing {
		stored.Passing = nil
	}
	run.Tests = &stored
	return run
}

func withFirstMessages(failures []testrun.Failure) []testrun.Failure {
	failures = slices.Clone(failures)
	for i := maxMessages; i < len(failures); i++ {
		failures[i] = failures[i].WithLines(func(string) bool { return false })
	}
	return failures
}
