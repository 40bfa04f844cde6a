package workspace

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"runtime"
	"slices"
	"sync"
	"syscall"

	"pi-goal/internal/workspace/stamp"
)

type seenFile struct {
	File
	permissions fs.FileMode
	stamp       stamp.Stamp // zero if it cannot be trusted
}

// Scan returns the tracked files, and the others that ignore rules let through.
func (w *Workspace) Scan(ctx context.Context) (Snapshot, error) {
	w.mu.Lock()
	defer w.mu.Unlock()
	// The files of the last scan are looked at while git lists today's.
	var refresh sync.WaitGroup
	refresh.Go(func() { w.refresh(ctx, w.known) })
	listed, err := w.list(ctx)
	refresh.Wait()
	if err != nil {
		return Snapshot{}, err
	}
	if w.known, err = w.identify(ctx, listed.paths, w.known); err != nil {
		return Snapshot{}, err
	}
	w.folders = listed.folders
	w.repositories = listed.repositories
	files := filesOf(w.known)
	return Snapshot{Fingerprint: Fingerprint(files, w.VolatileTest()), Files: files}, nil
}

// VolatileTest returns the test that was last given to [Workspace.Disregard].
func (w *Workspace) VolatileTest() func(path string) bool {
	if given := w.isVolatile.Load(); given != nil {
		return *given
	}
	return func(string) bool { return false }
}

// Disregard leaves files that change by themselves out of every later fingerprint and restore. The scans still list them.
func (w *Workspace) Disregard(isVolatile func(path string) bool) { w.isVolatile.Store(&isVolatile) }

func filesOf(seen []seenFile) Files {
	files := make(Files, len(seen))
	for i, file := range seen {
		files[i] = file.File
	}
	return files
}

// identify returns the files among the sorted paths, taking from fresh what it holds.
func (w *Workspace) identify(ctx context.Context, paths []string, fresh []seenFile) ([]seenFile, error) {
	files := make([]seenFile, len(paths))
	var unread []seenFile
	for i, path := range paths {
		for len(fresh) > 0 && fresh[0].Path < path {
			fresh = fresh[1:]
		}
		if len(fresh) > 0 && fresh[0].Path == path && fresh[0].Exists() {
			files[i] = fresh[0]
			// The old string would keep the whole of the last listing in memory.
			files[i].Path = path
		} else {
			unread = append(unread, seenFile{File: File{Path: path}})
		}
	}
	w.refresh(ctx, unread)
	if ctx.Err() != nil {
		return nil, ctx.Err()
	}
	for i := range files {
		if files[i].Path == "" {
			files[i] = unread[0]
			unread = unread[1:]
		}
	}
	return slices.DeleteFunc(files, func(f seenFile) bool { return !f.Exists() }), nil
}

// refresh brings files up to date in place. One that is gone is left without a mode, as are all once ctx ends.
func (w *Workspace) refresh(ctx context.Context, files []seenFile) {
	const maxWorkers = 8
	workers := min(runtime.GOMAXPROCS(0), maxWorkers)
	var group sync.WaitGroup
	for share := range slices.Chunk(files, len(files)/workers+1) {
		group.Go(func() {
			for i := range share {
				w.refreshOne(ctx, &share[i])
			}
		})
	}
	group.Wait()
}

// Look returns one file as it is now, with its permissions. If there is none, the file has only its path.
func (w *Workspace) Look(ctx context.Context, path string) (File, fs.FileMode) {
	file := seenFile{File: File{Path: path}}
	w.refreshOne(ctx, &file)
	return file.File, file.permissions
}

func (w *Workspace) refreshOne(ctx context.Context, file *seenFile) {
	err := w.hashIfChanged(ctx, file)
	if err == nil {
		return
	}
	*file = seenFile{File: File{Path: file.Path}}
	isGone := errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR)
	if !isGone && ctx.Err() == nil {
		file.Mode = ModeFile
		file.Hash = BlobHash(w.unreadable(file.Path))
	}
}

func (w *Workspace) hashIfChanged(ctx context.Context, file *seenFile) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	now, err := stamp.Of(w.root + string(os.PathSeparator) + file.Path)
	if err != nil || now == file.stamp {
		return err
	}
	switch {
	case now.Mode&fs.ModeSymlink != 0:
		file.Mode = ModeLink
	case !now.Mode.IsRegular():
		return fs.ErrNotExist
	case now.Mode&0o100 != 0:
		file.Mode = ModeExecutable
	default:
		file.Mode = ModeFile
	}
	file.permissions = now.Mode.Perm()
	file.stamp = now.IfSettled()
	content, err := w.read(ctx, file.File)
	file.Hash = BlobHash(content)
	return err
}
