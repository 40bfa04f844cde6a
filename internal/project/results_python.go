package project

import (
	"slices"
	"strings"
)

var (
	pytestSummary = re(`^=* ?((?:\d+ (?:subtests )?(?:passed|failed|skipped|deselected|xfailed|xpassed|errors?|warnings?|rerun)(?:, )?)+` +
		`|no tests (?:ran|collected).*|[\d/]+ tests? collected.*) in [\d.]+ ?s(?:econds)?\b`)
	pytestFailure  = re(`^(?:FAILED|ERROR|SUBFAIL\w*(?:\[.*?\] ?|\(.*?\))*) (\S+?\.\w+)(?:::(.+?))?(?: - (.*))?$`)
	pytestHeading  = re(`^_+ (?:ERROR (?:collecting|at \w+ of) )?(.+?) _+$`)
	pytestBlockEnd = re(`^(_{3,} .* _+|={3,} .*|-+ Captured .*)$`)
	pytestStopped  = re(`^!+ (stopping after|Interrupted)`)
)

func readPytest(r *report) {
	if !r.has(pytestSummary) {
		return
	}
	headings := map[string]int{}
	r.each(pytestHeading, func(at int, groups []string) { headings[groups[1]] = at })
	filesNotLoaded := 0
	r.each(pytestFailure, func(_ int, groups []string) {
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
	failed := -filesNotLoaded
	r.each(pytestSummary, func(_ int, groups []string) {
		count := counts(groups[1])
		r.summary(count["passed"]+count["xpassed"], 0, count["skipped"]+count["xfailed"])
		failed += count["failed"] + count["error"] + count["errors"]
	})
	r.Failed += max(failed, 0)
	r.StoppedEarly = r.StoppedEarly || r.has(pytestStopped)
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

var (
	unittestRan      = re(`^Ran (\d+) tests? in [\d.]+s$`)
	unittestCount    = re(`([a-z][a-z ]*)=(\d+)`)
	unittestFailure  = re(`^(?:FAIL|ERROR|UNEXPECTED SUCCESS): (\S+) \(([\w.]+)\)(.*)`)
	unittestBlockEnd = re(`^(={70}|Ran \d+ tests? in .*)$`)
)

func readUnittest(r *report) {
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
