package workspace

import (
	"context"
	"crypto/sha1"
	"crypto/sha256"
	"encoding/binary"
	"encoding/hex"
	"errors"
	"fmt"
	"hash"
	"io/fs"
	"os"
	"runtime"
	"slices"
	"strings"
	"sync"
	"syscall"

	"pi-goal/internal/workspace/stamp"
)

// Git's file modes.
const (
	ModeFile       = 0o100644
	ModeExecutable = 0o100755
	ModeLink       = 0o120000
	modeSubmodule  = 0o160000
)

// A File is one file's identity. Its zero value stands for no file.
type File struct {
	Path string
	Hash [sha256.Size]byte // of its stored form, as a git blob
	Mode uint32
}

// IsLink reports whether f is a symbolic link.
func (f File) IsLink() bool { return f.Mode == ModeLink }

// Exists reports whether f stands for a file.
func (f File) Exists() bool { return f.Mode != 0 }

// ID names the file's content in the store.
func (f File) ID() string { return hex.EncodeToString(f.Hash[:]) }

// FileOf returns the file whose content has the given ID in the store.
func FileOf(path string, mode uint32, id string) File {
	file := File{Path: path, Mode: mode}
	if hash, err := hex.DecodeString(id); err == nil {
		// A hash that is damaged shows as a change.
		copy(file.Hash[:], hash)
	}
	return file
}

// A Snapshot is the workspace at one moment.
type Snapshot struct {
	Fingerprint string
	Files       []File // sorted by path
}

// Find looks a file up by its path.
func (s Snapshot) Find(path string) (File, bool) {
	i, found := s.search(path)
	if !found {
		return File{}, false
	}
	return s.Files[i], true
}

// Holds reports whether there is a file at or under path.
func (s Snapshot) Holds(path string) bool {
	if _, found := s.search(path); found || path == "." {
		return len(s.Files) > 0
	}
	i, _ := s.search(path + "/")
	return i < len(s.Files) && Under(s.Files[i].Path, path)
}

func (s Snapshot) search(path string) (int, bool) {
	return slices.BinarySearchFunc(s.Files, path, func(f File, path string) int { return strings.Compare(f.Path, path) })
}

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

func filesOf(seen []seenFile) []File {
	files := make([]File, len(seen))
	for i, file := range seen {
		files[i] = file.File
	}
	return files
}

// Fingerprint hashes the paths, modes and contents of sorted files, but for the volatile ones and those of a file manager.
func Fingerprint(files []File, isVolatile func(path string) bool) string {
	digest := sha256.New()
	var line []byte
	for _, file := range files {
		if isVolatile(file.Path) {
			continue
		}
		line = append(line[:0], file.Path...)
		line = append(line, 0)
		line = binary.BigEndian.AppendUint16(line, uint16(file.Mode))
		line = append(line, file.Hash[:]...)
		digest.Write(line)
	}
	const fingerprintBytes = 16
	return hex.EncodeToString(digest.Sum(nil)[:fingerprintBytes])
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

// BlobHash returns the name that a repository with SHA-256 gives to a content, as the store does.
func BlobHash(content []byte) [sha256.Size]byte {
	return [sha256.Size]byte(hashAsBlob(sha256.New(), content))
}

func hashAsBlob(digest hash.Hash, content []byte) []byte {
	fmt.Fprintf(digest, "blob %d\x00", len(content))
	digest.Write(content)
	return digest.Sum(nil)
}

// SHA1Name returns the name that most repositories give to a content.
func SHA1Name(content []byte) string {
	return hex.EncodeToString(hashAsBlob(sha1.New(), content))
}

// isBlob reports whether id is git's name for content, in either of its hash functions.
func isBlob(id string, content []byte) bool {
	return id == SHA1Name(content) || id == File{Hash: BlobHash(content)}.ID()
}
