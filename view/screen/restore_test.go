package screen_test

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"pi-goal/goal"
	"pi-goal/goal/ruling"
	"pi-goal/goal/timeline"
	"pi-goal/view"
	"pi-goal/view/internal/given"
	"pi-goal/view/screen"
)

func TestOnlyTheStartOfALongDiffIsKept(t *testing.T) {
	var start screen.DiffStart
	fmt.Fprintf(&start, "index 12..34\n+%s\n", strings.Repeat("x", 1_000_000))
	for range 1000 {
		fmt.Fprintln(&start, "+a line")
	}
	shown := start.Text(nil)
	assert.Equal(t, 399, strings.Count(shown, "+a line"))
	assert.Contains(t, shown, "and 601 more lines")
	assert.NotContains(t, shown, "index")
	assert.Less(t, len(shown), 5000)
}

func TestADiffNamesTheFilesThatItLacks(t *testing.T) {
	var start screen.DiffStart
	assert.Equal(t, "No file has changed since the goal was set.", start.Text(nil))
	assert.Equal(t, "No change can be shown.\nLeft out, as too large, unreadable, private or lost from the cache: .env", start.Text([]string{".env"}))
}

func TestARestoreAsksFirstAboutWhatTheUserMayMiss(t *testing.T) {
	const kept = "The files as they are now are kept first, so it can be undone."
	effects := screen.RestoreEffects{Written: []string{"a", "b"}, Deleted: []string{"c"}, Outside: []string{"a"}, Tasks: []string{"t1"}, HeadMoved: true}
	assert.Equal(t, kept, screen.RestoreEffects{}.Question())
	assert.Equal(t, "This undoes changes that may be your own, as the worker was not seen to make them: a.\n"+
		"This deletes 1 file: c.\nThis changes 2 files: a, b.\nThis opens 1 task again: t1.\n"+kept+
		"\nHEAD has moved since that checkpoint. Commits stay as they are, so undoing them will show as uncommitted changes.", effects.Question())
	assert.Equal(t, "Restored checkpoint 1. To undo this: /goal restore 2\nFiles      a, b\nDeleted    c\nExcept     d", screen.Restored("1", "2", effects, []string{"d"}))
}

func TestEachEndOfARestoreHasItsWords(t *testing.T) {
	for _, c := range []struct{ want, got string }{
		{"Restore checkpoint 2, the files as they were in round 3?", screen.RestoreTitle(timeline.Checkpoint{ID: "2", Round: 3})},
		{"Restore the files as they were when task a was done?", screen.RestoreTitle(timeline.Checkpoint{ID: "task a"})},
		{"Restored checkpoint 1. To undo this: /goal restore 2", screen.Restored("1", "2", screen.RestoreEffects{}, nil)},
		{"There is nothing to restore: the files are those of checkpoint 1.", screen.NothingToRestore("1", nil)},
		{"There is nothing to restore: what you named is as it was at checkpoint 1.\nExcept     a", screen.PathsAreAsKept("1", []string{"a"})},
		{"The restore did not finish: disk full.\nNothing is lost.\nTo finish it: /goal restore 1\nTo undo it: /goal restore 2", screen.RestoreFailed("1", "2", errors.New("disk full"))},
		{"", screen.LeftAlone("1", nil)},
		{"\nThese files were left as they are, because their changes may be your own: a, b.\nTo restore one all the same, name it: /goal restore 1 a", screen.LeftAlone("1", []string{"a", "b"})},
		{"", screen.TasksOpened(nil)},
		{"\nThese tasks are open again, because their work was undone: t1.", screen.TasksOpened([]string{"t1"})},
	} {
		assert.Equal(t, c.want, c.got)
	}
}

func TestTheLogHasALineForEachCheckpointAndEachRoundWithoutOne(t *testing.T) {
	round := goal.Started{Cause: goal.ByRound}
	failed := given.Ruled(ruling.No, "Wrong.")
	failed.Fingerprint = "a"
	g := given.Goal(t, goal.Contract{}, failed, given.Checkpoint("a", 2), round, goal.Checkpointed{Problem: "the disk is full"}, round)
	second := given.Goal(t, goal.Contract{Objective: "Second"}, round, goal.SpentElsewhere{Spend: goal.Spend{Tokens: 7, Cost: 1}})
	earlier := []*goal.Goal{given.Goal(t, goal.Contract{Objective: "First"}, given.Ruled(ruling.Yes, "Right.")), second}
	assert.Equal(t, `Fix it
start  the files when the goal was set
1      round 1 · failed by the evaluator · 2 files changed · 0 tokens, 0s so far
       round 2 · no audit · its files could not be kept
       round 3 · no audit · no checkpoint
The first column is a checkpoint's ID.
To see its changes: /goal diff ID
To put its files back: /goal restore ID

Earlier goals, latest first:
2      Second · not complete · 2 rounds · 7 tokens, $1.00, 0s
1      First · verified · 1 round · 0 tokens, 0s
To read the proof of one: /goal report N`, screen.Log(g, earlier))
	assert.Equal(t, view.NoGoal, screen.Log(nil, nil))
}

func TestTheStatusListsTheLastFourOfSeveralRounds(t *testing.T) {
	next := goal.Started{Cause: goal.ByRound}
	after := func(rounds int) []string {
		events := append([]goal.Event{given.Ruled(ruling.No, "")}, slices.Repeat([]goal.Event{next}, rounds-1)...)
		return statusRows(given.Goal(t, goal.Contract{}, events...), "Rounds")
	}
	assert.Empty(t, after(1))
	assert.Empty(t, statusRows(given.Goal(t, goal.Contract{}, next, given.Ruled(ruling.Yes, "")), "Rounds"), "the first round had no result")
	assert.Equal(t, []string{"1: failed by the evaluator\n2: no audit\n3: no audit\n4: no audit"}, after(4))
	assert.Equal(t, []string{"for the earlier ones: /goal log\n2: no audit\n3: no audit\n4: no audit\n5: no audit"}, after(5))
}
