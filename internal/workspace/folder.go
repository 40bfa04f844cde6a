package workspace

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"pi-goal/internal/workspace/git"
)

var errHoldsCredentials = errors.New("this is your home folder, a folder above it, or one that holds your credentials, " +
	"so pi-goal does not read it; set the goal in a project's own folder")

// A Folder says where a workspace is: the repository that encloses the goal's folder, or else that folder.
// A workspace's paths are slash-separated and relative to its root.
type Folder struct {
	root      string
	prefix    string   // the path from the root to the goal's folder
	forbidden error    // if set, says why none of its files may be read
	cache     string   // pi-goal's folder in the user's cache
	cacheErr  error    // if set, says why there is no cache folder
	skip      []string // paths that are never read: credentials, and pi-goal's own files
}

func findFolder(dir, ownFile string) *Folder {
	dir = RealPath(dir)
	f := &Folder{root: rootOf(dir)}
	f.prefix, _ = f.Relative(dir)
	userCache, err := os.UserCacheDir()
	f.cacheErr = err
	f.cache = filepath.Join(RealPath(userCache), "pi-goal")

	credentials := credentialPaths()
	if holdsHome(f.root) || slices.Contains(credentials, f.root) {
		f.forbidden = errHoldsCredentials
	}
	ownFile = filepath.Join(RealPath(filepath.Dir(ownFile)), filepath.Base(ownFile))
	for _, absolute := range append(credentials, f.cache, ownFile) {
		if path, inside := f.Relative(absolute); inside && path != "." {
			f.skip = append(f.skip, path)
		}
	}
	return f
}

// InCache returns the path of name in pi-goal's folder of the user's cache. If it returns an error, the caller must not write there.
func (f *Folder) InCache(name string) (string, error) {
	return filepath.Join(f.cache, name), f.cacheErr
}

// CacheTrouble names the cache as the cause of err, without the local path that err may hold.
func CacheTrouble(err error) error {
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathErr.Err
	}
	return fmt.Errorf("pi-goal's folder in your cache cannot be used (%w); it may be full or read-only", err)
}

// rootOf returns the repository that encloses dir, or else dir. It does not use a repository that ignores dir,
// because no file would be seen there, nor one that tracks the dotfiles of the home folder.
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
	if git.Command(context.Background(), dir, "check-ignore", "--quiet", ".").Run() == nil {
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
	return Encloses(dir, RealPath(home))
}

// credentialPaths lists where the user's keys and Pi's own are kept.
func credentialPaths() []string {
	paths := []string{filepath.Join(RealPath(AgentFolder()), "auth.json")}
	for _, folder := range []string{"~/.ssh", "~/.gnupg", "~/.aws"} {
		paths = append(paths, RealPath(ExpandHome(folder)))
	}
	return paths
}

// Root returns the workspace's absolute path.
func (f *Folder) Root() string { return f.root }

// Prefix returns the path of the folder that was opened; "." is the root.
func (f *Folder) Prefix() string { return f.prefix }

// Relative returns the workspace's path for an absolute one, and whether that lies inside it.
func (f *Folder) Relative(absolute string) (path string, inside bool) {
	return relativeTo(f.root, absolute)
}

// Absolute returns the absolute path for one of the workspace's paths.
func (f *Folder) Absolute(path string) string {
	return filepath.Join(f.root, filepath.FromSlash(path))
}

// Under reports whether path is dir or lies in it.
func Under(path, dir string) bool {
	if dir == "." {
		return true
	}
	rest, ok := strings.CutPrefix(path, dir)
	return ok && (rest == "" || rest[0] == '/')
}

// UnderAny is [Under] for any of several folders.
func UnderAny(path string, dirs []string) bool {
	return slices.ContainsFunc(dirs, func(dir string) bool { return Under(path, dir) })
}

// Skips reports whether path is never to be read, because it holds credentials or pi-goal's own files.
func (f *Folder) Skips(path string) bool { return UnderAny(path, f.skip) }

// IsFolder reports whether path is a folder. A link to a folder is not.
func (f *Folder) IsFolder(path string) bool {
	info, err := os.Lstat(f.Absolute(path))
	return err == nil && info.IsDir()
}

// NonFolderAbove looks at the parent folders of name, and returns one that is a link or a file instead.
func (f *Folder) NonFolderAbove(name string) (_ fs.FileInfo, found bool) {
	for dir := path.Dir(name); dir != "."; dir = path.Dir(dir) {
		if info, err := os.Lstat(f.Absolute(dir)); err == nil && !info.IsDir() {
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
func (f *Folder) Resolve(path string) (string, error) {
	target, err := filepath.EvalSymlinks(f.Absolute(path))
	if err != nil {
		return "", err
	}
	inner, inside := f.Relative(target)
	if !inside {
		return "", errors.New("it leads outside the workspace")
	}
	return diskSpelling{}.relative(f.root, inner), nil
}

// isRepository accepts a .git folder, and the .git file of a worktree or submodule.
func isRepository(dir string) bool {
	info, err := os.Stat(filepath.Join(dir, ".git"))
	if err == nil && info.IsDir() {
		_, err = os.Stat(filepath.Join(dir, ".git", "HEAD"))
	}
	return err == nil
}

// Encloses is [Under] for absolute paths.
func Encloses(dir, inner string) bool {
	relative, err := filepath.Rel(dir, inner)
	return err == nil && filepath.IsLocal(relative)
}

// A Place is the folder of a goal within its workspace.
type Place interface {
	Root() string
	Prefix() string
}

// FromRoot turns a path that the user typed in the goal's folder into a workspace path, in the letter case that the disk has.
func FromRoot(w Place, typed string) string {
	name := filepath.ToSlash(filepath.Join(w.Prefix(), typed))
	if filepath.IsAbs(typed) {
		name, _ = relativeTo(w.Root(), typed)
	}
	return diskSpelling{}.relative(w.Root(), name)
}
