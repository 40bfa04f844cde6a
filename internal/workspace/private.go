package workspace

import (
	"context"
	"slices"
	"strings"

	"pi-goal/internal/project"
	"pi-goal/internal/workspace/stamp"
)

// This file keeps what was ignored when a baseline was taken out of every comparison with it.

// Which ignored files are known by their content. Secrets are small and lie
// near the top, so the search goes by depth and leaves out the bulk of node_modules.
const (
	maxPrivateFiles = 2000
	maxPrivateSize  = 256 << 10
	// shortestSettings is the size below which the start of a file could match an ignored one by chance.
	shortestSettings = 10
	// longestSettings bounds the work, because the start of each added file is hashed once for each size.
	longestSettings = 16 << 10
	// privateHashLength is in hex digits. It makes a chance match unthinkable and keeps the notes small.
	privateHashLength = 16
)

// contentMark identifies a file by its content, and so finds its copies.
func contentMark(file File) string { return file.ID()[:privateHashLength] }

// markIgnored notes the marks of the ignored files nearest the root, and the sizes of those that may be settings.
func (w *Workspace) markIgnored(ctx context.Context, notes *Notes, ignored []string) {
	queue := slices.Clone(ignored)
	// nearTop counts what is ignored by name, and what lies right in an ignored folder. Those come first in the queue.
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
		notes.Private = append(notes.Private, contentMark(File{Hash: BlobHash(content)}))
		// What lies deeper, or is source, was most likely built, and begins as many other files do.
		mayBeSettings := visited < nearTop && !project.IsSource(name)
		if mayBeSettings && len(content) >= shortestSettings && len(content) <= longestSettings {
			notes.PrivateSizes = append(notes.PrivateSizes, len(content))
		}
	}
	notes.Private = slices.Compact(slices.Sorted(slices.Values(notes.Private)))
	notes.PrivateSizes = slices.Compact(slices.Sorted(slices.Values(notes.PrivateSizes)))
}

// withoutIgnored drops the added files that base's rules ignore, and marks those that
// are a moved or copied ignored file. What base pins is compared all the same.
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

// wasIgnoredFile reports whether a change has put there a file that was ignored when base was taken.
// Only content decides: the file has all of it, or is new and begins with all of it.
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

// wasOnlyIgnored reports whether an ignored file had this content. Content that was in plain sight too is no secret.
func (b Baseline) wasOnlyIgnored(file File) bool {
	_, isMarked := slices.BinarySearch(b.Private, contentMark(file))
	return isMarked && !slices.ContainsFunc(b.Files, func(f File) bool { return f.Hash == file.Hash && !b.IsPinned(f.Path) })
}

func (b Baseline) wasVisible(path string) bool {
	_, found := slices.BinarySearch(b.Visible, path)
	return found
}
