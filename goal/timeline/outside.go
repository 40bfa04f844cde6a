package timeline

import (
	"path"
	"slices"
	"strings"

	"pi-goal/internal/hashes"
)

// This file remembers which files somebody other than the worker has changed, or may have. That is called an outside change.

// RecordOutside records an outside change to each of the given paths. A folder stands for all that is in it.
// duringCalls says that the worker's calls were running, so that the change may as well be the worker's.
func (t *Timeline) RecordOutside(paths []string, duringCalls bool) {
	now := t.nextTick()
	for _, name := range paths {
		t.changedOutside[name] = now
		if !duringCalls {
			t.changedWithoutWorker[name] = now
		}
	}
}

// An Edit is an outside change that took a file from one version to another. A version is a short hash, and is empty for a missing file.
type Edit struct{ Path, From, To string }

// RecordEdits remembers the versions of outside changes.
func (t *Timeline) RecordEdits(edits []Edit) { t.edits = slices.Concat(t.edits, edits) }

// MayBeOnlyOutside reports whether outside changes may account for the whole of a change.
// They do not if the file had been changed before the first of them, or has been changed between or after them. isSource says that the file is source code.
func (t *Timeline) MayBeOnlyOutside(whole Edit, isSource bool) bool {
	isReached := map[string]bool{whole.From: true}
	hasVersions := false
	for _, edit := range t.edits {
		if edit.Path != whole.Path {
			continue
		}
		if !isReached[edit.From] {
			return false
		}
		isReached[edit.To] = true
		hasVersions = true
	}
	if !hasVersions {
		// Formatters change files that they do not name, and generators write source. Any other new file that no call has named is more likely the user's.
		isNewDocument := whole.From == "" && !isSource
		return t.changedWithoutWorker.after(0, whole.Path) || (isNewDocument && t.ChangedOutsideSinceStart(whole.Path))
	}
	return isReached[whole.To]
}

// RecordUnwatched records that files may have changed without a record of whose change it was.
func (t *Timeline) RecordUnwatched() { t.unwatched = t.nextTick() }

// RecordResume records that the user has sent the worker back to work.
func (t *Timeline) RecordResume() { t.resumed = t.nextTick() }

// RecordSeen records that the files have the given fingerprint now, which may be unknown.
func (t *Timeline) RecordSeen(files hashes.Fingerprint) {
	if files != "" {
		t.lastSeen[files] = t.nextTick()
	}
}

// ChangedOutsideSinceStart reports whether a file has had an outside change during the goal.
func (t *Timeline) ChangedOutsideSinceStart(name string) bool { return t.changedOutside.after(0, name) }

// ChangedOutsideSinceResume reports whether a file has had an outside change since the goal was set or last resumed.
func (t *Timeline) ChangedOutsideSinceResume(name string) bool {
	return t.changedOutside.after(t.resumed, name)
}

// UndoesOutsideChange reports whether restoring a checkpoint would undo an outside change to a file.
func (t *Timeline) UndoesOutsideChange(c Checkpoint, name string) bool {
	return t.changedOutside.after(t.lastMatched(c), name)
}

// WasUnwatchedSince reports whether restoring a checkpoint may undo an outside change of which there is no record.
func (t *Timeline) WasUnwatchedSince(c Checkpoint) bool { return t.unwatched > t.lastMatched(c) }

// lastMatched returns the last time that the files were known to be exactly those of a checkpoint.
func (t *Timeline) lastMatched(c Checkpoint) tick { return max(c.taken, t.lastSeen[c.Fingerprint]) }

// lastChanges holds the last time that each file or folder was changed.
type lastChanges map[string]tick

// after reports whether the file, or any folder that it is in, was changed after the given time.
func (changes lastChanges) after(since tick, name string) bool {
	for ; changes[name] <= since; name = path.Dir(name) {
		if name == path.Dir(name) {
			return false
		}
	}
	return true
}

// FewerPaths returns a list that covers all of the given files, which must be sorted, and is short enough to store.
// A pull may change thousands of files, so it names their folders where the list would be too long.
func FewerPaths(files []string) []string {
	const maxStored = 200
	depth := func(name string) int { return strings.Count(name, "/") }
	for len(files) > maxStored {
		deepest := depth(slices.MaxFunc(files, func(a, b string) int { return depth(a) - depth(b) }))
		shorter := make([]string, len(files))
		for i, name := range files {
			shorter[i] = name
			if depth(name) == deepest {
				shorter[i] = path.Dir(name)
			}
		}
		files = slices.Compact(shorter)
	}
	return files
}
