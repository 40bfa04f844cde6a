package workspace

import (
	"context"
	"os"
	"path/filepath"
	"time"
)

// A commit stays in the store while a ref that is younger than keepFor leads to it.

func isLongUnused(modified time.Time) bool { return time.Since(modified) > keepFor }

func (w *Workspace) refsFolder() string { return filepath.Join(w.store, "refs", "baselines") }

// markUsed gives a commit another keepFor. id must be complete. A store that cannot be written can still be read.
func (w *Workspace) markUsed(id string) {
	_ = writeAtomically(filepath.Join(w.refsFolder(), "used-"+id), id+"\n")
}

// expire removes the commits that nobody has used for keepFor, with the contents that only they hold.
func (w *Workspace) expire(ctx context.Context) {
	before, _ := os.ReadDir(w.refsFolder())
	removeMatching(w.refsFolder(), "*", isLongUnused)
	after, _ := os.ReadDir(w.refsFolder())
	if len(after) >= len(before) {
		return
	}
	// What another plugin is writing at this moment has no ref yet, so young objects stay.
	const grace = "1.hour.ago"
	if w.storeGit(ctx, w.store, "repack", "-q", "-n", "-d", "-A", "--no-write-bitmap-index", "--window=0", "--unpack-unreachable="+grace).Run() == nil {
		_ = w.storeGit(ctx, w.store, "prune", "--expire="+grace).Run()
	}
}
