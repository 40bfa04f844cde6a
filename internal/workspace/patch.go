package workspace

import (
	"context"
	"crypto/sha1" //nolint:gosec // git's own names for contents, which protect nothing here
	"fmt"
	"regexp"
	"slices"
	"strings"
)

var (
	objectID         = regexp.MustCompile(`[0-9a-f]{64}`)
	indexLineOfPatch = regexp.MustCompile(`(?m)^index [0-9a-f]{64}\.\.[0-9a-f]{64}`)
)

// Patch returns the changes between two kept commits in the form that `git apply` takes.
// leftOut names the files whose content is private, or was not kept.
func (w *Workspace) Patch(ctx context.Context, fromID, toID string) (patch string, leftOut []string, err error) {
	changes, err := w.Between(ctx, fromID, toID)
	if err != nil {
		return "", nil, err
	}
	var sides []File
	for _, change := range changes {
		sides = append(sides, change.Old, change.New)
	}
	// The store names contents by SHA-256, and `git apply` checks binary files by the names of the user's repository.
	sha1Of := map[string]string{File{}.id(): strings.Repeat("0", 2*sha1.Size)}
	isOpaque := map[string]bool{}
	err = w.ReadKept(ctx, sides, func(i int, content []byte) error {
		if sides[i].exists() {
			sha1Of[sides[i].id()] = sha1Name(content)
			isOpaque[sides[i].Path] = isOpaque[sides[i].Path] || Opaque(content) != ""
		}
		return nil
	})
	if err != nil {
		return "", nil, err
	}
	changes = slices.DeleteFunc(changes, func(c Change) bool {
		if isOpaque[c.Path] || c.Private {
			leftOut = append(leftOut, c.Path)
		}
		return isOpaque[c.Path] || c.Private
	})
	from, err := w.recall(ctx, fromID)
	if err != nil {
		return "", nil, err
	}
	shown, err := w.commitChanges(ctx, from.ID, changes, []byte("{}"), nil)
	if err != nil {
		return "", nil, err
	}
	patch, err = output(w.storeGit(ctx, w.store, "diff-tree", "-r", "-p", "--binary", "--full-index", "--histogram", "--no-renames", from.ID, shown))
	if w.ask(ctx, ".", "rev-parse", "--show-object-format") != "sha256" {
		patch = indexLineOfPatch.ReplaceAllStringFunc(patch, func(line string) string {
			return objectID.ReplaceAllStringFunc(line, func(id string) string { return sha1Of[id] })
		})
	}
	return patch, leftOut, err
}

// sha1Name returns the name that most repositories give to a content.
func sha1Name(content []byte) string {
	return fmt.Sprintf("%x", sha1.Sum(fmt.Appendf(nil, "blob %d\x00%s", len(content), content))) //nolint:gosec // see the import
}
