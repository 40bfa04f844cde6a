package store

import (
	"errors"
	"io/fs"
	"os"
	"slices"
	"strings"

	"pi-goal/internal/workspace"
)

// This file keeps a restore from losing a file that was renamed to another letter case.

// withOtherSpellings adds to paths the old name of each file among them that was renamed to another letter case.
// A restore of only the new name would remove the file, and not bring it back.
func (r RestorePlan) withOtherSpellings(paths []string) []string {
	isRemoved := map[string]bool{}
	for _, change := range r.Changes {
		if change.Kind() == workspace.Removed && workspace.UnderAny(change.Path, paths) {
			isRemoved[strings.ToLower(change.Path)] = true
		}
	}
	paths = slices.Clone(paths)
	for _, change := range r.Changes {
		if change.Kind() == workspace.Added && isRemoved[strings.ToLower(change.Path)] {
			paths = append(paths, change.Path)
		}
	}
	return paths
}

// isAbsent reports whether nothing has the given name. Lstat alone cannot tell: where a disk that
// ignores letter case is mounted through a cache, it goes on finding a removed file under its other spellings.
func isAbsent(root *os.Root, name string) bool {
	info, err := root.Lstat(name)
	if err != nil || (!info.IsDir() && !info.Mode().IsRegular()) {
		return errors.Is(err, fs.ErrNotExist)
	}
	file, err := root.Open(name)
	if err != nil {
		return errors.Is(err, fs.ErrNotExist)
	}
	defer file.Close()
	if info.IsDir() {
		_, err = file.Readdirnames(1)
	}
	return errors.Is(err, fs.ErrNotExist)
}
