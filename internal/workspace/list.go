package workspace

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"slices"
	"strings"

	"pi-goal/internal/workspace/git"
	"pi-goal/internal/workspace/stamp"
)

const maxFiles = 300_000

var errTooManyFiles = fmt.Errorf("the folder is too large: it holds more than %d files", maxFiles)

// A listing holds the paths in a workspace: the tracked files, and the untracked ones that are not ignored.
type listing struct {
	paths        []string               // sorted
	repositories []string               // the root, and each nested repository
	absent       map[string]string      // see [Notes]
	sparse       map[string]bool        // the tracked paths that git does not expect on the disk
	folders      map[string]fs.FileMode // the permissions of each folder that holds one of the paths
}

func (w *Workspace) list(ctx context.Context) (listing, error) {
	if w.forbidden != nil {
		return listing{}, w.forbidden
	}
	listed := listing{absent: map[string]string{}, sparse: map[string]bool{}}
	if err := w.listRepository(ctx, ".", &listed); err != nil {
		return listing{}, err
	}
	w.useDiskCase(&listed)
	slices.Sort(listed.paths)
	listed.paths = slices.Compact(listed.paths)
	w.visitFolders(&listed)
	return listed, nil
}

// visitFolders records the folders' permissions. It drops the tracked paths whose folder
// has been replaced by a link, because the files behind that link belong to other paths.
func (w *Workspace) visitFolders(listed *listing) {
	listed.folders = map[string]fs.FileMode{}
	isReal := map[string]bool{}
	var isInRealFolder func(name string) bool
	isInRealFolder = func(name string) bool {
		end := strings.LastIndexByte(name, '/')
		if end < 0 {
			return true
		}
		dir := name[:end]
		if known, isVisited := isReal[dir]; isVisited {
			return known
		}
		s, err := stamp.Of(w.Absolute(dir))
		isLink := err == nil && s.Mode&fs.ModeSymlink != 0
		isReal[dir] = !isLink && isInRealFolder(dir)
		if isReal[dir] && s.Mode.IsDir() {
			listed.folders[dir] = s.Mode.Perm()
		}
		return isReal[dir]
	}
	listed.paths = slices.DeleteFunc(listed.paths, func(name string) bool { return !isInRealFolder(name) })
}

// listRepository adds the repository or plain folder dir to listed, with those nested in it.
func (w *Workspace) listRepository(ctx context.Context, dir string, listed *listing) error {
	lines, err := w.lsFiles(ctx, dir, "-t", "--stage", "--others")
	if err != nil {
		return err
	}
	listed.repositories = append(listed.repositories, dir)
	listed.paths = slices.Grow(listed.paths, len(lines))
	isSparse := false
	for _, line := range lines {
		entry := parseIndexLine(line)
		isSparse = isSparse || entry.skipsWorktree
		isNested := entry.submoduleCommit != "" || strings.HasSuffix(entry.name, "/")
		if dir != "." || isNested {
			entry.name = path.Join(dir, entry.name)
		}
		if entry.skipsWorktree {
			listed.sparse[entry.name] = true
		}
		if entry.submoduleCommit != "" && !isRepository(w.Absolute(entry.name)) {
			listed.absent[entry.name] = entry.submoduleCommit
		}
		switch {
		case w.Skips(entry.name):
		case entry.isUntracked && isInOtherToolsRepository(entry.name):
		case isNested && w.isOtherWorktree(ctx, entry.name):
		case isNested && w.IsFolder(entry.name):
			if err := w.listRepository(ctx, entry.name, listed); err != nil {
				return err
			}
		default:
			listed.paths = append(listed.paths, entry.name)
		}
		if len(listed.paths) > maxFiles {
			return errTooManyFiles
		}
	}
	if isSparse {
		listed.absent[dir] = w.resolve(ctx, dir, "HEAD")
	}
	return nil
}

type indexLine struct {
	name            string // ends in a slash if it is a nested repository that is not tracked
	submoduleCommit string
	skipsWorktree   bool
	isUntracked     bool
}

// parseIndexLine reads "? PATH" for an untracked file, or else "TAG MODE ID STAGE", a tab and the path.
func parseIndexLine(line string) indexLine {
	if name, untracked := strings.CutPrefix(line, "? "); untracked {
		return indexLine{name: name, isUntracked: true}
	}
	about, name, _ := strings.Cut(line, "\t")
	entry := indexLine{name: name, skipsWorktree: about[0] == 'S'}
	if rest, isSubmodule := strings.CutPrefix(about[1:], " 160000 "); isSubmodule {
		entry.submoduleCommit, _, _ = strings.Cut(rest, " ")
	}
	return entry
}

// lsFilesOfAll is [Workspace.lsFiles] for several repositories, with paths from the workspace's root. A folder keeps its final slash.
func (w *Workspace) lsFilesOfAll(ctx context.Context, repositories []string, options ...string) ([]string, error) {
	var paths []string
	for _, dir := range repositories {
		names, err := w.lsFiles(ctx, dir, options...)
		if err != nil {
			return nil, err
		}
		for _, name := range names {
			paths = append(paths, strings.TrimPrefix(dir+"/", "./")+name)
		}
	}
	return paths, nil
}

// lsFiles asks git for the paths in the repository or plain folder dir.
func (w *Workspace) lsFiles(ctx context.Context, dir string, options ...string) ([]string, error) {
	args := append([]string{"ls-files", "-z", "--exclude-standard"}, options...)
	absolute := w.Absolute(dir)
	if _, err := os.Stat(absolute); err != nil {
		return nil, err
	}
	if isRepository(absolute) {
		out, err := git.Output(git.Command(ctx, absolute, append([]string{"--work-tree", absolute}, args...)...))
		// A nested repository that git cannot read is listed as a plain folder, so that the rest of the scan still works.
		if err == nil || dir == "." || errors.Is(err, git.ErrNotInstalled) {
			return git.Fields(out), err
		}
	}
	// Git lists a plain folder as the work tree of an empty repository.
	empty, err := w.InCache("empty")
	if err == nil {
		err = git.EnsureBare(empty)
	}
	if err != nil {
		return nil, CacheTrouble(err)
	}
	out, err := git.Output(git.Command(ctx, absolute, append([]string{"--git-dir", empty, "--work-tree", absolute}, args...)...))
	return git.Fields(out), err
}
