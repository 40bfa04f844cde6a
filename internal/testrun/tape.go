package testrun

import (
	"slices"
	"strings"
)

var (
	tapeCount   = re(`^# (pass|fail)  (\d+)$`)
	tapeComment = re(`^# (.*)`)
)

func readTape(r *reading) {
	if !r.has(tapeCount) {
		return
	}
	test := ""
	for at, line := range r.lines {
		if groups := tapeCount.FindStringSubmatch(line); groups != nil && groups[1] == "pass" {
			r.summary(number(groups[2]), 0, 0)
		} else if groups != nil {
			r.Failed += number(groups[2])
		} else if groups := tapeComment.FindStringSubmatch(line); groups != nil {
			test = groups[1]
		} else if groups := tapResult.FindStringSubmatch(line); groups != nil {
			// Assertions without a message of their own all have the same name.
			name := r.numbered("", test+NameSeparator+groups[3])
			if groups[2] == "not ok" && groups[4] == "" {
				details := slices.DeleteFunc(slices.Clone(r.after(at, tapBlockEnd)), func(line string) bool { return strings.HasSuffix(line, "stack: |-") })
				r.fail("", name, details)
			}
		}
	}
}
