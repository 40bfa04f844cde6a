package view

import (
	"slices"
	"strings"

	"pi-goal/goal"
	"pi-goal/internal/checklist"
	"pi-goal/internal/text"
)

// This file names the files of a plan, and says what has changed in them.

// PlanFiles names the files from which the plan's items were read.
func PlanFiles(c goal.Contract) string {
	var files []string
	for _, item := range c.Items {
		files = append(files, item.File)
	}
	return text.Line(text.List(slices.Compact(files), ", ", SomeItems), MaxParagraph)
}

// PlanChanges says what accepting changed plans would do to the items, and what else has changed in each file.
// The items that would go come first and are never cut, because the worker may have removed them.
func PlanChanges(before, after []goal.Item, changes []checklist.Change) string {
	var p Page
	isRepeated := repeatedTexts(before, after)
	old := namesOf(before, isRepeated)
	now := namesOf(after, isRepeated)
	lost := text.OnlyIn(old, now)
	gained := text.OnlyIn(now, old)
	if len(lost) > 0 {
		p.Line("No longer required:\n%s", markedList("- ", lost, len(lost)))
	}
	if len(gained) > 0 {
		p.Line("Newly required:\n%s", markedList("+ ", gained, ManyItems))
	}
	for _, change := range changes {
		otherLost := linesWithout(change.Lost, lost)
		otherGained := linesWithout(change.Gained, gained)
		p.Line("Changed: %s", text.Line(change.Path, MaxOneLine))
		if len(otherLost) > 0 {
			p.Line("%s", markedList("- ", otherLost, SomeItems))
		}
		if len(otherGained) > 0 {
			p.Line("%s", markedList("+ ", otherGained, SomeItems))
		}
	}
	return p.Text()
}

// repeatedTexts returns the texts that several items of one list share.
func repeatedTexts(lists ...[]goal.Item) map[string]bool {
	isRepeated := map[string]bool{}
	for _, items := range lists {
		isSeen := map[string]bool{}
		for _, item := range items {
			isRepeated[item.Text] = isRepeated[item.Text] || isSeen[item.Text]
			isSeen[item.Text] = true
		}
	}
	return isRepeated
}

// namesOf returns the text of each item, with its heading if the text is repeated.
func namesOf(items []goal.Item, isRepeated map[string]bool) []string {
	names := make([]string, len(items))
	for i, item := range items {
		names[i] = item.Text
		if isRepeated[item.Text] && item.Heading != "" {
			names[i] += " (under " + item.Heading + ")"
		}
	}
	return names
}

// linesWithout returns the lines of a plan that are not the checkbox of one of the items.
func linesWithout(lines, items []string) []string {
	return slices.DeleteFunc(slices.Clone(lines), func(line string) bool {
		return slices.ContainsFunc(items, func(item string) bool { return strings.HasSuffix(line, "] "+item) })
	})
}

func markedList(mark string, lines []string, limit int) string {
	shown := make([]string, len(lines))
	for i, line := range lines {
		shown[i] = "  " + mark + text.Line(line, MaxOneLine)
	}
	return text.List(shown, "\n", limit)
}
