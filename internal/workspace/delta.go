package workspace

import (
	"context"
	"slices"
	"strconv"
)

// A delta is how a checkpoint differs from its parent, and is all that its commit holds.
// A whole tree would add the listing of every folder that has a change in it,
// which in a large project is many times the size of the change.
type delta struct {
	Files []deltaFile `json:"files,omitempty"`
	// Each of the rest is nil where the parent's still holds.
	Nested      map[string]string `json:"nested,omitempty"`
	Notes       *notes            `json:"notes,omitempty"`
	Permissions *permissions      `json:"permissions,omitempty"`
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
func (w *Workspace) commitDelta(ctx context.Context, parent Baseline, d delta, changes []Change) (Baseline, error) {
	var versions []File
	for _, change := range changes {
		versions = append(versions, change.New)
	}
	versions, err := w.keepContents(ctx, versions, nil)
	if err != nil {
		return Baseline{}, err
	}
	// The tree only keeps git from pruning the contents, so its names are numbers and it has no folders.
	var tree []File
	for i, version := range versions {
		file := deltaFile{Path: []byte(changes[i].Path), Mode: version.Mode}
		if version.exists() {
			file.ID = version.id()
			tree = append(tree, File{Path: strconv.Itoa(i), Mode: modeFile, Hash: version.Hash})
		}
		d.Files = append(d.Files, file)
	}
	next := parent.with(d)
	next.ID, err = w.commit(ctx, newCommit{parent: parent.ID, message: deltaMessage{&d}, tree: tree})
	return next, err
}

// with returns b as the deltas, the oldest first, leave it. It changes nothing of b's.
func (b Baseline) with(deltas ...delta) Baseline {
	latest := map[string]File{}
	for _, d := range deltas {
		if d.Notes != nil {
			b.notes = *d.Notes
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
			latest[string(file.Path)] = fileOf(string(file.Path), file.Mode, file.ID)
		}
	}
	files := slices.Clone(b.Files)
	for path, file := range latest {
		if i, existed := b.search(path); existed {
			files[i] = file
		} else {
			files = append(files, file)
		}
	}
	b.Files = sorted(slices.DeleteFunc(files, func(file File) bool { return !file.exists() }))
	return b
}
