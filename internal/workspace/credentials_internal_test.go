package workspace

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestAVastTreeUsesUpOnlyItsOwnShareOfTheSearch(t *testing.T) {
	root := t.TempDir()
	for _, name := range []string{"data/1", "data/2", "data/3", "data/more/.env", "web/api/.env"} {
		file := filepath.Join(root, name)
		require.NoError(t, os.MkdirAll(filepath.Dir(file), 0o750))
		require.NoError(t, os.WriteFile(file, nil, 0o600))
	}
	assert.Equal(t, []string{"web/api/.env"}, Open(root, "").credentialFiles(t.Context(), 3))
}
