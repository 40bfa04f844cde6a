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

// A scannedFile is a file with what a later scan needs to tell whether it must be read again.
type scannedFile struct {
	File
	permissions fs.FileMode
	stamp       stamp.Stamp // zero if the file was too new for its stamp to be trusted
}

// Scan returns the tracked files, and the untracked ones that are not ignored.
func (w *Workspace) Scan(ctx context.Context) (Snapshot, error) {
	w.mu.Lock()
	defer w.mu.Unlock()
	// While git lists the files, those of the last scan are already checked for changes.
	var refresh sync.WaitGroup
	refresh.Go(func() { w.refresh(ctx, w.scanned) })
	listed, err := w.list(ctx)
	refresh.Wait()
	if err != nil {
		return Snapshot{}, err
	}
	if w.scanned, err = w.scanPaths(ctx, listed.paths, w.scanned); err != nil {
		return Snapshot{}, err
	}
	w.folders = listed.folders
	w.repositories = listed.repositories
	files := filesOf(w.scanned)
	return Snapshot{Fingerprint: Fingerprint(files, w.IsVolatile()), Files: files}, nil
}

// IsVolatile returns the function that was last given to [Workspace.SetVolatile]. Until then, no file is volatile.
func (w *Workspace) IsVolatile() func(path string) bool {
	if given := w.isVolatile.Load(); given != nil {
		return *given
	}
	return func(string) bool { return false }
}

// SetVolatile leaves files that change by themselves out of every later fingerprint and restore. The scans still list them.
func (w *Workspace) SetVolatile(isVolatile func(path string) bool) { w.isVolatile.Store(&isVolatile) }

func filesOf(seen []scannedFile) Files {
	files := make(Files, len(seen))
	for i, file := range seen {
		files[i] = file.File
	}
	return files
}

// scanPaths returns the files that exist at the sorted paths. A file that is in fresh is not read again, so fresh must be up to date.
func (w *Workspace) scanPaths(ctx context.Context, paths []string, fresh []scannedFile) ([]scannedFile, error) {
	files := make([]scannedFile, len(paths))
	var unread []scannedFile
	for i, path := range paths {
		for len(fresh) > 0 && fresh[0].Path < path {
			fresh = fresh[1:]
		}
		if len(fresh) > 0 && fresh[0].Path == path && fresh[0].Exists() {
			files[i] = fresh[0]
			// The old string would keep the whole of the last listing in memory.
			files[i].Path = path
		} else {
			unread = append(unread, scannedFile{File: File{Path: path}})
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
	return slices.DeleteFunc(files, func(f scannedFile) bool { return !f.Exists() }), nil
}

// refresh brings files up to date in place. A file that is gone loses its mode. So does every file that is reached after ctx has ended.
func (w *Workspace) refresh(ctx context.Context, files []scannedFile) {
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

// ScanFile returns one file as it is now, with its permissions. If there is none, the file has only its path.
func (w *Workspace) ScanFile(ctx context.Context, path string) (File, fs.FileMode) {
	file := scannedFile{File: File{Path: path}}
	w.refreshOne(ctx, &file)
	return file.File, file.permissions
}

func (w *Workspace) refreshOne(ctx context.Context, file *scannedFile) {
	err := w.hashIfChanged(ctx, file)
	if err == nil {
		return
	}
	*file = scannedFile{File: File{Path: file.Path}}
	isGone := errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR)
	if !isGone && ctx.Err() == nil {
		file.Mode = ModeFile
		file.Hash = BlobHash(w.unreadable(file.Path))
	}
}

func (w *Workspace) hashIfChanged(ctx context.Context, file *scannedFile) error {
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
