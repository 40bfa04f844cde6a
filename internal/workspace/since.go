package workspace

import (
	"context"
	"fmt"
	"strings"
)

// StartOf returns the commit that ref names, or for a branch its merge base with HEAD.
func (w *Workspace) StartOf(ctx context.Context, ref string) (string, error) {
	if w.Commit(ctx) == "" {
		return "", fmt.Errorf("%q cannot be looked up, because this is no git repository with a commit", ref)
	}
	resolve := func(name string) string {
		return w.ask(ctx, ".", "rev-parse", "--quiet", "--verify", "--end-of-options", name+"^{commit}")
	}
	name := ref
	// A checkout for CI has the other branches only under the remote's name.
	if resolve(name) == "" {
		name = "origin/" + ref
	}
	commit := resolve(name)
	isShallow := w.ask(ctx, ".", "rev-parse", "--is-shallow-repository") == "true"
	const deepen = "; this clone is shallow, so fetch more of it, as with git fetch --unshallow"
	if commit == "" && isShallow {
		return "", fmt.Errorf("git knows no commit or branch %q%s", ref, deepen)
	}
	if commit == "" {
		return "", fmt.Errorf("git knows no commit or branch %q", ref)
	}
	fullName := w.ask(ctx, ".", "rev-parse", "--verify", "--symbolic-full-name", "--end-of-options", name)
	if !strings.HasPrefix(fullName, "refs/heads/") && !strings.HasPrefix(fullName, "refs/remotes/") {
		return commit, nil
	}
	base := w.ask(ctx, ".", "merge-base", commit, "HEAD")
	if base == "" && isShallow {
		return "", fmt.Errorf("%q shares no commit with HEAD%s", ref, deepen)
	}
	if base == "" {
		return "", fmt.Errorf("%q shares no commit with HEAD", ref)
	}
	return base, nil
}

// KeepCommit stores a commit of the project as a baseline, as if it were checked out here.
// What is ignored, and what is pinned, is as it is now. The result has no fingerprint.
func (w *Workspace) KeepCommit(ctx context.Context, commit string, pins []string) (Baseline, error) {
	base, err := w.survey(ctx)
	if err != nil {
		return Baseline{}, err
	}
	now := base.Snapshot
	source := contentSource{}
	files, err := w.checkedOutAt(ctx, commit, now, func(string) bool { return true }, source)
	if err != nil {
		return Baseline{}, err
	}
	base.Snapshot = Snapshot{Files: files}
	for _, change := range Compare(files, now.Files) {
		if change.Kind() == Added {
			base.Visible = append(base.Visible, change.Path)
		}
	}
	return w.pin(ctx, base, now, pins, source)
}

// checkedOutAt returns the wanted files of a commit, sorted. It leaves out what a sparse checkout does.
func (w *Workspace) checkedOutAt(ctx context.Context, commit string, now Snapshot, wanted func(path string) bool, source contentSource) ([]File, error) {
	listed, err := w.list(ctx)
	if err != nil {
		return nil, err
	}
	isWanted := func(path string) bool {
		_, exists := now.Find(path)
		return wanted(path) && (exists || !listed.sparse[path])
	}
	files, err := w.committedFiles(ctx, checkout{dir: ".", commit: commit, now: now, wanted: isWanted}, source)
	return sorted(files), err
}

// A GitState is how the workspace stands to its repository.
type GitState struct {
	// Commits describes those that HEAD has gained since the start, the latest first.
	Commits []string
	// Uncommitted lists files of HEAD that have changed or gone, and NotInHead all other files of the workspace.
	Uncommitted, NotInHead []string
}

// maxCompared is the number of files past which only those that the caller names are compared with HEAD.
const maxCompared = 5000

// State compares now with HEAD, and HEAD with the commit start. changed names
// the files that matter most. ok is false if there is no commit to compare with.
func (w *Workspace) State(ctx context.Context, start string, now Snapshot, changed []string) (state GitState, ok bool) {
	head := w.Commit(ctx)
	if head == "" {
		return GitState{}, false
	}
	for _, commit := range w.commitsSince(ctx, start) {
		origin := "made here"
		if commit.byOthers {
			origin = "pulled, or another author's"
		}
		if commit.isGained {
			state.Commits = append(state.Commits, fmt.Sprintf("%.8s (%s) %s", commit.id, origin, commit.subject))
		}
	}
	isChanged := map[string]bool{}
	for _, path := range changed {
		isChanged[path] = true
	}
	wanted := func(path string) bool { return len(now.Files) <= maxCompared || isChanged[path] }
	committed, err := w.checkedOutAt(ctx, head, now, wanted, contentSource{})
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
