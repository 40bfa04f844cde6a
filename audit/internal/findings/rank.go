package findings

import (
	"cmp"
	"slices"
	"strings"
)

// This file orders the changes to existing tests, so that one gutted test is
// not lost among hundreds in which a function was only renamed.

// A lostTest holds the lines that one test file no longer has.
type lostTest struct {
	path    string
	deleted bool
	lines   []line
	gained  []line // the file's new lines

	lostAssertions bool    // it has fewer than it had
	rarity         float64 // of its most unusual lost line
}

// noteLostTests notes the lines that turned up in no other test file, the most telling first. It returns their files.
func (s *Scanner) noteLostTests() (paths []string) {
	var lost []lostTest
	linesWith := map[string]int{} // by word
	for _, test := range s.lostTests {
		test.lines = s.gainedTests.take(test.lines)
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
		paths = append(paths, test.path)
		if test.deleted {
			s.note(deleted, "%s", name(test.path))
		} else {
			s.noteLines(altered, test.path, test.lines)
		}
	}
	return paths
}

// rank measures the loss, and puts the most unusual line first. A line is
// unusual if it held words that the file has lost and that few lost lines share.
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
	t.lines = slices.Concat(t.lines[first:first+1], t.lines[:first], t.lines[first+1:])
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
