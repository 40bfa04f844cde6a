//go:build linux || darwin

package scratch

import (
	"errors"
	"io/fs"
	"os"
	"syscall"
)

// openPlain opens a regular file. Unlike os.OpenFile it spares the system calls
// that prepare a file for polling, which count when there are many small files.
func openPlain(path string, flags int, permissions fs.FileMode) (*os.File, error) {
	descriptor, err := syscall.Open(path, flags|syscall.O_CLOEXEC, uint32(permissions))
	if err != nil {
		return nil, &fs.PathError{Op: "open", Path: path, Err: err}
	}
	return os.NewFile(uintptr(descriptor), path), nil
}

func isRunning(pid int) bool { return !errors.Is(syscall.Kill(pid, 0), syscall.ESRCH) }

// isPrivate reports whether a file is this user's, and closed to all others.
func isPrivate(info fs.FileInfo) bool {
	status, ok := info.Sys().(*syscall.Stat_t)
	return ok && int(status.Uid) == os.Geteuid() && info.Mode().Perm()&0o077 == 0
}

var makeLink = os.Symlink
