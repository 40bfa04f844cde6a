package view_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"pi-goal/goal"
	"pi-goal/goal/measure"
	"pi-goal/goal/ruling"
	"pi-goal/goal/suites"
	"pi-goal/goal/timeline"
	"pi-goal/internal/hashes"
	"pi-goal/internal/workspace"
	"pi-goal/view"
	"pi-goal/view/internal/given"
)

func TestOthersFilesAreLeftOutOnlyWhileTheAuditedFilesAreThere(t *testing.T) {
	audit := given.Audit(goal.Audited{Faults: given.Faults("Red."), Fingerprint: "a", Proof: suites.Proof{Arrived: &suites.Arrival{Files: []string{"theirs"}}}})
	g := given.Goal(t, goal.Contract{}, audit)
	changed := []view.ChangedFile{{Path: "ours", Kind: workspace.Removed}, {Path: "theirs", Kind: workspace.Added}}
	for files, want := range map[hashes.Fingerprint][]string{"": {"ours (removed)"}, "a": {"ours (removed)"}, "b": {"ours (removed)", "theirs (new)"}} {
		assert.Equal(t, want, view.FileNames(view.OwnChanges(g, &view.Files{Fingerprint: files, Changed: changed})))
	}
}

func TestAFolderOfInstalledFilesIsCountedFromItsSixthChange(t *testing.T) {
	var paths []string
	for _, name := range "abcdef" {
		paths = append(paths, "node_modules/"+string(name))
	}
	assert.Equal(t, paths[:5], view.PathNames(paths[:5]))
	assert.Equal(t, []string{"node_modules/ (6 files)"}, view.PathNames(paths))
}

func TestACheckpointSaysWhenItWasTaken(t *testing.T) {
	for want, c := range map[string]timeline.Checkpoint{
		"when the goal was set":              {ID: timeline.StartID},
		"when task a was done":               {ID: timeline.TaskPrefix + "a"},
		"after the restore of checkpoint 1":  {ID: "3", AfterRestoring: "1"},
		"before the restore of checkpoint 1": {ID: "3", BeforeRestoring: "1"},
		"in round 2":                         {ID: "3", Round: 2},
	} {
		assert.Equal(t, want, view.WhenTaken(c))
	}
}

func TestARoundsResultIsItsLastValue(t *testing.T) {
	g := given.Values(t, 24, 30, 40)
	g.Timeline.RecordUndone("start")
	g.Rounds++
	g.Values.Add(measure.Measurement{Problem: "exited 1"}, "f3", 3, nil)
	assert.Equal(t, []string{"1: 30", "2: 40, undone", "3: no measurement"}, view.LastRounds(g, 3))
	assert.Equal(t, "24 (the best)", view.ResultOfFiles(g, g.Timeline.Start()))
	assert.Equal(t, "24 (the best), pass", view.ResultOfValue(g, g.Values.Start(), goal.Score{Verdict: ruling.Pass}, false))
}
