package testrun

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
	specGroup     = re(`^ *▶ (.*)`)
	specBlockEnd  = re(`^(test at |[✔✖▶ℹ>] )`)
)

func readNode(r *reading) {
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

// passedFile records a file that Node counts as one passed test because it declared none. It is either
// a plain script of assertions, or a file from which the command's filter selected no test.
func (r *reading) passedFile(file string) {
	if nodeSelects.MatchString(r.Command) {
		r.Passed = max(r.Passed-1, 0)
		return
	}
	r.pass("", file)
}

func readNodeTAP(r *reading) {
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
			r.passedFile(groups[3])
		case !hasLine(r.after(at, tapBlockEnd), "type: 'suite'"):
			// Node gives the file only of a test that fails.
			r.pass("", r.numbered("", strings.Join(groupsOpen[:depth+1], NameSeparator)))
		}
	}
}

func hasLine(block []string, text string) bool {
	return slices.ContainsFunc(block, func(line string) bool { return strings.TrimSpace(line) == text })
}

func (r *reading) nodeTAPFailure(at int, names []string, isFile bool) {
	block := r.after(at, tapBlockEnd)
	if hasLine(block, "failureType: 'subtestsFailed'") {
		// Node counts a test as failed beside its failed subtests, but not a suite.
		if !hasLine(block, "type: 'suite'") {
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
	// Node names no file for a passed test, so tests of the same name are numbered across all files.
	r.fail(file, r.numbered("", strings.Join(names, NameSeparator)), details)
}

var thrownError = re(`^\s*\w*Error\b`)

// crashedFile records a file that failed as a whole. Node counts it as one failed test, which is taken off again.
func (r *reading) crashedFile(file string, printed []string) {
	r.Failed = max(r.Failed-1, 0)
	// Node quotes the line that threw before it gives the error itself.
	start := max(slices.IndexFunc(printed, thrownError.MatchString), 0)
	r.fail(file, "", slices.Concat(printed[start:], printed[:start]))
}

func readNodeSpec(r *reading) {
	listed := 0
	crashes := map[string][]string{}
	isGroup := map[string]bool{}
	r.each(specGroup, func(_ int, groups []string) { isGroup[groups[1]] = true })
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
			r.passedFile(name)
		case groups[1] == "✔" && !isGroup[name]:
			r.pass("", name)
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
