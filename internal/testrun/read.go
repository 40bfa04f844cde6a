// Package testrun describes one run of a command, and reads what its tests reported. Each test runner has a file of its own.
// The package runs nothing and opens no file.
package testrun

import (
	"regexp"
	"slices"
	"strings"
)

var re = regexp.MustCompile

// A Runner identifies a test runner.
type Runner string

// The runners whose reports are understood.
const (
	Go       Runner = "go test"
	Node     Runner = "node --test"
	Tape     Runner = "tape"
	Jest     Runner = "jest"
	Vitest   Runner = "vitest"
	Mocha    Runner = "mocha"
	Bun      Runner = "bun test"
	Pytest   Runner = "pytest"
	Unittest Runner = "unittest"
	Cargo    Runner = "cargo"
	Maven    Runner = "Maven"
	Gradle   Runner = "Gradle"
	RSpec    Runner = "RSpec"
	Minitest Runner = "minitest"
	CTest    Runner = "ctest"
	// TAP and JUnit stand for any runner that reports in these formats, as bats does in TAP.
	TAP   Runner = "TAP"
	JUnit Runner = "JUnit XML"
	// Other stands for a runner of which only a closing summary was understood.
	Other Runner = "another runner"
)

// An Output is everything that one command left behind from which its results can be read.
type Output struct {
	Command string
	// Text is what it printed, which must be free of terminal escapes.
	Text string
	// ExitedWithFailure says that it did not exit with 0.
	ExitedWithFailure bool
	// JUnit holds the XML reports that Maven or Gradle wrote during the run.
	JUnit [][]byte
	// Reports holds the XML files that the command wrote to the folder it was given for them.
	// As in Text, their paths must be relative to the project's root.
	Reports [][]byte
}

// A reader reads the output of one test runner.
type reader struct {
	name Runner
	// The runner's output always contains one of hints. Any other output is skipped without being read line by line.
	hints []string
	read  func(r *reading)
}

var readers = []reader{
	{CTest, []string{"% tests passed", "No tests were found!!!"}, readCTest},
	{Go, []string{"ok  \t", "FAIL\t", "?   \t", "--- FAIL", `"Action":"output"`}, readGo},
	{TAP, []string{"1..", "ok 1", "Bail out!"}, readTAP},
	{Node, []string{"# cancelled ", "ℹ cancelled "}, readNode},
	{Tape, []string{"# pass  "}, readTape},
	{Jest, []string{"Test Suites: ", "No tests found"}, readJest},
	{Vitest, []string{"Test Files ", "No test files found"}, readVitest},
	{Mocha, []string{" passing"}, readMocha},
	{Bun, []string{"bun test v"}, readBun},
	{Pytest, []string{" in "}, readPytest},
	{Unittest, []string{"\nRan "}, readUnittest},
	{Cargo, []string{"test result: ", "error: could not compile", "to rerun pass"}, readCargo},
	{Maven, []string{"[INFO] BUILD ", "Tests run: "}, readMaven},
	{Gradle, []string{"BUILD SUCCESSFUL in", "BUILD FAILED in"}, readGradle},
	{RSpec, []string{" example, ", " examples, "}, readRSpec},
	{Minitest, []string{" assertions, "}, readMinitest},
	{"make", []string{"is up to date.", "Nothing to be done for"}, readIdleMake},
}

// Read returns what the runners in an output reported.
func Read(output Output) Report {
	report := Report{Summaries: map[Runner]int{}}
	report.Waiting = containsAny(output.Text, WaitingPrompts)
	lines := strings.Split(output.Text, "\n")
	announced := announcementsIn(lines)
	for _, script := range announced {
		report.Packages = append(report.Packages, script.label)
	}
	var parts []*reading
	for _, stream := range streamsOf(lines, announced) {
		parts = append(parts, readStream(output, stream)...)
	}
	parts = slices.DeleteFunc(withReports(parts, output), (*reading).isEmpty)
	if len(parts) == 0 {
		last := &reading{Output: output, runner: Other, lines: lines}
		readSummary(last)
		parts = append(parts, last)
	}
	for _, part := range parts {
		report.add(part)
	}
	return report
}

func containsAny(text string, wanted []string) bool {
	return slices.ContainsFunc(wanted, func(one string) bool { return strings.Contains(text, one) })
}

func readStream(output Output, stream stream) (parts []*reading) {
	text := strings.Join(stream.lines, "\n")
	for _, reader := range readers {
		if !containsAny(text, reader.hints) {
			continue
		}
		found := &reading{Output: output, runner: reader.name, label: stream.label, lines: stream.lines}
		reader.read(found)
		// A TAP stream that broke off has no summary, and must still show that tests were left out.
		brokeOff := reader.name == TAP && found.StoppedEarly
		if found.summaries == 0 && len(found.Failures) == 0 && !brokeOff {
			continue
		}
		parts = append(parts, found)
		if reader.name == CTest && found.summaries > 0 {
			// ctest repeats what a failed test printed, which may be another runner's report.
			break
		}
	}
	return parts
}

func (r *Report) add(part *reading) {
	if part.isEmpty() {
		return
	}
	if r.Runner == "" {
		r.Runner = part.runner
	}
	r.Summaries[part.runner] += part.summaries
	r.Passed += part.Passed
	r.Failed += part.Failed
	r.Skipped += part.Skipped
	r.Ran = r.Ran || part.Ran || part.Passed+part.Failed > 0
	r.StoppedEarly = r.StoppedEarly || part.StoppedEarly
	r.ContinuedAfterFailure = r.ContinuedAfterFailure || part.ContinuedAfterFailure
	r.Unexplained = r.Unexplained || part.Unexplained || part.Failed > part.countNamed()
	if part.runner == JUnit {
		r.EndsWithFailure = part.EndsWithFailure
		r.Places = slices.Compact(slices.Sorted(slices.Values(part.Places)))
	}
	for test := range part.Passing.all() {
		r.addPass(test.within(part.label))
	}
	for _, failure := range part.Failures {
		failure.TestID = failure.within(part.label)
		r.Failures = append(r.Failures, failure)
	}
}

// within puts a package's label before the scope, since two packages may have files of the same name.
func (t TestID) within(label string) TestID {
	t.Scope = strings.TrimSpace(label + " " + t.Scope)
	return t
}

var missingProgram = re(`(?m)(: (command )?not found|\] Error 127|: No module named (pytest|unittest))$|^g?make\S*: \S+: (No such file or directory|Command not found)$|^Python was not found;`)

// LacksProgram reports whether a command that failed with the given exit code did so because a program is not installed.
func LacksProgram(exit int, text string) bool {
	const commandNotFound, lastBytes = 127, 1000
	return exit == commandNotFound || (exit != 0 && missingProgram.MatchString(text[max(len(text)-lastBytes, 0):]))
}
