package testrun

import (
	"slices"
	"strings"
)

var (
	mavenSummary = re(`^(?:\[\w+\] )?Tests run: (\d+), Failures: (\d+), Errors: (\d+), Skipped: (\d+)(?:, Flakes: \d+)?$`)
	mavenNoTests = re(`^\[INFO\] (Tests are skipped|No tests to run)`)
	mavenFailure = re(`^(?:\[ERROR\] )?(\S.*?) +(?:-- )?Time elapsed: .* <<< (?:FAILURE|ERROR)!$`)
	// Older versions write method(Class), and newer ones Class.method.
	mavenOldName  = re(`^([^.(]+)\(([\w$]+(?:\.[\w$]+)+)\)$`)
	mavenNewName  = re(`^([\w.$]+)\.([a-z_].*)$`)
	mavenBlockEnd = re(`^(\[[A-Z]+\]|Results ?:|Running |\S.* <<< )`)
	javaError     = re(`^(?:\[ERROR\] |e: )?\S+\.(?:java|kt):(?:\[\d+,\d+\]|\d+: error:|\d+:\d+) `)
	mavenCrash    = re(`^\[ERROR\] (The forked VM terminated|Crashed tests:)`)
	mavenSkipped  = re(`^\[INFO\] .* \.+ ?SKIPPED$`)
)

func readMaven(r *reading) {
	r.each(mavenSummary, func(_ int, groups []string) {
		failed := number(groups[2]) + number(groups[3])
		skipped := number(groups[4])
		r.summary(number(groups[1])-failed-skipped, failed, skipped)
	})
	if r.summaries == 0 && r.has(mavenNoTests) {
		r.summary(0, 0, 0)
	}
	r.each(mavenFailure, func(at int, groups []string) {
		details := r.after(at, mavenBlockEnd)
		if strings.HasPrefix(groups[1], "Tests run: ") {
			return
		}
		if parts := mavenOldName.FindStringSubmatch(groups[1]); parts != nil {
			r.fail(parts[2], parts[1], details)
		} else if parts := mavenNewName.FindStringSubmatch(groups[1]); parts != nil {
			r.fail(parts[1], parts[2], details)
		} else {
			r.fail("", groups[1], details)
		}
	})
	r.preferJUnit()
	r.javaBuildErrors()
	// Each module has a summary of its own, and all of them are one run of Maven.
	r.summaries = min(r.summaries, 1)
	if at := slices.IndexFunc(r.lines, mavenCrash.MatchString); at >= 0 {
		r.fail("", "", r.lines[at:at+1])
	}
	r.StoppedEarly = r.has(mavenSkipped)
}

// javaBuildErrors adds all errors of the compiler as one failure. Maven and Gradle print each twice.
func (r *reading) javaBuildErrors() {
	var errors []string
	r.each(javaError, func(at int, _ []string) {
		if line := strings.TrimPrefix(r.lines[at], "[ERROR] "); len(errors) < maxBlock && !slices.Contains(errors, line) {
			errors = append(errors, line)
		}
	})
	if len(errors) > 0 {
		r.fail("", "", errors)
	}
}
