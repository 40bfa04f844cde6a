package testrun

var minitestSummary = re(`^\d+ (?:runs|tests), \d+ assertions, .*`)

// readMinitest reads only the counts, so its failures are never explained.
func readMinitest(r *reading) {
	r.each(minitestSummary, func(_ int, groups []string) {
		count := counts(groups[0])
		failed := count["failures"] + count["errors"]
		r.summary(count["runs"]+count["tests"]-failed-count["skips"], failed, count["skips"])
	})
}
