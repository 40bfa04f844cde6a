// Package workspace fingerprints a project's files and keeps copies of them in
// a private git directory.
//
// The project's own repository is only ever asked for the names of its files.
// Contents are read here, so none of its hooks, filters or index flags applies.
package workspace

import (
	"bytes"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"
)

// keepFor is how long a private git directory outlives its last use.
const keepFor = 30 * 24 * time.Hour

// A Workspace is the repository that encloses a folder, with nested ones, or
// else that folder. Its paths are slash-separated and relative to its root.
type Workspace struct {
	root     string
	prefix   string   // from the root to the folder
	store    string   // the private git directory
	storeErr error    // why there can be none
	skip     []string // our own files, which change as we look

	mu    sync.Mutex // A cancelled scan may still be ending as the next begins.
	known []seenFile // the last scan, sorted by path
}

// Open returns the workspace of dir, less the file ownFile. It writes nothing.
func Open(dir, ownFile string) *Workspace {
	dir = resolved(dir)
	w := &Workspace{root: dir}
	for up := dir; ; up = filepath.Dir(up) {
		if isRepository(up) {
			// In a folder that its repository ignores, such as under a home of dotfiles, no file would be seen.
			if up == dir || git(context.Background(), dir, "check-ignore", "--quiet", ".").Run() != nil {
				w.root = up
			}
			break
		}
		if up == filepath.Dir(up) {
			break
		}
	}
	w.prefix, _ = w.relative(dir)
	cache, err := os.UserCacheDir()
	cache = filepath.Join(resolved(cache), "pi-goal")
	name := sha256.Sum256([]byte(w.root))
	w.store = filepath.Join(cache, "workspaces", hex.EncodeToString(name[:8]))
	w.storeErr = err
	for _, own := range []string{cache, filepath.Join(resolved(filepath.Dir(ownFile)), filepath.Base(ownFile))} {
		if path, inside := w.relative(own); inside && path != "." {
			w.skip = append(w.skip, path)
		}
	}
	return w
}

// Root returns the workspace's absolute path.
func (w *Workspace) Root() string { return w.root }

// Prefix returns the path of the folder that was opened; "." is the root.
func (w *Workspace) Prefix() string { return w.prefix }

func resolved(path string) string {
	path, _ = filepath.Abs(path)
	if target, err := filepath.EvalSymlinks(path); err == nil {
		return target
	}
	return path
}

func (w *Workspace) relative(absolute string) (path string, inside bool) {
	path, err := filepath.Rel(w.root, absolute)
	return filepath.ToSlash(path), err == nil && filepath.IsLocal(path)
}

func (w *Workspace) absolute(path string) string {
	return filepath.Join(w.root, filepath.FromSlash(path))
}

// Under reports whether path is dir or lies in it.
func Under(path, dir string) bool {
	if dir == "." {
		return true
	}
	rest, ok := strings.CutPrefix(path, dir)
	return ok && (rest == "" || rest[0] == '/')
}

// isRepository accepts a .git folder, and the .git file of a worktree or submodule.
func isRepository(dir string) bool {
	info, err := os.Stat(filepath.Join(dir, ".git"))
	if err == nil && info.IsDir() {
		_, err = os.Stat(filepath.Join(dir, ".git", "HEAD"))
	}
	return err == nil
}

// Commit returns the repository's current commit, or "" if it has none.
func (w *Workspace) Commit(ctx context.Context) string {
	if !isRepository(w.root) {
		return ""
	}
	out, _ := output(git(ctx, w.root, "rev-parse", "--quiet", "--verify", "HEAD"))
	return strings.TrimSpace(out)
}

func git(ctx context.Context, dir string, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, "git", append([]string{
		"--no-optional-locks", "-c", "core.fsmonitor=false", "-c", "core.hooksPath=" + os.DevNull,
	}, args...)...)
	cmd.Dir = dir
	// Inside a git hook, GIT_DIR and its kin point at the hook's repository.
	cmd.Env = slices.DeleteFunc(os.Environ(), func(variable string) bool {
		return strings.HasPrefix(variable, "GIT_") && !strings.HasPrefix(variable, "GIT_CONFIG_") && !strings.HasPrefix(variable, "GIT_EXEC_PATH=")
	})
	return cmd
}

// private prepares a git command on the private directory, with dir as its work tree.
func (w *Workspace) private(ctx context.Context, dir string, args ...string) *exec.Cmd {
	return git(ctx, dir, append([]string{"--git-dir", w.store, "--work-tree", dir}, args...)...)
}

func output(cmd *exec.Cmd) (string, error) {
	var stdout strings.Builder
	var stderr bytes.Buffer
	cmd.Stdout = &stdout
	cmd.Stderr = &stderr
	err := cmd.Run()
	if errors.Is(err, exec.ErrNotFound) {
		return "", errors.New("git is not installed")
	}
	if err != nil {
		first, _, _ := strings.Cut(stderr.String(), "\n")
		return "", fmt.Errorf("git failed (%w) %s", err, first)
	}
	return stdout.String(), nil
}

func fields(nulSeparated string) []string {
	if nulSeparated == "" {
		return nil
	}
	return strings.Split(strings.TrimSuffix(nulSeparated, "\x00"), "\x00")
}

// ensureStore makes the private git directory and marks it as in use.
func (w *Workspace) ensureStore(ctx context.Context) error {
	if w.storeErr != nil {
		return w.storeErr
	}
	if now := time.Now(); os.Chtimes(w.store, now, now) == nil {
		return nil
	}
	if err := os.MkdirAll(filepath.Dir(w.store), 0o700); err != nil {
		return err
	}
	// Made aside and renamed, so that two plugins never see half of one.
	fresh, err := os.MkdirTemp(filepath.Dir(w.store), "new-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(fresh)
	if _, err := output(git(ctx, fresh, "init", "--quiet", "--bare", "--template=", "--object-format=sha256")); err != nil {
		return err
	}
	if err := os.Rename(fresh, w.store); err != nil && !errors.Is(err, os.ErrExist) {
		return err
	}
	return nil
}

// prune removes the private directories of workspaces that are long unused. It may fail freely.
func (w *Workspace) prune() {
	stores, _ := os.ReadDir(filepath.Dir(w.store))
	for _, store := range stores {
		if info, err := store.Info(); err == nil && time.Since(info.ModTime()) > keepFor {
			_ = os.RemoveAll(filepath.Join(filepath.Dir(w.store), store.Name()))
		}
	}
}
