// A scan lists the right files, and says of each what git would.
package workspace_test

import (
	"fmt"
	"io/fs"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"pi-goal/internal/testenv"
	"pi-goal/internal/workspace"
)

func TestWhichFilesAScanLists(t *testing.T) {
	for name, c := range map[string]struct{ script, want string }{
		"untracked, but not ignored":         {"touch b c.log", ".gitignore a.txt b"},
		"tracked, although ignored":          {"touch c.log; git add -f c.log", ".gitignore a.txt c.log"},
		"tracked, but gone":                  {"rm a.txt", ".gitignore"},
		"tracked, but a pipe now":            {"rm a.txt; mkfifo a.txt", ".gitignore"},
		"behind a folder that became a link": {"mkdir -p d/e; touch d/e/b; git add d; mv d ../d; ln -s ../d d", ".gitignore a.txt d"},
		"in a folder that became a file":     {"mkdir d; touch d/b; git add d; rm -r d; touch d", ".gitignore a.txt d"},
		"in a merge conflict":                {"git checkout -qb other; echo 2 > a.txt; git commit -qam 2; git checkout -q -; echo 3 > a.txt; git commit -qam 3; ! git merge other", ".gitignore a.txt"},
		"with no repository":                 {"rm -rf .git; touch c.log", ".gitignore a.txt"},
		"a nested repository":                {"git init -q inner; touch inner/c.log", ".gitignore a.txt inner/c.log"},
		"a submodule":                        {testenv.Submodule, ".gitignore .gitmodules a.txt lib/a"},
		"a submodule that git cannot read":   {testenv.Submodule + "rm -rf .git/modules", ".gitignore .gitmodules a.txt lib/a"},
		"another worktree":                   {"git worktree add -q other", ".gitignore a.txt"},
		"another tool's repository":          {"mkdir .jj .hg; touch .jj/b .hg/tracked; git add .hg", ".gitignore .hg/tracked a.txt"},
	} {
		t.Run(name, func(t *testing.T) {
			p := testenv.NewProject(t, testenv.Repository+c.script)
			assert.Equal(t, c.want, pathsOf(p.Scan(p.Open(".")).Files))
		})
	}
}

func TestAScanGivesTheModesAndHashesThatGitDoes(t *testing.T) {
	p := testenv.NewProject(t, "git init -q --object-format=sha256; echo one > a; echo two > b; chmod +x b; ln -s a c; git add -A")
	var listing strings.Builder
	for _, file := range p.Scan(p.Open(".")).Files {
		fmt.Fprintf(&listing, "%o %s 0\t%s\n", file.Mode, file.ID(), file.Path)
		assert.Equal(t, file, workspace.FileOf(file.Path, file.Mode, file.ID()))
	}
	assert.Equal(t, p.Sh("git ls-files --stage"), listing.String())
}

func TestEachScanOfAWorkspaceSeesWhatHasChanged(t *testing.T) {
	p := testenv.NewProject(t, testenv.Repository)
	w := p.Open(".")
	before := p.Scan(w)
	for _, step := range []struct{ script, want string }{
		{"touch 0 b; echo two > a.txt", "added 0, changed a.txt, added b"},
		{"rm 0; chmod +x b; touch c", "removed 0, changed b, added c"},
		{"rm c", "removed c"},
	} {
		p.Sh(step.script)
		after := p.Scan(w)
		assert.Equal(t, step.want, describe(workspace.Compare(before.Files, after.Files)))
		before = after
	}
}

func TestTheFingerprintFollowsModesAndContentsButNoVolatileFile(t *testing.T) {
	p := testenv.NewProject(t, testenv.Repository)
	w := p.Open(".")
	w.SetVolatile(func(path string) bool { return path == "clock" })
	for script, isSeen := range map[string]bool{"date > clock": false, "chmod +x a.txt": true, "echo two > a.txt": true} {
		before := p.Scan(w).Fingerprint
		p.Sh(script)
		assert.Equal(t, isSeen, p.Scan(w).Fingerprint != before, script)
	}
	assert.True(t, p.Scan(w).Has("clock"))
}

func TestAFileWhoseBytesAreNotKeptStillShowsItsChanges(t *testing.T) {
	testenv.AsOrdinaryUser(t)
	p := testenv.NewProject(t, testenv.Repository+large+"echo x > locked; chmod 200 locked")
	w := p.Open(".")
	before := p.Scan(w)
	for path, why := range map[string]string{"large": "it is too large", "locked": "it cannot be read", "a.txt": ""} {
		file, _ := before.Find(path)
		content, err := w.Read(t.Context(), file)
		require.NoError(t, err)
		assert.Equal(t, why, workspace.PlaceholderReason(content))
		assert.Equal(t, why == "", workspace.IsText(content))
		assert.Equal(t, file.Hash, workspace.BlobHash(content))
	}
	p.Sh("echo more | tee -a large >> locked")
	assert.Equal(t, "changed large, changed locked", describe(workspace.Compare(before.Files, p.Scan(w).Files)))
}

func TestAFewNULsDoNotMakeATextBinary(t *testing.T) {
	line := strings.Repeat("text ", 10)
	for content, isText := range map[string]bool{"": true, "\xff": true, line + "\x00": true, line + "\x00\xff": false, "a\x00b\x00": false} {
		assert.Equal(t, isText, workspace.IsText([]byte(content)), "%q", content)
	}
}

func TestFilesHoldAPathOrAFolderButNoPartOfAName(t *testing.T) {
	files := workspace.Sorted([]workspace.File{{Path: "src/a"}, {Path: "src.md"}, {Path: "library"}})
	for path, isHeld := range map[string]bool{".": true, "src": true, "src/a": true, "library": true, "lib": false, "src/a/b": false, "z": false} {
		assert.Equal(t, isHeld, files.Holds(path), path)
	}
	assert.False(t, workspace.Files{}.Holds("."))
}

func TestABaselineKnowsThePermissionsOfEachFileAndFolder(t *testing.T) {
	p := testenv.NewProject(t, "umask 027; mkdir usual closed; touch a b usual/c closed/key run; chmod 600 closed/key; chmod 750 run; chmod 700 closed; ln -s a link")
	w := p.Open(".")
	base := survey(p, w)
	found := map[string]fs.FileMode{"usual": base.Permissions.OfFolder("usual"), "closed": base.Permissions.OfFolder("closed")}
	for _, file := range base.Files {
		found[file.Path] = base.Permissions.Of(file)
	}
	assert.Equal(t, map[string]fs.FileMode{
		"a": 0o640, "b": 0o640, "usual/c": 0o640, "closed/key": 0o600, "run": 0o750, "link": 0, "usual": 0o750, "closed": 0o700,
	}, found)
	assert.Len(t, base.Permissions.Unusual, 2)
	assert.True(t, base.Permissions.Equal(survey(p, w).Permissions))
	p.Sh("chmod 644 a")
	assert.False(t, base.Permissions.Equal(survey(p, w).Permissions))
}

func TestABaselineKnowsTheCommitsOfNestedAndAbsentRepositories(t *testing.T) {
	p := testenv.NewProject(t, testenv.Repository+testenv.Submodule)
	commits := map[string]string{"lib": strings.TrimSpace(p.Sh("git -C lib rev-parse HEAD"))}
	base := survey(p, p.Open("."))
	assert.Equal(t, commits, base.Nested)
	assert.Empty(t, base.Absent)

	p.Sh("git submodule deinit -q -f lib")
	base = survey(p, p.Open("."))
	assert.Empty(t, base.Nested)
	assert.Equal(t, commits, base.Absent)
}
