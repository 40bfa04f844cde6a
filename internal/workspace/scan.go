package workspace

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"runtime"
	"slices"
	"strings"
	"sync"
	"syscall"
	"time"
)

const (
	maxFiles = 300_000
	// racyWindow covers coarse file clocks: a file written this shortly before
	// it was read can change again without its timestamps showing it.
	racyWindow = 2 * time.Second
)

// Git's file modes.
const (
	modeFile       = 0o100644
	modeExecutable = 0o100755
	modeLink       = 0o120000
)

// A File is one file's identity. Its zero value stands for no file.
type File struct {
	Path string
	Hash [sha256.Size]byte // of its stored form, as a git blob
	Mode uint32
}

// IsLink reports whether f is a symbolic link.
func (f File) IsLink() bool { return f.Mode == modeLink }

// A Snapshot is the workspace at one moment.
type Snapshot struct {
	Fingerprint string
	Files       []File // sorted by path
}

// Find looks a file up by its path.
func (s Snapshot) Find(path string) (File, bool) {
	i, ok := slices.BinarySearchFunc(s.Files, path, func(f File, path string) int { return strings.Compare(f.Path, path) })
	if !ok {
		return File{}, false
	}
	return s.Files[i], true
}

// A stamp is what the file system says of a file without its being read.
type stamp struct {
	size, modified, changed int64
	inode                   uint64
	mode                    fs.FileMode
}

type seenFile struct {
	File
	stamp stamp // zero if it cannot be trusted
}

// Scan returns the tracked files, and the others that ignore rules let through.
func (w *Workspace) Scan(ctx context.Context) (Snapshot, error) {
	w.mu.Lock()
	defer w.mu.Unlock()
	// The files of the last scan are looked at while git lists today's.
	var refresh sync.WaitGroup
	refresh.Go(func() { _ = w.refresh(ctx, w.known) }) // A file that fails is tried again below.
	paths, err := w.list(ctx, ".", nil)
	refresh.Wait()
	if err != nil {
		return Snapshot{}, err
	}
	if w.known, err = w.identify(ctx, paths, w.known); err != nil {
		return Snapshot{}, err
	}
	return snapshotOf(w.known), nil
}

func snapshotOf(seen []seenFile) Snapshot {
	files := make([]File, len(seen))
	digest := sha256.New()
	var line []byte
	for i, file := range seen {
		files[i] = file.File
		line = append(append(append(line[:0], file.Path...), 0, byte(file.Mode>>8), byte(file.Mode)), file.Hash[:]...)
		digest.Write(line)
	}
	return Snapshot{hex.EncodeToString(digest.Sum(nil)[:16]), files}
}

// names asks git for the paths in the repository or plain folder dir.
func (w *Workspace) names(ctx context.Context, dir string, args ...string) ([]string, error) {
	args = append([]string{"ls-files", "-z", "--exclude-standard"}, args...)
	if _, err := os.Stat(w.absolute(dir)); err != nil {
		return nil, err
	}
	cmd := git(ctx, w.absolute(dir), append([]string{"--work-tree", w.absolute(dir)}, args...)...)
	if !isRepository(w.absolute(dir)) {
		if err := w.ensureStore(ctx); err != nil {
			return nil, err
		}
		cmd = w.private(ctx, w.absolute(dir), args...)
	}
	out, err := output(cmd)
	return fields(out), err
}

