// Package store keeps baselines and checkpoints of a workspace in a private git
// directory in the user's cache. Only [Store.Restore] writes to the user's files.
//
// A baseline's commit holds every file, and its message holds the ignore rules and the files' permissions.
// A checkpoint's commit holds only the changed contents, and its message lists their paths.
// To read one, the store applies those changes to the last whole commit.
package store

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"os"
	"os/exec"
	"path/filepath"
	"time"

	"pi-goal/internal/workspace"
	"pi-goal/internal/workspace/git"
)

// A Store is a workspace, with the private git directory in which copies of it are kept.
type Store struct {
	*workspace.Workspace
	dir    string
	dirErr error // if set, says why there is no cache folder for dir
	recent recentCommits
}

// Of returns the store of a workspace. It writes nothing.
func Of(files *workspace.Workspace) *Store {
	const nameBytes = 8
	name := sha256.Sum256([]byte(files.Root()))
	dir, err := files.InCache(filepath.Join("workspaces", hex.EncodeToString(name[:nameBytes])))
	return &Store{Workspace: files, dir: dir, dirErr: err}
}

// git prepares a git command on the store.
func (s *Store) git(ctx context.Context, args ...string) *exec.Cmd {
	return git.Command(ctx, s.dir, append([]string{"--git-dir", s.dir, "--work-tree", s.dir}, args...)...)
}

// prepare marks the store as in use, and makes whatever part of it is missing.
func (s *Store) prepare() error {
	if s.dirErr != nil {
		return workspace.CacheTrouble(s.dirErr)
	}
	if err := cmp.Or(git.EnsureBare(s.dir), os.MkdirAll(s.refsFolder(), 0o700)); err != nil {
		return workspace.CacheTrouble(err)
	}
	// A store that cannot be written can still be read.
	now := time.Now()
	_ = os.Chtimes(s.dir, now, now)
	return nil
}
