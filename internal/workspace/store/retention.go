package store

import (
	"context"
	"os"
	"path/filepath"
	"time"

	"pi-goal/internal/hashes"
	"pi-goal/internal/workspace/git"
)

const (
	// retention is how long a store, and each commit in it, outlives its last use.
	retention = 30 * 24 * time.Hour
	// abandonedAfter is the age at which a half-written file cannot be another plugin's work in progress.
	abandonedAfter = time.Hour
)

// A commit stays in the store while a ref that was written within the retention leads to it.

func isLongUnused(modified time.Time) bool { return time.Since(modified) > retention }

func (s *Store) refsFolder() string { return filepath.Join(s.dir, "refs", "baselines") }

// markUsed restarts the retention of a commit, whose ID must be given in full.
// It ignores errors, so that a store which cannot be written can still be read.
func (s *Store) markUsed(id hashes.Kept) {
	_ = git.WriteAtomically(filepath.Join(s.refsFolder(), "used-"+string(id)), string(id)+"\n")
}

// expire removes the commits that nobody has used within the retention, with the contents that only they hold.
func (s *Store) expire(ctx context.Context) {
	before, _ := os.ReadDir(s.refsFolder())
	removeMatching(s.refsFolder(), "*", isLongUnused)
	after, _ := os.ReadDir(s.refsFolder())
	if len(after) >= len(before) {
		return
	}
	// What another plugin is writing at this moment has no ref yet, so young objects stay.
	const grace = "1.hour.ago"
	if s.git(ctx, "repack", "-q", "-n", "-d", "-A", "--no-write-bitmap-index", "--window=0", "--unpack-unreachable="+grace).Run() == nil {
		_ = s.git(ctx, "prune", "--expire="+grace).Run()
	}
}

// tidyCache removes what is long unused, and what a crash left in this store. It ignores errors, since nothing depends on it.
func (s *Store) tidyCache(ctx context.Context) {
	removeMatching(filepath.Dir(s.dir), "*", isLongUnused)
	s.removeHalfWritten(func(modified time.Time) bool { return time.Since(modified) > abandonedAfter })
	s.expire(ctx)
}

func (s *Store) removeHalfWritten(isStale func(modified time.Time) bool) {
	removeMatching(filepath.Join(s.dir, "objects", "pack"), "tmp_*", isStale)
	removeMatching(s.dir, "fast_import_crash_*", isStale)
}

func removeMatching(dir, pattern string, isStale func(modified time.Time) bool) {
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		matches, _ := filepath.Match(pattern, entry.Name())
		info, err := entry.Info()
		if matches && err == nil && isStale(info.ModTime()) {
			_ = os.RemoveAll(filepath.Join(dir, entry.Name()))
		}
	}
}
