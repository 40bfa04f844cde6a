// The store stays out of the home folder, heals, and names its own trouble.
package workspace_test

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"pi-goal/internal/testenv"
	"pi-goal/internal/workspace"
)

const storeGlob = `"$XDG_CACHE_HOME"/pi-goal/workspaces/*`

func TestNoSnapshotIsTakenOfTheHomeFolder(t *testing.T) {
	p := newProject(t, `cd; git init -q; mkdir -p .ssh .pi/agent code; echo key | tee .ssh/id > .pi/agent/auth.json; echo x > code/a; echo y > .pi/notes`)
	home := os.Getenv("HOME")
	for _, dir := range []string{home, filepath.Dir(home), home + "/.ssh"} {
		_, err := workspace.Open(dir, "").Keep(t.Context(), nil)
		require.ErrorContains(t, err, "home folder", dir)
	}
	for dir, want := range map[string]string{"code": "a", ".pi": "notes"} {
		files := p.scan(workspace.Open(filepath.Join(home, dir), "")).Files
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
		p := newProject(t, repository)
		w := p.open(".")
		old := p.keep(w)
		p.sh(cleaner)

		_, err := w.Load(t.Context(), old.ID)
		assert.Equal(t, baselineSurvives, err == nil, cleaner)
		base := p.keep(w)
		p.sh("echo two > a.txt")
		changes, _ := p.since(w, base)
		p.sh(w.RestoreCommand(t.Context(), base, changes[0]))
		assert.Equal(t, "one\n", p.sh("cat a.txt"))
	}
}

func TestALostCopyIsOpaqueAlone(t *testing.T) {
	p := newProject(t, repository)
	w := p.open(".")
	base := p.keep(w)
	lost, _ := base.Find("a.txt")
	p.sh(fmt.Sprintf("rm -f %s/objects/%x/%x", storeGlob, lost.Hash[:1], lost.Hash[1:]))

	var reasons []string
	require.NoError(t, w.ReadKept(t.Context(), append([]workspace.File{lost}, base.Files[0]), func(_ int, content []byte) error {
		reasons = append(reasons, workspace.Opaque(content))
		return nil
	}))
	assert.Equal(t, []string{"pi-goal's cache has lost its original", ""}, reasons)
}

func TestAReadOnlyStoreCanBeReadAndSaysWhyItCannotBeWritten(t *testing.T) {
	testenv.AsOrdinaryUser(t)
	p := newProject(t, repository)
	w := p.open(".")
	base := p.keep(w)
	p.sh("chmod -R a-w " + storeGlob + "; echo two > a.txt; echo x | tee b > c.log")
	t.Cleanup(func() { _, _ = testenv.Folder{Dir: p.dir}.TrySh("chmod -R u+w " + storeGlob) })

	_, described := p.since(w, base)
	assert.Equal(t, []string{"changed a.txt", "added b"}, described)
	_, err := w.Keep(t.Context(), nil)
	require.ErrorContains(t, err, "pi-goal's folder in your cache cannot be used")
}

func TestAFullDiskLeavesNothingHalfWritten(t *testing.T) {
	p := newProject(t, repository+`head -c 3000000 /dev/urandom > big
		mkdir ../bin; printf '#!/bin/sh\nulimit -f 100; exec %s "$@"\n' "$(command -v git)" > ../bin/git; chmod +x ../bin/git`)
	t.Setenv("PATH", filepath.Join(p.dir, "../bin")+":"+os.Getenv("PATH"))
	_, err := p.open(".").Keep(t.Context(), nil)
	require.ErrorContains(t, err, "it may be full")
	assert.Empty(t, p.sh("find "+storeGlob+" -name 'tmp_*' -o -name '*crash*'"))
}

// sparseFiles makes a project of 8 MB files that take no room on the disk.
func sparseFiles(tb testing.TB, count int) project {
	tb.Helper()
	p := newProject(tb, repository)
	for i := range count {
		path := filepath.Join(p.dir, fmt.Sprint(i))
		require.NoError(tb, os.WriteFile(path, nil, 0o600))
		require.NoError(tb, os.Truncate(path, 8_000_000))
	}
	return p
}

func TestTooLargeAWorkspaceIsRefusedBeforeAnythingIsStored(t *testing.T) {
	_, err := sparseFiles(t, 300).open(".").Keep(t.Context(), nil)
	require.ErrorContains(t, err, "more than 2 GiB")
	assert.NoDirExists(t, os.Getenv("XDG_CACHE_HOME"))
}

func BenchmarkRefusingALargeWorkspace(b *testing.B) {
	for _, count := range []int{300, 3000} {
		b.Run(fmt.Sprint(count*8, "MB"), func(b *testing.B) {
			p := sparseFiles(b, count)
			for b.Loop() {
				_, err := p.open(".").Keep(b.Context(), nil)
				require.Error(b, err)
			}
		})
	}
}
