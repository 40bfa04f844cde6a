package screen_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"pi-goal/goal"
	"pi-goal/goal/measure"
	"pi-goal/internal/text"
	"pi-goal/view/internal/given"
	"pi-goal/view/screen"
)

func TestTheChartScalesTheLastTwelveValuesAndTheSeriesFitsALine(t *testing.T) {
	for want, g := range map[string]*goal.Goal{
		"24":                        given.Values(t, 24),
		"▃▁█ 24 → 3 → 66 · best 24": given.Values(t, 24, 3, 66),
		"▅▅ 5 → 5 · best 5":         given.Values(t, 5, 5),
		"█▇▆▅▄▃▂▁▁▁▁▁ 900 → … → 100 → 1 → 1 → 1 → 1 → 1 · best 900": given.Values(t, 900, 800, 700, 600, 500, 400, 300, 200, 100, 1, 1, 1, 1, 1),
	} {
		assert.Equal(t, "  "+want+" · target at most 0", screen.Draw(g, screen.Live{}).Panel[2].Text)
	}
	g := given.Values(t, 1, 8)
	g.Values.Add(measure.Measurement{Problem: "exited 1"}, "f2", 2, nil)
	assert.Equal(t, []string{"▁█· 1 → 8 → none\nthe target is at most 0"}, statusRows(g, "Values"))
}

func TestTheBestValueSaysHowToGetItsFilesBack(t *testing.T) {
	assert.Equal(t, []string{"24 at the start"}, statusRows(given.Values(t, 24), "Best"))
	assert.Equal(t, []string{"24 at the start\nto put those files back: /goal restore start"}, statusRows(given.Values(t, 24, 30), "Best"))

	g := given.Values(t, 24, 3)
	assert.Equal(t, []string{"24 at the start\n3 does not count, because no audit has run the tests on these files\nto put those files back: /goal restore start"}, statusRows(g, "Best"))
	assert.Contains(t, screen.Log(g, nil), "round 1 · 3 (does not count: no audit has run the tests on these files) · 1 file changed")

	g.Values.AddAudit(measure.Audit{Measurement: given.Measurement(3, "f1"), Files: "f1", Round: 1}, nil)
	assert.Equal(t, []string{"3 in round 1, which the evaluator has not passed"}, statusRows(g, "Best"))
	assert.Contains(t, screen.Log(g, nil), "round 1 · 3 (the best) · 1 file changed")
}

func TestAnOddFirstValueGetsAWarning(t *testing.T) {
	warning := func(start measure.Measurement) string {
		g := given.Values(t, 1)
		g.Values.Restart(g.Terms, measure.Value{Measurement: start}, nil)
		return screen.MeasureWarning(g)
	}
	assert.Empty(t, screen.MeasureWarning(given.Goal(t, goal.Contract{})))
	assert.Empty(t, warning(given.Measurement(9, "")))
	assert.Equal(t, "The measure has no value at the start, because it exited 1.\n", warning(measure.Measurement{Problem: "exited 1"}))
	assert.Contains(t, warning(measure.Measurement{Samples: []float64{1, 9, 5}}), "is noisy for its target, at most 0: 3 runs on the same files gave 1 to 9.")
}

func TestAnUndoSaysWhatItHasUndoneAndWhatItHasLeft(t *testing.T) {
	const kept = "Kept       to bring it back: /goal restore 1"
	undone := text.Shorten([]string{"a", "b"}, 1)
	left := text.Shorten([]string{"notes.md"}, 1)
	for _, c := range []struct {
		undo        measure.Undo
		title, body string
	}{
		{measure.Undo{Files: measure.UndoneFiles{Undone: undone}}, "↶ Round 1 was undone, because a test is broken", "Undone     a, and 1 more\n" + kept},
		{measure.Undo{Files: measure.UndoneFiles{Left: left}}, "↶ Round 1 was partly undone, because a test is broken", "Left       notes.md\n" + kept},
		{measure.Undo{Withheld: measure.Obstacle{Kind: measure.StillChanging}, Files: measure.UndoneFiles{Left: left}},
			"Round 1 was not undone, although a test is broken", "Why not    files were still changing\nFiles      notes.md\nUndo it    /goal restore start"},
	} {
		g := given.Values(t, 1, 2)
		g.Values.Undo = &measure.Undo{Round: 1, From: "1", To: "start", Why: measure.Flaw{Kind: measure.FlawBrokenTest}, Withheld: c.undo.Withheld, Files: c.undo.Files}
		assert.Equal(t, screen.Card{Tone: "warning", Title: c.title, Body: c.body, Print: "whole"}, screen.CardOf(g, goal.UndoOffered{}, nil))
	}
	assert.Empty(t, screen.NotUndone(nil))
	assert.Equal(t, "The round was not undone in every file.\nExcept     a\n", screen.NotUndone([]string{"a"}))
}

func TestTheContractNamesTheMeasureAndItsOwnScripts(t *testing.T) {
	g := given.Values(t, 24)
	assert.Equal(t, []string{"size"}, statusRows(g, "Measure"))
	assert.Equal(t, []string{"at most 0, from 24 at the start"}, statusRows(g, "Target"))

	start := g.Values.Start()
	start.Parts = map[string]string{"c.sh": "", "a.sh": "", "b.sh": ""}
	g.Values.Restart(g.Terms, start, nil)
	g.KeepBest = true
	assert.Equal(t, []string{"size\nthe audit flags any edit to a.sh, b.sh, and 1 more"}, statusRows(g, "Measure"))
	assert.Equal(t, []string{"a round of work that ends worse than the best one is undone"}, statusRows(g, "Keep best"))
}
