package project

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

func readMaven(r *report) {
	r.each(mavenSummary, func(_ int, groups []string) {
		failed := number(groups[2]) + number(groups[3])
		skipped := number(groups[4])
		r.summary(number(groups[1])-failed-skipped, failed, skipped)
	})
	if r.Summaries == 0 && r.has(mavenNoTests) {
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
	r.javaBuildErrors()
	if at := slices.IndexFunc(r.lines, mavenCrash.MatchString); at >= 0 {
		r.fail("", "", r.lines[at:at+1])
	}
	r.StoppedEarly = r.StoppedEarly || r.has(mavenSkipped)
}

// javaBuildErrors adds all errors of the compiler as one failure. Maven and Gradle print each twice.
func (r *report) javaBuildErrors() {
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

var (
	gradleTask     = re(`^> Task \S*:(?:test|\w+Test)(?: ([A-Z-]+))?$`)
	gradleCounts   = re(`^(\d+) tests? completed(.*)`)
	gradleFailure  = re(`^([\w.$]+) > (.*) FAILED$`)
	gradleBlockEnd = re(`^\S`)
)

func readGradle(r *report) {
	r.each(gradleTask, func(_ int, groups []string) {
		r.summary(0, 0, 0)
		// Gradle counts tests only if some fail.
		r.Ran = r.Ran || (groups[1] != "NO-SOURCE" && groups[1] != "SKIPPED")
	})
	r.each(gradleCounts, func(_ int, groups []string) {
		count := counts(groups[2])
		r.Passed += max(number(groups[1])-count["failed"]-count["skipped"], 0)
		r.Failed += count["failed"]
		r.Skipped += count["skipped"]
	})
	r.each(gradleFailure, func(at int, groups []string) { r.fail(groups[1], groups[2], r.after(at, gradleBlockEnd)) })
	r.javaBuildErrors()
}
