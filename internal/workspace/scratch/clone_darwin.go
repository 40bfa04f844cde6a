package scratch

import (
	"errors"
	"io/fs"

	"golang.org/x/sys/unix"
)

// clone makes to a copy of from that shares its blocks until either is written, and reports whether the disk could.
func clone(from, to string) bool {
	const flags = unix.CLONE_NOFOLLOW | unix.CLONE_NOOWNERCOPY
	err := unix.Clonefile(from, to, flags)
	if errors.Is(err, fs.ErrExist) && forceRemove(to) == nil {
		err = unix.Clonefile(from, to, flags)
	}
	// The clone of a locked file is locked too, and could never be removed.
	return err == nil && unix.Chflags(to, 0) == nil
}
