// Package scratch keeps a disposable copy of a workspace. An audit runs tests there, with some files swapped for
// their originals, so that the user's own files are never touched.
package scratch

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"sync"
	"time"

	"pi-goal/internal/workspace"
)

// A Replacement is one way in which the copy is to differ from the workspace.
type Replacement struct {
	Path    string
	Mode    uint32 // as in [workspace.File]; zero removes the file
	Content []byte
}

// A Copy is the workspace's scratch copy, with its ignored files
// and its repository. Nothing in it leads back to the workspace.
type Copy struct {
	// Root is the copy's absolute path.
	Root string
	// NewerIgnored lists the ignored files that were written after the time given to [Scratch.PrepareCopy].
	NewerIgnored []string

	relocator relocator
}

// Relocate returns text with the copy's path wherever it has the workspace's.
func (c Copy) Relocate(text string) string {
	return string(relocate([]byte(text), c.relocator.moves...))
}

// A Scratch manages the copy of one workspace. There is at most one copy at a time.
type Scratch struct {
	source *workspace.Folder

	mu     sync.Mutex // A cancelled update may still be ending as the next begins.
	dir    string     // holds the copy; empty if there is none
	mirror *mirror
}

// Of returns the scratch space of a workspace. It writes nothing.
func Of(source *workspace.Folder) *Scratch { return &Scratch{source: source} }

// PrepareCopy brings the copy up to date with the workspace, making it if need
// be, and then makes the replacements. It undoes whatever earlier commands changed in the copy.
// now is the latest scan. The copy is valid until the next call.
func (s *Scratch) PrepareCopy(ctx context.Context, now workspace.Snapshot, replacements []Replacement, since time.Time) (Copy, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.dir == "" {
		if err := s.makeFolder(); err != nil {
			return Copy{}, err
		}
	}
	s.mirror.relocator = s.mirror.relocator.forFiles(now.Files)
	newer, err := s.mirror.update(ctx, since)
	if err == nil {
		err = s.mirror.replace(replacements)
	}
	if err != nil {
		if ctx.Err() == nil {
			// The failure may be a full disk, so the partial copy is removed.
			s.remove()
		}
		return Copy{}, err
	}
	// Build tools go by modification times. The project's files must look newer than any output
	// that was copied, which may have been built from other code or for another folder.
	touched := time.Now()
	for _, file := range now.Files {
		s.mirror.touch(file.Path, touched)
	}
	result := Copy{Root: s.mirror.to, relocator: s.mirror.relocator}
	for _, name := range newer {
		if !now.Has(name) {
			result.NewerIgnored = append(result.NewerIgnored, name)
		}
	}
	return result, nil
}

func (s *Scratch) makeFolder() error {
	locations, lastSuits := locationsFor(s.source)
	if !lastSuits {
		return errNoLocation
	}
	s.RemoveAbandonedCopies()
	dir, err := locations[len(locations)-1].newFolder()
	if err != nil {
		return err
	}
	s.dir = dir
	// Some tests expect their project's folder to have its usual name.
	s.mirror = newMirror(s.source, filepath.Join(dir, path.Base(filepath.ToSlash(s.source.Root()))))
	return nil
}

// RemoveCopy removes the copy, if there is one.
func (s *Scratch) RemoveCopy() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.remove()
}

func (s *Scratch) remove() {
	if s.dir != "" {
		// If this fails, a later plugin removes the copy as abandoned.
		_ = forceRemove(s.dir)
	}
	s.dir = ""
	s.mirror = nil
}

// RemoveAbandonedCopies removes the copies of plugins that have ended.
func (s *Scratch) RemoveAbandonedCopies() {
	// A location that does not suit this workspace may have suited another.
	locations, _ := locationsFor(s.source)
	for _, l := range locations {
		l.removeAbandoned()
	}
}

// forceRemove removes a tree inside the copy, even if a test has made folders in it read-only. It follows no link.
func forceRemove(top string) error {
	err := os.RemoveAll(top)
	if !errors.Is(err, fs.ErrPermission) {
		return err
	}
	_ = filepath.WalkDir(top, func(name string, entry fs.DirEntry, _ error) error {
		if entry != nil && entry.IsDir() {
			_ = os.Chmod(name, 0o700)
		}
		return nil
	})
	return os.RemoveAll(top)
}
