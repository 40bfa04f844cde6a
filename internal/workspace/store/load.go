package store

import (
	"context"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"pi-goal/internal/hashes"
	"pi-goal/internal/workspace"
	"pi-goal/internal/workspace/git"
)

// This file reads baselines and checkpoints back from the store.

var errLost = errors.New("the baseline is no longer in pi-goal's cache")

// Load returns a kept baseline, without its fingerprint. A tracked file that was not checked out then,
// but is now, is included in its committed version.
func (s *Store) Load(ctx context.Context, id hashes.Kept) (workspace.Baseline, error) {
	base, err := s.loadAsStored(ctx, id)
	if err != nil || len(base.Absent) == 0 {
		return base, err
	}
	now, err := s.Scan(ctx)
	if err != nil {
		return workspace.Baseline{}, err
	}
	return s.withCheckedOut(ctx, base, now.Files)
}

// loadAsStored reads the commit whose ID begins with id. For a checkpoint, it
// reads back to the last commit that holds all files, and applies the deltas since.
func (s *Store) loadAsStored(ctx context.Context, id hashes.Kept) (workspace.Baseline, error) {
	if _, err := hex.DecodeString(string(id)); err != nil || id == "" {
		return workspace.Baseline{}, errors.New("no baseline was taken")
	}
	if err := s.prepare(); err != nil {
		return workspace.Baseline{}, err
	}
	log, err := git.Output(s.git(ctx, "log", "-z", "--no-show-signature", "--format=%H %B", string(id)+"^{commit}", "--"))
	if err != nil {
		return workspace.Baseline{}, errLost
	}
	fullID, _, _ := strings.Cut(log, " ")
	s.markUsed(hashes.Kept(fullID))
	var deltas []delta // the latest first
	for _, record := range git.Fields(log) {
		commit, text, _ := strings.Cut(record, " ")
		var message struct {
			workspace.Notes
			deltaMessage
		}
		if err := json.Unmarshal([]byte(text), &message); err != nil {
			return workspace.Baseline{}, fmt.Errorf("the baseline is damaged: %w", err)
		}
		if message.Delta != nil {
			deltas = append(deltas, *message.Delta)
			continue
		}
		base := workspace.Baseline{ID: hashes.Kept(fullID), Notes: message.Notes}
		base.Files, err = s.treeOf(ctx, commit)
		slices.Reverse(deltas)
		return withDeltas(base, deltas...), err
	}
	return workspace.Baseline{}, errLost
}

// treeOf lists the files of a commit of the store, sorted.
func (s *Store) treeOf(ctx context.Context, commit string) (workspace.Files, error) {
	tree, err := git.Output(s.git(ctx, "ls-tree", "-r", "-z", commit))
	if err != nil {
		return nil, errLost
	}
	var files []workspace.File
	for _, entry := range git.ParseTree(tree) {
		files = append(files, workspace.FileOf(entry.Path, entry.Mode, entry.ID))
	}
	return workspace.Sorted(files), nil
}

// withCheckedOut adds the files of now that base lacks only because they were not checked out.
func (s *Store) withCheckedOut(ctx context.Context, base workspace.Baseline, now workspace.Files) (workspace.Baseline, error) {
	if len(base.Absent) == 0 {
		return base, nil
	}
	originals, contents := s.Repository().CheckedOutSince(ctx, base, now)
	base.Files = workspace.Sorted(slices.Concat(base.Files, originals))
	// The store needs the committed version only of a file that has been edited since. The others are never read from it.
	edited := slices.DeleteFunc(originals, func(file workspace.File) bool {
		_, isEdited := contents[file.Hash]
		return !isEdited
	})
	_, err := s.keepContents(ctx, edited, contents)
	return base, err
}

// ReadKept calls visit with each file's content as the store keeps it. A zero
// File has no content. For one that the store has lost, it gives a placeholder that [workspace.PlaceholderReason] recognises.
func (s *Store) ReadKept(ctx context.Context, files []workspace.File, visit func(i int, content []byte) error) error {
	var ids []string
	for _, file := range files {
		if file.Exists() {
			ids = append(ids, file.ID())
		}
	}
	blobs, err := git.OpenBlobs(s.git(ctx), ids)
	if err != nil {
		return workspace.CacheTrouble(err)
	}
	defer blobs.Close()
	for i, file := range files {
		var content []byte
		if file.Exists() {
			content, err = workspace.NextBlob(ctx, blobs)
			if err != nil {
				content = []byte(workspace.LostCopy)
			}
		}
		if ctx.Err() != nil {
			return ctx.Err()
		}
		if err := visit(i, content); err != nil {
			return err
		}
	}
	return nil
}
