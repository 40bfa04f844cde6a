package testrun

import (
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
			name := strings.ReplaceAll(strings.TrimPrefix(groups[1], "Test suite failed to run"), " › ", NameSeparator)
			details := r.after(at, jestBlockEnd)
			if name == "" {
				// When a file cannot run, jest prints general advice before the error.
				details = fromFirst(details, thrownError)
			}
			r.fail(file, name, details)
		}
		repeating = repeating || jestRepeats.MatchString(line)
	}
	r.each(jestSuites, func(_ int, groups []string) {
		notRun := number(groups[3]) - number(groups[2]) - counts(groups[1])["skipped"]
		r.StoppedEarly = r.StoppedEarly || notRun > 0
	})
}
