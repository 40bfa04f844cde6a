// A comparison goes by the ignore rules of its baseline, so that later rules can neither hide a change nor expose a private file.
package workspace_test

import (
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"pi-goal/internal/testenv"
	"pi-goal/internal/workspace"
)

func TestWhatHasChangedSinceABaseline(t *testing.T) {
	const (
		secret   = "echo KEY=correct-horse > key.log; "
		inFolder = "mkdir -p d.log/deep; echo KEY=correct-horse > d.log/key; echo KEY=battery-staple > d.log/deep/key; "
	)
	for name, c := range map[string]struct{ before, after, want string }{
		"an ignored file":                     {after: "touch b.log"},
		"one that is no longer ignored":       {before: secret, after: ": > .gitignore", want: "changed .gitignore"},
		"one that info/exclude ignored":       {before: "echo b > .git/info/exclude", after: "touch b; rm .git/info/exclude"},
		"one that the user's rules ignored":   {before: `mkdir -p "$XDG_CONFIG_HOME/git"; echo b > "$XDG_CONFIG_HOME/git/ignore"`, after: `touch b; rm -r "$XDG_CONFIG_HOME"`},
		"one that core.excludesFile ignored":  {before: "echo b > ../rules; git config core.excludesFile ../rules", after: "touch b; rm ../rules"},
		"one in a folder that ignored itself": {before: "mkdir d; echo '*' > d/.gitignore; touch d/b", after: "rm d/.gitignore"},
		"one that a linked .gitignore named":  {before: "mkdir d; echo b > ../rules; ln -s ../../rules d/.gitignore", after: "touch d/b", want: "added d/b"},
		"one in a nested repository":          {before: "git init -q inner", after: "touch inner/b.log", want: "added inner/b.log"},
		"a file that became ignored":          {before: "touch b", after: "echo b > .git/info/exclude"},
		"that, with an edit":                  {before: "touch b", after: "echo b > .git/info/exclude; echo 1 > b", want: "changed b"},
		"new files behind a new rule":         {after: "echo d > .git/info/exclude; mkdir -p d/e; touch d/e/b d/c.log", want: "added d/e/b"},
		"a moved ignored file":                {before: secret, after: "mv key.log key", want: "added key (private)"},
		"one copied over another file":        {before: secret, after: "cp key.log a.txt", want: "changed a.txt (private)"},
		"one that is also appended to":        {before: secret, after: "mv key.log key; echo more >> key", want: "added key (private)"},
		"one whose content was visible too":   {before: secret + "cp key.log example", after: "cp key.log key", want: "added key"},
		"an empty one":                        {before: "touch b.log", after: "touch b", want: "added b"},
		"the beginning of a short one":        {before: "echo x > b.log", after: "cp b.log b; echo more >> b", want: "added b"},
		"files of an ignored folder":          {before: inFolder, after: "cp d.log/key b; cp d.log/deep/key c", want: "added b (private), added c (private)"},
		"those, appended to": {
			before: inFolder, after: "cp d.log/key b; cp d.log/deep/key c; echo more | tee -a b >> c", want: "added b (private), added c",
		},
	} {
		t.Run(name, func(t *testing.T) {
			p := testenv.NewProject(t, testenv.Repository+c.before)
			w := p.Open(".")
			base := survey(p, w)
			p.Sh(c.after)

			hidden, err := w.Hidden(t.Context(), base, func(string) bool { return true })
			require.NoError(t, err)
			changes, err := w.Since(t.Context(), base, p.Scan(w), hidden)
			require.NoError(t, err)
			assert.Equal(t, c.want, describe(changes))
		})
	}
}

func TestHiddenFilesAreSoughtOnlyInTheFoldersThatMatter(t *testing.T) {
	p := testenv.NewProject(t, testenv.Repository)
	w := p.Open(".")
	base := survey(p, w)
	p.Sh(`printf 'b\nsrc\nvast\n' > .git/info/exclude; mkdir -p src/deep vast; touch b src/deep/c src/d.log vast/e`)

	hidden, err := w.Hidden(t.Context(), base, func(folder string) bool { return folder != "vast" })
	require.NoError(t, err)
	assert.Equal(t, []string{"b", "src/deep/c"}, hidden)
}

func TestPinnedFilesAreComparedButNotShown(t *testing.T) {
	p := testenv.NewProject(t, testenv.Repository+"mkdir src d.log; touch src/b src/c.log d.log/key ../outside; git init -q d.log/inner; touch d.log/session")
	w := workspace.Open(p.Dir, filepath.Join(p.Dir, "d.log/session"))
	unpinned := survey(p, w)
	base, err := w.WithPins(t.Context(), unpinned, unpinned.Files, []string{"d.log", "src", "../outside"})
	require.NoError(t, err)
	assert.Equal(t, ".gitignore a.txt d.log/key src/b", pathsOf(base.Files))
	assert.Equal(t, unpinned, base.WithoutPins())

	p.Sh("echo two | tee a.txt d.log/key > d.log/new")
	changes, err := w.Since(t.Context(), base, p.Scan(w), nil)
	require.NoError(t, err)
	assert.Equal(t, "changed a.txt, changed d.log/key, added d.log/new", describe(changes))
	changes, err = w.ChangesFrom(t.Context(), base, p.Scan(w).Files)
	require.NoError(t, err)
	assert.Equal(t, "changed a.txt", describe(changes))
}

func TestARenameOfLetterCaseRemovesTheOldName(t *testing.T) {
	p := testenv.NewProject(t, testenv.Repository+"echo x > Util.js; git add -A; git commit -qm util")
	w := p.Open(".")
	base := survey(p, w)
	// Where the disk heeds case, a second name that git does not list imitates one that ignores it.
	p.Sh("git mv Util.js util.js; test -e Util.js || { ln util.js Util.js; echo /Util.js >> .git/info/exclude; }")

	changes, err := w.Since(t.Context(), base, p.Scan(w), nil)
	require.NoError(t, err)
	require.Equal(t, []string{"Util.js", "util.js"}, workspace.Paths(changes))
	assert.Equal(t, workspace.Removed, changes[0].Kind())
}
