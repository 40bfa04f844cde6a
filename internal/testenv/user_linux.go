package testenv

import (
	"syscall"
	"testing"

	"github.com/stretchr/testify/require"
)

// switchUser keeps root as the saved user, so that the process can switch back.
func switchUser(t *testing.T, id int) {
	t.Helper()
	require.NoError(t, syscall.Setresuid(id, id, 0))
}
