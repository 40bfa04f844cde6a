package store

import (
	"context"
	"slices"
	"strings"
	"sync"

	"pi-goal/internal/hashes"
	"pi-goal/internal/workspace"
)

// recentCommits remembers the last few commits that were read or written, so that
// a goal's start and its latest checkpoint need not be listed again each round.
type recentCommits struct {
	mu      sync.Mutex
	commits []workspace.Baseline // the latest first
}

func (r *recentCommits) find(id hashes.Kept) (workspace.Baseline, bool) {
	r.mu.Lock()
	defer r.mu.Unlock()
	i := slices.IndexFunc(r.commits, func(b workspace.Baseline) bool { return id != "" && strings.HasPrefix(string(b.ID), string(id)) })
	if i < 0 {
		return workspace.Baseline{}, false
	}
	return r.commits[i], true
}

// add remembers a commit, and forgets the commit whose ID is given as replaced.
func (r *recentCommits) add(commit workspace.Baseline, replaced hashes.Kept) {
	const remembered = 2
	r.mu.Lock()
	defer r.mu.Unlock()
	others := slices.DeleteFunc(r.commits, func(b workspace.Baseline) bool { return b.ID == commit.ID || b.ID == replaced })
	r.commits = append([]workspace.Baseline{commit}, others[:min(len(others), remembered-1)]...)
}

// recall is [Store.loadAsStored], but spares the work for a commit that was used recently.
func (s *Store) recall(ctx context.Context, id hashes.Kept) (workspace.Baseline, error) {
	commit, found := s.recent.find(id)
	if !found {
		var err error
		if commit, err = s.loadAsStored(ctx, id); err != nil {
			return workspace.Baseline{}, err
		}
	}
	s.recent.add(commit, commit.ID)
	return commit, nil
}
