package testrun

import (
	"slices"
	"strings"
)

var (
	vitestSummary  = re(`^ +Tests +(\d.*|no tests)$|^No test files found`)
	vitestFailure  = re(`^ FAIL +(?:\|[^|]+\| +|[\w:@/-]+ {2})?(\S+)(?: > (.*)| \[.*\])?`)
	vitestPassed   = re(`^ ✓ +(?:\|[^|]+\| +|[\w:@/-]+ {2})?(\S+) +\(\d+ tests?`)
	vitestTotal    = re(`^ +(?:Test Files|Tests) +(\d.*) \((\d+)\)$`)
	vitestError    = re(`^⎯+ (?:Unhandled Rejection|Uncaught Exception|Unhandled Error) ⎯+$`)
	vitestBlockEnd = re(`^⎯`)
)

// vitestWatching begins the line with which vitest waits for changes. It looks like a failure, and names no file.
const vitestWatching = " FAIL  Tests failed. "

func readVitest(r *reading) {
	if !r.has(vitestSummary) {
		return
	}
	r.each(vitestSummary, func(_ int, groups []string) {
		count := counts(groups[1])
		r.summary(count["passed"], count["failed"], count["skipped"]+count["todo"])
	})
	r.each(vitestFailure, func(at int, groups []string) {
		if strings.HasPrefix(r.lines[at], vitestWatching) {
			return
		}
		// Tests that failed in the same way are listed together, above one message.
		r.fail(groups[1], groups[2], slices.DeleteFunc(slices.Clone(r.after(at, vitestBlockEnd)), vitestFailure.MatchString))
	})
	r.each(vitestPassed, func(_ int, groups []string) { r.pass(groups[1], "") })
	if at := slices.IndexFunc(r.lines, vitestError.MatchString); at >= 0 {
		r.fail("", "", r.after(at, vitestBlockEnd))
	}
	// With bail, the total also holds the files and tests that never ran.
	r.each(vitestTotal, func(_ int, groups []string) {
		ended := 0
		for _, count := range counts(groups[1]) {
			ended += count
		}
		r.StoppedEarly = r.StoppedEarly || ended < number(groups[2])
	})
}
