package testrun

import "slices"

// idleMake matches what make prints when it does nothing. It gives its level and folder if Pi itself was started by make.
var idleMake = re(`^(g?make(\[\d+\])?: (.* is up to date\.|Nothing to be done for .*\.|(Entering|Leaving) directory .*))?$`)

// readIdleMake notices that make ran nothing at all, as when a folder has the name of the target.
func readIdleMake(r *reading) {
	if !slices.ContainsFunc(r.lines, func(line string) bool { return !idleMake.MatchString(line) }) {
		r.summary(0, 0, 0)
	}
}
