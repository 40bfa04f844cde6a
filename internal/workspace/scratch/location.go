package scratch

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"pi-goal/internal/workspace"
)

// This file chooses where copies are put.

// copiesFolder holds the copies within a location.
const copiesFolder = "copies"

var errNoLocation = errors.New("there is no place for it; set TMPDIR to a folder outside the project, with no name in its path that begins with a dot")

// A location is a folder of pi-goal's in which copies may lie.
type location struct {
	dir string // its parent is a real path, without links
	// isShared says that other users can write to its parent, so the folder may have been made by one of them.
	isShared bool
}

// locationsFor lists the locations in order of preference, and stops at the first that suits the workspace.
// lastSuits is false if none does.
func locationsFor(source *workspace.Folder) (locations []location, lastSuits bool) {
	if cache, err := source.InCache(""); err == nil {
		locations = append(locations, location{dir: workspace.RealPath(cache)})
	}
	// /var/tmp is on a disk, where /tmp is often in memory.
	for _, shared := range []string{os.Getenv("TMPDIR"), "/var/tmp", os.TempDir()} {
		if _, err := os.Stat(shared); err == nil && filepath.IsAbs(shared) {
			locations = append(locations, location{dir: filepath.Join(workspace.RealPath(shared), fmt.Sprint("pi-goal-", os.Getuid())), isShared: true})
		}
	}
	for i, l := range locations {
		// Express serves no file, and some runners find no test, below a folder whose name begins with a dot.
		isHidden := strings.Contains(filepath.ToSlash(l.dir), "/.")
		if !isHidden && !workspace.Encloses(source.Root(), l.dir) {
			return locations[:i+1], true
		}
	}
	return locations, false
}

func (l location) copies() string { return filepath.Join(l.dir, copiesFolder) }

// isSafe reports whether no other user can read or replace what the location holds.
func (l location) isSafe() bool {
	if !l.isShared {
		return true
	}
	info, err := os.Lstat(l.dir)
	return err == nil && info.IsDir() && isPrivate(info)
}

// newFolder makes a folder for one copy, which is named for this process.
func (l location) newFolder() (string, error) {
	if err := os.MkdirAll(l.dir, 0o700); err != nil {
		return "", l.explain(err)
	}
	if !l.isSafe() {
		return "", fmt.Errorf("%s is not yours alone: it is a link, another user's, or open to others; remove it, or set TMPDIR to another folder", l.dir)
	}
	if err := os.Mkdir(l.copies(), 0o700); err != nil && !errors.Is(err, fs.ErrExist) {
		return "", l.explain(err)
	}
	dir, err := os.MkdirTemp(l.copies(), fmt.Sprintf("%d-", os.Getpid()))
	if err != nil {
		return "", l.explain(err)
	}
	return dir, nil
}

func (l location) explain(err error) error {
	if !l.isShared {
		return workspace.CacheTrouble(err)
	}
	return fmt.Errorf("%w; set TMPDIR to a folder that you can write to", err)
}

// removeAbandoned removes the copies whose process has ended.
func (l location) removeAbandoned() {
	if !l.isSafe() {
		return
	}
	entries, _ := os.ReadDir(l.copies())
	for _, entry := range entries {
		owner, _, _ := strings.Cut(entry.Name(), "-")
		if pid, err := strconv.Atoi(owner); err == nil && !isRunning(pid) {
			_ = forceRemove(filepath.Join(l.copies(), entry.Name()))
		}
	}
}
