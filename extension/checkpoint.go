package extension

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"pi-goal/audit"
	"pi-goal/goal"
	"pi-goal/goal/timeline"
	"pi-goal/internal/coroutine"
	"pi-goal/internal/hashes"
	"pi-goal/internal/text"
	"pi-goal/internal/workspace"
	"pi-goal/view"
)

// A fileTracker compares one goal's files with its baseline, and takes checkpoints. It may be used outside the event loop.
type fileTracker struct {
	files        files
	baseline     hashes.Kept // the start's kept commit, unless --since names an earlier one
	current      timeline.Checkpoint
	lastKept     timeline.Checkpoint // current, or that of a task done since
	halfRestored hashes.Kept         // the kept commit whose restore was cut off, if any
	written      []string            // by checks
	// verified is the kept commit with which a complete goal passed. It is empty if there is none.
	verified   hashes.Kept
	isVolatile func(path string) bool
	isIdle     bool // no run is going, so no change is the worker's
}

// An inspection is how a fileTracker found the workspace. A field is empty if it could not be determined.
type inspection struct {
	hashes.FileState
	snapshot   workspace.Snapshot
	changes    *view.Files
	outside    []workspace.Change // the changes that the checkpoint holds and that were made while no run was going
	checkpoint *timeline.Files    // set if one has been taken, and is yet to be recorded
}

func (p *plugin) newFileTracker() fileTracker {
	tracker := trackerOf(p.branch.Goal, p.workspaceOf(p.branch.Goal.Origin.Dir))
	tracker.isIdle = p.run == nil
	return tracker
}

func trackerOf(g *goal.Goal, files files) fileTracker {
	tracker := fileTracker{
		files:      files,
		baseline:   g.Origin.Baseline.Kept,
		current:    g.Timeline.Current(),
		lastKept:   g.Timeline.LastKept(),
		written:    g.Evidence.Written,
		isVolatile: audit.Volatile(files, g.Volatility()),
	}
	if target, err := g.Checkpoint(g.Timeline.Restoring.To); err == nil {
		tracker.halfRestored = target.Kept
	}
	if !g.Unfinished() {
		audited, _ := g.Timeline.LatestOf(g.Audits.Last.Fingerprint)
		tracker.verified = audited.Kept
	}
	return tracker
}

// inspect compares the files with the baseline, and stores nothing.
func (t fileTracker) inspect(ctx context.Context) inspection {
	now, err := t.files.Scan(ctx)
	if err != nil {
		return inspection{}
	}
	return t.stateOf(ctx, now)
}

// keep takes a checkpoint if the files have changed, or if the cache lacks
// the current one. A failure stops no work, because the next checkpoint tries again.
func (t fileTracker) keep(ctx context.Context) inspection {
	now, err := t.files.Scan(ctx)
	if err != nil {
		return t.notKept(inspection{FileState: hashes.FileState{Commit: t.files.Commit(ctx)}}, err)
	}
	// If a task has been done on other files since, the files get a checkpoint even though they are back as they were.
	isLatest := t.current.Fingerprint == t.lastKept.Fingerprint
	isKept := isLatest && now.Fingerprint == t.current.Fingerprint && t.files.IsKept(ctx, t.current.Kept)
	if isKept || t.baseline == "" {
		return t.stateOf(ctx, now)
	}
	grew := t.grownProse(ctx, now)
	kept, err := t.files.Checkpoint(ctx, t.lastKept.Kept, now)
	if err != nil {
		return t.notKept(t.stateOf(ctx, now), err)
	}
	state := t.stateOfKept(ctx, kept)
	if t.isIdle {
		state.outside = t.changedSinceKept(ctx, kept.Snapshot)
	}
	state.checkpoint.Grew = grew
	return state
}

// keepTask keeps the files with which a task is done. It returns nil if it cannot, and the round's checkpoint then tells the user.
func (t fileTracker) keepTask(ctx context.Context, now workspace.Snapshot) *timeline.Files {
	if t.baseline == "" {
		return nil
	}
	id := t.lastKept.Kept
	if id == "" || now.Fingerprint != t.lastKept.Fingerprint {
		kept, err := t.files.Checkpoint(ctx, id, now)
		if err != nil {
			return nil
		}
		id = kept.ID
	}
	return shortened(id, hashes.FileState{Fingerprint: now.Fingerprint, Commit: t.files.Commit(ctx)})
}

// shortened returns a checkpoint with only the start of each ID, because a goal may have a thousand.
func shortened(kept hashes.Kept, files hashes.FileState) *timeline.Files {
	files.Commit = hashes.Commit(fmt.Sprintf("%.12s", files.Commit))
	return &timeline.Files{Kept: hashes.Kept(fmt.Sprintf("%.16s", kept)), FileState: files}
}

