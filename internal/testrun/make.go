package testrun

import "slices"

// idleMake matches what make prints when it does nothing. It gives its level and folder if Pi itself was started by make.
var idleMake = re(`^(g?make(\[\d+\])?: (.* is up to date\.|Nothing to be done for .*\.|(Entering|Leaving) directory .*))?$`)

// makesOwnWarning matches a warning of make's, as about its job server, a clock that is off, or a rule that is given twice.
var makesOwnWarning = re(`^(g?make(\[\d+\])?|\S+:\d+): ([Ww]arning: |Circular )`)

// readIdleMake notices that make ran nothing at all, as when a folder has the name of the target.
func readIdleMake(r *reading) {
	isOfRecipe := func(line string) bool { return !idleMake.MatchString(line) && !makesOwnWarning.MatchString(line) }
	if !slices.ContainsFunc(r.lines, isOfRecipe) {
		r.summary(0, 0, 0)
	}
}
