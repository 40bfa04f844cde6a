package store

import (
	"context"
	"maps"
	"slices"

	"pi-goal/internal/hashes"
	"pi-goal/internal/workspace"
)

// Checkpoint stores now, which must be the latest scan. It writes only what differs from the
// kept commit previous. If that is lost, it stores every file. Pins are not kept.
func (s *Store) Checkpoint(ctx context.Context, previous hashes.Kept, now workspace.Snapshot) (workspace.Baseline, error) {
	parent, err := s.recall(ctx, previous)
	if err != nil {
		return s.Keep(ctx, nil)
	}
	changes := workspace.Compare(parent.Files, now.Files)
	if err := s.CheckSize(workspace.Paths(changes)); err != nil {
		return workspace.Baseline{}, err
	}
	var d delta
	if slices.ContainsFunc(workspace.Paths(changes), workspace.IsIgnoreFile) {
		surveyed, err := s.Survey(ctx)
		if err != nil {
			return workspace.Baseline{}, err
		}
		d.Notes = &surveyed.Notes
		now = surveyed.Snapshot
		changes = workspace.Compare(parent.Files, now.Files)
	}
	if current := s.LatestPermissions(); !current.Equal(parent.Permissions) {
		d.Permissions = &current
	}
	if current := s.NestedCommits(ctx); !maps.Equal(current, parent.Nested) {
		d.Nested = current
	}
	next, err := s.commitDelta(ctx, parent, d, changes)
	if err != nil {
		// The parent may have left the cache since it was remembered.
		return s.Keep(ctx, nil)
	}
	next.Fingerprint = now.Fingerprint
	s.recent.add(next, parent.ID)
	return next, nil
}

// IsKept reports whether the store still has the commit id.
func (s *Store) IsKept(ctx context.Context, id hashes.Kept) bool {
	return id != "" && s.git(ctx, "cat-file", "-e", "--end-of-options", string(id)+"^{commit}").Run() == nil
}

// Between lists what differs between two kept commits. It leaves out the files that were ignored in the first.
func (s *Store) Between(ctx context.Context, fromID, toID hashes.Kept) ([]workspace.Change, error) {
	to, err := s.recall(ctx, toID)
	if err != nil {
		return nil, err
	}
	return s.ChangesTo(ctx, fromID, to.Snapshot)
}

// ChangesTo is [Store.Between] with a scan in place of the second commit.
func (s *Store) ChangesTo(ctx context.Context, fromID hashes.Kept, to workspace.Snapshot) ([]workspace.Change, error) {
	from, err := s.recall(ctx, fromID)
	if err != nil {
		return nil, err
	}
	return s.changesFrom(ctx, from, to.Files)
}

// changesFrom is [workspace.Workspace.ChangesFrom], except that a file does not count as added if it has merely been checked out since.
func (s *Store) changesFrom(ctx context.Context, from workspace.Baseline, to workspace.Files) ([]workspace.Change, error) {
	from, err := s.withCheckedOut(ctx, from, to)
	if err != nil {
		return nil, err
	}
	return s.ChangesFrom(ctx, from, to)
}
