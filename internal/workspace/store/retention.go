package store

import (
	"context"
	"os"
	"path/filepath"
	"time"

	"pi-goal/internal/workspace/git"
)

const (
	// keepFor is how long a store, and each commit in it, outlives its last use.
	keepFor = 30 * 24 * time.Hour
	// abandonedAfter is the age at which a half-written file cannot be another plugin's work in progress.
	abandonedAfter = time.Hour
)

// A commit stays in the store while a ref that is younger than keepFor leads to it.

func isLongUnused(modified time.Time) bool { return time.Since(modified) > keepFor }

func (s *Store) refsFolder() string { return filepath.Join(s.dir, "refs", "baselines") }

// markUsed gives a commit another keepFor. id must be complete. A store that cannot be written can still be read.
func (s *Store) markUsed(id string) {
	_ = git.WriteAtomically(filepath.Join(s.refsFolder(), "used-"+id), id+"\n")
}

// expire removes the commits that nobody has used for keepFor, with the contents that only they hold.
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

// tidyCache removes what is long unused, and what a crash left in this store. It may fail freely.
func (s *Store) tidyCache(ctx context.Context) {
	removeMatching(filepath.Dir(s.dir), "*", isLongUnused)
	s.removeHalfWritten(func(modified time.Time) bool { return time.Since(modified) > abandonedAfter })
	s.expire(ctx)
}

func (s *Store) removeHalfWritten(shouldGo func(modified time.Time) bool) {
	removeMatching(filepath.Join(s.dir, "objects", "pack"), "tmp_*", shouldGo)
	removeMatching(s.dir, "fast_import_crash_*", shouldGo)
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
