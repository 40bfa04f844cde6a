package workspace

import (
	"context"
	"slices"
	"strings"

	"pi-goal/internal/project"
	"pi-goal/internal/workspace/stamp"
)

// This file keeps ignored files private. What was ignored when a baseline was taken stays out of every comparison with it,
// even if the ignore rules change, and is marked if it is moved or copied to a path that is not ignored.

// These limit which ignored files are hashed. Secrets are small and lie near the root,
// so the search goes breadth first and never reaches the bulk of node_modules.
const (
	maxPrivateFiles = 2000
	maxPrivateSize  = 256 << 10
	// shortestSettings is the size below which the start of a file could match an ignored one by chance.
	shortestSettings = 10
	// longestSettings bounds the work, because the start of each added file is hashed once for each size.
	longestSettings = 16 << 10
	// privateHashLength is in hex digits. It is long enough to rule out a chance match, and keeps the notes small.
	privateHashLength = 16
)

// shortHash identifies a file by its content, and so finds its copies.
func shortHash(file File) string { return file.ID()[:privateHashLength] }

// hashIgnored records the hashes of the ignored files nearest the root, and the sizes of those that may be settings.
func (w *Workspace) hashIgnored(ctx context.Context, notes *Notes, ignored []string) {
	queue := slices.Clone(ignored)
	// The first nearTop entries of the queue are those that git listed, and those that lie directly in a folder that it listed.
	nearTop := len(ignored)
	for visited := 0; len(queue) > 0 && visited < len(ignored)+maxPrivateFiles; visited++ {
		name := queue[0]
		queue = queue[1:]
		if strings.HasSuffix(name, "/") {
			entries := w.entriesOf(name)
			queue = append(queue, entries...)
			if visited < len(ignored) {
				nearTop += len(entries)
			}
			continue
		}
		s, err := stamp.Of(w.Absolute(name))
		if err != nil || !s.Mode.IsRegular() || s.Size == 0 || s.Size > maxPrivateSize {
			continue
		}
		content, err := w.read(ctx, File{Path: name})
		if err != nil {
			continue
		}
		notes.Private = append(notes.Private, shortHash(File{Hash: BlobHash(content)}))
		// A deeper file, or a source file, was most likely built. Many other files begin as it does, so it must not match by its beginning.
		mayBeSettings := visited < nearTop && !project.IsSource(name)
		if mayBeSettings && len(content) >= shortestSettings && len(content) <= longestSettings {
			notes.PrivateSizes = append(notes.PrivateSizes, len(content))
		}
	}
	notes.Private = slices.Compact(slices.Sorted(slices.Values(notes.Private)))
	notes.PrivateSizes = slices.Compact(slices.Sorted(slices.Values(notes.PrivateSizes)))
}

// withoutIgnored drops the added files that base's rules ignore, and marks those that
// are a moved or copied ignored file. It keeps the files that base pins.
func (w *Workspace) withoutIgnored(ctx context.Context, base Baseline, changes []Change) ([]Change, error) {
	var added []string
	for i, change := range changes {
		changes[i].Private = change.New.Exists() && w.wasIgnoredFile(ctx, base, change)
		if change.Kind() == Added && !base.IsPinned(change.Path) && !base.wasVisible(change.Path) {
			added = append(added, change.Path)
		}
	}
	if len(added) == 0 {
		return changes, nil
	}
	rules, err := openRules(base.ignoreRules)
	if err != nil {
		return nil, err
	}
	defer rules.close()
	ignored, err := rules.ignored(ctx, added)
	if err != nil {
		return nil, err
	}
	return slices.DeleteFunc(changes, func(c Change) bool { return ignored[c.Path] }), nil
}

// wasIgnoredFile reports whether a changed file now holds what an ignored file held when base was taken.
// Either its content is the same, or it is new and begins with that content.
func (w *Workspace) wasIgnoredFile(ctx context.Context, base Baseline, change Change) bool {
	if len(base.Private) == 0 || base.IsPinned(change.Path) || base.wasVisible(change.Path) {
		return false
	}
	if base.wasOnlyIgnored(change.New) {
		return true
	}
	if change.Kind() != Added || len(base.PrivateSizes) == 0 {
		return false
	}
	// What cannot be read cannot be shown either.
	content, _ := w.read(ctx, change.New)
	return slices.ContainsFunc(base.PrivateSizes, func(size int) bool {
		return size < len(content) && base.wasOnlyIgnored(File{Hash: BlobHash(content[:size])})
	})
}

// wasOnlyIgnored reports whether an ignored file had this content, and no other file did. Content that was visible anyway is no secret.
func (b Baseline) wasOnlyIgnored(file File) bool {
	_, wasIgnored := slices.BinarySearch(b.Private, shortHash(file))
	return wasIgnored && !slices.ContainsFunc(b.Files, func(f File) bool { return f.Hash == file.Hash && !b.IsPinned(f.Path) })
}

func (b Baseline) wasVisible(path string) bool {
	_, found := slices.BinarySearch(b.Visible, path)
	return found
}
