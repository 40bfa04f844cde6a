//go:build linux || darwin

package stamp

import (
	"io/fs"
	"syscall"
)

// Of returns the stamp of the file at path. It follows no link.
// The stamp includes the change time, which unlike the modification time cannot be set back.
func Of(path string) (Stamp, error) {
	var stat syscall.Stat_t
	if err := syscall.Lstat(path, &stat); err != nil {
		return Stamp{}, &fs.PathError{Op: "lstat", Path: path, Err: err}
	}
	s := Stamp{Size: stat.Size, Inode: stat.Ino, Mode: fs.FileMode(stat.Mode).Perm()}
	s.Modified, s.changed = times(&stat)
	switch stat.Mode & syscall.S_IFMT {
	case syscall.S_IFREG:
	case syscall.S_IFDIR:
		s.Mode |= fs.ModeDir
	case syscall.S_IFLNK:
		s.Mode |= fs.ModeSymlink
	default:
		s.Mode |= fs.ModeIrregular
	}
	return s, nil
}
