package project

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// Results is what the test runners in one output reported.
type Results struct {
	Runner                  string // the first that was recognized; empty if none was
	Passed, Failed, Skipped int
	Failures                []Failure
	// Ran says that at least one test ran. Some runners say so without a count.
	Ran bool
	// Summaries counts the runs that came to an end, such as one for each of Cargo's test programs.
	Summaries int
	// StoppedEarly says that a runner left tests out because others had failed.
	StoppedEarly bool
	// Unexplained says that more tests failed than are named.
	Unexplained bool
}

// A Failure is a failed test, or without a name a build error or a crash.
type Failure struct {
	Scope   string // the file, package or class, if the runner gives it
	Name    string // with the names of enclosing groups, joined by [NameSeparator]
	Message string // its first lines, less any stack trace
	Places  []Place
}

// NameSeparator stands between the parts of a test's name.
const NameSeparator = " > "

// A Place is a line that a message points at. File is as the runner wrote it, and may be only a base name.
type Place struct {
	File string
	Line int
}

// A runner is one test runner's way of reporting.
type runner struct {
	name string
	// hints holds texts of which its output has at least one. They spare reading other outputs line by line.
	hints []string
	read  func(r *report)
}

var runners = []runner{
	{"go test", []string{"ok  \t", "FAIL\t", "?   \t", "--- FAIL", `"Action":"output"`}, readGo},
	{"node --test", []string{"# cancelled ", "ℹ cancelled "}, readNode},
	{"tape", []string{"# pass  "}, readTape},
	{"jest", []string{"Test Suites: ", "No tests found"}, readJest},
	{"vitest", []string{"Test Files ", "No test files found"}, readVitest},
	{"mocha", []string{" passing"}, readMocha},
	{"pytest", []string{" in "}, readPytest},
	{"unittest", []string{"\nRan "}, readUnittest},
	{"cargo", []string{"test result: ", "error: could not compile", "to rerun pass"}, readCargo},
	{"Maven", []string{"[INFO] BUILD ", "Tests run: "}, readMaven},
	{"Gradle", []string{"BUILD SUCCESSFUL in", "BUILD FAILED in"}, readGradle},
	{"RSpec", []string{" example, ", " examples, "}, readRSpec},
	{"minitest", []string{" assertions, "}, readMinitest},
	{"make", []string{"is up to date.", "Nothing to be done for"}, readIdleMake},
}

// workspacePrefix is what pnpm and turbo put before each line of a package's output.
var workspacePrefix = re(`^[\w@./-]+[: ]test[\w:-]*:( |$)`)

// ReadResults reads the whole output of command, which must be free of terminal escapes.
func ReadResults(command, output string) Results {
	r := report{command: command}
	for _, runner := range runners {
		if !slices.ContainsFunc(runner.hints, func(hint string) bool { return strings.Contains(output, hint) }) {
			continue
		}
		if r.lines == nil {
			r.lines = linesOf(output)
		}
		runner.read(&r)
		if r.Runner == "" && (r.Summaries > 0 || len(r.Failures) > 0) {
			r.Runner = runner.name
		}
	}
	r.Ran = r.Ran || r.Passed+r.Failed > 0
	r.Unexplained = r.Unexplained || r.Failed > r.countNamed()
	return r.Results
}

func linesOf(output string) []string {
	lines := strings.Split(output, "\n")
	for i, line := range lines {
		if strings.Contains(line, "test") {
			lines[i] = line[len(workspacePrefix.FindString(line)):]
		}
	}
	return lines
}

var idleMake = re(`^(g?make: (.* is up to date|Nothing to be done for .*)\.)?$`)

// readIdleMake notices that make ran nothing at all, as when a folder has the name of the target.
func readIdleMake(r *report) {
	if !slices.ContainsFunc(r.lines, func(line string) bool { return !idleMake.MatchString(line) }) {
		r.summary(0, 0, 0)
	}
}

