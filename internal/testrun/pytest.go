package testrun

import (
	"slices"
	"strings"
)

var (
	pytestSummary = re(`^=* ?((?:\d+ (?:subtests )?(?:passed|failed|skipped|deselected|xfailed|xpassed|errors?|warnings?|rerun)(?:, )?)+` +
		`|no tests (?:ran|collected).*|[\d/]+ tests? collected.*) in [\d.]+ ?s(?:econds)?\b`)
	pytestFailure  = re(`^(?:FAILED|ERROR|SUBFAIL\w*(?:\[.*?\] ?|\(.*?\))*) ([^\s:]+\.\w+)(?:::([^\[]+?(?:\[.*?\])?))?(?: - (.*))?$`)
	pytestPassed   = re(`^PASSED (\S+?\.\w+)::(.+)`)
	pytestHeading  = re(`^_+ (?:ERROR (?:collecting|at \w+ of) )?(.+?) _+$`)
	pytestBlockEnd = re(`^(_{3,} .* _+|={3,} .*|-+ Captured .*)$`)
	pytestList     = re(`^=+ short test summary info =+$`)
	pytestStopped  = re(`^!+ (stopping after|Interrupted)`)
)

func readPytest(r *reading) {
	if !r.has(pytestSummary) {
		return
	}
	headings := map[string]int{}
	r.each(pytestHeading, func(at int, groups []string) { headings[groups[1]] = at })
	filesNotLoaded := 0
	// What a test prints or logs stands above the list, and may look like one of its lines.
	listStart := slices.IndexFunc(r.lines, pytestList.MatchString)
	r.each(pytestFailure, func(at int, groups []string) {
		if listStart < 0 || at < listStart {
			return
		}
		file := groups[1]
		heading := strings.ReplaceAll(groups[2], "::", ".")
		if heading == "" {
			heading = file
			filesNotLoaded++
		}
		details := []string{groups[3]}
		if at, ok := headings[heading]; ok {
			details = pytestDetails(r.after(at, pytestBlockEnd))
		}
		r.fail(file, strings.ReplaceAll(groups[2], "::", NameSeparator), details)
	})
	r.each(pytestPassed, func(_ int, groups []string) { r.pass(groups[1], strings.ReplaceAll(groups[2], "::", NameSeparator)) })
	failed := -filesNotLoaded
	r.each(pytestSummary, func(_ int, groups []string) {
		count := counts(groups[1])
		r.summary(count["passed"]+count["xpassed"], 0, count["skipped"]+count["xfailed"])
		failed += count["failed"] + count["error"] + count["errors"]
	})
	r.Failed += max(failed, 0)
	if len(r.Failures) == 0 && r.Failed > 0 {
		r.pytestFailuresByHeading()
	}
	r.StoppedEarly = r.has(pytestStopped)
}

var pytestTestHeading = re(`^_{3,} (?:ERROR at \w+ of )?(\S+(?:\[.*\])?) _{3,}$`)

// pytestFailuresByHeading names the failures where an option such as -rs has left out their list. The headings lack the file.
func (r *reading) pytestFailuresByHeading() {
	r.each(pytestTestHeading, func(at int, groups []string) {
		r.fail("", groups[1], pytestDetails(r.after(at, pytestBlockEnd)))
	})
}

var pytestPlace = re(`^[\w./-]+\.py:\d+: `)

// pytestDetails keeps the explanation of a failure, which pytest marks with E, and then where it was.
func pytestDetails(block []string) []string {
	var explanation, places []string
	for _, line := range block {
		if rest, ok := strings.CutPrefix(line, "E "); ok {
			explanation = append(explanation, rest)
		} else if pytestPlace.MatchString(line) && !strings.Contains(line, "site-packages/") {
			places = append(places, line)
		}
	}
	return slices.Concat(explanation, places)
}
