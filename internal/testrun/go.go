package testrun

import (
	"maps"
	"slices"
	"strings"

	"github.com/tidwall/gjson"
)

var (
	goPackage = re(`^(ok  |FAIL|\?   )\t(\S+)(.*)`)
	// A result need not begin its line, because a test may print without a line break.
	goResult = re(`--- (PASS|FAIL|SKIP): (\S+) \([\d.]+s\)$`)
	goSwitch = re(`^=== (?:RUN|CONT|NAME) +(\S+)`)
	goCrash  = re(`^(panic: |fatal error: )`)
	goError  = re(`^\S+\.go:\d+:\d+: |^go: |^package `)
)

// A goPackageResults collects what one package reported.
type goPackageResults struct {
	results  map[string]string   // by test: PASS, FAIL or SKIP
	messages map[string][]string // by test; under "" the lines that belong to no test
	current  string
	crash    []string
}

func newGoPackageResults() *goPackageResults {
	return &goPackageResults{results: map[string]string{}, messages: map[string][]string{}}
}

var goEvent = re(`^\{("Time":"[^"]*",)?("ImportPath":"[^"]*","Action":"|"Action":"[a-z]+","Package":")`)

func isGoEvent(line string) bool { return strings.HasPrefix(line, "{") && goEvent.MatchString(line) }

func readGo(r *reading) {
	if slices.ContainsFunc(r.lines, isGoEvent) {
		readGoEvents(r)
	} else {
		readGoText(r)
	}
}

// readGoEvents reads `go test -json`, in which nothing that a test prints can be mistaken for a result.
func readGoEvents(r *reading) {
	runs := map[string]*goPackageResults{}
	var buildErrors []string
	for _, line := range r.lines {
		if !isGoEvent(line) {
			if goError.MatchString(line) {
				buildErrors = append(buildErrors, line)
			}
			continue
		}
		event := gjson.GetMany(line, "Action", "Package", "Test", "Output")
		action, name, test := event[0].Str, event[1].Str, event[2].Str
		printed := strings.TrimSuffix(event[3].Str, "\n")
		if runs[name] == nil {
			runs[name] = newGoPackageResults()
		}
		run := runs[name]
		isResult := action == "pass" || action == "fail" || action == "skip"
		switch {
		case action == "build-output" && goError.MatchString(printed):
			buildErrors = append(buildErrors, printed)
		case action == "output":
			run.current = test
			run.addMessage(printed)
		case isResult && test != "":
			run.results[test] = strings.ToUpper(action)
		case isResult:
			run.report(r, name, action == "fail", buildErrors)
			r.summaries = 1
			delete(runs, name)
		}
	}
}

// readGoText reads the ordinary output, in which a package's name comes after its tests.
func readGoText(r *reading) {
	// A passing test may print lines that look like failures, so those count only if the run has failed.
	hasFailed := r.ExitedWithFailure || slices.ContainsFunc(r.lines, func(line string) bool { return strings.HasPrefix(line, "FAIL\t") })
	run := newGoPackageResults()
	var buildErrors []string
	for _, line := range r.lines {
		groups := goPackage.FindStringSubmatch(line)
		switch {
		case goError.MatchString(line):
			buildErrors = append(buildErrors, line)
		case groups == nil:
			run.readLine(line, hasFailed)
		default:
			// Without -v, a package's line is the only sign that its tests ran.
			passedQuietly := groups[1] == "ok  " && len(run.results) == 0 && !strings.Contains(groups[3], "[no tests to run]")
			if passedQuietly {
				r.Ran = true
				r.pass(groups[2], "")
			}
			run.report(r, groups[2], groups[1] == "FAIL", buildErrors)
			run = newGoPackageResults()
			// All packages together are one run, however many there are.
			r.summaries = 1
		}
	}
	run.report(r, "", false, nil)
}

// readLine reads one line of ordinary output. A failure counts only if the run has failed, and no later line undoes it.
func (p *goPackageResults) readLine(line string, hasFailed bool) {
	if groups := goResult.FindStringSubmatch(line); groups != nil {
		p.current = groups[2]
		isOnlyPrinted := groups[1] == "FAIL" && !hasFailed
		if !isOnlyPrinted && p.results[p.current] != "FAIL" {
			p.results[p.current] = groups[1]
		}
	} else if groups := goSwitch.FindStringSubmatch(line); groups != nil {
		p.current = groups[1]
	} else {
		p.addMessage(line)
	}
}

func (p *goPackageResults) addMessage(line string) {
	isFraming := line == "FAIL" || strings.HasPrefix(line, "=== ") || goResult.MatchString(line) || goPackage.MatchString(line)
	switch {
	case isFraming:
	case p.crash != nil || goCrash.MatchString(line):
		p.crash = append(p.crash, line)
	case len(p.messages[p.current]) < maxBlock:
		p.messages[p.current] = append(p.messages[p.current], line)
	}
}

// report adds the package's tests to r. A test whose subtests explain its result is not counted in addition to them.
func (p *goPackageResults) report(r *reading, name string, failed bool, buildErrors []string) {
	explained := map[string]bool{}
	for test, result := range p.results {
		for end := range len(test) {
			if parent := test[:end]; test[end] == '/' && (result == "FAIL" || p.results[parent] != "FAIL") {
				explained[parent] = true
			}
		}
	}
	failedBefore := r.Failed
	for _, test := range slices.Sorted(maps.Keys(p.results)) {
		testName := strings.ReplaceAll(test, "/", NameSeparator)
		switch result := p.results[test]; {
		case explained[test]:
		case result == "PASS":
			r.Passed++
			r.pass(name, testName)
		case result == "SKIP":
			r.Skipped++
		default:
			r.Failed++
			r.fail(name, testName, slices.Concat(fromAssertion(p.messages[test]), p.crash[:min(len(p.crash), 1)]))
		}
	}
	// A panic ends the package's run, so its later tests are not reached.
	r.StoppedEarly = r.StoppedEarly || (failed && p.crash != nil)
	if failed && (p.crash != nil || r.Failed == failedBefore) {
		r.fail(name, "", slices.Concat(p.crash[:min(len(p.crash), maxBlock)], p.messages[p.current], buildErrors))
	}
}

// fromAssertion skips what a test logged before its first testify assertion failed.
// Any other kind of failure cannot be told from a logged line, so then nothing is skipped.
func fromAssertion(printed []string) []string {
	at := slices.IndexFunc(printed, func(line string) bool { return strings.Contains(line, "\tError Trace:") })
	return printed[max(at-1, 0):]
}

// Readable returns an output in a form for people and models: the events of `go test -json` become the text that they stand for.
func Readable(text string) string {
	if !strings.Contains(text, `"Action":`) {
		return text
	}
	var plain strings.Builder
	for line := range strings.Lines(text) {
		if isGoEvent(line) {
			line = gjson.Get(line, "Output").Str
		}
		plain.WriteString(line)
	}
	return plain.String()
}
