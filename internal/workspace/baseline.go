package workspace

import (
	"context"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"pi-goal/internal/hashes"
	"pi-goal/internal/workspace/stamp"
)

// maxBaselineBytes bounds the bytes that one baseline may hold.
const maxBaselineBytes = 2 << 30

// A Baseline is the workspace at one moment, with all that is needed to compare a later moment with it.
type Baseline struct {
	ID hashes.Kept // the ID of its commit in the store, which is empty until it has been stored
	Snapshot
	Notes
}

// Notes are what a baseline records besides its files. The store keeps them as JSON.
type Notes struct {
	ignoreRules
	// Pins are the files and folders that are kept although they are ignored.
	Pins []string `json:"pins"`
	// Private holds hashes of the ignored files, so that one is recognised when it is moved or copied to a path that is not ignored.
	Private []string `json:"private,omitempty"`
	// PrivateSizes holds the sizes of some of those files, so that one is recognised even when lines have been appended to it.
	PrivateSizes []int `json:"privateSizes,omitempty"`
	// Visible is set only if the baseline was made from a commit of the project. It lists, sorted, the files that were
	// in the workspace then but not in that commit. They count as added, and never as ignored.
	Visible []string `json:"visible,omitempty"`
	// Absent gives the commit of each repository that was not checked out in
	// full, by its folder: a sparse checkout, or a submodule that was empty.
	Absent map[string]string `json:"absent,omitempty"`
	// Nested gives the commit of each nested repository, by its folder.
	Nested      map[string]string `json:"nested,omitempty"`
	Permissions Permissions       `json:"permissions,omitzero"`
}

// IsPinned reports whether the baseline keeps the file at path although it is ignored.
func (b Baseline) IsPinned(path string) bool { return UnderAny(path, b.Pins) }

// Unpinned returns the baseline's files that were not ignored.
func (b Baseline) Unpinned() Files {
	if len(b.Pins) == 0 {
		return b.Files
	}
	return b.Without(func(file File) bool { return b.IsPinned(file.Path) })
}

// WithoutPins returns the baseline as it would be had nothing been pinned.
func (b Baseline) WithoutPins() Baseline {
	b.Files = b.Unpinned()
	b.Pins = nil
	return b
}

// Survey returns the workspace as a baseline that is yet to be stored.
func (w *Workspace) Survey(ctx context.Context) (Baseline, error) {
	listed, err := w.list(ctx)
	if err != nil {
		return Baseline{}, err
	}
	if err := w.CheckSize(listed.paths); err != nil {
		return Baseline{}, err
	}
	ignored, err := w.ignored(ctx, listed)
	if err != nil {
		return Baseline{}, err
	}
	var base Baseline
	base.ignoreRules = w.readIgnoreRules(ctx, listed, ignored)
	w.hashIgnored(ctx, &base.Notes, ignored)
	base.Absent = listed.absent
	base.Snapshot, err = w.Scan(ctx)
	base.Permissions = w.LatestPermissions()
	base.Nested = w.NestedCommits(ctx)
	return base, err
}

// CheckSize returns an error if the files together are too large for a baseline. It reads none of them.
func (w *Workspace) CheckSize(paths []string) error {
	var total int64
	for _, path := range paths {
		s, err := stamp.Of(w.Absolute(path))
		if err == nil && s.Size <= maxFileBytes {
			total += s.Size
		}
		if total > maxBaselineBytes {
			return fmt.Errorf("the folder is too large: it holds more than %d GiB", maxBaselineBytes>>30)
		}
	}
	return nil
}

// WithPins returns base with the files at or under pins added, as they are now.
// It skips a pin under which base or now has any file, because a pin is only for what is ignored altogether.
func (w *Workspace) WithPins(ctx context.Context, base Baseline, now Files, pins []string) (Baseline, error) {
	pins = slices.Clone(pins)
	for i, pin := range pins {
		pins[i] = diskSpelling{}.relative(w.root, pin)
	}
	pins = slices.DeleteFunc(pins, func(pin string) bool {
		isSeen := base.Holds(pin) || now.Holds(pin)
		return isSeen || !filepath.IsLocal(pin) || slices.Contains(base.Pins, pin)
	})
	pinned := w.walk(ctx, base.Files, pins)
	if err := w.CheckSize(pinned); err != nil {
		return Baseline{}, err
	}
	var err error
	base.Pins = slices.Concat(base.Pins, pins)
	base.Files, err = w.withFiles(ctx, base.Files, pinned)
	return base, err
}

// walk lists the files at or under tops that known lacks, whatever ignore rules
// say. It skips what it cannot read, and stops once there are too many.
func (w *Workspace) walk(ctx context.Context, known Files, tops []string) []string {
	var paths []string
	visit := func(absolute string, entry fs.DirEntry, err error) error {
		if ctx.Err() != nil || len(paths) > maxFiles {
			return fs.SkipAll
		}
		if err != nil {
			return nil
		}
		path, _ := w.Relative(absolute)
		isLeftOut := w.Skips(path) || strings.Contains("/"+path+"/", "/.git/")
		if entry.IsDir() && isLeftOut {
			return fs.SkipDir
		}
		if !known.Has(path) && !isLeftOut && !entry.IsDir() && !w.holdsAsComposed(known, path) {
			paths = append(paths, path)
		}
		return nil
	}
	for _, top := range tops {
		// The only errors that visit returns are those that end a walk.
		_ = filepath.WalkDir(w.Absolute(top), visit)
	}
	slices.Sort(paths)
	return slices.Compact(paths)
}

// withFiles reads the files at the given sorted paths, and returns them merged with files.
func (w *Workspace) withFiles(ctx context.Context, files Files, paths []string) (Files, error) {
	if len(paths) == 0 {
		return files, ctx.Err()
	}
	if len(paths) > maxFiles {
		return nil, errTooManyFiles
	}
	found, err := w.scanPaths(ctx, paths, nil)
	return Sorted(slices.Concat(files, filesOf(found))), err
}
