// What git and the disks of macOS and Windows do to names, links and line ends is no change, and hides none.
package store_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"pi-goal/internal/hashes"
	"pi-goal/internal/testenv"
	"pi-goal/internal/workspace"
	"pi-goal/internal/workspace/store"
)

const (
	withReadme = testenv.Repository + "mkdir src; echo text | tee Readme.md > src/a.js; git add -A; git commit -qm more; "
	// Some disks take a rename to another letter case for no rename, so these go by a third name.
	renameFile   = "mv Readme.md aside; mv aside README.md; "
	renameFolder = "mv src aside; mv aside Src; "
)

// differencesAfter keeps the start, does the work, and then compares HEAD with the files as they were before afterwards ran.
func differencesAfter(p testenv.Project, work, afterwards string) []string {
	w := storeOf(p, ".")
	start := keep(p, w)
	startCommit := strings.TrimSpace(p.Sh("git rev-parse HEAD"))
	p.Sh(work)
	audited := keep(p, w)
	p.Sh(afterwards)
	differences, err := w.Repository().Differences(p.Context(), workspace.CommitCheck{
		Revision: "HEAD", Origin: w.Repository(), ReadKept: w.ReadKept, Audited: audited, Start: start, StartCommit: hashes.Commit(startCommit),
		MayStayUntracked: func(string, bool) bool { return false },
		IsVolatile:       func(string) bool { return false },
	})
	require.NoError(p, err)
	var described []string
	for _, difference := range differences {
		described = append(described, difference.String())
	}
	return described
}

func sinceHead(p testenv.Project, w *store.Store) []string {
	base, err := w.KeepCommit(p.Context(), "HEAD", nil)
	require.NoError(p, err)
	_, described := since(p, w, base)
	return described
}

func TestARenameToAnotherLetterCaseIsSeenAndRestored(t *testing.T) {
	for _, ignoreCase := range []string{"true", "false"} {
		t.Run("core.ignoreCase="+ignoreCase, func(t *testing.T) {
			p := testenv.NewProject(t, withReadme+"git config core.ignoreCase "+ignoreCase)
			p.NeedsDiskThatIgnoresCase()
			w := storeOf(p, ".")
			start := keep(p, w)
			p.Sh(renameFile + renameFolder)

			_, described := since(p, w, start)
			assert.Equal(t, []string{"added README.md", "removed Readme.md", "added Src/a.js", "removed src/a.js"}, described)
			_, left := restore(p, w, start.ID)
			assert.Empty(t, left)
			assert.Equal(t, "Readme.md\na.txt\nsrc\ntext\ntext\n", p.Sh("LC_ALL=C ls; cat Readme.md src/a.js"))
		})
	}
}

func TestARestoreOfOneFileUndoesItsRenameToAnotherLetterCase(t *testing.T) {
	p := testenv.NewProject(t, withReadme)
	w := storeOf(p, ".")
	start := keep(p, w)
	p.Sh(renameFile + "echo two > a.txt")

	plan, err := w.PlanRestore(t.Context(), start.ID)
	require.NoError(t, err)
	_, err = w.Restore(t.Context(), plan.Only([]string{"README.md"}))
	require.NoError(t, err)
	assert.Equal(t, "Readme.md\na.txt\nsrc\ntwo\n", p.Sh("LC_ALL=C ls; cat a.txt"))
}

func TestACommitMustHoldARenameToAnotherLetterCase(t *testing.T) {
	p := testenv.NewProject(t, withReadme)
	p.NeedsDiskThatIgnoresCase()
	assert.Equal(t, []string{"README.md (not in the commit)", "Readme.md (only in the commit)"},
		differencesAfter(p, renameFile+"echo two > a.txt", "git commit -qam fix"))
}

func TestALetterCaseThatGitNeverHadIsNoChange(t *testing.T) {
	p := testenv.NewProject(t, withReadme+renameFile+renameFolder)
	p.NeedsDiskThatIgnoresCase()
	assert.Empty(t, sinceHead(p, storeOf(p, ".")))
	assert.Empty(t, differencesAfter(p, "echo two > Src/a.js", "git commit -qam fix"))
}

