//go:build unix

package store

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"pi-goal/internal/workspace/stamp"
)

func TestLsofShowsTheFilesThatAreOpenForWriting(t *testing.T) {
	if _, err := exec.LookPath("lsof"); err != nil {
		t.Skip("lsof is not installed")
	}
	inodeOf := func(name string, access int) uint64 {
		path := filepath.Join(t.TempDir(), name)
		file, err := os.OpenFile(path, access|os.O_CREATE, 0o600)
		require.NoError(t, err)
		t.Cleanup(func() { file.Close() })
		found, err := stamp.Of(path)
		require.NoError(t, err)
		return found.Inode
	}
	read, written, both := inodeOf("read", os.O_RDONLY), inodeOf("odd\nnamé", os.O_WRONLY), inodeOf("both", os.O_RDWR)

	open, err := openForWritingByLsof(t.Context())
	require.NoError(t, err)
	assert.Equal(t, []bool{false, true, true}, []bool{open[read], open[written], open[both]})
}

func TestAnLsofThatDoesNotListEverythingIsNotBelieved(t *testing.T) {
	for name, script := range map[string]string{
		"it prints nothing":       "exit 1",
		"it misses this process":  "echo p1",
		"it is killed on the way": "echo p$PPID; kill -9 $$",
	} {
		dir := t.TempDir()
		require.NoError(t, os.WriteFile(filepath.Join(dir, "lsof"), []byte("#!/bin/sh\n"+script), 0o700))
		t.Setenv("PATH", dir)
		_, err := openForWritingByLsof(t.Context())
		require.ErrorContains(t, err, "working lsof", name)
	}
}
