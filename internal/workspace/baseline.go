package workspace

import (
	"context"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"pi-goal/internal/workspace/stamp"
)

// maxKept bounds the bytes that one baseline may hold.
const maxKept = 2 << 30

// A Baseline is the workspace at one moment, with all that is needed to compare a later moment with it.
type Baseline struct {
	ID string // of its commit in the store; empty until it has been stored
	Snapshot
	Notes
}

// Notes are what a baseline knows beside its files. The store keeps them as JSON.
type Notes struct {
	ignoreRules
	// Pins are the files and folders that are kept although they are ignored.
	Pins []string `json:"pins"`
	// Private holds hashes of ignored files, by which they are known under another name.
	Private []string `json:"private,omitempty"`
	// PrivateSizes holds the sizes of some of those, by which they are known after lines have been added.
	PrivateSizes []int `json:"privateSizes,omitempty"`
	// Visible lists, sorted, the files that were in the workspace but not in the commit that this is a copy of.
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
	w.markIgnored(ctx, &base.Notes, ignored)
	base.Absent = listed.absent
	base.Snapshot, err = w.Scan(ctx)
	base.Permissions = w.LatestPermissions()
	base.Nested = w.NestedCommits(ctx)
	return base, err
}

// CheckSize refuses files that are too much to keep, before any of them is read.
func (w *Workspace) CheckSize(paths []string) error {
	var total int64
	for _, path := range paths {
		s, err := stamp.Of(w.Absolute(path))
		if err == nil && s.Size <= maxContent {
			total += s.Size
		}
		if total > maxKept {
			return fmt.Errorf("the folder is too large: it holds more than %d GiB", maxKept>>30)
		}
	}
	return nil
}

// WithPins returns base with those of pins that ignore rules leave out altogether, as they are now.
func (w *Workspace) WithPins(ctx context.Context, base Baseline, now Files, pins []string) (Baseline, error) {
	pins = slices.Clone(pins)
	for i, pin := range pins {
		pins[i] = speller{}.below(w.root, pin)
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
// say. It passes over what it cannot read, and stops once there are too many.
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

// withFiles returns files together with those at the given sorted paths.
func (w *Workspace) withFiles(ctx context.Context, files Files, paths []string) (Files, error) {
	if len(paths) == 0 {
		return files, ctx.Err()
	}
	if len(paths) > maxFiles {
		return nil, errTooManyFiles
	}
	found, err := w.identify(ctx, paths, nil)
	return Sorted(slices.Concat(files, filesOf(found))), err
}
