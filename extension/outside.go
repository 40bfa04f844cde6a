package extension

import (
	"context"
	"slices"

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
	changed  []string           // since they were last kept
	snapshot workspace.Snapshot // zero if the files cannot be scanned
}

// scanIdle leaves empty what it cannot see. The user was warned of a workspace that cannot be scanned when the goal was set.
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
func (t fileTracker) changedSinceKept(ctx context.Context, now workspace.Snapshot) []string {
	if now.Fingerprint == t.lastKept.Fingerprint {
		return nil
	}
	changes, _ := t.files.ChangesTo(ctx, t.lastKept.Kept, now)
	changed := slices.DeleteFunc(workspace.Paths(changes), t.isVolatile)
	if t.halfRestored == "" {
		return changed
	}
	// A restore that was cut off has put some files back already.
	changes, _ = t.files.ChangesTo(ctx, t.halfRestored, now)
	unlikeTarget := workspace.Paths(changes)
	return slices.DeleteFunc(changed, func(name string) bool {
		_, differs := slices.BinarySearch(unlikeTarget, name)
		return !differs || store.IsHalfRestored(name)
	})
}

// recordOutside stores files that have changed otherwise than by the worker.
func (p *plugin) recordOutside(changed []string) error {
	if len(changed) == 0 {
		return nil
	}
	return p.record(goal.ChangedOutside{Files: timeline.FewerPaths(changed)})
}

// scanFiles takes the fingerprint and the commit as the job, and records what has changed outside the worker's runs.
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
	return found.FileState, p.recordOutside(found.changed)
}

// noteOutsideChanges is [plugin.scanFiles] for a caller that goes on whatever the user does meanwhile.
func (p *plugin) noteOutsideChanges() (hashes.FileState, error) {
	if p.branch.Goal == nil {
		return hashes.FileState{}, nil
	}
	found, err := whileUnchanged(p, p.newFileTracker().scanIdle)
	if err != nil || p.branch.pending != nil {
		// The goal is another by now, or an entry would outdate a launch.
		return hashes.FileState{}, nil
	}
	return found.FileState, p.recordOutside(found.changed)
}
