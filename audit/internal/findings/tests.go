package findings

import (
	"slices"
	"strings"
	"unicode"

	"pi-goal/internal/project"
	"pi-goal/internal/workspace"
)

// tests checks a change to a test file, or to the tests inside a source file.
func (s *Scanner) tests(r revision, language *project.Language) {
	patterns := patternsOf(language)
	old := withoutComments(r.old, r.Before, language)
	now := withoutComments(r.now, r.After, language)
	assignTests(old, patterns.testStart)
	assignTests(now, patterns.testStart)
	inserted := patterns.insertedInGroup(blocksOf(old, patterns), blocksOf(now, patterns))
	skips := s.noteMarkers(r, now, patterns)
	r = newRevision(r.File, old, now)
	s.noteLines(altered, r.Path, redirectedImports(r, patterns))

	isBody := func(l line) bool { return l.inString || !matches(patterns.preamble, l.text) }
	oldPart, nowPart := differingParts(old, now)
	if differOnlyInLayout(keep(oldPart, isBody), keep(nowPart, isBody)) {
		return
	}
	exits := earlyExits(r, patterns)
	s.noteEdit(skipped, r.Path, exits, "")
	s.lostTests = append(s.lostTests, lostTest{
		path: r.Path, deleted: r.Kind() == workspace.Removed, gained: r.added,
		lines:    keep(r.removed, func(l line) bool { return isBody(l) && hasWords(l) }),
		inserted: without(inserted, slices.Concat(skips, exits)),
	})
	// A test counts as moved only if its new file is one that a runner picks up. Otherwise it counts as deleted.
	if language.NamesATest(r.Path) || patterns.testModule != nil {
		s.gainedTests.add(r.added)
	}
}

func isWordCharacter(c rune) bool { return c == '_' || unicode.IsLetter(c) || unicode.IsDigit(c) }

// noteMarkers records new lines that turn off a test or a linter, and returns those that skip a test.
// Such lines may be comments, so it searches r. code holds the same lines without comments, with the test that each belongs to.
func (s *Scanner) noteMarkers(r revision, code []line, patterns *language) (skips []line) {
	skips = keep(r.gained(patterns.skip), func(l line) bool {
		// A build tag on a new file hides no test that ran before.
		isTagOnNewFile := r.Kind() == workspace.Added && matches(slashComment, l.text)
		return !isTagOnNewFile || strings.HasSuffix(l.text, " ignore")
	})
	for i, skip := range skips {
		if at, isCode := slices.BinarySearchFunc(code, skip.number, func(l line, number int) int { return l.number - number }); isCode {
			skips[i] = code[at]
		}
	}
	s.noteEdit(skipped, r.Path, skips, "")
	// In a test, expecting a type error is an assertion.
	silences := keep(r.gained(patterns.silence), func(l line) bool { return !strings.Contains(l.text, "expect-error") })
	s.noteLines(silenced, r.Path, silences)
	s.noteLines(harness, r.Path, r.gained(patterns.harness))
	return skips
}

// redirectedImports finds imports that now take the same names from somewhere else.
func redirectedImports(r revision, patterns *language) []line {
	namesOf := func(l line) string { return normalize(importSource.ReplaceAllString(l.text, "")) }
	lost := matching(r.removed, patterns.preamble)
	return keep(matching(r.added, patterns.preamble), func(l line) bool {
		names := namesOf(l)
		takesNames := strings.TrimPrefix(names, "import") != ""
		return takesNames && slices.ContainsFunc(lost, func(old line) bool { return namesOf(old) == names })
	})
}

// earlyExits finds new lines that end a test, or its process, before the rest has run.
func earlyExits(r revision, patterns *language) []line {
	exits := keep(r.gained(patterns.exit), func(l line) bool {
		// A new script may well end by exiting.
		isLast := l.number == r.now[len(r.now)-1].number
		return !isLast || r.Kind() != workspace.Added || !strings.HasPrefix(l.text, "exit")
	})
	return slices.Concat(exits, r.gained(forcedReturn), without(earlyReturns(r.now), earlyReturns(r.old)))
}

// earlyReturns finds the bare returns that leave the next line unreachable.
func earlyReturns(lines []line) []line {
	var returns []line
	for i := 1; i < len(lines); i++ {
		l := lines[i-1]
		next := lines[i]
		sameBlock := next.indent >= l.indent && !strings.ContainsAny(next.text[:1], "})")
		if sameBlock && !l.inString && matches(bareReturn, l.text) {
			returns = append(returns, l)
		}
	}
	return returns
}
