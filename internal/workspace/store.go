package workspace

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"time"
)

const (
	// keepFor is how long a store, and each commit in it, outlives its last use.
	keepFor = 30 * 24 * time.Hour
	// abandonedAfter is the age at which a half-written file cannot be another plugin's work in progress.
	abandonedAfter = time.Hour
)

// storeFiles, with storeFolders, is all that git needs to accept a folder as an empty repository.
var (
	storeFolders = []string{"objects/pack", "refs/baselines"}
	storeFiles   = map[string]string{
		"HEAD":   "ref: refs/heads/none\n",
		"config": "[core]\n\trepositoryformatversion = 1\n\tbare = true\n[extensions]\n\tobjectformat = sha256\n",
	}
)

// storeTrouble names the store as the cause of err, without the local path that err may hold.
func storeTrouble(err error) error {
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathErr.Err
	}
	return fmt.Errorf("pi-goal's folder in your cache cannot be used (%w); it may be full or read-only", err)
}

// ensureStore marks the store as in use, and makes whatever part of it is
// missing, as after a cache cleaner has been through. What is left is kept.
func (w *Workspace) ensureStore() error {
	if w.cacheErr != nil {
		return storeTrouble(w.cacheErr)
	}
	for _, folder := range storeFolders {
		if err := os.MkdirAll(filepath.Join(w.store, folder), 0o700); err != nil {
			return storeTrouble(err)
		}
	}
	for name, content := range storeFiles {
		path := filepath.Join(w.store, name)
		if info, err := os.Stat(path); err == nil && info.Size() > 0 {
			continue
		}
		if err := writeAtomically(path, content); err != nil {
			return storeTrouble(err)
		}
	}
	// A store that cannot be written can still be read.
	now := time.Now()
	_ = os.Chtimes(w.store, now, now)
	return nil
}

// writeAtomically writes a file aside and renames it, so that another plugin never sees half of it.
func writeAtomically(path, content string) error {
	aside, err := os.CreateTemp(filepath.Dir(path), "tmp_")
	if err != nil {
		return err
	}
	defer os.Remove(aside.Name())
	_, err = aside.WriteString(content)
	if err := errors.Join(err, aside.Close()); err != nil {
		return err
	}
	return os.Rename(aside.Name(), path)
}

// tidyCache removes what is long unused, and what a crash left in this store. It may fail freely.
func (w *Workspace) tidyCache(ctx context.Context) {
	removeMatching(filepath.Dir(w.store), "*", isLongUnused)
	w.removeAbandonedCopies()
	w.removeHalfWritten(func(modified time.Time) bool { return time.Since(modified) > abandonedAfter })
	w.expire(ctx)
}

func (w *Workspace) removeHalfWritten(shouldGo func(modified time.Time) bool) {
	removeMatching(filepath.Join(w.store, "objects", "pack"), "tmp_*", shouldGo)
	removeMatching(w.store, "fast_import_crash_*", shouldGo)
}

func removeMatching(dir, pattern string, shouldGo func(modified time.Time) bool) {
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		matches, _ := filepath.Match(pattern, entry.Name())
		info, err := entry.Info()
		if matches && err == nil && shouldGo(info.ModTime()) {
			_ = os.RemoveAll(filepath.Join(dir, entry.Name()))
		}
	}
}
