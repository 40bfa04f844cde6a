package extension

import (
	"bytes"
	"context"
	"path"
	"slices"

	"pi-goal/internal/project"
	"pi-goal/internal/workspace"
)

// grownProse lists the worker's changes since the current checkpoint, if each is to a file of prose that has lost no line.
// That is how the worker's notes change. If any other file has changed, it returns nil.
func (t fileTracker) grownProse(ctx context.Context, now workspace.Snapshot) []string {
	const maxDiaries = 5
	changes, _ := t.files.ChangesTo(ctx, t.current.Kept, now)
	changes = slices.DeleteFunc(changes, func(c workspace.Change) bool { return t.isVolatile(c.Path) || slices.Contains(t.written, c.Path) })
	isOtherWork := func(c workspace.Change) bool {
		isProse := project.IsProse(c.Path) || path.Ext(c.Path) == ".txt"
		return c.Kind() != workspace.Changed || !isProse || project.AffectsTests(c.Path) || !t.onlyGrew(ctx, c)
	}
	if len(changes) > maxDiaries || slices.ContainsFunc(changes, isOtherWork) {
		return nil
	}
	return workspace.Paths(changes)
}

// onlyGrew reports whether a file still has all its old lines, in their order.
func (t fileTracker) onlyGrew(ctx context.Context, change workspace.Change) (grew bool) {
	rest, _ := t.files.Read(ctx, change.New)
	// A file that cannot be read counts as real work.
	_ = t.files.ReadKept(ctx, []workspace.File{change.Old}, func(_ int, before []byte) error {
		grew = true
		for line := range bytes.Lines(before) {
			if _, rest, grew = bytes.Cut(rest, line); !grew {
				break
			}
		}
		return nil
	})
	return grew
}
