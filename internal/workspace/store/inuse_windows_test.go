package store

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/sys/windows"

	"pi-goal/internal/workspace"
)

func TestWindowsShowsTheFilesThatAreInUse(t *testing.T) {
	const shareAll = windows.FILE_SHARE_READ | windows.FILE_SHARE_WRITE | windows.FILE_SHARE_DELETE
	dir := t.TempDir()
	whyInUse := Of(workspace.Open(dir, "")).inUseReasons(t.Context())
	for name, c := range map[string]struct {
		access, share uint32
		want          string
	}{
		"written as Node does": {windows.GENERIC_WRITE, shareAll, isOpenReason},
		"read as Node does":    {windows.GENERIC_READ, shareAll, ""},
		"read and held":        {windows.GENERIC_READ, windows.FILE_SHARE_READ, "a running program has it open"},
	} {
		path := filepath.Join(dir, name)
		require.NoError(t, os.WriteFile(path, nil, 0o600))
		handle, err := windows.CreateFile(windows.StringToUTF16Ptr(path), c.access, c.share, nil, windows.OPEN_EXISTING, 0, 0)
		require.NoError(t, err)
		assert.Equal(t, c.want, whyInUse(name), name)
		require.NoError(t, windows.CloseHandle(handle))
		assert.Empty(t, whyInUse(name), name)
		assert.FileExists(t, path)
	}
}
