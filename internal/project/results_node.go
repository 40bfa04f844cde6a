package project

import (
	"slices"
	"strings"
)

var (
	nodeCount     = re(`^(?:#|ℹ) (pass|fail|cancelled|skipped|todo) (\d+)$`)
	nodeSelects   = re(`--test-(name-pattern|skip-pattern|only)`)
	nodeFile      = re(`^\S+\.[cm]?[jt]sx?$`)
	tapSubtest    = re(`^( *)# Subtest: (.*)`)
	tapResult     = re(`^( *)(ok|not ok) \d+(?: -)? ?(.*?)( # (?i:SKIP|TODO).*)?$`)
	tapBlockEnd   = re(`^\s*(\.\.\.$|(not )?ok \d|# |1\.\.)`)
	tapLocation   = re(`^\s*location: '(.*):\d+:\d+'`)
	tapDetail     = re(`^\s*(duration_ms|type|location|failureType|exitCode|signal|code|name):|\|-$`)
	tapNotComment = re(`^[^#]`)
	specFailure   = re(`^test at (.*):\d+:\d+$`)
	specResult    = re(`^ *([✔✖]) (.*?)(?: \([\d.]+ms\))?( # .*)?$`)
	specBlockEnd  = re(`^(test at |[✔✖▶ℹ>] )`)
)

func readNode(r *report) {
	if !r.has(nodeCount) {
		return
	}
	r.each(nodeCount, func(_ int, groups []string) {
		switch count := number(groups[2]); groups[1] {
		case "pass":
			r.summary(count, 0, 0)
		case "fail", "cancelled":
			r.Failed += count
		default:
			r.Skipped += count
		}
	})
	readNodeTAP(r)
	readNodeSpec(r)
}

// passedFile takes in a file that Node counts as a passed test because it declared none. It may be
// a plain script of assertions, or else the command has selected none of its tests.
func (r *report) passedFile() {
	if nodeSelects.MatchString(r.command) {
		r.Passed = max(r.Passed-1, 0)
	}
}

func readNodeTAP(r *report) {
	const indentPerLevel = 4
	var groupsOpen []string
	for at, line := range r.lines {
		if groups := tapSubtest.FindStringSubmatch(line); groups != nil {
			depth := min(len(groups[1])/indentPerLevel, len(groupsOpen))
			groupsOpen = append(groupsOpen[:depth], groups[2])
			continue
		}
		groups := tapResult.FindStringSubmatch(line)
		if groups == nil || groups[4] != "" || len(groupsOpen) == 0 {
			continue
		}
		depth := min(len(groups[1])/indentPerLevel, len(groupsOpen)-1)
		isFile := depth == 0 && nodeFile.MatchString(groups[3])
		switch {
		case groups[2] == "not ok":
			r.nodeTAPFailure(at, groupsOpen[:depth+1], isFile)
		case isFile:
			r.passedFile()
		}
	}
}

func (r *report) nodeTAPFailure(at int, names []string, isFile bool) {
	block := r.after(at, tapBlockEnd)
	says := func(text string) bool {
		return slices.ContainsFunc(block, func(line string) bool { return strings.TrimSpace(line) == text })
	}
	if says("failureType: 'subtestsFailed'") {
		// Node counts a test as failed beside its failed subtests, but not a suite.
		if !says("type: 'suite'") {
			r.Failed = max(r.Failed-1, 0)
		}
		return
	}
	if isFile {
		// What the file printed as it crashed stands above, as comments.
		var printed []string
		for _, line := range r.before(max(at-1, 0), tapNotComment) {
			printed = append(printed, strings.TrimPrefix(line, "#"))
		}
		r.crashedFile(names[0], printed)
		return
	}
	file := ""
	var details []string
	for _, line := range block {
		if groups := tapLocation.FindStringSubmatch(line); groups != nil {
			file = groups[1]
		}
		if strings.TrimSpace(line) == "stack: |-" {
			break
		}
		if !tapDetail.MatchString(line) {
			details = append(details, line)
		}
	}
	r.fail(file, strings.Join(names, NameSeparator), details)
}

var thrownError = re(`^\s*\w*Error\b`)

// crashedFile takes in a file that failed as a whole, which Node counts as one failed test.
func (r *report) crashedFile(file string, printed []string) {
	r.Failed = max(r.Failed-1, 0)
	r.Ran = r.Ran || ShowsFailedTest(strings.Join(printed, "\n"))
	// Node quotes the line that threw before it gives the error itself.
	start := max(slices.IndexFunc(printed, thrownError.MatchString), 0)
	r.fail(file, "", slices.Concat(printed[start:], printed[:start]))
}

