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

// These limit how much of a runner's results is kept. A run with more than maxFailures cannot be compared with another.
const (
	maxFailures = 2000
	maxPassing  = 10_000 // above this, only the count of passed tests is stored, and not their names
	maxMessages = 20
	maxMessage  = 600 // characters
)

// isOlderThan reports whether a file was last written before began. It allows for file times being coarser than the clock.
func isOlderThan(file fs.FileInfo, began time.Time) bool {
	const slack = 20 * time.Millisecond
	return file.ModTime().Before(began.Add(-slack))
}

// junitReports reads the XML reports that have been written since a command began.
func junitReports(disk fs.FS, patterns []string, began time.Time) (reports [][]byte) {
	for _, pattern := range patterns {
		names, _ := fs.Glob(disk, pattern)
		for _, name := range names {
			if info, err := fs.Stat(disk, name); err != nil || isOlderThan(info, began) {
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
	// A report that cannot be read is treated as empty.
	_ = fs.WalkDir(disk, ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && entry.Type().IsRegular() && strings.EqualFold(path.Ext(name), ".xml") {
			content, _ := fs.ReadFile(disk, name)
			reports = append(reports, []byte(text.WithoutFolder(string(content), root)))
		}
		return nil
	})
	return reports
}

// withReport adds the test results to a run, and shortens its output for storage. isFiltered is true if another extension has
// changed the run's output, for example to hide a secret.
// The report was then parsed from the unfiltered output, so its messages keep only the lines that the filtered output has too.
func withReport(run testrun.Run, c command, report testrun.Report, steps project.Steps, isFiltered bool) testrun.Run {
	shown := text.Plain(testrun.Readable(run.Output))
	if run.Status == testrun.Waiting && report.Finished {
		run.Status = testrun.Passed
		if report.AnyFailed() {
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
		if run.Passed() && steps.HidesFailure {
			run.Doubt = testrun.Cause{Kind: testrun.HiddenExit}
		}
		return run
	}
	if run.Passed() && c.suite == "" {
		// Only the exit code decides a check, so text that looks like a failure in a passing check is dropped.
		// But the check is then no longer trusted to cover any tests.
		if report.AnyFailed() {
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

// forStorage returns a copy of a run that is small enough to store. Only the first failures keep their messages.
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
