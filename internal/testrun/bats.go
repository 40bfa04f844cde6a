package testrun

import "strings"

var (
	tapPlan    = re(`^1\.\.(\d+)$`)
	tapVersion = re(`^TAP version \d+$`)
)

// readBats reads TAP that begins with its plan and names no version. Node and tape name one, and end with the plan.
func readBats(r *reading) {
	if r.has(tapVersion) || !r.has(tapPlan) {
		return
	}
	planned := 0
	r.each(tapPlan, func(_ int, groups []string) {
		planned += number(groups[1])
		r.summaries++
	})
	r.each(tapResult, func(at int, groups []string) {
		switch {
		case groups[1] != "":
		case groups[4] != "":
			r.Skipped++
		case groups[2] == "ok":
			r.Passed++
			r.pass("", groups[3])
		default:
			r.Failed++
			var details []string
			for _, line := range r.after(at, tapNotComment) {
				details = append(details, strings.TrimPrefix(line, "#"))
			}
			r.fail("", groups[3], details)
		}
	})
	r.StoppedEarly = r.Passed+r.Failed+r.Skipped < planned
}