// list returns the sorted paths under dir, and tells visit of dir and each nested repository.
func (w *Workspace) list(ctx context.Context, dir string, visit func(repository string) error) ([]string, error) {
	if visit != nil {
		if err := visit(dir); err != nil {
			return nil, err
		}
	}
	// Each line is a tag and a path; a tracked file has its mode and more in between.
	lines, err := w.names(ctx, dir, "-t", "--stage", "--others", "--abbrev=40")
	if err != nil {
		return nil, err
	}
	paths := make([]string, 0, len(lines))
	for _, line := range lines {
		name, untracked := strings.CutPrefix(line, "? ")
		if !untracked {
			_, name, _ = strings.Cut(line, "\t")
		}
		nested := strings.HasSuffix(name, "/") || !untracked && strings.HasPrefix(line[1:], " 160000 ")
		if dir != "." || nested {
			name = path.Join(dir, name)
		}
		if w.skips(name) {
			continue
		}
		if nested && w.IsFolder(name) {
			inner, err := w.list(ctx, name, visit)
			if err != nil {
				return nil, err
			}
			paths = append(paths, inner...)
		} else {
			paths = append(paths, name)
		}
		if len(paths) > maxFiles {
			return nil, fmt.Errorf("the folder is too large: it holds more than %d files", maxFiles)
		}
	}
	slices.Sort(paths)
	return slices.Compact(paths), nil
}

func (w *Workspace) skips(path string) bool {
	return slices.ContainsFunc(w.skip, func(own string) bool { return Under(path, own) })
}

// IsFolder reports whether path is a folder, and no link to one.
func (w *Workspace) IsFolder(path string) bool {
	info, err := os.Lstat(w.absolute(path))
	return err == nil && info.IsDir()
}

// identify returns the files among the sorted paths, taking from fresh what it holds.
func (w *Workspace) identify(ctx context.Context, paths []string, fresh []seenFile) ([]seenFile, error) {
	files := make([]seenFile, len(paths))
	var unread []seenFile
	for i, path := range paths {
		for len(fresh) > 0 && fresh[0].Path < path {
			fresh = fresh[1:]
		}
		if len(fresh) > 0 && fresh[0].Path == path && fresh[0].Mode != 0 {
			files[i] = fresh[0]
			files[i].Path = path // lets the last listing go
		} else {
			unread = append(unread, seenFile{File: File{Path: path}})
		}
	}
	if err := w.refresh(ctx, unread); err != nil {
		return nil, err
	}
	for i := range files {
		if files[i].Path == "" {
			files[i] = unread[0]
			unread = unread[1:]
		}
	}
	return slices.DeleteFunc(files, func(f seenFile) bool { return f.Mode == 0 }), nil
}

// refresh brings files up to date in place. One that is gone or failed is left without a mode.
func (w *Workspace) refresh(ctx context.Context, files []seenFile) error {
	workers := min(runtime.GOMAXPROCS(0), 8)
	errs := make([]error, workers)
	var group sync.WaitGroup
	for worker := range workers {
		group.Go(func() {
			for i := len(files) * worker / workers; i < len(files)*(worker+1)/workers; i++ {
				if err := w.look(ctx, &files[i]); err != nil {
					files[i] = seenFile{File: File{Path: files[i].Path}}
					if gone := errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR); !gone {
						errs[worker] = err
					}
				}
			}
		})
	}
	group.Wait()
	return errors.Join(slices.Compact(errs)...)
}

func (w *Workspace) look(ctx context.Context, file *seenFile) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	now, err := stampOf(w.root + string(os.PathSeparator) + file.Path)
	if err != nil || now == file.stamp {
		return err
	}
	switch {
	case now.mode&fs.ModeSymlink != 0:
		file.Mode = modeLink
	case !now.mode.IsRegular():
		return fs.ErrNotExist
	case now.mode&0o100 != 0:
		file.Mode = modeExecutable
	default:
		file.Mode = modeFile
	}
	file.stamp = now
	if time.Since(time.Unix(0, max(now.modified, now.changed))) < racyWindow {
		file.stamp = stamp{}
	}
	content, err := w.Read(ctx, file.File)
	file.Hash = blobHash(content)
	return err
}

func blobHash(content []byte) (hash [sha256.Size]byte) {
	digest := sha256.New()
	fmt.Fprintf(digest, "blob %d\x00", len(content))
	digest.Write(content)
	digest.Sum(hash[:0])
	return hash
}
