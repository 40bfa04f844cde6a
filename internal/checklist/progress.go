package checklist

import (
	"regexp"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"pi-goal/internal/text"
)

// OnlyMarksProgress reports whether two versions of a plan differ only in which items are marked as done.
// Striking an item through counts as a change, because it may mean that the item is dropped.
func OnlyMarksProgress(name string, before, after []byte) bool {
	old, _ := text.Decode(before)
	now, _ := text.Decode(after)
	if IsJSON(name) && isReadableJSON(old) && isReadableJSON(now) {
		return keepsItems(gjson.Parse(old), gjson.Parse(now))
	}
	return slices.Equal(wordsOf(old), wordsOf(now))
}

// progressMark matches the ways in which an item of a plan is marked as open or done.
var progressMark = regexp.MustCompile(`(?m)\[[ xX✓✔~/-]?\]|[✅✓✔☑☐⬜]\x{FE0F}?|(?i:[(\[](done|todo|completed?)[)\]]|[-–—:] *(done|todo)\s*$)`)

func wordsOf(plan string) []string { return strings.Fields(progressMark.ReplaceAllString(plan, "")) }

// A Change is how a plan differs from an earlier version.
type Change struct {
	Path string
	// Lost and Gained hold whole lines. A line that was only ticked or unticked is in neither.
	Lost, Gained []string
	// IsIgnored says that git ignores the file. No checkpoint holds it then, so it is unknown who has changed it.
	IsIgnored bool
}

// Compare reports whether a plan asks for something other than before. Unticking an item counts, since that asks for it again.
func Compare(name string, before, after []byte) (_ Change, differs bool) {
	old, _ := text.Decode(before)
	now, _ := text.Decode(after)
	if OnlyMarksProgress(name, before, after) {
		return Change{Path: name}, hasUntickedLine(old, now)
	}
	return Change{Path: name, Lost: linesOnlyIn(old, now), Gained: linesOnlyIn(now, old)}, true
}

var tick = regexp.MustCompile(`\[[xX✓✔]\]`)

func hasUntickedLine(before, after string) bool {
	ticked := func(plan string) string {
		lines := slices.Collect(strings.Lines(text.Plain(plan)))
		return strings.Join(slices.DeleteFunc(lines, func(line string) bool { return !tick.MatchString(line) }), "\n")
	}
	return len(linesOnlyIn(ticked(before), ticked(after))) > 0
}

// linesOnlyIn returns the lines of plan that other lacks. It disregards spacing and marks of progress.
func linesOnlyIn(plan, other string) []string {
	key := func(line string) string { return strings.Join(wordsOf(line), " ") }
	unmatched := map[string]int{}
	for line := range strings.Lines(text.Plain(other)) {
		unmatched[key(line)]++
	}
	var lines []string
	for line := range strings.Lines(text.Plain(plan)) {
		unmatched[key(line)]--
		if key(line) != "" && unmatched[key(line)] < 0 {
			lines = append(lines, strings.TrimSpace(line))
		}
	}
	return lines
}
