package testrun

import "slices"

var (
	bunFile     = re(`^(?:::group::)?(\S+\.[cm]?[jt]sx?):$`)
	bunResult   = re(`\((pass|fail)\) (.*?)(?: \[[\d.]+m?s\])?$`)
	bunCount    = re(`^ +(\d+) (pass|fail|skip|todo|errors?)$`)
	bunRepeats  = re(`^\d+ tests? (failed|skipped|todo):$`)
	bunCrash    = re(`^# Unhandled error between tests`)
	bunBlockEnd = re(`^\((pass|fail|skip|todo)\) |^\S+\.[cm]?[jt]sx?:$|^ +\d+ pass$`)
	bunBailed   = re(`^Bailed out after `)
)

func readBun(r *reading) {
	file := ""
	repeating := false
	for at, line := range r.lines {
		if groups := bunFile.FindStringSubmatch(line); groups != nil {
			file = groups[1]
			repeating = false
		} else if groups := bunResult.FindStringSubmatch(line); groups != nil && !repeating {
			r.bunTest(at, file, groups[2], groups[1] == "pass")
		} else if bunCrash.MatchString(line) {
			r.fail(file, "", r.after(at, bunBlockEnd))
		}
		repeating = repeating || bunRepeats.MatchString(line)
	}
	r.each(bunCount, func(_ int, groups []string) {
		switch count := number(groups[1]); groups[2] {
		case "pass":
			r.summary(count, 0, 0)
		case "fail":
			r.Failed += count
		case "skip", "todo":
			r.Skipped += count
		default:
			// A file that did not load is counted as a failed test, and again as an error.
			r.Failed = max(r.Failed-count, 0)
		}
	})
	if r.has(bunBailed) {
		// bun prints no counts then.
		r.StoppedEarly = true
		passed := len(slices.Collect(r.Passing.all()))
		r.summary(passed, r.countNamed(), 0)
	}
}

func (r *reading) bunTest(at int, file, name string, passed bool) {
	if passed {
		r.pass(file, name)
		return
	}
	r.fail(file, name, r.before(at, bunBlockEnd))
}
