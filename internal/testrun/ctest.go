package testrun

var (
	ctestResult   = re(`^ *\d+/(\d+) Test +#\d+: (.*?) \.*(?: +(Passed)|[\w ]*\*\*\*(Skipped|Not Run \(Disabled\))?).* sec$`)
	ctestSummary  = re(`^\d+% tests passed|^No tests were found!!!`)
	ctestBlockEnd = re(`^ *(Start +\d+: |\d+/\d+ Test +#)|^\d+% tests passed`)
)

func readCTest(r *reading) {
	r.each(ctestSummary, func(int, []string) { r.summaries++ })
	planned := 0
	r.each(ctestResult, func(at int, groups []string) {
		planned = number(groups[1])
		switch {
		case groups[3] != "":
			r.Passed++
			r.pass("", groups[2])
		case groups[4] != "":
			r.Skipped++
		default:
			r.Failed++
			r.fail("", groups[2], r.after(at, ctestBlockEnd))
		}
	})
	r.StoppedEarly = r.Passed+r.Failed+r.Skipped < planned
}
