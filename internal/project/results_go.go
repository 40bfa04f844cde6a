package project

import (
	"maps"
	"slices"
	"strings"

	"github.com/tidwall/gjson"
)

var (
	goPackage = re(`^(ok  |FAIL|\?   )\t(\S+)(.*)`)
	goResult  = re(`^\s*--- (PASS|FAIL|SKIP): (\S+) \(`)
	goSwitch  = re(`^=== (?:RUN|CONT|NAME) +(\S+)`)
	goCrash   = re(`^(panic: |fatal error: )`)
	goError   = re(`^\S+\.go:\d+:\d+: |^go: |^package `)
)

// A goPackageRun collects the lines of one package, whose name comes last.
type goPackageRun struct {
	results  map[string]string   // by test
	messages map[string][]string // by test; under "" the lines of none
	current  string
	crash    []string
}

func newGoPackageRun() *goPackageRun {
	return &goPackageRun{results: map[string]string{}, messages: map[string][]string{}}
}

func readGo(r *report) {
	run := newGoPackageRun()
	var buildErrors []string
	for _, line := range withoutGoJSON(r.lines) {
		groups := goPackage.FindStringSubmatch(line)
		switch {
		case goError.MatchString(line):
			buildErrors = append(buildErrors, line)
		case groups == nil:
			run.take(line)
		case strings.HasSuffix(groups[3], " failed]"):
			r.fail(groups[2], "", buildErrors)
		default:
			hasTests := groups[1] != "?   " && !strings.Contains(groups[3], "[no tests to run]")
			// Without -v, a package's line is the only sign that its tests ran.
			r.Ran = r.Ran || (hasTests && len(run.results) == 0 && groups[1] != "FAIL")
			run.report(r, groups[2], groups[1] == "FAIL")
			run = newGoPackageRun()
			// All packages together are one run, however many there are.
			r.Summaries = max(r.Summaries, 1)
		}
	}
	run.report(r, "", false)
}

// withoutGoJSON turns the events of `go test -json` into what it would have printed, package by package.
func withoutGoJSON(lines []string) []string {
	var plain []string
	byPackage := map[string]*strings.Builder{}
	for _, line := range lines {
		if !strings.HasPrefix(line, "{") || !strings.Contains(line, `"Action":`) {
			plain = append(plain, line)
			continue
		}
		name := gjson.Get(line, "Package").Str
		if byPackage[name] == nil {
			byPackage[name] = new(strings.Builder)
		}
		byPackage[name].WriteString(gjson.Get(line, "Output").Str)
	}
	for _, name := range slices.Sorted(maps.Keys(byPackage)) {
		plain = append(plain, strings.Split(byPackage[name].String(), "\n")...)
	}
	return plain
}

func (p *goPackageRun) take(line string) {
	if p.crash != nil || goCrash.MatchString(line) {
		p.crash = append(p.crash, line)
	} else if groups := goResult.FindStringSubmatch(line); groups != nil {
		p.current = groups[2]
		p.results[p.current] = groups[1]
	} else if groups := goSwitch.FindStringSubmatch(line); groups != nil {
		p.current = groups[1]
	} else if line != "FAIL" && !strings.HasPrefix(line, "=== ") && len(p.messages[p.current]) < maxBlock {
		p.messages[p.current] = append(p.messages[p.current], line)
	}
}

// report adds the package's tests. A test whose subtests account for its result is not counted beside them.
func (p *goPackageRun) report(r *report, name string, failed bool) {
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
		switch result := p.results[test]; {
		case explained[test]:
		case result == "PASS":
			r.Passed++
		case result == "SKIP":
			r.Skipped++
		default:
			r.Failed++
			r.fail(name, strings.ReplaceAll(test, "/", NameSeparator), slices.Concat(p.messages[test], p.crash[:min(len(p.crash), 1)]))
		}
	}
	if failed && (p.crash != nil || r.Failed == failedBefore) {
		r.fail(name, "", slices.Concat(p.crash[:min(len(p.crash), maxBlock)], p.messages[p.current]))
	}
}
