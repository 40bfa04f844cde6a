// A commit counts as verified only if it holds the audited files, in whichever clone it is read.
package workspace_test

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"pi-goal/internal/hashes"
	"pi-goal/internal/testenv"
	"pi-goal/internal/workspace"
)

// A memoryStore holds the contents of baselines, by their IDs.
type memoryStore map[string][]byte

func (m memoryStore) survey(p testenv.Project, w *workspace.Workspace) workspace.Baseline {
	base := survey(p, w)
	for _, file := range base.Files {
		content, err := w.Read(p.Context(), file)
		require.NoError(p, err)
		m[file.ID()] = content
	}
	return base
}

func (m memoryStore) read(_ context.Context, files []workspace.File, visit func(int, []byte) error) error {
	for i, file := range files {
		if err := visit(i, m[file.ID()]); err != nil {
			return err
		}
	}
	return nil
}

func TestACommitIsComparedWithTheAuditedFiles(t *testing.T) {
	const (
		absent = testenv.Submodule + "git submodule deinit -q -f lib"
		bump   = "git -C ../lib commit -q --allow-empty -m next; git update-index --cacheinfo 160000,$(git -C ../lib rev-parse HEAD),lib; git commit -qm bump; "
		// ignoresCase makes any disk look like one that ignores letter case.
		ignoresCase = "test -e .GIT || { ln -s .git .GIT; echo .GIT >> .git/info/exclude; }"
		clone       = `git clone -q --depth 1 "file://$PWD" ../clone; `
	)
	for name, c := range map[string]struct {
		before, after, folder string
		want                  []string
	}{
		"an old untracked file":             {before: "echo 1 > notes", folder: "."},
		"one that only documentation names": {before: "echo 1 > notes.txt; echo notes.txt > README.md; git add README.md; git commit -qm more", folder: "."},
		"one whose name is part of another": {before: "echo 1 > rows.csv; echo old-rows.csv > run; git add run; git commit -qm more", folder: "."},
		"one in a folder of its own":        {before: "mkdir scratch; echo 1 > scratch/out.json", folder: "."},
		"one that a committed file names": {
			before: `echo 1 > 'my rows.csv'; echo 'cat "./my rows.csv"' > run; git add run; git commit -qm more`, folder: ".",
			want: []string{"my rows.csv (not in the commit, and run names it)"},
		},
		"one that is imported without its ending": {
			before: `echo 1 > rates.json; echo "require('./rates')" > a.js; git add a.js; git commit -qm more`, folder: ".",
			want: []string{"rates.json (not in the commit, and a.js names it)"},
		},
		"one among committed files": {
			before: "mkdir locales; echo 1 > locales/en.json; git add -A; git commit -qm more; cd locales; touch de.json todo.md .DS_Store .phpunit.result.cache", folder: ".",
			want: []string{"locales/de.json (not in the commit)"},
		},
		"another content":                  {after: "echo three > a.txt; git commit -qam more", folder: ".", want: []string{"a.txt (differs)"}},
		"another mode":                     {after: "chmod +x a.txt; git commit -qam more", folder: ".", want: []string{"a.txt (differs)"}},
		"a further file":                   {after: "touch b .DS_Store; git add -A; git commit -qm more", folder: ".", want: []string{"b (only in the commit)"}},
		"a volatile file":                  {before: "echo 1 > clock; git add -A; git commit -qm more", after: "echo 2 > clock; git commit -qam more", folder: "."},
		"a large file":                     {before: large + "git add -A; git commit -qm more", folder: "."},
		"a large file that differs":        {before: large, after: "echo >> large; git add -A; git commit -qm more", folder: ".", want: []string{"large (differs)"}},
		"a letter case that git never had": {before: "echo 1 > Util; git add -A; git commit -qm more; mv Util util; " + ignoresCase, folder: "."},
		"a sparse checkout":                {before: sparse, folder: "."},
		"a change outside a sparse checkout": {
			before: sparse, after: "git sparse-checkout disable; echo 2 > far/b; git commit -qam more", folder: ".", want: []string{"far/b (only in the commit)"},
		},
		"a file that was only staged":               {before: "echo 1 > new; git add new", folder: ".", want: []string{"new (not in the commit)"}},
		"an absent submodule":                       {before: absent, folder: "."},
		"a submodule that the clone lacks":          {before: testenv.Submodule, after: clone, folder: "../clone"},
		"an absent submodule that moved":            {before: absent, after: bump, folder: ".", want: []string{"lib (a submodule at another commit)"}},
		"a moved one that the clone lacks":          {before: testenv.Submodule, after: bump + clone, folder: "../clone", want: []string{"lib (a submodule at another commit)"}},
		"an absent submodule that has gone":         {before: absent, after: "git update-index --force-remove lib; git commit -qm gone", folder: ".", want: []string{"lib (not in the commit)"}},
		"an old untracked file, in a shallow clone": {before: "echo 1 > notes", after: clone, folder: "../clone"},
		"a deletion, in a shallow clone":            {after: "git rm -q .gitignore; git commit -qm less; " + clone + "rm -rf .git", folder: "../clone", want: []string{".gitignore (not in the commit)"}},
	} {
		t.Run(name, func(t *testing.T) {
			p := testenv.NewProject(t, testenv.Repository+c.before)
			w := p.Open(".")
			kept := memoryStore{}
			start := kept.survey(p, w)
			startCommit := strings.TrimSpace(p.Sh("git rev-parse HEAD"))
			p.Sh("echo two > a.txt")
			audited := kept.survey(p, w)
			p.Sh("git commit -qm fix a.txt; " + c.after)

			differences, err := p.Open(c.folder).Repository().Differences(t.Context(), workspace.CommitCheck{
				Revision:         "HEAD",
				Origin:           w.Repository(),
				ReadKept:         kept.read,
				Audited:          audited,
				Start:            start,
				StartCommit:      hashes.Commit(startCommit),
				MayStayUntracked: func(_ string, isAsAtStart bool) bool { return isAsAtStart },
				IsVolatile:       func(path string) bool { return path == "clock" },
			})
			require.NoError(t, err)
			assert.Equal(t, fmt.Sprintf("%q", c.want), fmt.Sprintf("%q", differences))
		})
	}
}

