// The copy lies below no folder whose name begins with a dot, outside the workspace, and where only the user can read it.
package scratch_test

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"pi-goal/internal/testenv"
)

// withCache gives a project the named cache folder, and the temporary folder ../tmp.
// It returns the folder in ../tmp that is this user's.
func withCache(p testenv.Project, cache string) string {
	p.Sh("mkdir -p ../tmp " + cache)
	// Each system derives its cache folder from one of these two.
	p.Setenv("HOME", filepath.Join(p.Dir, cache))
	p.Setenv("XDG_CACHE_HOME", filepath.Join(p.Dir, cache))
	p.Setenv("TMPDIR", filepath.Join(p.Dir, "../tmp"))
	return filepath.Join(p.Dir, "../tmp", fmt.Sprint("pi-goal-", os.Getuid()))
}

func TestTheCopyLeavesACacheThatDoesNotSuit(t *testing.T) {
	for name, c := range map[string]struct{ setup, cache string }{
		"its name begins with a dot":   {cache: "../.cache"},
		"a folder above it has a dot":  {cache: "../.local/cache"},
		"it is a link to such a place": {setup: "mkdir ../.real; ln -s .real ../cache", cache: "../cache"},
		"it lies in the workspace": {
			setup: `mkdir -p inner ../cache/Library; ln -s "$PWD/inner" ../cache/pi-goal; ln -s "$PWD/inner" ../cache/Library/Caches`, cache: "../cache",
		},
	} {
		t.Run(name, func(t *testing.T) {
			p := testenv.NewProject(t, testenv.Repository+c.setup)
			own := withCache(p, c.cache)
			copied := inCopy(p, open(p, "."))

			assert.Equal(t, filepath.Join(own, "copies"), filepath.Dir(filepath.Dir(copied.Dir)))
			assert.Equal(t, "one\n", copied.Sh("cat a.txt"))
			assert.Regexp(t, "^drwx------", p.Sh(`ls -ld "`+own+`"`))
		})
	}
}

func TestTheCopyKeepsTheProjectsOwnName(t *testing.T) {
	p := testenv.NewProject(t, "mkdir .dotfiles; echo x > .dotfiles/a")
	assert.Equal(t, ".dotfiles", filepath.Base(inCopy(p, open(p, ".dotfiles")).Dir))
}

func TestAFolderThatOthersCouldReachIsNeitherUsedNorCleared(t *testing.T) {
	for name, setup := range map[string]string{
		"a link":         `mkdir -m 700 ../elsewhere; ln -s ../elsewhere "$own"`,
		"open to others": `mkdir -m 755 "$own"`,
		"another user's": `mkdir -m 700 "$own"; chown 65534 "$own"`,
	} {
		t.Run(name, func(t *testing.T) {
			if name == "another user's" && os.Geteuid() != 0 {
				t.Skip("only root can give a folder away")
			}
			p := testenv.NewProject(t, testenv.Repository)
			own := withCache(p, "../.cache")
			p.Sh(`own="` + own + `"; ` + setup + `; mkdir -p "$own/copies/$$-1"`)
			w := open(p, ".")
			w.RemoveAbandonedCopies()

			_, err := w.PrepareCopy(t.Context(), p.Scan(w), nil, time.Now())
			require.ErrorContains(t, err, "is not yours alone")
			assert.Regexp(t, `^\d+-1\n$`, p.Sh(`ls "`+own+`/copies"`))
		})
	}
}

func TestAbandonedCopiesAreRemovedFromTheCacheAndTheTemporaryFolder(t *testing.T) {
	p := testenv.NewProject(t, testenv.Repository)
	own := withCache(p, "../.cache")
	w := open(p, ".")
	inCache, err := w.InCache("copies")
	require.NoError(t, err)
	live := inCopy(p, w)
	p.Sh(`mkdir -p "` + own + `/copies/$$-1/abandoned" "` + inCache + `/$$-1/abandoned"`)

	open(p, ".").RemoveAbandonedCopies()
	assert.Empty(t, p.Sh("find .. -name abandoned"))
	assert.DirExists(t, live.Dir)
}
