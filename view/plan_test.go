package view_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"pi-goal/goal"
	"pi-goal/internal/checklist"
	"pi-goal/view"
)

func TestEveryItemThatAChangedPlanLosesIsNamed(t *testing.T) {
	var before []goal.Item
	for _, letter := range "abcdefghijklmnopqrstuvwxyz" {
		before = append(before, goal.Item{Text: "item " + string(letter)})
	}
	long := checklist.Change{Path: "notes.md", Gained: strings.Fields(strings.Repeat("line ", 50))}
	shown := view.PlanChanges(before, nil, []checklist.Change{long, {Path: "plan.md"}})
	for _, item := range before {
		assert.Contains(t, shown, "- "+item.Text)
	}
	assert.Contains(t, shown, "plan.md")
}

func TestItemsThatReadAlikeAreToldApartByTheirHeadings(t *testing.T) {
	before := []goal.Item{{Text: "Test", Heading: "API"}, {Text: "Test", Heading: "UI"}}
	assert.Equal(t, "No longer required:\n  - Test (under API)", view.PlanChanges(before, before[1:], nil))
}

func TestAChangedPlanShowsItsItemsOnceAndThenItsOtherLines(t *testing.T) {
	before := []goal.Item{{Text: "kept"}, {Text: "twice"}, {Text: "twice"}}
	after := []goal.Item{{Text: "kept"}, {Text: "twice"}, {Text: "new"}}
	change := checklist.Change{Path: "plan.md", Lost: []string{"- [ ] twice", "An old note"}, Gained: []string{"- [ ] new", "A new note"}}
	assert.Equal(t, "No longer required:\n  - twice\nNewly required:\n  + new\nChanged: plan.md\n  - An old note\n  + A new note",
		view.PlanChanges(before, after, []checklist.Change{change}))
	assert.Equal(t, "Changed: a.md\nChanged: b.md", view.PlanChanges(before, before, []checklist.Change{{Path: "a.md"}, {Path: "b.md"}}))
}
