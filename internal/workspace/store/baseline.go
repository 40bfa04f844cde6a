package store

import (
	"context"

	"pi-goal/internal/hashes"
	"pi-goal/internal/workspace"
)

// Keep stores the workspace as a baseline. pins names ignored files and folders that
// are stored too, although they do not count towards the fingerprint.
func (s *Store) Keep(ctx context.Context, pins []string) (workspace.Baseline, error) {
	now, err := s.Survey(ctx)
	if err != nil {
		return workspace.Baseline{}, err
	}
	return s.keep(ctx, now, now.Files, pins, nil)
}

// Pin returns a baseline that is base with further pins, kept as they are now.
func (s *Store) Pin(ctx context.Context, base workspace.Baseline, pins []string) (workspace.Baseline, error) {
	now, err := s.Scan(ctx)
	if err != nil {
		return workspace.Baseline{}, err
	}
	return s.keep(ctx, base, now.Files, pins, nil)
}

// KeepCommit stores a commit of the project as a baseline, as if it were checked out here.
// The ignore rules and the pinned files are taken from the workspace as it is now. The result has no fingerprint.
func (s *Store) KeepCommit(ctx context.Context, commit hashes.Commit, pins []string) (workspace.Baseline, error) {
	now, err := s.Survey(ctx)
	if err != nil {
		return workspace.Baseline{}, err
	}
	base, contents, err := s.Repository().BaselineAt(ctx, commit, now)
	if err != nil {
		return workspace.Baseline{}, err
	}
	return s.keep(ctx, base, now.Files, pins, contents)
}

// keep stores base with its pins, as a commit that holds every file.
func (s *Store) keep(ctx context.Context, base workspace.Baseline, now workspace.Files, pins []string, contents workspace.Contents) (workspace.Baseline, error) {
	base, err := s.WithPins(ctx, base, now, pins)
	if err != nil {
		return workspace.Baseline{}, err
	}
	if err := s.prepare(); err != nil {
		return workspace.Baseline{}, err
	}
	s.tidyCache(ctx)
	base.Files, err = s.keepContents(ctx, base.Files, contents)
	if err != nil {
		return workspace.Baseline{}, err
	}
	base.ID, err = s.commit(ctx, newCommit{message: base.Notes, tree: base.Files})
	return base, err
}