func TestAnUnknownRevisionCannotBeCompared(t *testing.T) {
	p := testenv.NewProject(t, testenv.Repository)
	_, err := p.Open(".").Repository().Differences(t.Context(), workspace.CommitCheck{Revision: "nowhere"})
	require.EqualError(t, err, `git knows no commit "nowhere"`)
}

func TestLineEndingsCostOneGitHoweverManyFilesHaveThem(t *testing.T) {
	p := testenv.NewProject(t, testenv.Repository+`echo '*.crlf text eol=crlf' > .gitattributes
		for name in $(seq 30) '"quoted'; do printf 'a\r\n' > "$name.crlf"; done; git add -A; git commit -qm more`)
	w := p.Open(".")
	kept := memoryStore{}
	p.Sh(`printf 'audited\r\n' > 1.crlf`)
	audited := kept.survey(p, w)
	p.Sh(`printf 'since\r\n' > 2.crlf
		mkdir ../bin; printf '#!/bin/sh\necho "$@" >> "%s"\nexec "%s" "$@"\n' "$PWD/../calls" "$(command -v git)" > ../bin/git; chmod +x ../bin/git`)
	t.Setenv("PATH", filepath.Join(p.Dir, "..", "bin")+string(os.PathListSeparator)+os.Getenv("PATH"))

	differences, err := w.Repository().Differences(t.Context(), workspace.CommitCheck{
		Revision: "HEAD", Origin: w.Repository(), ReadKept: kept.read, Audited: audited, IsVolatile: func(string) bool { return false },
	})
	require.NoError(t, err)
	assert.Equal(t, []workspace.Difference{{Path: "1.crlf", How: "differs"}}, differences)
	assert.Equal(t, "2\n", p.Sh("grep -c hash-object ../calls"), "one for all that are on disk, and one for the file that has changed since")
}
