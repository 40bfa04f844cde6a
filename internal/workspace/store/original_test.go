// A baseline gives back the original files as tests would read them, or says why it cannot.
package store_test

import (
	"crypto/sha256"
	"fmt"
	"regexp"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"pi-goal/internal/testenv"
	"pi-goal/internal/workspace"
	"pi-goal/internal/workspace/store"
)

// originalOf returns a file as a baseline of the given commit keeps it.
func originalOf(p testenv.Project, w *store.Store, commit, path string) (content []byte) {
	base, err := w.KeepCommit(p.Context(), commit, nil)
	require.NoError(p, err)
	file, _ := base.Find(path)
	require.NoError(p, w.ReadKept(p.Context(), []workspace.File{file}, func(_ int, kept []byte) error {
		content = kept
		return nil
	}))
	return content
}

func lfsPointer(content string) string {
	return fmt.Sprintf("version https://git-lfs.github.com/spec/v1\noid sha256:%x\nsize %d\n", sha256.Sum256([]byte(content)), len(content))
}

func TestTheOriginalOfAnLFSFileIsItsContent(t *testing.T) {
	const old = "old rows\n"
	id := fmt.Sprintf("%x", sha256.Sum256([]byte(old)))
	object := ".git/lfs/objects/" + id[:2] + "/" + id[2:4] + "/" + id
	for name, c := range map[string]struct {
		files        []string
		change, want string
	}{
		"changed since":            {files: []string{object, old, "rows.csv", "new rows\n"}, want: old},
		"removed since":            {files: []string{object, old}, change: "rm rows.csv", want: old},
		"unchanged":                {files: []string{"rows.csv", old}, want: old},
		"checked out as a pointer": {files: []string{object, old, "rows.csv", lfsPointer("new rows\n")}, want: lfsPointer(old)},
		"never fetched":            {files: []string{"rows.csv", "new rows\n"}},
		"damaged":                  {files: []string{object, "old", "rows.csv", "new rows\n"}},
	} {
		t.Run(name, func(t *testing.T) {
			p := testenv.NewProject(t, testenv.Repository)
			p.Write("rows.csv", lfsPointer(old))
			p.Sh("git add -A; git commit -qm rows; " + c.change)
			p.Write(c.files...)

			original := originalOf(p, storeOf(p, "."), "HEAD", "rows.csv")
			if c.want == "" {
				assert.Contains(t, workspace.Opaque(original), "git lfs fetch")
			} else {
				assert.Equal(t, c.want, string(original))
			}
		})
	}
}

func TestARenameOfLetterCaseRemovesTheOldName(t *testing.T) {
	p := testenv.NewProject(t, testenv.Repository+"echo x > Util.js; git add -A; git commit -qm util")
	w := storeOf(p, ".")
	base := keep(p, w)
	// Where the disk heeds case, a second name that git does not list imitates one that ignores it.
	p.Sh("git mv Util.js util.js; test -e Util.js || { ln util.js Util.js; echo /Util.js >> .git/info/exclude; }")

	changes, err := w.Since(t.Context(), base, p.Scan(w), nil)
	require.NoError(t, err)
	require.Equal(t, []string{"Util.js", "util.js"}, workspace.Paths(changes))
	assert.Equal(t, workspace.Removed, changes[0].Kind())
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
