package testrun

import (
	"slices"
	"strings"
)

var (
	mochaCount       = re(`^\s+(\d+) (passing|pending|failing)(?: \([\w.]+\))?$`)
	mochaFailure     = re(`^  (\d+\)) (.*)`)
	mochaListed      = re(`^((?:  )+)(?:([✔✓]|-|\d+\)) )?(\S.*?)(?: \(\d+ms\))?$`)
	mochaBeforeGroup = re(`^$|^  ([✔✓]|-|\d+\)) `)
	mochaBlockEnd    = re(`^  \d+\) |^(>|npm |-----)`)
)

func readMocha(r *reading) {
	// The details of failures follow the counts. Above the counts, a line of the same form only marks a test in the list.
	failuresToRead := 0
	listStart := 0
	var twins map[string]string
	for at, line := range r.lines {
		if groups := mochaCount.FindStringSubmatch(line); groups != nil {
			switch count := number(groups[1]); groups[2] {
			case "passing":
				r.summary(count, 0, 0)
				twins = r.mochaList(r.lines[listStart:at])
			case "pending":
				r.Skipped += count
			default:
				r.Failed += count
				failuresToRead = count
			}
			listStart = at + 1
		} else if groups := mochaFailure.FindStringSubmatch(line); groups != nil && failuresToRead > 0 {
			failuresToRead--
			r.mochaFailure(append([]string{groups[2]}, r.after(at, mochaBlockEnd)...), twins[groups[1]])
			listStart = at + 1
		}
	}
	r.ContinuedAfterFailure = r.ContinuedAfterFailure || r.Failed > 1
}

// mochaList reads the list of tests, in which each level of groups is indented further.
// It returns the suffix that [reading.numbered] gave each failed test, such as " #2", by the test's mark in the list, such as "1)".
func (r *reading) mochaList(lines []string) map[string]string {
	twins := map[string]string{}
	var open []string
	for at, line := range lines {
		groups := mochaListed.FindStringSubmatch(line)
		if groups == nil {
			continue
		}
		depth, mark, title := len(groups[1])/len("  ")-1, groups[2], groups[3]
		if mark == "" {
			// Tests print indented lines too. A group at the top follows an empty line or a test without a group, and no group skips a level.
			if (depth > 0 && depth <= len(open)) || (depth == 0 && at > 0 && mochaBeforeGroup.MatchString(lines[at-1])) {
				open = append(open[:depth], title)
			}
			continue
		}
		fullName := strings.Join(append(slices.Clone(open[:min(depth, len(open))]), title), NameSeparator)
		switch name := r.numbered("", fullName); {
		case strings.HasSuffix(mark, ")"):
			twins[mark] = strings.TrimPrefix(name, fullName)
		case mark != "-":
			r.pass("", name)
			r.ContinuedAfterFailure = r.ContinuedAfterFailure || len(twins) > 0
		}
	}
	return twins
}

// mochaFailure reads a block whose first lines are the parts of the name, the last ending in a colon.
func (r *reading) mochaFailure(block []string, twin string) {
	last := max(slices.IndexFunc(block, func(line string) bool { return strings.HasSuffix(line, ":") }), 0)
	var names []string
	for _, line := range block[:last+1] {
		names = append(names, strings.TrimSpace(line))
	}
	r.fail("", strings.TrimSuffix(strings.Join(names, NameSeparator), ":")+twin, block[last+1:])
}
