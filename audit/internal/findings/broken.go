package findings

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"pi-goal/internal/project"
	"pi-goal/internal/testrun"
)

// BrokenEarlier records the tests that the work had broken at some point, so that a finding about an edit to one can mention that.
// Call it before [Scanner.File].
func (s *Scanner) BrokenEarlier(tests []testrun.TestID) {
	s.brokenEarlier = append(s.brokenEarlier, tests...)
}

// noteEdit records several similar lines of one test file as one case.
// If one of them belongs to a test that was broken earlier, the case quotes that line.
func (s *Scanner) noteEdit(k kind, file string, lines []line, how string) {
	if len(lines) == 0 {
		return
	}
	first, remark := s.findBroken(file, lines)
	s.note(k, "%s%s%s", locate(file, withFirst(lines, first)), how, remark)
}

// findBroken returns the index of a line whose test was broken earlier, and a remark that says so.
// If only the file is known to have had a broken test, the index is 0. If neither is, the remark is empty too.
func (s *Scanner) findBroken(file string, lines []line) (first int, remark string) {
	if len(s.brokenEarlier) == 0 {
		return 0, ""
	}
	seen := map[string]bool{"": true}
	for i, l := range lines {
		if seen[l.owner] {
			continue
		}
		seen[l.owner] = true
		// A runner puts groups before a test's name, and parameters after it.
		names := re(`(^|\W)` + regexp.QuoteMeta(strings.ToValidUTF8(l.owner, "")) + `($|\W)`)
		if slices.ContainsFunc(s.brokenEarlier, func(test testrun.TestID) bool { return names.MatchString(test.Name) && !isInOtherFile(test, file) }) {
			return i, ", and this test was broken earlier in the goal"
		}
	}
	lacksName := slices.ContainsFunc(lines, func(l line) bool { return l.owner == "" })
	if slices.ContainsFunc(s.brokenEarlier, func(test testrun.TestID) bool { return (lacksName || test.Name == "") && isInFile(test, file) }) {
		return 0, ", and a test in this file was broken earlier in the goal"
	}
	return 0, ""
}

// scopeOf returns a test's file, package or class, without the name of the monorepo package that may precede it.
func scopeOf(test testrun.TestID) string {
	return strings.TrimPrefix(test.ScopeWithoutPackage(), "./")
}

// isInFile reports whether a test's scope is the file, from whatever folder, or the class or module that is named after it.
func isInFile(test testrun.TestID, file string) bool {
	scope := scopeOf(test)
	if project.IsTest(scope) {
		return strings.HasSuffix("/"+file, "/"+scope) || strings.HasSuffix(scope, "/"+file)
	}
	stem := strings.TrimSuffix(path.Base(file), path.Ext(file))
	return slices.Contains(wordsOf(line{text: scope}), stem)
}

func isInOtherFile(test testrun.TestID, file string) bool {
	return project.IsTest(scopeOf(test)) && !isInFile(test, file)
}
