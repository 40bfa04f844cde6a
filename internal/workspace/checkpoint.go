package workspace

import (
	"context"
	"encoding/json"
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

// Checkpoint stores now, which is a recent scan. It writes only what differs from the kept
// commit previous, unless that is lost or the ignore rules have changed. Pins are not kept.
func (w *Workspace) Checkpoint(ctx context.Context, previous string, now Snapshot) (Baseline, error) {
	parent, err := w.recall(ctx, previous)
	if err != nil {
		return w.Keep(ctx, nil)
	}
	changes := Compare(parent.Files, now.Files)
	var changed []string
	for _, change := range changes {
		changed = append(changed, change.Path)
	}
	if err := w.checkSize(changed); err != nil {
		return Baseline{}, err
	}
	next := Baseline{Snapshot: now, notes: parent.notes}
	next.Pins = nil
	if slices.ContainsFunc(changed, isIgnoreFile) {
		if next, err = w.survey(ctx); err != nil {
			return Baseline{}, err
		}
		changes = Compare(parent.Files, next.Files)
	}
	message, err := json.Marshal(next.notes)
	if err != nil {
		return Baseline{}, err
	}
	next.ID, err = w.commitChanges(ctx, parent.ID, changes, message, nil)
	if err != nil {
		// The parent may have left the cache since it was remembered.
		return w.Keep(ctx, nil)
	}
	w.recent.replace(parent.ID, next)
	return next, nil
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
	from, err := w.recall(ctx, fromID)
	if err != nil {
		return nil, err
	}
	to, err := w.recall(ctx, toID)
	if err != nil {
		return nil, err
	}
	changes := slices.DeleteFunc(Compare(from.Files, to.Files), func(c Change) bool { return from.IsPinned(c.Path) })
	return w.withoutPrivate(ctx, from, changes)
}
