package testrun

import (
	"slices"
	"strings"
)

var (
	unittestRan      = re(`^Ran (\d+) tests? in [\d.]+s$`)
	unittestCount    = re(`([a-z][a-z ]*)=(\d+)`)
	unittestFailure  = re(`^(?:FAIL|ERROR|UNEXPECTED SUCCESS): (\S+) \(([\w.]+)\)(.*)`)
	unittestBlockEnd = re(`^(={70}|Ran \d+ tests? in .*)$`)
)

func readUnittest(r *reading) {
	if !r.has(unittestRan) {
		return
	}
	notLoaded := 0
	r.each(unittestFailure, func(at int, groups []string) {
		// A traceback ends with its message, which is the part that is not indented.
		var message, frames []string
		for _, line := range r.after(at, unittestBlockEnd) {
			if strings.HasPrefix(line, "  File ") {
				frames = append(frames, line)
			} else if !strings.HasPrefix(line, "  ") {
				message = append(message, line)
			}
		}
		scope := strings.TrimSuffix(groups[2], "."+groups[1])
		name := groups[1] + groups[3]
		if strings.HasPrefix(scope, "unittest.loader.") {
			scope = groups[1]
			name = ""
			notLoaded++
		}
		r.fail(scope, name, slices.Concat(message, frames))
	})
	r.each(unittestRan, func(at int, groups []string) {
		count := map[string]int{}
		const linesToVerdict = 2
		for _, pair := range unittestCount.FindAllStringSubmatch(r.lines[min(at+linesToVerdict, len(r.lines)-1)], -1) {
			count[pair[1]] = number(pair[2])
		}
		failed := count["failures"] + count["errors"] + count["unexpected successes"]
		skipped := count["skipped"] + count["expected failures"]
		r.summary(number(groups[1])-failed-skipped, failed, skipped)
	})
	r.Failed = max(r.Failed-notLoaded, 0)
}
