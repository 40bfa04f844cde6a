package workspace

import (
	"context"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
)

// This file reads baselines and checkpoints back from the store.

var errLost = errors.New("the baseline is no longer in pi-goal's cache")

// Load returns a kept baseline, without its fingerprint. Files that were only
// not checked out then, and are now, count as having been there.
func (w *Workspace) Load(ctx context.Context, id string) (Baseline, error) {
	base, err := w.loadAsStored(ctx, id)
	if err != nil || len(base.Absent) == 0 {
		return base, err
	}
	now, err := w.Scan(ctx)
	if err != nil {
		return Baseline{}, err
	}
	return w.withCheckedOut(ctx, base, now)
}

// loadAsStored reads the commit whose ID begins with id. For a checkpoint, it
// reads back to the last commit that holds all files, and applies the deltas since.
func (w *Workspace) loadAsStored(ctx context.Context, id string) (Baseline, error) {
	if _, err := hex.DecodeString(id); err != nil || id == "" {
		return Baseline{}, errors.New("no baseline was taken")
	}
	if err := w.ensureStore(); err != nil {
		return Baseline{}, err
	}
	log, err := output(w.storeGit(ctx, w.store, "log", "-z", "--no-show-signature", "--format=%H %B", id+"^{commit}", "--"))
	if err != nil {
		return Baseline{}, errLost
	}
	wholeID, _, _ := strings.Cut(log, " ")
	w.markUsed(wholeID)
	var deltas []delta // the latest first
	for _, record := range fields(log) {
		commit, text, _ := strings.Cut(record, " ")
		var message struct {
			notes
			deltaMessage
		}
		if err := json.Unmarshal([]byte(text), &message); err != nil {
			return Baseline{}, fmt.Errorf("the baseline is damaged: %w", err)
		}
		if message.Delta != nil {
			deltas = append(deltas, *message.Delta)
			continue
		}
		base := Baseline{ID: wholeID, notes: message.notes}
		base.Files, err = w.treeOf(ctx, commit)
		slices.Reverse(deltas)
		return base.with(deltas...), err
	}
	return Baseline{}, errLost
}

// treeOf lists the files of a commit of the store, sorted.
func (w *Workspace) treeOf(ctx context.Context, commit string) ([]File, error) {
	tree, err := output(w.storeGit(ctx, w.store, "ls-tree", "-r", "-z", commit))
	if err != nil {
		return nil, errLost
	}
	var files []File
	for _, entry := range parseTree(tree) {
		files = append(files, fileOf(entry.path, entry.mode, entry.id))
	}
	return sorted(files), nil
}

// withCheckedOut adds the files of now that base lacks only because they were not checked out.
func (w *Workspace) withCheckedOut(ctx context.Context, base Baseline, now Snapshot) (Baseline, error) {
	if len(base.Absent) == 0 {
		return base, nil
	}
	hasAppeared := func(path string) bool {
		_, before := base.Find(path)
		_, after := now.Find(path)
		return after && !before
	}
	source := contentSource{}
	var appeared []File
	for dir, commit := range base.Absent {
		// If the commit cannot be read, the files show as added.
		files, _ := w.committedFiles(ctx, checkout{dir: dir, commit: commit, now: now, wanted: hasAppeared}, source)
		base.Files = sorted(slices.Concat(base.Files, files))
		appeared = append(appeared, files...)
	}
	// Only the original of a file that has been edited since is ever read from the store.
	edited := slices.DeleteFunc(appeared, func(file File) bool {
		_, isEdited := source[file.Hash]
		return !isEdited
	})
	_, err := w.keepContents(ctx, edited, source)
	return base, err
}
