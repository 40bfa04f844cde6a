package testrun

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// A reading is one runner's part of a report. It holds the input too, and the runner's reader fills it in.
type reading struct {
	Report
	Output
	runner Runner
	// label names the package of a JavaScript workspace that printed the lines. It may be empty.
	label string
	lines []string
	// summaries counts the runs that came to an end.
	summaries int
	// seen counts the tests of each name.
	seen map[TestID]int
}

func (r *reading) isEmpty() bool {
	return r.summaries == 0 && len(r.Failures) == 0 && r.Passed == 0 && !r.Unexplained && !r.StoppedEarly
}

func (r *reading) countNamed() int {
	named := 0
	for _, failure := range r.Failures {
		if failure.Name != "" {
			named++
		}
	}
	return named
}

// each calls visit with the position and the groups of every line that matches.
func (r *reading) each(pattern *regexp.Regexp, visit func(at int, groups []string)) {
	for at, line := range r.lines {
		if groups := pattern.FindStringSubmatch(line); groups != nil {
			visit(at, groups)
		}
	}
}

func (r *reading) has(pattern *regexp.Regexp) bool {
	return slices.ContainsFunc(r.lines, pattern.MatchString)
}

// maxBlock bounds the lines that are read for one failure.
const maxBlock = 200

// after returns the lines that follow position at, up to one that matches end.
func (r *reading) after(at int, end *regexp.Regexp) []string {
	block := r.lines[min(at+1, len(r.lines)):min(at+1+maxBlock, len(r.lines))]
	if length := slices.IndexFunc(block, end.MatchString); length >= 0 {
		return block[:length]
	}
	return block
}

// before returns the lines ahead of position at, back to one that matches start.
func (r *reading) before(at int, start *regexp.Regexp) []string {
	from := at
	for from > max(at-maxBlock, 0) && !start.MatchString(r.lines[from-1]) {
		from--
	}
	return r.lines[from:at]
}

// fromFirst returns the lines from the first that matches. If none does, it returns them all.
func fromFirst(lines []string, pattern *regexp.Regexp) []string {
	return lines[max(slices.IndexFunc(lines, pattern.MatchString), 0):]
}

// summary adds the counts of one finished run.
func (r *reading) summary(passed, failed, skipped int) {
	r.summaries++
	r.Passed += max(passed, 0)
	r.Failed += failed
	r.Skipped += skipped
}

// pass records a test that passed. An empty name says that every test in the scope did. It does not change the counts.
func (r *reading) pass(scope, name string) {
	r.addPass(TestID{Scope: scope, Name: strings.TrimSpace(name)})
}

// fail records a failure. details is all that the runner printed for it. It does not change the counts.
func (r *reading) fail(scope, name string, details []string) {
	r.Failures = append(r.Failures, newFailure(scope, name, details))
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
