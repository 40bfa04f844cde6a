package workspace

import (
	"context"
	"os"
	"path"
	"slices"
	"strings"
)

// This file recognises folders that lie inside the project but are not part of it.
// Scans leave them out, because a restore would otherwise destroy them.

var otherToolsFolders = []string{".jj", ".hg", ".svn", ".sl", ".bzr", ".pijul", "_darcs"}

// isInOtherToolsRepository reports whether a path belongs to the records of another version control system.
func isInOtherToolsRepository(name string) bool {
	for folder := range strings.SplitSeq(path.Dir(name), "/") {
		if slices.Contains(otherToolsFolders, folder) {
			return true
		}
	}
	return false
}

// isOtherWorktree reports whether the folder dir is a further worktree of a repository that the workspace holds already.
func (w *Workspace) isOtherWorktree(ctx context.Context, dir string) bool {
	// A worktree's .git is a file that holds "gitdir: REPOSITORY/worktrees/NAME".
	link, _ := os.ReadFile(w.Absolute(path.Join(dir, ".git")))
	if path.Base(path.Dir(string(link))) != "worktrees" {
		return false
	}
	repository := w.gitFolder(ctx, dir)
	// If the repository is bare, every checkout is a worktree, and those worktrees are the project.
	hasCheckoutHere := path.Base(repository) == ".git" && Encloses(w.root, RealPath(repository))
	return hasCheckoutHere || (repository != "" && repository == w.gitFolder(ctx, "."))
}