// notKept adds to state a checkpoint that has no copy. Otherwise an earlier checkpoint would be mistaken for these files.
func (t fileTracker) notKept(state inspection, cause error) inspection {
	isKnown := t.current.Problem != "" && state.Fingerprint == t.current.Fingerprint
	// Without a baseline, the user was told at the start that nothing is kept.
	if isKnown || t.baseline == "" || errors.Is(cause, context.Canceled) {
		return state
	}
	state.checkpoint = &timeline.Files{FileState: hashes.FileState{Fingerprint: state.Fingerprint}, Problem: text.Line(cause.Error(), maxQuoted)}
	if state.changes != nil {
		state.checkpoint.Changed = len(state.changes.Changed)
	}
	return state
}

// changesTo lists how the given files differ from the baseline.
func (t fileTracker) changesTo(ctx context.Context, now workspace.Snapshot) *view.Files {
	changes, err := t.files.ChangesTo(ctx, t.baseline, now)
	shown := view.FilesOf(changes)
	shown.Fingerprint = now.Fingerprint
	shown.Unlisted = err != nil
	return shown
}

func (t fileTracker) stateOf(ctx context.Context, now workspace.Snapshot) inspection {
	shown := t.changesTo(ctx, now)
	if t.verified != "" {
		// If the cache has lost that checkpoint, the fingerprint still tells that something has changed.
		sinceAudit, _ := t.files.ChangesTo(ctx, t.verified, now)
		shown.SinceAudit = slices.DeleteFunc(workspace.Paths(sinceAudit), t.isVolatile)
	}
	return inspection{FileState: hashes.FileState{Fingerprint: now.Fingerprint, Commit: t.files.Commit(ctx)}, snapshot: now, changes: shown}
}

// stateOfKept returns the state of files that have just been kept, with their checkpoint.
func (t fileTracker) stateOfKept(ctx context.Context, kept workspace.Baseline) inspection {
	state := t.stateOf(ctx, kept.Snapshot)
	state.checkpoint = shortened(kept.ID, state.FileState)
	state.checkpoint.Changed = len(state.changes.Changed)
	return state
}

// recordFiles remembers the changed files for the screen, and records the checkpoint if there is one.
func (p *plugin) recordFiles(state inspection) error {
	p.branch.seen = state.changes
	if err := p.recordEdits(state.snapshot); err != nil || state.checkpoint == nil {
		return err
	}
	if err := p.recordOutsideEdits(state.outside); err != nil {
		return err
	}
	return p.record(goal.Checkpointed(*state.checkpoint))
}

// checkpoint keeps the files if they have changed. It does not use [runJob], because a checkpoint matters most when the user stops the goal.
func (p *plugin) checkpoint() (hashes.FileState, error) {
	if p.watchesEdits() && p.run.watch.files == nil {
		// The run has not been watched yet. The checkpoint would otherwise hide whose its changes are.
		if err := p.watchEditsFrom(""); err != nil {
			return hashes.FileState{}, err
		}
	}
	if p.branch.Goal == nil {
		return hashes.FileState{}, nil
	}
	tracker := p.newFileTracker()
	state, err := whileUnchanged(p, func(ctx context.Context) (inspection, error) { return tracker.keep(ctx), nil })
	if err != nil || p.branch.pending != nil {
		// Store nothing: the goal has changed, or a new entry would invalidate the pending launch.
		return hashes.FileState{}, nil
	}
	return state.FileState, p.recordFiles(state)
}

// refreshFiles updates what is shown of the files while no run is going. onOtherBranch says that the user has just used /tree.
func (p *plugin) refreshFiles(onOtherBranch bool) {
	if p.branch.Goal == nil || p.run != nil {
		return
	}
	idle := p.currentRun()
	tracker := p.newFileTracker()
	state, err := whileUnchanged(p, func(ctx context.Context) (inspection, error) { return tracker.inspect(ctx), nil })
	if err != nil || p.currentRun() != idle || state.changes == nil {
		return
	}
	wasForeign := p.branch.seen != nil && p.branch.seen.Foreign
	differsFromCheckpoint := tracker.current.Kept != "" && state.Fingerprint != tracker.current.Fingerprint
	state.changes.Foreign = differsFromCheckpoint && (onOtherBranch || wasForeign)
	p.branch.seen = state.changes
	p.redraw()
}

// watchFiles looks in the background whether the files have changed, if the goal is verified or the user has just moved to its branch.
func (p *plugin) watchFiles(onOtherBranch bool) {
	if onOtherBranch || !p.branch.Goal.Unfinished() {
		p.scheduler.Go(func() {
			// No request waits for an error, and the screen keeps what it showed.
			_, _ = coroutine.Guard(func() (struct{}, error) {
				p.refreshFiles(onOtherBranch)
				return struct{}{}, nil
			})
		})
	}
}
