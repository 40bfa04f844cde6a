// Checkpoints, restores and outside changes, in their order.
package timeline_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"

	"pi-goal/goal/timeline"
	"pi-goal/internal/hashes"
)

const byWorker, byUser = true, true

func kept(name string) timeline.Files {
	return timeline.Files{Kept: hashes.Kept(name), FileState: hashes.FileState{Fingerprint: hashes.Fingerprint(name)}}
}

// restoreAll plays the user's restore of all files of a numbered checkpoint.
func restoreAll(line *timeline.Timeline, id string) {
	target, _ := line.Lookup(id)
	line.BeginRestore(timeline.Restore{To: id}, byUser)
	line.FinishRestore(target, nil, 1, !byWorker)
}

func TestACheckpointKnowsItsCommitByItsStart(t *testing.T) {
	at := func(commit hashes.Commit) timeline.Checkpoint {
		return timeline.Checkpoint{Files: timeline.Files{FileState: hashes.FileState{Commit: commit}}}
	}
	assert.True(t, at("abc").IsAtCommit("abcdef"))
	assert.False(t, at("abc").IsAtCommit("def"))
	assert.True(t, at("").IsAtCommit(""))
	assert.False(t, at("").IsAtCommit("abcdef"))
}

func TestNoOutsideChangeIsForgottenBecauseThereWereMany(t *testing.T) {
	files := []string{"PLAN.md"}
	for i := range 1000 {
		files = append(files, fmt.Sprintf("vendor/%03d/%d.go", i/2, i))
	}
	stored := timeline.FewerPaths(files)
	assert.Equal(t, []string{"PLAN.md", "vendor"}, stored)

	line := timeline.New(kept("start"))
	line.RecordOutside(stored, false)
	assert.True(t, line.UndoesOutsideChange(line.Start(), files[1000]))
	assert.False(t, line.UndoesOutsideChange(line.Start(), "src/main.go"))

	restoreAll(&line, timeline.StartID)
	assert.False(t, line.UndoesOutsideChange(line.Start(), "PLAN.md"), "the user has had that change undone")
}

func TestAResumeDividesTheOutsideChanges(t *testing.T) {
	line := timeline.New(kept("start"))
	line.RecordOutside([]string{"earlier"}, false)
	line.RecordResume()
	line.RecordOutside([]string{"later"}, false)
	assert.True(t, line.ChangedOutsideSinceStart("earlier"))
	assert.False(t, line.ChangedOutsideSinceResume("earlier"))
	assert.True(t, line.ChangedOutsideSinceResume("later"))
}

func TestFilesThatAreKeptBetweenRoundsMayHoldAnybodysChanges(t *testing.T) {
	line := timeline.New(kept("start"))
	line.Add(kept("one"), 1, byWorker)
	assert.False(t, line.WasUnwatchedSince(line.Start()))
	line.Add(kept("two"), 1, !byWorker)
	assert.True(t, line.WasUnwatchedSince(line.Start()))
	assert.False(t, line.WasUnwatchedSince(line.Last()))
}

func TestOnlyACheckpointWithACopyIsFoundByItsFiles(t *testing.T) {
	notKept := kept("same")
	notKept.Kept = ""
	line := timeline.New(kept("start"))
	for _, files := range []timeline.Files{notKept, kept("same"), kept("same"), notKept} {
		line.Add(files, 1, byWorker)
	}
	first, _ := line.FirstOf("same")
	latest, _ := line.LatestOf("same")
	assert.Equal(t, []string{"2", "3"}, []string{first.ID, latest.ID})
}

func TestARoundThatChangesNothingLeavesTheFilesThatWereRestoredBeforeIt(t *testing.T) {
	for name, c := range map[string]struct {
		restore func(*timeline.Timeline)
		want    string
	}{
		"no restore": {func(*timeline.Timeline) {}, "2"},
		"the user's restore": {func(line *timeline.Timeline) {
			line.Add(kept("two"), 2, !byWorker)
			restoreAll(line, "1")
		}, "1"},
		"an undone round": {func(line *timeline.Timeline) { line.RecordUndone("1") }, "1"},
		"a restore of some files": {func(line *timeline.Timeline) {
			line.BeginRestore(timeline.Restore{To: timeline.StartID, Paths: []string{"a"}}, !byUser)
			line.FinishRestore(line.Start(), new(kept("mixed")), 2, byWorker)
		}, "3"},
	} {
		line := timeline.New(kept("start"))
		line.Add(kept("one"), 1, byWorker)
		line.Add(kept("two"), 2, byWorker)
		c.restore(&line)
		assert.Equal(t, "2", line.AfterRound(2).ID, name)
		assert.Equal(t, c.want, line.AfterRound(3).ID, name)
	}
}

func TestATasksWorkComesBackOnlyWithFilesThatHeldIt(t *testing.T) {
	line := timeline.New(kept("start"))
	line.RecordTaskDone("b", new(kept("with b")), 1)
	withB := line.LastKept()
	line.RecordTaskDone("a", nil, 1)
	assert.Equal(t, "task b", withB.ID)
	assert.Equal(t, []string{"b", "a"}, line.DoneSince(line.Start(), []string{"a", "b"}))
	assert.Equal(t, []string{"a"}, line.DoneSince(withB, []string{"a", "b"}))
	assert.False(t, line.RedoTask("b", withB), "it has not been undone")

	line.UndoTask("b")
	assert.False(t, line.RedoTask("b", line.Start()))
	assert.True(t, line.RedoTask("b", withB))

	line.UndoTask("b")
	line.RecordTaskChanged("b")
	assert.False(t, line.RedoTask("b", withB), "those files met another contract")

	line.RecordTaskRemoved("b")
	_, exists := line.Lookup("task b")
	assert.False(t, exists)
}

func TestAChangeMayBeOnlyOutsideIfNoRoundIsKnownToHaveAPartInIt(t *testing.T) {
	edit := func(from, to string) timeline.Edit { return timeline.Edit{Path: "file", From: from, To: to} }
	for name, c := range map[string]struct {
		outside []timeline.Edit
		want    bool
	}{
		"the user made it in two steps":             {[]timeline.Edit{edit("first", "middle"), edit("middle", "last")}, true},
		"the user stashed it and took it back":      {[]timeline.Edit{edit("last", "first"), edit("first", "last")}, false},
		"the worker went on after the user":         {[]timeline.Edit{edit("first", "middle")}, false},
		"the user went on after the worker":         {[]timeline.Edit{edit("middle", "last")}, false},
		"the user has changed only some other file": {[]timeline.Edit{{Path: "other", From: "first", To: "last"}}, false},
	} {
		line := timeline.New(kept("start"))
		line.RecordEdits(c.outside)
		assert.Equal(t, c.want, line.MayBeOnlyOutside(edit("first", "last"), true), name)
	}

	line := timeline.New(kept("start"))
	line.RecordOutside([]string{"file"}, false)
	assert.True(t, line.MayBeOnlyOutside(edit("first", "last"), true), "the versions of the outside change are unknown")
}

func TestOnlyANewFileThatAppearsDuringCallsMayBeOnlyOutside(t *testing.T) {
	line := timeline.New(timeline.Files{})
	line.RecordOutside([]string{"new", "old"}, true)
	assert.True(t, line.MayBeOnlyOutside(timeline.Edit{Path: "new", To: "b"}, false))
	assert.False(t, line.MayBeOnlyOutside(timeline.Edit{Path: "new", To: "b"}, true), "the work may need new source")
	assert.False(t, line.MayBeOnlyOutside(timeline.Edit{Path: "old", From: "a", To: "b"}, false))
}
