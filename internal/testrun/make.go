package testrun

import "slices"

var idleMake = re(`^(g?make: (.* is up to date|Nothing to be done for .*)\.)?$`)

// readIdleMake notices that make ran nothing at all, as when a folder has the name of the target.
func readIdleMake(r *reading) {
	if !slices.ContainsFunc(r.lines, func(line string) bool { return !idleMake.MatchString(line) }) {
		r.summary(0, 0, 0)
	}
}
