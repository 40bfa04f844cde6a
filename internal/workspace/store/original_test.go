// A baseline gives back the original files as tests would read them, or says why it cannot.
package store_test

import (
	"regexp"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"pi-goal/internal/hashes"
	"pi-goal/internal/testenv"
	"pi-goal/internal/workspace"
	"pi-goal/internal/workspace/store"
)

// originalOf returns a file as a baseline of the given commit keeps it.
func originalOf(p testenv.Project, w *store.Store, commit hashes.Commit, path string) (content []byte) {
	base, err := w.KeepCommit(p.Context(), commit, nil)
	require.NoError(p, err)
	file, _ := base.Find(path)
	require.NoError(p, w.ReadKept(p.Context(), []workspace.File{file}, func(_ int, kept []byte) error {
		content = kept
		return nil
	}))
	return content
}

func TestAPartialCloneIsToldHowToFetchTheOriginals(t *testing.T) {
	for _, filter := range []string{"blob:none", "tree:0"} {
		t.Run(filter, func(t *testing.T) {
			p := testenv.NewProject(t, testenv.Repository+`echo moved > b; git add b; git commit -qm b
				echo two > a.txt; git mv b c; git commit -qam two; git config uploadpack.allowFilter true
				git clone -q --filter=`+filter+` "file://$PWD" ../clone`)
			w := storeOf(p, "../clone")
			commit, err := w.Repository().StartOf(t.Context(), "HEAD~")
			require.NoError(t, err)

			// An old git fetches unasked, if it can.
			p.Sh("mv .git away")
			_, err = w.KeepCommit(t.Context(), commit, nil)
			require.ErrorContains(t, err, "partial clone")
			p.Sh("mv away .git; cd ../clone; " + regexp.MustCompile(`git diff .*`).FindString(err.Error()))
			assert.Equal(t, "one\n", string(originalOf(p, w, commit, "a.txt")))
		})
	}
}