func readNodeSpec(r *report) {
	listed := 0
	crashes := map[string][]string{}
	r.each(specResult, func(at int, groups []string) {
		name := groups[2]
		isFile := nodeFile.MatchString(name)
		var location []string
		if at > 0 {
			location = specFailure.FindStringSubmatch(r.lines[at-1])
		}
		switch {
		case groups[3] != "":
		case groups[1] == "✔" && isFile:
			r.passedFile()
		case location == nil && isFile:
			crashes[name] = r.before(at, specBlockEnd)
		case location != nil && isFile:
			r.crashedFile(name, crashes[name])
		case location != nil:
			listed++
			r.fail(location[1], name, r.after(at, specBlockEnd))
		}
	})
	if listed > 0 {
		// The list is complete. Node's count also holds the tests whose subtests are on it.
		r.Failed = min(r.Failed, r.countNamed())
	}
}

var (
	tapeCount   = re(`^# (pass|fail)  (\d+)$`)
	tapeComment = re(`^# (.*)`)
)

func readTape(r *report) {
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
		} else if groups := tapResult.FindStringSubmatch(line); groups != nil && groups[2] == "not ok" && groups[4] == "" {
			details := slices.DeleteFunc(slices.Clone(r.after(at, tapBlockEnd)), func(line string) bool { return strings.HasSuffix(line, "stack: |-") })
			r.fail("", test+NameSeparator+groups[3], details)
		}
	}
}

var (
	jestSummary  = re(`^Tests: +(.*\d+ total)|^No tests found`)
	jestFile     = re(`^ ?(?:FAIL|PASS) +(?:\S+ +)??(\S+\.\w+)(?: \(.*\))?$`)
	jestFailure  = re(`^  ● (.*)`)
	jestBlockEnd = re(`^(  ● |\S)`)
	jestRepeats  = re(`^Summary of all failing tests`)
	jestBailed   = re(`^Test Suites: .*failed.* \d+ of \d+ total`)
)

func readJest(r *report) {
	if !r.has(jestSummary) {
		return
	}
	file := ""
	repeating := false
	for at, line := range r.lines {
		if groups := jestSummary.FindStringSubmatch(line); groups != nil {
			count := counts(groups[1])
			r.summary(count["passed"], count["failed"], count["skipped"]+count["todo"])
			repeating = false
		} else if groups := jestFile.FindStringSubmatch(line); groups != nil {
			file = groups[1]
		} else if groups := jestFailure.FindStringSubmatch(line); groups != nil && !repeating && groups[1] != "Console" {
			name := strings.ReplaceAll(strings.TrimPrefix(groups[1], "Test suite failed to run"), " › ", NameSeparator)
			r.fail(file, name, errorFirst(r.after(at, jestBlockEnd), name == ""))
		}
		repeating = repeating || jestRepeats.MatchString(line)
		r.StoppedEarly = r.StoppedEarly || jestBailed.MatchString(line)
	}
}

// errorFirst passes over the general advice with which jest begins an error that kept a file from running.
func errorFirst(details []string, isBuildError bool) []string {
	if !isBuildError {
		return details
	}
	return details[max(slices.IndexFunc(details, thrownError.MatchString), 0):]
}

var (
	vitestSummary  = re(`^ +Tests +(\d.*|no tests)$|^No test files found`)
	vitestFailure  = re(`^ FAIL +(?:\|[^|]+\| +|[\w:@/-]+ {2})?(\S+)(?: > (.*)| \[.*\])?`)
	vitestBlockEnd = re(`^⎯`)
)

func readVitest(r *report) {
	if !r.has(vitestSummary) {
		return
	}
	r.each(vitestSummary, func(_ int, groups []string) {
		count := counts(groups[1])
		r.summary(count["passed"], count["failed"], count["skipped"]+count["todo"])
	})
	r.each(vitestFailure, func(at int, groups []string) {
		// Tests that failed in the same way are listed together, above one message.
		r.fail(groups[1], groups[2], slices.DeleteFunc(slices.Clone(r.after(at, vitestBlockEnd)), vitestFailure.MatchString))
	})
}

var (
	mochaCount    = re(`^\s+(\d+) (passing|pending|failing)(?: \(\w+\))?$`)
	mochaFailure  = re(`^  \d+\) (.*)`)
	mochaBlockEnd = re(`^  \d+\) |^(>|npm |-----)`)
)

func readMocha(r *report) {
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
}

// mochaFailure reads a block whose first lines are the parts of the name, the last ending in a colon.
func (r *report) mochaFailure(block []string) {
	last := max(slices.IndexFunc(block, func(line string) bool { return strings.HasSuffix(line, ":") }), 0)
	var names []string
	for _, line := range block[:last+1] {
		names = append(names, strings.TrimSpace(line))
	}
	r.fail("", strings.TrimSuffix(strings.Join(names, NameSeparator), ":"), block[last+1:])
}
