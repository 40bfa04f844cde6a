package workspace

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"pi-goal/internal/workspace/git"
)

// StartOf returns the commit that ref names, or for a branch its merge base with HEAD.
func (r Repository) StartOf(ctx context.Context, ref string) (string, error) {
	if err := r.checkTrusted(ctx); err != nil {
		return "", err
	}
	if r.files.Commit(ctx) == "" {
		return "", fmt.Errorf("%q cannot be looked up, because this is no git repository with a commit", ref)
	}
	name := ref
	commit := r.commitNamed(ctx, name)
	// A checkout for CI has the other branches only under the remote's name.
	if commit == "" {
		name = "origin/" + ref
		commit = r.commitNamed(ctx, name)
	}
	if commit == "" {
		return "", fmt.Errorf("git knows no commit or branch %q%s", ref, r.shallowAdvice(ctx))
	}
	fullName := r.files.askGit(ctx, ".", "rev-parse", "--verify", "--symbolic-full-name", "--end-of-options", name)
	if !strings.HasPrefix(fullName, "refs/heads/") && !strings.HasPrefix(fullName, "refs/remotes/") {
		return commit, nil
	}
	base := r.files.askGit(ctx, ".", "merge-base", commit, "HEAD")
	if base == "" {
		return "", fmt.Errorf("%q shares no commit with HEAD%s", ref, r.shallowAdvice(ctx))
	}
	return base, nil
}

// commitNamed returns the ID of the commit that a revision leads to, or "" if there is none.
func (r Repository) commitNamed(ctx context.Context, revision string) string {
	return r.files.resolve(ctx, ".", revision+"^{commit}")
}

// shallowAdvice returns the end of an error about a missing commit, if the clone is shallow.
func (r Repository) shallowAdvice(ctx context.Context) string {
	if r.files.askGit(ctx, ".", "rev-parse", "--is-shallow-repository") != "true" {
		return ""
	}
	return "; this clone is shallow, so fetch more of it, as with git fetch --unshallow"
}

// checkTrusted returns [git.ErrDistrusted] if git refuses the repository, which would otherwise look like one without commits.
func (r Repository) checkTrusted(ctx context.Context) error {
	if _, err := git.Output(git.Command(ctx, r.files.root, "rev-parse", "--git-dir")); errors.Is(err, git.ErrDistrusted) {
		return err
	}
	return nil
}

// checkedOutAt returns the wanted files of a commit, sorted. It leaves out the files that a sparse checkout omits.
func (r Repository) checkedOutAt(ctx context.Context, commit string, now Files, wanted func(path string) bool, contents Contents) (Files, error) {
	listed, err := r.files.list(ctx)
	if err != nil {
		return nil, err
	}
	isWanted := func(path string) bool {
		return wanted(path) && (now.Has(path) || !listed.sparse[path])
	}
	return r.committedFiles(ctx, checkout{dir: ".", commit: commit, now: now, wanted: isWanted}, contents)
}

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
func (r Repository) State(ctx context.Context, start string, now Snapshot, changed []string) (state GitState, ok bool) {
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
