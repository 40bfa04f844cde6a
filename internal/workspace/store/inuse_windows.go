package store

import (
	"context"
	"errors"

	"golang.org/x/sys/windows"
)

// inUseReasons returns a function that says why a running program keeps a file from being replaced, or "" if none does.
// Windows does not always refuse by itself: Node, for one, lets a file be replaced while it writes to it.
func (s *Store) inUseReasons(context.Context) func(path string) string {
	return func(path string) string {
		const shareAll = windows.FILE_SHARE_READ | windows.FILE_SHARE_WRITE | windows.FILE_SHARE_DELETE
		switch absolute := s.Absolute(path); {
		case conflicts(absolute, windows.DELETE, shareAll):
			return "a running program has it open"
		case conflicts(absolute, windows.GENERIC_READ, shareAll&^windows.FILE_SHARE_WRITE):
			return isOpenReason
		}
		return ""
	}
}

// conflicts reports whether another handle keeps a file from being opened with the given access and sharing. It changes nothing.
func conflicts(absolute string, access, share uint32) bool {
	name, err := windows.UTF16PtrFromString(absolute)
	if err != nil {
		return false
	}
	handle, err := windows.CreateFile(name, access, share, nil, windows.OPEN_EXISTING, windows.FILE_FLAG_OPEN_REPARSE_POINT, 0)
	if err == nil {
		_ = windows.CloseHandle(handle)
	}
	return errors.Is(err, windows.ERROR_SHARING_VIOLATION)
}
