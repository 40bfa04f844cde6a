package workspace

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"slices"
	"strings"

	"pi-goal/internal/stamp"
)

// This file keeps what was ignored when a baseline was taken out of every comparison with it.

// Which ignored files are known by their content. Secrets are small and lie
// near the top, so the search goes by depth and leaves out the bulk of node_modules.
const (
	maxPrivateFiles = 2000
	maxPrivateSize  = 256 << 10
	// privateHashLength is in hex digits. It makes a chance match unthinkable and keeps the notes small.
	privateHashLength = 16
)

// contentMark identifies a file by its content, and so finds its copies.
func contentMark(file File) string { return file.ID()[:privateHashLength] }

// movedMark identifies a file that was edited and then moved. The first line
// tells it from a new file that has been given the inode of a deleted one.
func (w *Workspace) movedMark(path string) string {
	s, err := stamp.Of(w.Absolute(path))
	if err != nil || !s.Mode.IsRegular() || s.Inode == 0 {
		return ""
	}
	opened, err := os.Open(w.Absolute(path))
	if err != nil {
		return ""
	}
	defer opened.Close()
	const compared = 16 // bytes
	start := make([]byte, compared)
	length, _ := opened.Read(start)
	firstLine, _, _ := bytes.Cut(start[:length], []byte("\n"))
	return contentMark(File{Hash: BlobHash(fmt.Appendf(nil, "%d %s", s.Inode, firstLine))})
}

// hashIgnored returns the sorted marks of the ignored files nearest the root.
func (w *Workspace) hashIgnored(ctx context.Context, ignored []string) []string {
	var hashes []string
	queue := slices.Clone(ignored)
	for visited := 0; len(queue) > 0 && visited < len(ignored)+maxPrivateFiles; visited++ {
		name := queue[0]
		queue = queue[1:]
		if strings.HasSuffix(name, "/") {
			queue = append(queue, w.entriesOf(name)...)
			continue
		}
		s, err := stamp.Of(w.Absolute(name))
		if err != nil || !s.Mode.IsRegular() || s.Size == 0 || s.Size > maxPrivateSize {
			continue
		}
		if content, err := w.read(ctx, File{Path: name}); err == nil {
			hashes = append(hashes, contentMark(File{Hash: BlobHash(content)}), w.movedMark(name))
		}
	}
	slices.Sort(hashes)
	return slices.Compact(hashes)
}

// withoutIgnored drops the added files that base's rules ignore, and marks those that
// are a moved or copied ignored file. What base pins is compared all the same.
func (w *Workspace) withoutIgnored(ctx context.Context, base Baseline, changes []Change) ([]Change, error) {
	var added []string
	for i, change := range changes {
		changes[i].Private = change.New.Exists() && w.wasIgnoredFile(base, change)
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
func (w *Workspace) wasIgnoredFile(base Baseline, change Change) bool {
	isMarked := func(mark string) bool {
		_, found := slices.BinarySearch(base.Private, mark)
		return found && mark != ""
	}
	if len(base.Private) == 0 || UnderAny(change.Path, base.Pins) || base.wasVisible(change.Path) {
		return false
	}
	if isMarked(contentMark(change.New)) {
		// Content that was in plain sight too is no secret.
		return !slices.ContainsFunc(base.Files, func(f File) bool { return f.Hash == change.New.Hash && !UnderAny(f.Path, base.Pins) })
	}
	return isMarked(w.movedMark(change.Path))
}

func (b Baseline) wasVisible(path string) bool {
	_, found := slices.BinarySearch(b.Visible, path)
	return found
}
