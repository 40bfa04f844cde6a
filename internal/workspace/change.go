package workspace

import (
	"context"
	"slices"
)

// A Change is a file that differs between two moments. Old is zero if it was added, New if removed.
type Change struct {
	Path     string
	Old, New File
	// Private says that an ignored file has been moved or copied to this path, so its content must not be shown.
	Private bool
}

// A ChangeKind says how a file differs, in a word that messages use too.
type ChangeKind string

// The kinds of change.
const (
	Added   ChangeKind = "added"
	Removed ChangeKind = "removed"
	Changed ChangeKind = "changed"
)

// Kind says how the file differs.
func (c Change) Kind() ChangeKind {
	switch {
	case !c.Old.Exists():
		return Added
	case !c.New.Exists():
		return Removed
	}
	return Changed
}

// Compare lists what differs between two sorted lists of files.
func Compare(before, after Files) []Change {
	var changes []Change
	for len(before) > 0 || len(after) > 0 {
		bothRemain := len(before) > 0 && len(after) > 0
		switch {
		case len(after) == 0, bothRemain && before[0].Path < after[0].Path:
			changes = append(changes, Change{Path: before[0].Path, Old: before[0]})
			before = before[1:]
		case len(before) == 0, after[0].Path < before[0].Path:
			changes = append(changes, Change{Path: after[0].Path, New: after[0]})
			after = after[1:]
		default:
			if before[0] != after[0] {
				changes = append(changes, Change{Path: before[0].Path, Old: before[0], New: after[0]})
			}
			before = before[1:]
			after = after[1:]
		}
	}
	return changes
}

// Paths lists the paths of changes.
func Paths(changes []Change) []string {
	var paths []string
	for _, change := range changes {
		paths = append(paths, change.Path)
	}
	return paths
}

// Since lists what has changed from base to now. It also reads three kinds of ignored files from the disk, and compares them:
// the files of base that have become ignored, its pins, and those at or under the paths in also.
//
// A file that was ignored when base was taken is never a change, whatever the
// ignore rules say now. The caller must treat a file of now that is neither in
// base nor among the changes as private.
func (w *Workspace) Since(ctx context.Context, base Baseline, now Snapshot, also []string) ([]Change, error) {
	tops := slices.Concat(base.Pins, also, possiblyIgnored(Compare(base.Files, now.Files)))
	files, err := w.withFiles(ctx, now.Files, w.walk(ctx, now.Files, tops))
	if err != nil {
		return nil, err
	}
	return w.withoutIgnored(ctx, base, Compare(base.Files, files))
}

// possiblyIgnored returns the files that seem removed, but may only have become ignored. It leaves out those that
// were renamed to another letter case, because a disk that ignores case would still find them under the old name.
func possiblyIgnored(changes []Change) []string {
	isAdded := map[string]bool{}
	for _, change := range changes {
		if change.Kind() == Added {
			isAdded[Folded(change.Path)] = true
		}
	}
	var paths []string
	for _, change := range changes {
		if change.Kind() == Removed && !isAdded[Folded(change.Path)] {
			paths = append(paths, change.Path)
		}
	}
	return paths
}

// IsPrivateAddition reports whether the change is a new file that is a moved or copied ignored one.
func (c Change) IsPrivateAddition() bool {
	return c.Private && c.Kind() == Added
}

// ChangesFrom lists the changes that the user is shown. Unlike [Workspace.Since], it leaves out pinned files.
func (w *Workspace) ChangesFrom(ctx context.Context, from Baseline, to Files) ([]Change, error) {
	from = from.WithoutPins()
	return w.withoutIgnored(ctx, from, Compare(from.Files, to))
}
