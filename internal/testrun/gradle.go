package testrun

import "strings"

var (
	gradleTask       = re(`^(?:> Task )?(?::[\w.-]+)*:(test|\w+Test)(?: ([A-Z-]+)$|$|[A-Z]{2})`)
	gradleCounts     = re(`^(\d+) tests? completed(.*)`)
	gradleFailure    = re(`^([^\s>].*?) > (.*) FAILED$`)
	gradleTaskFailed = re(`^(> Task )?:\S+ FAILED$`)
	gradleBlockEnd   = re(`^\S`)
)

func readGradle(r *reading) {
	r.each(gradleTask, func(_ int, groups []string) {
		if groups[1] == "cleanTest" {
			return
		}
		r.summary(0, 0, 0)
		// Gradle counts tests only if some fail.
		r.Ran = r.Ran || (groups[2] != "NO-SOURCE" && groups[2] != "SKIPPED")
	})
	r.each(gradleCounts, func(_ int, groups []string) {
		count := counts(groups[2])
		r.Passed += max(number(groups[1])-count["failed"]-count["skipped"], 0)
		r.Failed += count["failed"]
		r.Skipped += count["skipped"]
	})
	r.each(gradleFailure, func(at int, groups []string) { r.fail(groups[1], groups[2], r.after(at, gradleBlockEnd)) })
	r.preferJUnit()
	r.javaBuildErrors()
	// Each project has a task of its own, and all of them are one run of Gradle.
	r.summaries = min(r.summaries, 1)
	r.StoppedEarly = r.has(gradleTaskFailed) && !strings.Contains(r.Command, "--continue")
}
