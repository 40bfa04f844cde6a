package testrun

import (
	"slices"
	"strings"
)

var (
	mochaCount    = re(`^\s+(\d+) (passing|pending|failing)(?: \([\w.]+\))?$`)
	mochaFailure  = re(`^  \d+\) (.*)`)
	mochaMark     = re(`^\s+(?:([✔✓])|\d+\)) `)
	mochaBlockEnd = re(`^  \d+\) |^(>|npm |-----)`)
)

func readMocha(r *reading) {
	toList := 0 // Above the counts, the same form marks a failure among the other tests.
	for at, line := range r.lines {
		if groups := mochaCount.FindStringSubmatch(line); groups != nil {
			switch count := number(groups[1]); groups[2] {
			case "passing":
				r.summary(count, 0, 0)
			case "pending":
				r.Skipped += count
			default:
				r.Failed += count
				toList = count
			}
		} else if groups := mochaFailure.FindStringSubmatch(line); groups != nil && toList > 0 {
			toList--
			r.mochaFailure(append([]string{groups[1]}, r.after(at, mochaBlockEnd)...))
		}
	}
	r.WentOn = r.Failed > 1 || r.mochaPassedAfterFailure()
}

// mochaPassedAfterFailure reports whether the list of tests has one that passed below one that failed.
func (r *reading) mochaPassedAfterFailure() bool {
	hasFailed := false
	for _, line := range r.lines[:max(slices.IndexFunc(r.lines, mochaCount.MatchString), 0)] {
		groups := mochaMark.FindStringSubmatch(line)
		switch {
		case groups == nil:
		case groups[1] == "":
			hasFailed = true
		case hasFailed:
			return true
		}
	}
	return false
}

// mochaFailure reads a block whose first lines are the parts of the name, the last ending in a colon.
func (r *reading) mochaFailure(block []string) {
	last := max(slices.IndexFunc(block, func(line string) bool { return strings.HasSuffix(line, ":") }), 0)
	var names []string
	for _, line := range block[:last+1] {
		names = append(names, strings.TrimSpace(line))
	}
	r.fail("", strings.TrimSuffix(strings.Join(names, nameSeparator), ":"), block[last+1:])
}
