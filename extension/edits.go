package extension

import (
	"context"
	"slices"

	"pi-goal/internal/workspace"
)

// This file notices the user's edits during a run under --keep-best, which must not undo them.
// The worker changes files only with its tools, so what changes between their calls is someone else's.

// watchEditsFrom begins to watch, on files that should have the given fingerprint. That is empty if it is not known.
func (p *plugin) watchEditsFrom(fingerprint string) error {
	p.afterTools = nil
	if err := p.noteEdits(); err != nil || p.afterTools == nil {
		return err
	}
	if fingerprint == "" || !p.keepsBest() || p.branch.Goal.IsSameWork(fingerprint, p.afterTools.Fingerprint) {
		return nil
	}
	tracker := p.newFileTracker()
	now := *p.afterTools
	changed, err := inSameRun(p, func() ([]string, error) {
		return await(p, func(ctx context.Context) ([]string, error) { return tracker.changedSinceKept(ctx, now), nil })
	})
	if err != nil || !p.keepsBest() {
		return err
	}
	return p.recordOutside(changed)
}

// noteEdits scans the files, and records what has changed since the worker's last tools.
func (p *plugin) noteEdits() error {
	if !p.keepsBest() {
		p.afterTools = nil
		return nil
	}
	files := p.workspaceOf(p.branch.Goal.Dir)
	now, err := inSameRun(p, func() (workspace.Snapshot, error) {
		// Files that cannot be scanned get no checkpoint, and so are never undone.
		now, _ := await(p, files.Scan)
		return now, nil
	})
	if err != nil {
		return err
	}
	before := p.afterTools
	p.afterTools = &now
	return p.recordEdits(before, now)
}

// noteEditsSince records what has changed since the evaluator was shown the files, even if that was within a tool call.
func (p *plugin) noteEditsSince(shown workspace.Snapshot) error {
	if p.afterTools != nil || shown.Fingerprint == "" {
		return nil
	}
	p.afterTools = &shown
	err := p.noteEdits()
	p.afterTools = nil
	return err
}

// recordEdits records how the files differ from those that the worker's last tools left. before is nil while tools run.
func (p *plugin) recordEdits(before *workspace.Snapshot, now workspace.Snapshot) error {
	if before == nil || now.Fingerprint == "" || !p.keepsBest() || p.branch.Goal.IsSameWork(before.Fingerprint, now.Fingerprint) {
		return nil
	}
	changed := workspace.Paths(workspace.Compare(before.Files, now.Files))
	return p.recordOutside(slices.DeleteFunc(changed, p.newFileTracker().isVolatile))
}

// beforeTools serves run/tools. From here to the next gate, any change may be the worker's.
func (p *plugin) beforeTools(facts) (orders, error) {
	err := p.noteEdits()
	p.afterTools = nil
	return orders{}, err
}