func TestAPathInAnotherLetterCaseNamesTheSameFile(t *testing.T) {
	p := testenv.NewProject(t, withReadme)
	p.NeedsDiskThatIgnoresCase()
	w := storeOf(p, "../PROJECT")
	assert.Equal(t, p.Dir, w.Root())
	assert.Equal(t, "src/a.js", workspace.FromRoot(w, "SRC/A.js"))
	assert.Equal(t, "src/New.js", workspace.FromRoot(w, filepath.Join(p.Dir, "../Project/SRC/New.js")))
	assert.Equal(t, keep(p, w).Files, keep(p, w, "SRC").Files, "a protected folder is kept once")
}

func TestAHomeFolderInAnotherLetterCaseIsNotRead(t *testing.T) {
	p := testenv.NewProject(t, "echo key > id")
	p.NeedsDiskThatIgnoresCase()
	for name, value := range testenv.HomeVariables(filepath.Join(p.Dir, "../PROJECT")) {
		t.Setenv(name, value)
	}
	_, err := p.Open(".").Scan(t.Context())
	require.ErrorContains(t, err, "this is your home folder")
}

func TestNamesThatDifferInCaseStayApartWhereTheDiskKeepsThemApart(t *testing.T) {
	p := testenv.NewProject(t, withReadme)
	if _, err := os.Stat(filepath.Join(p.Dir, "README.md")); err == nil {
		t.Skip("this disk ignores letter case")
	}
	w := storeOf(p, ".")
	assert.Equal(t, "README.md", workspace.FromRoot(w, "README.md"))
	p.Sh(renameFile)
	assert.Equal(t, []string{"added README.md", "removed Readme.md"}, sinceHead(p, w))
}

func TestAFileWhoseAccentGitComposesIsListedOnce(t *testing.T) {
	const composed, decomposed = "caf\u00e9", "cafe\u0301"
	p := testenv.NewProject(t, testenv.Repository+"mkdir dir")
	p.Write("dir/"+decomposed, "x")
	// Where the disk keeps the two apart, a second name that git lists in place of the first imitates macOS.
	p.Sh("test -e dir/" + composed + " || { ln dir/" + decomposed + " dir/" + composed + "; echo " + decomposed + " >> .git/info/exclude; }")
	w := storeOf(p, ".")
	base := keep(p, w)
	p.Sh(": > .git/info/exclude")
	base.Rules = nil
	changes, err := w.Since(t.Context(), base, base.Snapshot, []string{"dir"})
	require.NoError(t, err)
	assert.Empty(t, changes)
}

func TestALinkThatGitCheckedOutAsAFileIsNoChange(t *testing.T) {
	p := testenv.NewProject(t, testenv.Repository+`git config core.symlinks false
		git update-index --add --cacheinfo "120000,$(printf a.txt | git hash-object -w --stdin),link"; git commit -qm link; git checkout -q link`)
	assert.Empty(t, sinceHead(p, storeOf(p, ".")))
	assert.Empty(t, differencesAfter(p, "echo two > a.txt", "git commit -qam fix"))
	assert.Equal(t, []string{"link (differs)"}, differencesAfter(p, "printf other > link", ""))
}

func TestAFileManagersFilesAreNotComparedWithACommit(t *testing.T) {
	const looks = "echo $$ | tee .DS_Store src/.DS_Store src/Thumbs.db > desktop.ini; "
	p := testenv.NewProject(t, withReadme)
	p.Sh(looks)
	assert.Empty(t, differencesAfter(p, looks, ""), "left out of the commit")
	assert.Empty(t, differencesAfter(p, "", looks+"git add -A; git commit -qm all"), "changed, and then committed")
}

func TestBothNamesOfARenamedFileAreLeftTogether(t *testing.T) {
	file := workspace.File{Path: "any", Mode: 0o100644}
	plan := store.RestorePlan{Changes: []workspace.Change{
		{Path: "README.md", Old: file}, {Path: "Readme.md", New: file},
		{Path: "Makefile", Old: file, New: file}, {Path: "makefile", Old: file, New: file},
	}}
	rest, left := plan.Without(func(change workspace.Change) bool { return change.Path == "Readme.md" || change.Path == "makefile" })
	assert.Equal(t, []string{"README.md", "Readme.md", "makefile"}, left)
	assert.Equal(t, []string{"Makefile"}, workspace.Paths(rest.Changes))
}
