package workspace

import (
	"context"
	"maps"
	"path"
	"slices"
	"strings"
	"sync"
)

// recentCommits remembers the last few commits that were read or written, so that
// a goal's start and its latest checkpoint need not be listed again each round.
type recentCommits struct {
	mu      sync.Mutex
	commits []Baseline // the latest first
}

func (r *recentCommits) find(id string) (Baseline, bool) {
	r.mu.Lock()
	defer r.mu.Unlock()
	i := slices.IndexFunc(r.commits, func(b Baseline) bool { return id != "" && strings.HasPrefix(b.ID, id) })
	if i < 0 {
		return Baseline{}, false
	}
	return r.commits[i], true
}

func (r *recentCommits) add(commit Baseline) {
	const remembered = 2
	r.mu.Lock()
	defer r.mu.Unlock()
	others := slices.DeleteFunc(r.commits, func(b Baseline) bool { return b.ID == commit.ID })
	r.commits = append([]Baseline{commit}, others[:min(len(others), remembered-1)]...)
}

func (w *Workspace) recall(ctx context.Context, id string) (Baseline, error) {
	commit, found := w.recent.find(id)
	if !found {
		var err error
		if commit, err = w.loadAsStored(ctx, id); err != nil {
			return Baseline{}, err
		}
	}
	w.recent.add(commit)
	return commit, nil
}

// Checkpoint stores now, which is the latest scan. It writes only what differs
// from the kept commit previous, unless that is lost. Pins are not kept.
func (w *Workspace) Checkpoint(ctx context.Context, previous string, now Snapshot) (Baseline, error) {
	parent, err := w.recall(ctx, previous)
	if err != nil {
		return w.Keep(ctx, nil)
	}
	changes := Compare(parent.Files, now.Files)
	if err := w.checkSize(Paths(changes)); err != nil {
		return Baseline{}, err
	}
	var d delta
	if slices.ContainsFunc(Paths(changes), isIgnoreFile) {
		surveyed, err := w.survey(ctx)
		if err != nil {
			return Baseline{}, err
		}
		d.Notes = &surveyed.notes
		now = surveyed.Snapshot
		changes = Compare(parent.Files, now.Files)
	}
	if current := w.latestPermissions(); !current.equal(parent.Permissions) {
		d.Permissions = &current
	}
	if current := w.nestedCommits(ctx); !maps.Equal(current, parent.Nested) {
		d.Nested = current
	}
	next, err := w.commitDelta(ctx, parent, d, changes)
	if err != nil {
		// The parent may have left the cache since it was remembered.
		return w.Keep(ctx, nil)
	}
	next.Fingerprint = now.Fingerprint
	w.recent.replace(parent.ID, next)
	return next, nil
}

// IsKept reports whether the store still has the commit id.
func (w *Workspace) IsKept(ctx context.Context, id string) bool {
	return id != "" && w.storeGit(ctx, w.store, "cat-file", "-e", "--end-of-options", id+"^{commit}").Run() == nil
}

// replace remembers a checkpoint in place of the one that it follows.
func (r *recentCommits) replace(id string, commit Baseline) {
	r.mu.Lock()
	r.commits = slices.DeleteFunc(r.commits, func(b Baseline) bool { return b.ID == id })
	r.mu.Unlock()
	r.add(commit)
}

func isIgnoreFile(name string) bool { return path.Base(name) == ".gitignore" }

// Between lists what differs between two kept commits. It leaves out whatever was ignored in the first.
func (w *Workspace) Between(ctx context.Context, fromID, toID string) ([]Change, error) {
	to, err := w.recall(ctx, toID)
	if err != nil {
		return nil, err
	}
	return w.ChangesTo(ctx, fromID, to.Snapshot)
}

// ChangesTo is [Workspace.Between] for files that need not have been kept.
func (w *Workspace) ChangesTo(ctx context.Context, fromID string, to Snapshot) ([]Change, error) {
	from, err := w.recall(ctx, fromID)
	if err != nil {
		return nil, err
	}
	return w.changesFrom(ctx, from, to)
}

// changesFrom lists the changes that the user is shown. Unlike [Workspace.Since], it leaves
// out pinned files, and names a new file that is a copy of an ignored one, marked as private.
func (w *Workspace) changesFrom(ctx context.Context, from Baseline, to Snapshot) ([]Change, error) {
	from, err := w.withCheckedOut(ctx, from.withoutPins(), to)
	if err != nil {
		return nil, err
	}
	return w.withoutIgnored(ctx, from, Compare(from.Files, to.Files))
}
