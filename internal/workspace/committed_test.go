// A commit is read as git would have checked it out here.
package workspace_test

import (
	"crypto/sha256"
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"pi-goal/internal/testenv"
	"pi-goal/internal/workspace"
)

// atHead returns a file of HEAD, with its content.
func atHead(p testenv.Project, path string) (workspace.File, []byte) {
	w := p.Open(".")
	base, contents, err := w.Repository().BaselineAt(p.Context(), "HEAD", survey(p, w))
	require.NoError(p, err)
	file, _ := base.Find(path)
	content, differsFromDisk := contents[file.Hash]
	if !differsFromDisk {
		content, err = w.Read(p.Context(), file)
		require.NoError(p, err)
	}
	assert.Equal(p, workspace.BlobHash(content), file.Hash)
	return file, content
}

func TestACommittedFileTakesTheFormThatItHasOnThisDisk(t *testing.T) {
	const (
		link     = "ln -sf target a.txt; git commit -qam link; "
		noLinks  = link + "git config core.symlinks false; rm a.txt; "
		withCRLF = `printf 'one\r\n' > a.txt; git commit -qam crlf; `
	)
	for name, c := range map[string]struct {
		script, content string
		mode            uint32
	}{
		"edited":                         {"echo two > a.txt", "one\n", workspace.ModeFile},
		"removed":                        {"rm a.txt", "one\n", workspace.ModeFile},
		"checked out with CRLF":          {`printf 'one\r\n' > a.txt`, "one\r\n", workspace.ModeFile},
		"that, and edited":               {`printf 'two\r\n' > a.txt`, "one\r\n", workspace.ModeFile},
		"committed with CRLF":            {withCRLF + `printf 'two\r\n' > a.txt`, "one\r\n", workspace.ModeFile},
		"made executable":                {"chmod +x a.txt", "one\n", workspace.ModeFile},
		"that, where git trusts no mode": {"chmod +x a.txt; git config core.fileMode false", "one\n", workspace.ModeExecutable},
		"a link":                         {link, "target", workspace.ModeLink},
		"a link, on a disk without":      {noLinks + "git checkout -q a.txt", "target", workspace.ModeFile},
		"that, and removed":              {noLinks, "target", workspace.ModeFile},
	} {
		t.Run(name, func(t *testing.T) {
			file, content := atHead(testenv.NewProject(t, testenv.Repository+c.script), "a.txt")
			assert.Equal(t, c.content, string(content))
			assert.Equal(t, c.mode, file.Mode)
		})
	}
}

func TestAFileThatACommitLacksIsAddedEvenIfItMatchesAnIgnoreRule(t *testing.T) {
	p := testenv.NewProject(t, testenv.Repository+testenv.Submodule+"touch b.log; git add -f b.log; echo 2 > lib/a")
	w := p.Open(".")
	now := survey(p, w)
	base, _, err := w.Repository().BaselineAt(t.Context(), "HEAD", now)
	require.NoError(t, err)
	changes, err := w.Since(t.Context(), base, now.Snapshot, nil)
	require.NoError(t, err)
	assert.Equal(t, "added b.log, changed lib/a", describe(changes))
}

func TestOnlyAPartialCloneIsBlamedForMissingContents(t *testing.T) {
	for script, want := range map[string]string{
		"true":                                   "git does not have the content of a.txt",
		"git config remote.origin.promisor true": "this partial clone lacks files",
	} {
		p := testenv.NewProject(t, testenv.Repository+"rm -f .git/objects/$(git rev-parse HEAD:a.txt | sed 's|^..|&/|')")
		p.Sh(script)
		w := p.Open(".")
		_, _, err := w.Repository().BaselineAt(t.Context(), "HEAD", survey(p, w))
		require.ErrorContains(t, err, want)
	}
}

func TestAFileThatIsCheckedOutLaterHasItsCommittedOriginal(t *testing.T) {
	p := testenv.NewProject(t, testenv.Repository+sparse)
	w := p.Open(".")
	base := survey(p, w)
	p.Sh("git sparse-checkout disable; echo 2 > far/b; touch far/new")

	originals, contents := w.Repository().CheckedOutSince(t.Context(), base, p.Scan(w).Files)
	require.Equal(t, "far/b", pathsOf(originals))
	assert.Equal(t, "1\n", string(contents[originals[0].Hash]))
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

			_, original := atHead(p, "rows.csv")
			if c.want == "" {
				assert.Contains(t, workspace.PlaceholderReason(original), "git lfs fetch")
			} else {
				assert.Equal(t, c.want, string(original))
			}
		})
	}
}
