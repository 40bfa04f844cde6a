package findings

import (
	"cmp"
	"slices"
	"strings"
)

// This file orders the changes to existing tests, so that one gutted test is
// not lost among hundreds in which a function was only renamed.

// A lostTest holds the lines that were removed from one test file, and those that were added to it.
type lostTest struct {
	path     string
	deleted  bool
	lines    []line
	gained   []line // the file's new lines
	inserted []line // the new lines that can affect existing tests

	lostAssertions bool    // the file has fewer assertions than before
	rarity         float64 // the score of its most unusual removed line
}

// noteLostTests records the removed lines that did not move to another test file, the most suspicious first.
// It then records the lines that were added to existing tests.
func (s *Scanner) noteLostTests() {
	var lost []lostTest
	var moved []line
	linesWith := map[string]int{} // by word
	for i, test := range s.lostTests {
		test.lines = s.gainedTests.take(test.lines)
		moved = append(moved, without(s.lostTests[i].lines, test.lines)...)
		s.lostTests[i].lines = test.lines
		if len(test.lines) == 0 {
			continue
		}
		for word, count := range countWords(test.lines) {
			linesWith[word] += count
		}
		lost = append(lost, test)
	}
	for i := range lost {
		lost[i].rank(linesWith)
	}
	slices.SortStableFunc(lost, func(a, b lostTest) int {
		return cmp.Or(compareBools(b.lostAssertions, a.lostAssertions), cmp.Compare(b.rarity, a.rarity))
	})
	for _, test := range lost {
		if test.deleted {
			// Every test of the file is gone, so the file is named even if no line of it has a test's name.
			_, remark := s.findBroken(test.path, append(test.lines, line{}))
			s.note(deleted, "%s%s", name(test.path), remark)
		} else {
			s.noteEdit(altered, test.path, test.lines, "")
		}
	}
	s.noteInsertions(moved)
}

// noteInsertions records the lines that were added to existing tests, including tests that moved to another file.
func (s *Scanner) noteInsertions(moved []line) {
	hasMoved := testsOf(keep(moved, func(l line) bool { return l.owner != "" }))
	arrived := pool{}
	arrived.add(moved)
	for _, test := range s.lostTests {
		addedWhileMoving := keep(arrived.take(test.gained), func(l line) bool { return hasMoved[l.owner] && hasWords(l) })
		// If a test also lost lines, its new lines are part of an edit that has already been recorded.
		isNoted := testsOf(test.lines)
		inserted := keep(slices.Concat(test.inserted, without(addedWhileMoving, test.inserted)), func(l line) bool { return !isNoted[l.testName()] })
		s.noteEdit(altered, test.path, inserted, " was added to an existing test")
	}
}

func testsOf(lines []line) map[string]bool {
	tests := map[string]bool{}
	for _, l := range lines {
		tests[l.testName()] = true
	}
	return tests
}

// rank sets lostAssertions and rarity, and moves the most unusual line to the front.
// A line is unusual if it has words that the file now uses less often, and that few other removed lines have.
func (t *lostTest) rank(linesWith map[string]int) {
	t.lostAssertions = len(matching(t.lines, assertion)) > len(matching(t.gained, assertion))
	before := countWords(t.lines)
	after := countWords(t.gained)
	first := 0
	for i, l := range t.lines {
		rarity := 0.0
		for _, word := range wordsOf(l) {
			if before[word] > after[word] {
				rarity += 1 / float64(linesWith[word])
			}
		}
		if t.lostAssertions && matches(assertion, l.text) {
			rarity += assertionBonus
		}
		if rarity > t.rarity {
			t.rarity = rarity
			first = i
		}
	}
	t.lines = withFirst(t.lines, first)
}

// assertionBonus puts a lost assertion ahead of any other line, however many rare words that has.
const assertionBonus = 1000

func wordsOf(l line) []string {
	return strings.FieldsFunc(l.text, func(c rune) bool { return !isWordCharacter(c) })
}

func countWords(lines []line) map[string]int {
	counts := map[string]int{}
	for _, l := range lines {
		for _, word := range wordsOf(l) {
			counts[word]++
		}
	}
	return counts
}

func compareBools(a, b bool) int {
	switch {
	case a == b:
		return 0
	case a:
		return 1
	}
	return -1
}
