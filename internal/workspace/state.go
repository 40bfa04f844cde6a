package workspace

import (
	"context"
	"fmt"

	"pi-goal/internal/hashes"
)

// A GitState describes how the workspace differs from HEAD, and HEAD from where the goal began.
type GitState struct {
	// Commits describes the commits that HEAD has gained since the start, the latest first.
	// It does not say whose they are: see [Repository.Arrived].
	Commits []string
	// Uncommitted lists files of HEAD that have changed or gone, and NotInHead all other files of the workspace.
	Uncommitted, NotInHead []string
}

// maxCompared is the size of the largest workspace that is compared with HEAD in full. In a larger one, only the changed files are.
const maxCompared = 5000

// State compares now with HEAD, and HEAD with the commit start. changed lists
// the files that are compared even in a large workspace. ok is false if there is no commit to compare with.
func (r Repository) State(ctx context.Context, start hashes.Commit, now Snapshot, changed []string) (state GitState, ok bool) {
	head := r.files.Commit(ctx)
	if head == "" {
		return GitState{}, false
	}
	for _, commit := range r.commitsSince(ctx, start) {
		if commit.isGained {
			state.Commits = append(state.Commits, fmt.Sprintf("%.8s %s", commit.id, commit.subject))
		}
	}
	isChanged := map[string]bool{}
	for _, path := range changed {
		isChanged[path] = true
	}
	wanted := func(path string) bool { return len(now.Files) <= maxCompared || isChanged[path] }
	committed, err := r.checkedOutAt(ctx, head, now.Files, wanted, Contents{})
	if err != nil {
		return GitState{}, false
	}
	for _, change := range Compare(committed, now.Files) {
		switch {
		case !wanted(change.Path):
		case change.Kind() == Added:
			state.NotInHead = append(state.NotInHead, change.Path)
		default:
			state.Uncommitted = append(state.Uncommitted, change.Path)
		}
	}
	return state, true
}
