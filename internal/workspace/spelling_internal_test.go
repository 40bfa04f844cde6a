package workspace

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestAPathTakesTheLetterCaseThatItsFoldersList(t *testing.T) {
	root := t.TempDir()
	require.NoError(t, os.Mkdir(filepath.Join(root, "src"), 0o750))
	require.NoError(t, os.WriteFile(filepath.Join(root, "src", "readme.md"), nil, 0o600))
	// These listings imitate a disk that ignores case: it finds the lower-case names, and lists others.
	spelling := diskSpelling{root: {"Gone", "Src"}, filepath.Join(root, "Src"): nil}
	assert.Equal(t, "Src/new.md", spelling.relative(root, "src/new.md"))
	assert.Equal(t, "gone", spelling.relative(root, "gone"), "a name that the disk does not find is kept")

	spelling = diskSpelling{filepath.Join(root, "src"): {"README.md"}}
	assert.Equal(t, "src/README.md", spelling.relative(root, "src/readme.md"))
	spelling = diskSpelling{filepath.Join(root, "src"): {"README.md", "readme.md"}}
	assert.Equal(t, "src/readme.md", spelling.relative(root, "src/readme.md"), "a name that is listed is kept")
}
