//go:build linux || darwin

package workspace

import (
	"errors"
	"io/fs"
	"os"
	"syscall"
)

// stampOf includes the change time, which unlike the modification time cannot be set back.
func stampOf(path string) (stamp, error) {
	var stat syscall.Stat_t
	if err := syscall.Lstat(path, &stat); err != nil {
		return stamp{}, &fs.PathError{Op: "lstat", Path: path, Err: err}
	}
	s := stamp{size: stat.Size, inode: stat.Ino, mode: fs.FileMode(stat.Mode).Perm()}
	s.modified, s.changed = times(&stat)
	switch stat.Mode & syscall.S_IFMT {
	case syscall.S_IFREG:
	case syscall.S_IFDIR:
		s.mode |= fs.ModeDir
	case syscall.S_IFLNK:
		s.mode |= fs.ModeSymlink
	default:
		s.mode |= fs.ModeIrregular
	}
	return s, nil
}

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
