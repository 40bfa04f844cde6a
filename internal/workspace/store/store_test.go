// The store stays out of the home folder, heals, and names its own trouble.
package store_test

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"pi-goal/internal/testenv"
	"pi-goal/internal/workspace"
	"pi-goal/internal/workspace/store"
)

const storeGlob = `"$XDG_CACHE_HOME"/pi-goal/workspaces/*`

func TestNoSnapshotIsTakenOfTheHomeFolder(t *testing.T) {
	p := testenv.NewProject(t, `cd; git init -q; mkdir -p .ssh .pi/agent code; echo key | tee .ssh/id > .pi/agent/auth.json; echo x > code/a; echo y > .pi/notes`)
	home := os.Getenv("HOME")
	for _, dir := range []string{home, filepath.Dir(home), home + "/.ssh"} {
		_, err := store.Of(workspace.Open(dir, "")).Keep(t.Context(), nil)
		require.ErrorContains(t, err, "home folder", dir)
	}
	for dir, want := range map[string]string{"code": "a", ".pi": "notes"} {
		files := p.Scan(workspace.Open(filepath.Join(home, dir), "")).Files
		require.Len(t, files, 1)
		assert.Equal(t, want, files[0].Path)
	}
}

func TestTheStoreHealsAfterACacheCleaner(t *testing.T) {
	for cleaner, baselineSurvives := range map[string]bool{
		"find " + storeGlob + " -type f -delete":                                false,
		"rm -f " + storeGlob + "/objects/pack/* " + storeGlob + "/objects/??/*": false,
		"cd " + storeGlob + "; rm -r HEAD config refs":                          true,
	} {
		p := testenv.NewProject(t, testenv.Repository)
		w := storeOf(p, ".")
		old := keep(p, w)
		p.Sh(cleaner)

		_, err := w.Load(t.Context(), old.ID)
		assert.Equal(t, baselineSurvives, err == nil, cleaner)
		base := keep(p, w)
		p.Sh("echo two > a.txt")
		changes, _ := since(p, w, base)
		p.Sh(w.RestoreCommand(t.Context(), changes[0]))
		assert.Equal(t, "one\n", p.Sh("cat a.txt"))
	}
}

func TestALostCopyIsOpaqueAlone(t *testing.T) {
	p := testenv.NewProject(t, testenv.Repository)
	w := storeOf(p, ".")
	base := keep(p, w)
	lost, _ := base.Find("a.txt")
	p.Sh(fmt.Sprintf("rm -f %s/objects/%x/%x", storeGlob, lost.Hash[:1], lost.Hash[1:]))

	var reasons []string
	require.NoError(t, w.ReadKept(t.Context(), append([]workspace.File{lost}, base.Files[0]), func(_ int, content []byte) error {
		reasons = append(reasons, workspace.PlaceholderReason(content))
		return nil
	}))
	assert.Equal(t, []string{"pi-goal's cache has lost its original", ""}, reasons)
}

func TestAReadOnlyStoreCanBeReadAndSaysWhyItCannotBeWritten(t *testing.T) {
	testenv.AsOrdinaryUser(t)
	p := testenv.NewProject(t, testenv.Repository)
	w := storeOf(p, ".")
	base := keep(p, w)
	p.Sh("chmod -R a-w " + storeGlob + "; echo two > a.txt; echo x | tee b > c.log")
	t.Cleanup(func() { _, _ = testenv.Folder{Dir: p.Dir}.TrySh("chmod -R u+w " + storeGlob) })

	_, described := since(p, w, base)
	assert.Equal(t, []string{"changed a.txt", "added b"}, described)
	_, err := w.Keep(t.Context(), nil)
	require.ErrorContains(t, err, "pi-goal's folder in your cache cannot be used")
}

func TestAFullDiskLeavesNothingHalfWritten(t *testing.T) {
	p := testenv.NewProject(t, testenv.Repository+`head -c 3000000 /dev/urandom > big
		mkdir ../bin; printf '#!/bin/sh\nulimit -f 100; exec %s "$@"\n' "$(command -v git)" > ../bin/git; chmod +x ../bin/git`)
	t.Setenv("PATH", filepath.Join(p.Dir, "../bin")+":"+os.Getenv("PATH"))
	_, err := storeOf(p, ".").Keep(t.Context(), nil)
	require.ErrorContains(t, err, "it may be full")
	assert.Empty(t, p.Sh("find "+storeGlob+" -name 'tmp_*' -o -name '*crash*'"))
}

// sparseFiles makes a project of 8 MB files that take no room on the disk.
func sparseFiles(tb testing.TB, count int) testenv.Project {
	tb.Helper()
	p := testenv.NewProject(tb, testenv.Repository)
	for i := range count {
		path := filepath.Join(p.Dir, fmt.Sprint(i))
		require.NoError(tb, os.WriteFile(path, nil, 0o600))
		require.NoError(tb, os.Truncate(path, 8_000_000))
	}
	return p
}

func TestTooLargeAWorkspaceIsRefusedBeforeAnythingIsStored(t *testing.T) {
	_, err := storeOf(sparseFiles(t, 300), ".").Keep(t.Context(), nil)
	require.ErrorContains(t, err, "more than 2 GiB")
	assert.NoDirExists(t, os.Getenv("XDG_CACHE_HOME"))
}

func BenchmarkRefusingALargeWorkspace(b *testing.B) {
	for _, count := range []int{300, 3000} {
		b.Run(fmt.Sprint(count*8, "MB"), func(b *testing.B) {
			p := sparseFiles(b, count)
			for b.Loop() {
				_, err := storeOf(p, ".").Keep(b.Context(), nil)
				require.Error(b, err)
			}
		})
	}
}
