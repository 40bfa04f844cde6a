package workspace

import (
	"context"
	"os"
	"path"
	"slices"
	"strings"
)

// This file knows the folders that lie among the project's files and are no part of it. A restore would destroy them.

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
	repositoryOf := func(dir string) string {
		return w.ask(ctx, dir, "rev-parse", "--path-format=absolute", "--git-common-dir")
	}
	repository := repositoryOf(dir)
	// Beside a bare repository every checkout is a worktree, and those are then the project.
	hasCheckoutHere := path.Base(repository) == ".git" && Encloses(w.root, RealPath(repository))
	return hasCheckoutHere || (repository != "" && repository == repositoryOf("."))
}
