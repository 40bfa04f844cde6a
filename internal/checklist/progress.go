package checklist

import (
	"regexp"
	"slices"
	"strings"

	"pi-goal/internal/text"
)

// OnlyMarksProgress reports whether two versions of a plan differ only in which items are marked as done.
// Striking an item through counts as a change, because it may mean that the item is dropped.
func OnlyMarksProgress(name string, before, after []byte) bool {
	old, _ := text.Decode(before)
	now, _ := text.Decode(after)
	oldJSON, wasJSON := contentOf(name, old)
	if nowJSON, isJSON := contentOf(name, now); wasJSON && isJSON {
		return nowJSON.keeps(oldJSON)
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
	if OnlyMarksProgress(name, before, after) {
		return Change{Path: name}, len(text.OnlyIn(openItems(name, after), openItems(name, before))) > 0
	}
	old := linesOf(name, before)
	now := linesOf(name, after)
	return Change{Path: name, Lost: linesOnlyIn(old, now), Gained: linesOnlyIn(now, old)}, true
}

// openItems returns the heading and the text of each item that is not done.
func openItems(name string, content []byte) (items []string) {
	plan, _ := Read(name, content)
	for _, item := range plan.Items {
		if !item.Done {
			items = append(items, strings.Join(wordsOf(item.Heading+separator+item.Text), " "))
		}
	}
	return items
}

// linesOf splits a plan into lines. A JSON plan gives one for each value, however it is laid out.
func linesOf(name string, content []byte) []string {
	plan, _ := text.Decode(content)
	if parts, isJSON := contentOf(name, plan); isJSON {
		return parts.values
	}
	return strings.Split(text.Plain(plan), "\n")
}

// linesOnlyIn returns those of lines that others lacks. It disregards spacing and marks of progress.
func linesOnlyIn(lines, others []string) (only []string) {
	key := func(line string) string { return strings.Join(wordsOf(line), " ") }
	for _, line := range text.OnlyInBy(lines, others, key) {
		if key(line) != "" {
			only = append(only, strings.TrimSpace(line))
		}
	}
	return only
}
