// Package workspace reads a project's files and its git repository. It changes neither.
//
// Files are read here and not through git, so none of git's hooks, filters or index flags applies.
package workspace

import (
	"context"
	"io/fs"
	"strings"
	"sync"
	"sync/atomic"

	"pi-goal/internal/workspace/git"
)

// A Workspace is a folder whose files can be scanned, and compared with a [Baseline].
type Workspace struct {
	*Folder

	mu    sync.Mutex // A cancelled scan may still be ending as the next begins.
	known []seenFile // the last scan, sorted by path
	// folders and repositories are those of the last scan's listing.
	folders      map[string]fs.FileMode
	repositories []string

	isVolatile atomic.Pointer[func(path string) bool]
}

// Open returns the workspace of dir, less the file ownFile. It writes nothing.
func Open(dir, ownFile string) *Workspace { return &Workspace{Folder: findFolder(dir, ownFile)} }

// Commit returns the repository's current commit, or "" if it has none.
func (w *Workspace) Commit(ctx context.Context) string {
	if !isRepository(w.root) {
		return ""
	}
	return w.resolve(ctx, ".", "HEAD")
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
	return w.ask(ctx, dir, "rev-parse", "--quiet", "--verify", "--end-of-options", revision)
}

// ask returns git's one-line answer in the folder dir, or "" if it has none.
func (w *Workspace) ask(ctx context.Context, dir string, args ...string) string {
	out, _ := git.Output(git.Command(ctx, w.Absolute(dir), args...))
	return strings.TrimSuffix(out, "\n")
}
