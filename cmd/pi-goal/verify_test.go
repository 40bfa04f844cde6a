package main

import (
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"pi-goal/goal"
	"pi-goal/goal/ruling"
	"pi-goal/goal/timeline"
	"pi-goal/internal/hashes"
	"pi-goal/internal/testenv"
	"pi-goal/internal/workspace"
	"pi-goal/internal/workspace/store"
)

// A pre-push hook's output often ends up in a log.
func TestAVerifiedCommitIsReportedWithoutTheSecretsOfItsObjective(t *testing.T) {
	for name, value := range testenv.HomeVariables(t.TempDir()) {
		t.Setenv(name, value)
	}
	project := testenv.NewFolder(t, t.TempDir())
	project.Sh("git init -q; echo one > a.txt; git add -A; git -c user.name=me -c user.email=me@example.invalid commit -qm start")
	t.Chdir(project.Dir)
	key := testenv.NewKeys(1).GitHub()
	g := passedGoal(t, project.Dir, "Log in with "+key)

	printed := stdoutOf(t, func() error { return (&verifyCommand{Commit: "HEAD"}).verify(t.Context(), g) })
	assert.Contains(t, printed, "goal: Log in with [secret ")
	assert.NotContains(t, printed, key)
}

// passedGoal returns a goal that has passed its audit on the files that dir holds now.
func passedGoal(t *testing.T, dir, objective string) *goal.Goal {
	t.Helper()
	kept, err := store.Of(workspace.Open(dir, "")).Keep(t.Context(), nil)
	require.NoError(t, err)
	contract := goal.DefaultContract()
	contract.Objective = objective
	files := timeline.Files{Kept: kept.ID, FileState: hashes.FileState{Fingerprint: kept.Fingerprint}}
	g, err := goal.Apply(nil, goal.Set{Contract: contract, Dir: dir, Baseline: files}, time.Now())
	require.NoError(t, err)

	pass := goal.Audited{Verdict: ruling.Pass, Fingerprint: kept.Fingerprint}
	pass.Ruling = &ruling.Ruling{Points: []ruling.Point{{ID: "R1", Met: ruling.Yes}}}
	g, err = goal.Apply(g, pass, time.Now())
	require.NoError(t, err)
	return g
}

func stdoutOf(t *testing.T, run func() error) string {
	t.Helper()
	file, err := os.Create(filepath.Join(t.TempDir(), "stdout"))
	require.NoError(t, err)
	defer file.Close()
	original := os.Stdout
	os.Stdout = file
	err = run()
	os.Stdout = original
	require.NoError(t, err)
	printed, err := os.ReadFile(file.Name())
	require.NoError(t, err)
	return string(printed)
}
