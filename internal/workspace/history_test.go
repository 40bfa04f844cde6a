// A commit counts as another's only if git's records show that it was fetched, and that HEAD gained it during the goal.
package workspace_test

import (
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"pi-goal/internal/testenv"
	"pi-goal/internal/workspace"
)

// upstream makes the project a clone of ../upstream, which then gains the file "theirs".
const upstream = `git init -q -b main ../upstream; cd ../upstream; echo one > a.txt; git add -A; git commit -qm start
	git clone -q . ../project; echo x > theirs; git add -A; git commit -qm theirs; cd ../project; `

func TestOnlyFetchedCommitsAreOthers(t *testing.T) {
	const (
		commit = "echo x > mine; git add mine; git commit -qm mine; "
		build  = "echo x > mine; git add mine; id=$(git commit-tree -p HEAD -m mine $(git write-tree)); "
		silent = build + "echo $id > .git/refs/heads/main; "
		// This is the entry that jj 0.40 leaves in the reflog.
		byJJ = build + "git update-ref -m 'export from jj' HEAD $id; "
	)
	for name, c := range map[string]struct{ before, during, want string }{
		"a commit":                       {during: commit},
		"a commit under another name":    {during: commit + "git commit -q --amend --no-edit --author 'Other <other@example.invalid>'"},
		"a commit by jj":                 {during: byJJ},
		"a commit with no reflog entry":  {during: silent},
		"that, and then a new branch":    {during: silent + "git checkout -q -b work"},
		"one by jj that is fetched back": {during: byJJ + "git push -q ../upstream HEAD:work; git fetch -q"},
		"a pull":                         {during: "git pull -q", want: "theirs"},
		"a pull from an address":         {during: "git pull -q ../upstream main", want: "theirs"},
		"a merge of an earlier fetch":    {before: "git fetch -q", during: "git merge -q origin/main", want: "theirs"},
		"a reset to what was fetched":    {during: "git fetch -q; git reset -q --hard origin/main", want: "theirs"},
		"a pull that merges":             {during: silent + "git pull -q --no-rebase --no-edit ../upstream main", want: "theirs"},
		"a pull that rebases":            {during: commit + `git pull -q --rebase "file://$PWD/../upstream" main`, want: "theirs"},
		"a pull, and then jj":            {during: "git pull -q; " + byJJ, want: "theirs"},
	} {
		t.Run(name, func(t *testing.T) {
			p := testenv.NewProject(t, upstream+c.before)
			w := p.Open(".")
			start := w.Commit(t.Context())
			p.Sh(c.during)

			assert.Equal(t, c.want, strings.Join(slices.Sorted(maps.Keys(w.Repository().Arrived(t.Context(), start).Versions)), " "))
			assert.Equal(t, c.want, strings.Join(slices.Sorted(maps.Keys(w.Repository().FromOthers(t.Context(), start))), " "))
		})
	}
}

func TestOthersVersionsAreKnownByTheirContent(t *testing.T) {
	p := testenv.NewProject(t, upstream+"git pull -q")
	w := p.Open(".")
	start := w.Commit(t.Context())
	p.Sh("cd ../upstream; echo two > a.txt; git rm -q theirs; git commit -qam more; cd ../project; git pull -q")
	file := workspace.File{Mode: workspace.ModeFile}

	gained := w.Repository().FromOthers(t.Context(), start)
	assert.True(t, gained.Has("a.txt", file, []byte("two\n")))
	assert.True(t, gained.Has("a.txt", file, []byte("two\r\n")))
	assert.True(t, gained.Has("theirs", workspace.File{}, nil))
	assert.False(t, gained.Has("a.txt", file, []byte("one\n")))
	assert.False(t, gained.Has("a.txt", workspace.File{}, nil))
	assert.True(t, gained.Touches("a.txt"))
	assert.False(t, gained.Touches("b"))

	start = w.Commit(t.Context())
	p.Sh("git checkout -q HEAD~")
	lost := w.Repository().FromOthers(t.Context(), start)
	assert.True(t, lost.Has("a.txt", file, []byte("one\n")))
	assert.False(t, lost.Has("a.txt", file, []byte("two\n")))
}

