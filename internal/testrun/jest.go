package testrun

import (
	"slices"
	"strings"
)

var (
	jestSummary  = re(`^Tests: +(.*\d+ total)|^No tests found`)
	jestFile     = re(`^ ?(FAIL|PASS) +(?:\S+ +)??(\S+\.\w+)(?: \(.*\))?$`)
	jestFailure  = re(`^  ● (.*)`)
	jestBlockEnd = re(`^(  ● |\S)`)
	jestRepeats  = re(`^Summary of all failing tests`)
	jestSuites   = re(`^Test Suites: (.*failed.*) (\d+) of (\d+) total`)
)

func readJest(r *reading) {
	if !r.has(jestSummary) {
		return
	}
	file := ""
	repeating := false
	for at, line := range r.lines {
		if groups := jestSummary.FindStringSubmatch(line); groups != nil {
			count := counts(groups[1])
			r.summary(count["passed"], count["failed"], count["skipped"]+count["todo"])
			repeating = false
		} else if groups := jestFile.FindStringSubmatch(line); groups != nil {
			file = groups[2]
			if groups[1] == "PASS" {
				r.pass(file, "")
			}
		} else if groups := jestFailure.FindStringSubmatch(line); groups != nil && !repeating && groups[1] != "Console" {
			name := strings.ReplaceAll(strings.TrimPrefix(groups[1], "Test suite failed to run"), " › ", nameSeparator)
			r.fail(file, name, errorFirst(r.after(at, jestBlockEnd), name == ""))
		}
		repeating = repeating || jestRepeats.MatchString(line)
	}
	r.each(jestSuites, func(_ int, groups []string) {
		notRun := number(groups[3]) - number(groups[2]) - counts(groups[1])["skipped"]
		r.StoppedEarly = r.StoppedEarly || notRun > 0
	})
}

// errorFirst passes over the general advice with which jest begins an error that kept a file from running.
func errorFirst(details []string, isBuildError bool) []string {
	if !isBuildError {
		return details
	}
	return details[max(slices.IndexFunc(details, thrownError.MatchString), 0):]
}
