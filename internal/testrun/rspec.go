package testrun

var (
	rspecSummary   = re(`^(\d+) examples?, (\d+) failures?(.*)`)
	rspecFailure   = re(`^rspec '?\./(\S+?)(?::\d+|\[[\d:]+\])'? # (.*)`)
	rspecHeading   = re(`^ +\d+\) (.*)`)
	rspecBlockEnd  = re(`^( +\d+\) |Finished in |Failures:|An error occurred )`)
	rspecNotLoaded = re(`^An error occurred while loading \./(\S+)\.$`)
)

func readRSpec(r *reading) {
	if !r.has(rspecSummary) {
		return
	}
	r.each(rspecSummary, func(_ int, groups []string) {
		failed := number(groups[2])
		pending := counts(groups[3])["pending"]
		r.summary(number(groups[1])-failed-pending, failed, pending)
	})
	details := map[string][]string{}
	r.each(rspecHeading, func(at int, groups []string) { details[groups[1]] = r.after(at, rspecBlockEnd) })
	r.each(rspecFailure, func(_ int, groups []string) { r.fail(groups[1], groups[2], details[groups[2]]) })
	r.each(rspecNotLoaded, func(at int, groups []string) {
		r.fail(groups[1], "", r.after(at, rspecBlockEnd))
		// After such an error RSpec runs nothing at all.
		r.StoppedEarly = true
	})
}
