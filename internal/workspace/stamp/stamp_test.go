package stamp_test

import (
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"pi-goal/internal/workspace/stamp"
)

func TestAFileThatWasJustWrittenIsNotSettledWhateverItsModificationTime(t *testing.T) {
	path := filepath.Join(t.TempDir(), "a")
	require.NoError(t, os.WriteFile(path, []byte("one"), 0o600))
	lastYear := time.Now().AddDate(-1, 0, 0)
	require.NoError(t, os.Chtimes(path, lastYear, lastYear))

	found, err := stamp.Of(path)
	require.NoError(t, err)
	assert.Equal(t, int64(len("one")), found.Size)
	assert.Zero(t, found.IfSettled())
}