// A report is an output that is being read.
type report struct {
	Results
	command string
	lines   []string
}

func (r *report) countNamed() int {
	named := 0
	for _, failure := range r.Failures {
		if failure.Name != "" {
			named++
		}
	}
	return named
}

// each calls visit with the position and the groups of every line that matches.
func (r *report) each(pattern *regexp.Regexp, visit func(at int, groups []string)) {
	for at, line := range r.lines {
		if groups := pattern.FindStringSubmatch(line); groups != nil {
			visit(at, groups)
		}
	}
}

func (r *report) has(pattern *regexp.Regexp) bool {
	return slices.ContainsFunc(r.lines, pattern.MatchString)
}

// maxBlock bounds the lines that are read for one failure.
const maxBlock = 200

// after returns the lines that follow position at, up to one that matches end.
func (r *report) after(at int, end *regexp.Regexp) []string {
	block := r.lines[min(at+1, len(r.lines)):min(at+1+maxBlock, len(r.lines))]
	if length := slices.IndexFunc(block, end.MatchString); length >= 0 {
		return block[:length]
	}
	return block
}

// before returns the lines ahead of position at, back to one that matches start.
func (r *report) before(at int, start *regexp.Regexp) []string {
	from := at
	for from > max(at-maxBlock, 0) && !start.MatchString(r.lines[from-1]) {
		from--
	}
	return r.lines[from:at]
}

// summary adds the counts of one finished run.
func (r *report) summary(passed, failed, skipped int) {
	r.Summaries++
	r.Passed += max(passed, 0)
	r.Failed += failed
	r.Skipped += skipped
}

// fail adds a failure, of which details is all that the runner printed.
func (r *report) fail(scope, name string, details []string) {
	r.Failures = append(r.Failures, NewFailure(scope, name, details))
}

var (
	stackFrame = re(`^(at |\d+: |❯ |# \./|File "|Traceback |stack backtrace|note: |goroutine |created by |[\w./*()-]+\((\{?0x.*|\.\.\.)\)$|/\S+:\d+ \+0x|>? ?\d* ?\| )`)
	decoration = re(`^[^\pL\pN]*$`)
	reference  = re(`([\w@./-]+\.[a-z]{1,4})(?::\[?|", line |\()(\d+)`)
)

// NewFailure makes a failure of the lines that a runner printed for it.
func NewFailure(scope, name string, details []string) Failure {
	const maxLines, maxPlaces = 8, 40
	failure := Failure{Scope: scope, Name: strings.TrimSpace(name)}
	var message []string
	for _, line := range details {
		line = strings.TrimSpace(line)
		for _, groups := range reference.FindAllStringSubmatch(line, maxPlaces-len(failure.Places)) {
			failure.Places = append(failure.Places, Place{File: groups[1], Line: number(groups[2])})
		}
		if len(message) < maxLines && !stackFrame.MatchString(line) && !decoration.MatchString(line) {
			message = append(message, line)
		}
	}
	failure.Message = strings.Join(message, "\n")
	return failure
}

// number reads a count. One that is absent, or absurdly large, is zero.
func number(digits string) int {
	n, err := strconv.ParseInt(digits, 10, 32)
	if err != nil {
		return 0
	}
	return int(n)
}

var countAndWord = re(`(\d+) ([a-z]+)`)

// counts reads a summary such as "1 failed, 2 passed" by its words.
func counts(summary string) map[string]int {
	byWord := map[string]int{}
	for _, groups := range countAndWord.FindAllStringSubmatch(summary, -1) {
		byWord[groups[2]] += number(groups[1])
	}
	return byWord
}

var failedAssertion = re(`AssertionError|(?i:assertion.* failed)|(?m:^\s*(FAIL|not ok)\b)`)

// ShowsFailedTest reports whether an output that no known runner wrote looks as if a test ran and failed.
func ShowsFailedTest(output string) bool { return failedAssertion.MatchString(output) }
