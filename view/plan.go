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
	lost := textsOnlyIn(before, after)
	gained := textsOnlyIn(after, before)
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

// textsOnlyIn returns the text of each item that is not among others. If a text occurs twice in items and once in others, it is returned once.
func textsOnlyIn(items, others []goal.Item) []string {
	unmatched := map[string]int{}
	for _, other := range others {
		unmatched[other.Text]++
	}
	var texts []string
	for _, item := range items {
		unmatched[item.Text]--
		if unmatched[item.Text] < 0 {
			texts = append(texts, item.Text)
		}
	}
	return texts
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
