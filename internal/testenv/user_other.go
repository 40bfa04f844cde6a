//go:build !linux

package testenv

import "testing"

func switchUser(t *testing.T, _ int) {
	t.Helper()
	t.Skip("file permissions do not bind root")
}
