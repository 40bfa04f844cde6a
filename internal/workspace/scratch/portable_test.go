// This test needs neither a shell nor git, so it runs on Windows too.
package scratch_test

import (
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"pi-goal/internal/testenv"
	"pi-goal/internal/workspace"
	"pi-goal/internal/workspace/scratch"
)

func TestTheCopyIsMadeRefreshedAndRemovedOnEverySystem(t *testing.T) {
	p := testenv.NewProject(t, "")
	p.Write("src/a.js", "one", "src/deep/b.js", "two", ".venv/a.pth", filepath.Join(p.Dir, "src"), ".venv/activate", filepath.ToSlash(p.Dir)+"/.venv")
	w := open(p, ".")
	prepare := func(replacements ...scratch.Replacement) testenv.Project {
		copied, err := w.PrepareCopy(t.Context(), workspace.Snapshot{}, replacements, time.Now())
		require.NoError(t, err)
		return p.At(copied.Root)
	}
	read := func(from testenv.Project, name string) string {
		content, err := os.ReadFile(filepath.Join(from.Dir, name))
		require.NoError(t, err)
		return string(content)
	}

	copied := prepare(scratch.Replacement{Path: "src/a.js", Mode: workspace.ModeFile, Content: []byte("old")})
	assert.Equal(t, "old", read(copied, "src/a.js"))
	assert.Equal(t, filepath.Join(copied.Dir, "src"), read(copied, ".venv/a.pth"))
	assert.Equal(t, filepath.ToSlash(copied.Dir)+"/.venv", read(copied, ".venv/activate"))

	copied.Write("src/deep/b.js", "a trial's", "src/left.js", "")
	assert.Equal(t, "two", read(p, "src/deep/b.js"))
	prepare()
	assert.Equal(t, "one two", read(copied, "src/a.js")+" "+read(copied, "src/deep/b.js"))
	assert.NoFileExists(t, filepath.Join(copied.Dir, "src/left.js"))

	w.RemoveCopy()
	assert.NoDirExists(t, copied.Dir)
}
