// Package workspace reads a project's files and its git repository. It changes neither.
//
// Git only lists the files. This package reads them itself, so none of git's hooks, filters or index flags applies.
//
// [Files] is the workspace at one moment. [Workspace.Scan] returns them as a [Snapshot], which adds their fingerprint.
// [Workspace.Survey] returns them as a [Baseline], which also adds the ignore rules of that moment.
// Comparing two moments gives a [Change] for each file that differs.
package workspace

import (
	"context"
	"io/fs"
	"strings"
	"sync"
	"sync/atomic"

	"pi-goal/internal/hashes"
	"pi-goal/internal/workspace/git"
)

// A Workspace is a folder whose files can be scanned, and compared with a [Baseline].
type Workspace struct {
	*Folder

	// mu guards what the latest scan found. A cancelled scan may still be ending as the next begins.
	mu           sync.Mutex
	scanned      []scannedFile // sorted by path
	folders      map[string]fs.FileMode
	repositories []string

	isVolatile atomic.Pointer[func(path string) bool]
}

// Open returns the workspace that holds dir. It writes nothing.
// ownFile, such as the session's file, is left out of every scan. It may be empty.
func Open(dir, ownFile string) *Workspace { return &Workspace{Folder: findFolder(dir, ownFile)} }

// Commit returns the repository's current commit, or "" if it has none.
func (w *Workspace) Commit(ctx context.Context) hashes.Commit {
	if !isRepository(w.root) {
		return ""
	}
	return hashes.Commit(w.resolve(ctx, ".", "HEAD"))
}

// NestedCommits returns the current commit of each repository that the latest scan found below the root.
func (w *Workspace) NestedCommits(ctx context.Context) map[string]string {
	w.mu.Lock()
	repositories := w.repositories
	w.mu.Unlock()
	commits := map[string]string{}
	for _, dir := range repositories {
		if dir != "." && isRepository(w.Absolute(dir)) {
			commits[dir] = w.resolve(ctx, dir, "HEAD")
		}
	}
	return commits
}

// resolve returns the ID of what revision names in the repository dir, or "" if it names nothing.
func (w *Workspace) resolve(ctx context.Context, dir, revision string) string {
	return w.askGit(ctx, dir, "rev-parse", "--quiet", "--verify", "--end-of-options", revision)
}

// gitFolder returns the absolute path of the folder that all worktrees of the repository dir share, or "" if git fails.
func (w *Workspace) gitFolder(ctx context.Context, dir string) string {
	return w.askGit(ctx, dir, "rev-parse", "--path-format=absolute", "--git-common-dir")
}

// askGit returns what git prints in the folder dir, without the last line break. It returns "" if git fails.
func (w *Workspace) askGit(ctx context.Context, dir string, args ...string) string {
	out, _ := git.Output(git.Command(ctx, w.Absolute(dir), args...))
	return strings.TrimSuffix(out, "\n")
}
