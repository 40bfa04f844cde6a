//go:build linux || darwin

package workspace

import (
	"io/fs"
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
	case syscall.S_IFLNK:
		s.mode |= fs.ModeSymlink
	default:
		s.mode |= fs.ModeIrregular
	}
	return s, nil
}
