// Package workspace fingerprints a project's files, and keeps copies of them
// in a private git directory in the user's cache, which is called the store.
//
// The project's own repository is only ever read, and only [Workspace.Restore]
// writes to its files. Files are read here and not through git, so none of its
// hooks, filters or index flags applies.
package workspace

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
)

var errHoldsCredentials = errors.New("this is your home folder, a folder above it, or one that holds your credentials, " +
	"so pi-goal does not read it; set the goal in a project's own folder")

// A Workspace is the repository that encloses a folder, with nested ones, or
// else that folder. Its paths are slash-separated and relative to its root.
type Workspace struct {
	root     string
	prefix   string   // from the root to the folder
	refusal  error    // why no file of it may be read
	cache    string   // pi-goal's folder in the user's cache
	cacheErr error    // why there is none
	store    string   // the private git directory
	skip     []string // our own files, which change as we look, and credentials

	mu    sync.Mutex // A cancelled scan may still be ending as the next begins.
	known []seenFile // the last scan, sorted by path
	// folders and repositories are those of the last scan's listing.
	folders      map[string]fs.FileMode
	repositories []string

	isVolatile atomic.Pointer[func(path string) bool]

	scratch scratch
	recent  recentCommits
}

// Open returns the workspace of dir, less the file ownFile. It writes nothing.
func Open(dir, ownFile string) *Workspace {
	dir = resolved(dir)
	w := &Workspace{root: rootOf(dir)}
	w.prefix, _ = w.relative(dir)
	userCache, err := os.UserCacheDir()
	w.cacheErr = err
	w.cache = filepath.Join(resolved(userCache), "pi-goal")
	const nameBytes = 8
	name := sha256.Sum256([]byte(w.root))
	w.store = filepath.Join(w.cache, "workspaces", hex.EncodeToString(name[:nameBytes]))

	credentials := credentialPaths()
	if holdsHome(w.root) || slices.Contains(credentials, w.root) {
		w.refusal = errHoldsCredentials
	}
	ownFile = filepath.Join(resolved(filepath.Dir(ownFile)), filepath.Base(ownFile))
	for _, absolute := range append(credentials, w.cache, ownFile) {
		if path, inside := w.relative(absolute); inside && path != "." {
			w.skip = append(w.skip, path)
		}
	}
	return w
}

// rootOf returns the repository that encloses dir. It passes over one that
// ignores dir, where no file would be seen, and over a home folder of dotfiles.
func rootOf(dir string) string {
	root := dir
	for !isRepository(root) {
		if root == filepath.Dir(root) {
			return dir
		}
		root = filepath.Dir(root)
	}
	if root == dir || holdsHome(root) {
		return dir
	}
	if git(context.Background(), dir, "check-ignore", "--quiet", ".").Run() == nil {
		return dir
	}
	return root
}

// holdsHome reports whether dir is the user's home folder, or lies above it.
func holdsHome(dir string) bool {
	home, err := os.UserHomeDir()
	if err != nil {
		return false
	}
	return encloses(dir, resolved(home))
}

// credentialPaths lists where the user's keys and Pi's own are kept.
func credentialPaths() []string {
	paths := []string{filepath.Join(resolved(AgentFolder()), "auth.json")}
	for _, folder := range []string{"~/.ssh", "~/.gnupg", "~/.aws"} {
		paths = append(paths, resolved(ExpandHome(folder)))
	}
	return paths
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

func underAny(path string, dirs []string) bool {
	return slices.ContainsFunc(dirs, func(dir string) bool { return Under(path, dir) })
}

func (w *Workspace) skips(path string) bool { return underAny(path, w.skip) }

// IsFolder reports whether path is a folder, and no link to one.
func (w *Workspace) IsFolder(path string) bool {
	info, err := os.Lstat(w.absolute(path))
	return err == nil && info.IsDir()
}

// nonFolderAbove returns the link or the file that stands where name needs a folder, if there is one.
func (w *Workspace) nonFolderAbove(name string) (_ fs.FileInfo, found bool) {
	for dir := path.Dir(name); dir != "."; dir = path.Dir(dir) {
		if info, err := os.Lstat(w.absolute(dir)); err == nil && !info.IsDir() {
			return info, true
		}
	}
	return nil, false
}

// ExpandHome returns a path that the user typed, with the home folder in place of a leading tilde.
func ExpandHome(typed string) string {
	rest, startsAtHome := strings.CutPrefix(typed, "~")
	if !startsAtHome {
		return typed
	}
	home, _ := os.UserHomeDir()
	return filepath.Join(home, rest)
}

// AgentFolder returns the folder in which Pi keeps its settings, its keys and its sessions.
func AgentFolder() string {
	return ExpandHome(cmp.Or(os.Getenv("PI_CODING_AGENT_DIR"), "~/.pi/agent"))
}

// Resolve follows every link in path, and refuses to leave the workspace.
func (w *Workspace) Resolve(path string) (string, error) {
	target, err := filepath.EvalSymlinks(w.absolute(path))
	if err != nil {
		return "", err
	}
	inner, inside := w.relative(target)
	if !inside {
		return "", errors.New("it leads outside the workspace")
	}
	return inner, nil
}

// isRepository accepts a .git folder, and the .git file of a worktree or submodule.
func isRepository(dir string) bool {
	info, err := os.Stat(filepath.Join(dir, ".git"))
	if err == nil && info.IsDir() {
		_, err = os.Stat(filepath.Join(dir, ".git", "HEAD"))
	}
	return err == nil
}
