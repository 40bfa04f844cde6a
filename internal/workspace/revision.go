package workspace

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"pi-goal/internal/hashes"
	"pi-goal/internal/workspace/git"
)

// StartOf returns the commit that ref names, or for a branch its merge base with HEAD.
func (r Repository) StartOf(ctx context.Context, ref string) (hashes.Commit, error) {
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
		return hashes.Commit(commit), nil
	}
	base := r.files.askGit(ctx, ".", "merge-base", commit, "HEAD")
	if base == "" {
		return "", fmt.Errorf("%q shares no commit with HEAD%s", ref, r.shallowAdvice(ctx))
	}
	return hashes.Commit(base), nil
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
