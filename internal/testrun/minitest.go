package testrun

import "slices"

var (
	minitestSummary  = re(`^\d+ (?:runs|tests), \d+ assertions, .*`)
	minitestHeading  = re(`^ *(?:\d+\) )?(?:Failure|Error):$`)
	minitestName     = re(`^([^#]+)#(.*?)(?: \[.*:\d+\])?:$`)
	minitestPassed   = re(`^([^#]+)#(.*) = [\d.]+ s = \.$`)
	minitestBlockEnd = re(`^ *(\d+\) )?(Failure|Error|Skipped):$|^\d+ (runs|tests), |^(bin/)?rails test `)
	// The number in the name of a spec changes when another is added above it.
	minitestSpecNumber = re(`^test_\d{4}_`)
)

func readMinitest(r *reading) {
	if !r.has(minitestSummary) {
		return
	}
	r.each(minitestSummary, func(_ int, groups []string) {
		count := counts(groups[0])
		failed := count["failures"] + count["errors"]
		r.summary(count["runs"]+count["tests"]-failed-count["skips"], failed, count["skips"])
	})
	r.each(minitestHeading, func(at int, _ []string) {
		block := r.after(at, minitestBlockEnd)
		if len(block) == 0 {
			return
		}
		if groups := minitestName.FindStringSubmatch(block[0]); groups != nil {
			r.fail(groups[1], minitestSpecNumber.ReplaceAllString(groups[2], ""), block[1:])
		}
	})
	r.each(minitestPassed, func(_ int, groups []string) { r.pass(groups[1], minitestSpecNumber.ReplaceAllString(groups[2], "")) })
	// Rails says this when it is told to stop at the first failure.
	r.StoppedEarly = slices.Contains(r.lines, "Interrupted. Exiting...")
}