func TestAReviewStartsAtACommitOrAtTheMergeBaseOfABranch(t *testing.T) {
	p := testenv.NewProject(t, upstream+`git fetch -q; git tag newer origin/main; git branch -q -m work; git commit -q --allow-empty -m mine
		git branch unrelated $(git commit-tree -m unrelated HEAD^{tree}); git clone -q --depth 1 "file://$PWD" ../shallow; mkdir ../plain`)
	repository := p.Open(".").Repository()
	for ref, want := range map[string]string{"HEAD~": "HEAD~", "origin/main": "HEAD~", "main": "HEAD~", "newer": "origin/main"} {
		start, err := repository.StartOf(t.Context(), ref)
		require.NoError(t, err)
		assert.Equal(t, p.Sh("git rev-parse "+want), string(start)+"\n", ref)
	}
	for _, c := range []struct{ folder, ref, want string }{
		{".", "nowhere", `knows no commit or branch "nowhere"$`},
		{".", "unrelated", "shares no commit with HEAD$"},
		{"../shallow", "HEAD~", "this clone is shallow"},
		{"../plain", "HEAD", "no git repository"},
	} {
		_, err := p.Open(c.folder).Repository().StartOf(t.Context(), c.ref)
		require.Error(t, err, c.ref)
		assert.Regexp(t, c.want, err.Error())
	}
}

func TestTheStateTellsUncommittedFilesFromNewOnes(t *testing.T) {
	p := testenv.NewProject(t, testenv.Repository+sparse+"echo two > a.txt; touch new staged; git add staged")
	w := p.Open(".")

	state, ok := w.Repository().State(t.Context(), w.Commit(t.Context()), p.Scan(w), nil)
	assert.True(t, ok)
	assert.Equal(t, workspace.GitState{Uncommitted: []string{"a.txt"}, NotInHead: []string{"new", "staged"}}, state)
	tracked, err := w.Repository().Tracked(t.Context(), func(path string) bool { return path == "new" || path == "staged" })
	require.NoError(t, err)
	assert.Equal(t, []string{"staged"}, tracked)
	content, exists := w.Repository().ReadCommitted(t.Context(), "HEAD", "a.txt")
	assert.True(t, exists)
	assert.Equal(t, "one\n", string(content))
	_, exists = w.Repository().ReadCommitted(t.Context(), "HEAD", "new")
	assert.False(t, exists)
}

func TestTheMergeThatAPullMakesIsTheLatestArrival(t *testing.T) {
	p := testenv.NewProject(t, upstream+"git commit -q --allow-empty -m earlier")
	w := p.Open(".")
	start := w.Commit(t.Context())
	p.Sh("git pull -q --no-rebase --no-edit")
	assert.Equal(t, w.Commit(t.Context()), w.Repository().Arrived(t.Context(), start).Latest)
}

func TestABranchUnderReviewIsNotCalledAnothers(t *testing.T) {
	p := testenv.NewProject(t, upstream+"git pull -q")
	t.Setenv("GIT_AUTHOR_EMAIL", "ci@example.invalid")
	w := p.Open(".")
	base, err := w.Repository().StartOf(t.Context(), "HEAD~")
	require.NoError(t, err)
	head := w.Commit(t.Context())

	assert.Zero(t, w.Repository().Arrived(t.Context(), base, head))
	state, _ := w.Repository().State(t.Context(), base, p.Scan(w), nil)
	assert.Equal(t, []string{string(head[:8]) + " theirs"}, state.Commits)
}

func TestARepositoryThatGitDistrustsIsNamedWithItsCure(t *testing.T) {
	p := testenv.NewProject(t, testenv.Repository+testenv.DistrustingGit)
	t.Setenv("PATH", filepath.Join(p.Dir, "../bin")+string(os.PathListSeparator)+os.Getenv("PATH"))
	w := p.Open(".")

	_, err := w.Repository().StartOf(t.Context(), "HEAD")
	require.ErrorContains(t, err, "another user owns")
	_, err = w.Scan(t.Context())
	require.ErrorContains(t, err, "another user owns")
	p.Sh(regexp.MustCompile(`git config .*`).FindString(err.Error()))
	assert.Len(t, p.Scan(w).Files, 2)
}
