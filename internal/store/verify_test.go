// A commit counts as verified only if it holds the audited files, in whichever clone it is read.
package store_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"pi-goal/internal/testenv"
	"pi-goal/internal/workspace"
)

func TestACommitIsComparedWithTheAuditedFiles(t *testing.T) {
	const (
		absent = withSubmodule + "git submodule deinit -q -f lib"
		bump   = "git -C ../lib commit -q --allow-empty -m next; git update-index --cacheinfo 160000,$(git -C ../lib rev-parse HEAD),lib; git commit -qm bump; "
		clone  = `git clone -q --depth 1 "file://$PWD" ../clone; `
	)
	for name, c := range map[string]struct {
		before, after, folder string
		want                  []string
	}{
		"an old untracked file":             {before: "echo 1 > notes", folder: "."},
		"a file that was only staged":       {before: "echo 1 > new; git add new", folder: ".", want: []string{"new (not in the commit)"}},
		"an absent submodule":               {before: absent, folder: "."},
		"a submodule that the clone lacks":  {before: withSubmodule, after: clone, folder: "../clone"},
		"an absent submodule that moved":    {before: absent, after: bump, folder: ".", want: []string{"lib (a submodule at another commit)"}},
		"a moved one that the clone lacks":  {before: withSubmodule, after: bump + clone, folder: "../clone", want: []string{"lib (a submodule at another commit)"}},
		"an absent submodule that has gone": {before: absent, after: "git update-index --force-remove lib; git commit -qm gone", folder: ".", want: []string{"lib (not in the commit)"}},
		"a deletion, in a shallow clone":    {after: "git rm -q .gitignore; git commit -qm less; " + clone + "rm -rf .git", folder: "../clone", want: []string{".gitignore (not in the commit)"}},
	} {
		t.Run(name, func(t *testing.T) {
			p := testenv.NewProject(t, testenv.Repository+c.before)
			w := storeOf(p, ".")
			start := keep(p, w)
			startCommit := strings.TrimSpace(p.Sh("git rev-parse HEAD"))
			p.Sh("echo two > a.txt")
			audited := keep(p, w)
			p.Sh("git commit -qm fix a.txt; " + c.after)

			differences, err := storeOf(p, c.folder).Repository().Differences(t.Context(), workspace.CommitCheck{
				Revision:         "HEAD",
				Origin:           w.Repository(),
				ReadKept:         w.ReadKept,
				Audited:          audited,
				Start:            start,
				StartCommit:      startCommit,
				MayStayUntracked: func(_ string, isAsAtStart bool) bool { return isAsAtStart },
				IsVolatile:       func(string) bool { return false },
			})
			require.NoError(t, err)
			assert.Equal(t, c.want, differences)
		})
	}
}
