package workspace

import (
	"context"
	"crypto/sha1"
	"regexp"
	"strings"
)

var (
	objectID         = regexp.MustCompile(`[0-9a-f]{64}`)
	indexLineOfPatch = regexp.MustCompile(`(?m)^index [0-9a-f]{64}\.\.[0-9a-f]{64}`)
)

// Patch returns the changes between two kept commits in the form that `git apply` takes. An empty
// toID stands for the files as they are. leftOut names the files whose content is private, or was not kept.
func (w *Workspace) Patch(ctx context.Context, fromID, toID string) (patch string, leftOut []string, err error) {
	if toID == "" {
		toID, err = w.keepCurrent(ctx, fromID)
		if err != nil {
			return "", nil, err
		}
	}
	changes, err := w.Between(ctx, fromID, toID)
	if err != nil {
		return "", nil, err
	}
	// The store names contents by SHA-256, and `git apply` checks binary files by the names of the user's repository.
	sha1Of := map[string]string{File{}.id(): strings.Repeat("0", 2*sha1.Size)}
	isOpaque := map[string]bool{}
	sides := sidesOf(changes)
	err = w.ReadKept(ctx, sides, func(i int, content []byte) error {
		sha1Of[sides[i].id()] = sha1Name(content)
		isOpaque[sides[i].Path] = isOpaque[sides[i].Path] || Opaque(content) != ""
		return nil
	})
	if err != nil {
		return "", nil, err
	}
	var before, after []File
	for _, change := range changes {
		if isOpaque[change.Path] || change.Private {
			leftOut = append(leftOut, change.Path)
			continue
		}
		before = append(before, change.Old)
		after = append(after, change.New)
	}
	patch, err = w.diff(ctx, before, after)
	if w.ask(ctx, ".", "rev-parse", "--show-object-format") != "sha256" {
		patch = indexLineOfPatch.ReplaceAllStringFunc(patch, func(line string) string {
			return objectID.ReplaceAllStringFunc(line, func(id string) string { return sha1Of[id] })
		})
	}
	return patch, leftOut, err
}

// keepCurrent stores the files as they are, because git compares only what the store holds.
func (w *Workspace) keepCurrent(ctx context.Context, previous string) (id string, err error) {
	now, err := w.Scan(ctx)
	if err != nil {
		return "", err
	}
	kept, err := w.Checkpoint(ctx, previous, now)
	return kept.ID, err
}

// diff has git compare two lists of files whose contents are in the store.
func (w *Workspace) diff(ctx context.Context, before, after []File) (string, error) {
	from, err := w.commit(ctx, newCommit{tree: before})
	if err != nil {
		return "", err
	}
	to, err := w.commit(ctx, newCommit{tree: after})
	if err != nil {
		return "", err
	}
	return output(w.storeGit(ctx, w.store, "diff-tree", "-r", "-p", "--binary", "--full-index", "--histogram", "--no-renames", from, to))
}
