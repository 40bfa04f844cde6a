package store

import (
	"context"
	"maps"
	"slices"
	"strconv"

	"pi-goal/internal/workspace"
)

// A delta is how a checkpoint differs from its parent, and is all that its commit holds.
// A whole tree would add the listing of every folder that has a change in it,
// which in a large project is many times the size of the change.
type delta struct {
	Files []deltaFile `json:"files,omitempty"`
	// Each of these is nil if it is the same as in the parent.
	Nested      map[string]string      `json:"nested,omitempty"`
	Notes       *workspace.Notes       `json:"notes,omitempty"`
	Permissions *workspace.Permissions `json:"permissions,omitempty"`
}

// A deltaFile is a file's new version. Without a mode, the file was removed.
type deltaFile struct {
	Path []byte `json:"path"` // JSON would alter a string that is not UTF-8
	Mode uint32 `json:"mode,omitempty"`
	ID   string `json:"id,omitempty"`
}

// deltaMessage is the commit message of a checkpoint.
type deltaMessage struct {
	Delta *delta `json:"delta"`
}

// commitDelta adds changes to d, stores it as a child of parent, and returns the checkpoint that this makes.
func (s *Store) commitDelta(ctx context.Context, parent workspace.Baseline, d delta, changes []workspace.Change) (workspace.Baseline, error) {
	versions, err := s.keepContents(ctx, newVersionsOf(changes), nil)
	if err != nil {
		return workspace.Baseline{}, err
	}
	// The tree's only purpose is to keep git from pruning the contents. So it is flat, and its names are numbers.
	var tree []workspace.File
	for i, version := range versions {
		file := deltaFile{Path: []byte(changes[i].Path), Mode: version.Mode}
		if version.Exists() {
			file.ID = version.ID()
			tree = append(tree, workspace.File{Path: strconv.Itoa(i), Mode: workspace.ModeFile, Hash: version.Hash})
		}
		d.Files = append(d.Files, file)
	}
	next := withDeltas(parent, d)
	next.ID, err = s.commit(ctx, newCommit{parent: parent.ID, message: deltaMessage{&d}, tree: tree})
	return next, err
}

// withDeltas applies the deltas, which must be in order of age with the oldest first, to a copy of b.
func withDeltas(b workspace.Baseline, deltas ...delta) workspace.Baseline {
	latest := map[string]workspace.File{}
	for _, d := range deltas {
		if d.Notes != nil {
			b.Notes = *d.Notes
		}
		if d.Permissions != nil {
			b.Permissions = *d.Permissions
		}
		if d.Nested != nil {
			b.Nested = d.Nested
		}
		// A checkpoint keeps no ignored file.
		b.Pins = nil
		for _, file := range d.Files {
			latest[string(file.Path)] = workspace.FileOf(string(file.Path), file.Mode, file.ID)
		}
	}
	files := b.Without(func(file workspace.File) bool {
		_, isReplaced := latest[file.Path]
		return isReplaced
	})
	files = slices.AppendSeq(files, maps.Values(latest))
	b.Files = workspace.Sorted(slices.DeleteFunc(files, func(file workspace.File) bool { return !file.Exists() }))
	return b
}
