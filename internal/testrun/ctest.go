package testrun

import (
	"cmp"
	"slices"
	"strings"
)

var (
	ctestResult   = re(`^ *\d+/(\d+) Test +#(\d+): (.*?) \.*(?: +(Passed)|([\w ]*\*\*\*.*?)) +[\d.]+ sec$`)
	ctestSummary  = re(`^\d+% tests passed|^No tests were found!!!`)
	ctestBlockEnd = re(`^ *(Start +\d+: |\d+/\d+ Test +#)|^\d+% tests passed`)
)

// notRun is ctest's result for a test whose program is missing, or was built for another configuration.
const notRun = "Not Run"

func readCTest(r *reading) {
	r.each(ctestSummary, func(int, []string) { r.summaries++ })
	type result struct {
		at, number   int
		name, status string
	}
	var results []result
	planned := 0
	r.each(ctestResult, func(at int, groups []string) {
		planned = number(groups[1])
		status := strings.Trim(strings.ReplaceAll(groups[4]+groups[5], "***", " "), " :")
		results = append(results, result{at: at, number: number(groups[2]), name: groups[3], status: status})
	})
	// Tests that run in parallel end in any order, but their numbers are fixed.
	slices.SortStableFunc(results, func(a, b result) int { return cmp.Compare(a.number, b.number) })
	for _, test := range results {
		name := r.numbered("", test.name)
		switch test.status {
		case "Passed":
			r.Passed++
			r.pass("", name)
		case "Skipped", notRun + " (Disabled)":
			r.Skipped++
		case "Failed":
			r.Failed++
			r.fail("", name, slices.Concat(fromFirst(r.after(test.at, ctestBlockEnd), failureWord), []string{test.status}))
		default:
			r.Failed++
			r.fail("", name, slices.Concat([]string{test.status}, r.after(test.at, ctestBlockEnd)))
		}
	}
	r.StoppedEarly = len(results) < planned
}
