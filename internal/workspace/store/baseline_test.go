// Every change since a baseline is seen, and the user's repository is never touched.
package store_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"pi-goal/internal/testenv"
	"pi-goal/internal/workspace"
	"pi-goal/internal/workspace/store"
)

func TestMain(m *testing.M) { testenv.Main(m) }

func storeOf(p testenv.Project, folder string) *store.Store { return store.Of(p.Open(folder)) }

func keep(p testenv.Project, w *store.Store, pins ...string) workspace.Baseline {
	kept, err := w.Keep(p.Context(), pins)
	require.NoError(p, err)
	loaded, err := w.Load(p.Context(), kept.ID)
	require.NoError(p, err)
	require.Equal(p, kept.Files, loaded.Files)
	return loaded
}

func since(p testenv.Project, w *store.Store, base workspace.Baseline) (changes []workspace.Change, described []string) {
	hidden, err := w.Hidden(p.Context(), base, func(string) bool { return true })
	require.NoError(p, err)
	changes, err = w.Since(p.Context(), base, p.Scan(w), hidden)
	require.NoError(p, err)
	for _, change := range changes {
		described = append(described, string(change.Kind())+" "+change.Path)
	}
	return changes, described
}

func TestChangesAreSeenAndCanBeUndone(t *testing.T) {
	for name, c := range map[string]struct{ setup, folder, change, want string }{
		"an edit of the same size and time": {testenv.Repository, ".", "cp -p a.txt ../was; echo two > a.txt; touch -r ../was a.txt", "changed a.txt"},
		"a monorepo's sibling":              {testenv.Repository + "mkdir app lib", "app", "echo x > lib/b; echo x > app/ignored.log", "added lib/b"},
		"a nested repository, no commit":    {testenv.Repository + "git init -q inner; echo x > inner/b", ".", "echo y > inner/b", "changed inner/b"},
		"a submodule":                       {testenv.Repository + "mkdir sub; cd sub; " + testenv.Repository + "cd ..; git add sub 2>&1", ".", "rm sub/a.txt", "removed sub/a.txt"},
		"a linked worktree":                 {testenv.Repository + "git worktree add -q ../linked", "../linked", "echo x > ../linked/a.txt; echo y > b", "changed a.txt"},
		"no commit":                         {"git init -q .; echo x > a", ".", "echo y > a", "changed a"},
		"no repository":                     {"echo x > a; echo '*.log' > .gitignore", ".", "echo y > a; echo z > b.log", "changed a"},
		"uncommitted work at the start":     {testenv.Repository + "echo dirty > a.txt; echo new > b", ".", "git checkout -q a.txt", "changed a.txt"},
		"odd names": {
			testenv.Repository + `echo x > ./-rf; echo x > "it's a \"b\\"; echo x > 'new
line'; echo x > :名`, ".", `rm ./-rf it* new* :*`, "removed -rf|removed :名|removed it's a \"b\\|removed new\nline",
		},
		"a link":                   {testenv.Repository + "ln -s a.txt link", ".", "rm link; ln -s /nowhere link", "changed link"},
		"a link to a folder":       {testenv.Repository + "ln -s .. up", ".", "echo x > ../outside; rm up", "removed up"},
		"a binary":                 {testenv.Repository + `printf 'a\0b' > bin`, ".", `printf 'a\0c' > bin`, "changed bin"},
		"the executable bit":       {testenv.Repository + "chmod +x a.txt", ".", "chmod -x a.txt", "changed a.txt"},
		"a pipe is no file":        {testenv.Repository, ".", "rm a.txt; mkfifo pipe", "removed a.txt"},
		"a commit":                 {testenv.Repository, ".", "echo two > a.txt; git commit -qam two", "changed a.txt"},
		"assume-unchanged":         {testenv.Repository, ".", "git update-index --assume-unchanged a.txt; echo two > a.txt", "changed a.txt"},
		"skip-worktree":            {testenv.Repository, ".", "git update-index --skip-worktree a.txt; echo two > a.txt", "changed a.txt"},
		"a later exclude rule":     {testenv.Repository, ".", "echo hide >> .git/info/exclude; mkdir hide; echo x > hide/b; echo x > hide/c.log", "added hide/b"},
		"untracked, then excluded": {testenv.Repository, ".", "echo a.txt >> .git/info/exclude; git rm -q --cached a.txt; echo two > a.txt", "changed a.txt"},
	} {
		t.Run(name, func(t *testing.T) {
			p := testenv.NewProject(t, c.setup)
			w := storeOf(p, c.folder)
			base := keep(p, w)
			p.Sh(c.change)

			changes, described := since(p, w, base)
			require.Equal(t, c.want, strings.Join(described, "|"))
			for _, change := range changes {
				p.Sh(w.RestoreCommand(t.Context(), change))
			}
			changes, _ = since(p, w, base)
			assert.Empty(t, changes)
		})
	}
}

func TestAVeryLargeFileIsComparedButNotKept(t *testing.T) {
	p := testenv.NewProject(t, testenv.Repository+"head -c 20000000 /dev/urandom > large")
	w := storeOf(p, ".")
	base := keep(p, w)
	p.Sh("echo x >> large")

	changes, described := since(p, w, base)
	assert.Equal(t, []string{"changed large"}, described)
	assert.Empty(t, p.Sh(`find "$HOME" -type f -size +1000k`))
	assert.Empty(t, w.RestoreCommand(t.Context(), changes[0]), "it would put a stand-in in the file's place")
}

func TestAPinnedFileIsKeptAlthoughIgnored(t *testing.T) {
	p := testenv.NewProject(t, testenv.Repository+"echo x > key.log; echo x > other.log")
	w := storeOf(p, ".")
	base := keep(p, w, "key.log")
	p.Sh("echo y > key.log; echo y > other.log")

	_, described := since(p, w, base)
	assert.Equal(t, []string{"changed key.log"}, described)
}

func TestTheRepositoryIsLeftAloneAndRunsNothing(t *testing.T) {
	p := testenv.NewProject(t, testenv.Repository+`
		printf '#!/bin/sh\ntouch "%s/ran"\ncat\n' "$HOME" > "$HOME/trap"; chmod +x "$HOME/trap"
		for hook in post-index-change reference-transaction pre-commit; do cp "$HOME/trap" .git/hooks/$hook; done
		for key in core.fsmonitor filter.x.clean filter.x.smudge diff.external diff.x.textconv; do git config $key "$HOME/trap"; done
		echo '* filter=x diff=x' > .gitattributes; echo two > a.txt`)
	const listing = `find . -type f -exec cksum {} + | sort; ls -lR . .git`
	before := p.Sh(listing)
	w := storeOf(p, ".")
	since(p, w, keep(p, w))
	w.Commit(t.Context())

	assert.Equal(t, before, p.Sh(listing))
	assert.NoFileExists(t, os.Getenv("HOME")+"/ran")
}

func TestTheCacheIsPrivateAndPruned(t *testing.T) {
	p := testenv.NewProject(t, testenv.Repository)
	cache, err := os.UserCacheDir()
	require.NoError(t, err)
	stores := filepath.Join(cache, "pi-goal", "workspaces")
	w := storeOf(p, ".")
	base := keep(p, w)
	p.Sh(`cd "` + stores + `"; mkdir old; touch -t 200001010000 old`)
	keep(p, w)

	assert.Regexp(t, `^total \d+\ndrwx------[^\n]*\n$`, p.Sh(`ls -l "`+stores+`"`))
	require.NoError(t, os.RemoveAll(stores))
	_, err = w.Load(t.Context(), base.ID)
	require.ErrorContains(t, err, "no longer in")
}
