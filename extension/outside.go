package extension

import (
	"context"
	"slices"

	"pi-goal/audit"
	"pi-goal/goal"
	"pi-goal/goal/timeline"
	"pi-goal/internal/hashes"
	"pi-goal/internal/workspace"
	"pi-goal/internal/workspace/store"
	"pi-goal/view"
)

// This file notices what has happened to the files between the worker's runs.

// An idleScan is the files as they are found while no run is going.
type idleScan struct {
	hashes.FileState
	changed  []workspace.Change // since they were last kept
	snapshot workspace.Snapshot // zero if the files cannot be scanned
}

// scanIdle returns an empty result, and no error, for a workspace that cannot be scanned. The user was warned of that when the goal was set.
func (t fileTracker) scanIdle(ctx context.Context) (idleScan, error) {
	now, err := t.files.Scan(ctx)
	found := idleScan{FileState: hashes.FileState{Fingerprint: now.Fingerprint, Commit: t.files.Commit(ctx)}}
	if err == nil {
		found.changed = t.changedSinceKept(ctx, now)
		found.snapshot = now
	}
	return found, ctx.Err()
}

// changedSinceKept lists the files that differ from those last kept, as far as that can be told.
func (t fileTracker) changedSinceKept(ctx context.Context, now workspace.Snapshot) []workspace.Change {
	if now.Fingerprint == t.lastKept.Fingerprint {
		return nil
	}
	changes, _ := t.files.ChangesTo(ctx, t.lastKept.Kept, now)
	changed := slices.DeleteFunc(changes, func(c workspace.Change) bool { return t.isVolatile(c.Path) })
	if t.halfRestored == "" {
		return changed
	}
	// A restore that was cut off has put some files back already.
	changes, _ = t.files.ChangesTo(ctx, t.halfRestored, now)
	unlikeTarget := workspace.Paths(changes)
	return slices.DeleteFunc(changed, func(c workspace.Change) bool {
		_, differs := slices.BinarySearch(unlikeTarget, c.Path)
		return !differs || store.IsHalfRestored(c.Path)
	})
}

// recordOutside records that somebody other than the worker has changed the given files, which must be sorted.
func (p *plugin) recordOutside(changed []string) error {
	if len(changed) == 0 {
		return nil
	}
	return p.record(goal.ChangedOutside{Files: timeline.FewerPaths(changed)})
}

// recordOutsideEdits is [plugin.recordOutside] with the versions, by which a commit tells the files that the worker has never changed.
func (p *plugin) recordOutsideEdits(changes []workspace.Change) error {
	const maxStored = 2000
	if len(changes) == 0 || len(changes) > maxStored {
		return p.recordOutside(workspace.Paths(changes))
	}
	event := goal.ChangedOutside{Files: workspace.Paths(changes)}
	for _, change := range changes {
		event.Edits = append(event.Edits, audit.EditOf(change))
	}
	return p.record(event)
}

// scanFiles returns the fingerprint and the commit, and records what has changed outside the worker's runs. The user can stop it.
func (p *plugin) scanFiles() (hashes.FileState, error) {
	tracker := p.newFileTracker()
	var changes *view.Files
	found, err := runJob(p, new(job), func(ctx context.Context) (idleScan, error) {
		found, err := tracker.scanIdle(ctx)
		if found.Fingerprint != "" {
			changes = tracker.changesTo(ctx, found.snapshot)
		}
		return found, err
	})
	if err != nil {
		return hashes.FileState{}, err
	}
	p.branch.seen = changes
	return found.FileState, p.recordOutsideEdits(found.changed)
}

// noteOutsideChanges is like [plugin.scanFiles], but the user cannot stop it.
func (p *plugin) noteOutsideChanges() (hashes.FileState, error) {
	if p.branch.Goal == nil {
		return hashes.FileState{}, nil
	}
	found, err := whileUnchanged(p, p.newFileTracker().scanIdle)
	if err != nil || p.branch.pending != nil {
		// Store nothing: the goal has changed, or a new entry would invalidate the pending launch.
		return hashes.FileState{}, nil
	}
	return found.FileState, p.recordOutsideEdits(found.changed)
}
