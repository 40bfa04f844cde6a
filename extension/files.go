package extension

import (
	"context"

	"pi-goal/audit"
	"pi-goal/internal/scratch"
	"pi-goal/internal/store"
	"pi-goal/internal/workspace"
)

// files is all that the plugin asks of a workspace.
type files interface {
	audit.Workspace
	audit.Repository
	audit.Arrivals
	audit.Copier
	RemoveCopy()
	RemoveAbandonedCopies()
	Disregard(isVolatile func(path string) bool)
	Tracked(ctx context.Context, matches func(path string) bool) ([]string, error)
	Checkpoint(ctx context.Context, previous string, now workspace.Snapshot) (workspace.Baseline, error)
	IsKept(ctx context.Context, id string) bool
	Between(ctx context.Context, fromID, toID string) ([]workspace.Change, error)
	ChangesTo(ctx context.Context, fromID string, to workspace.Snapshot) ([]workspace.Change, error)
	Patch(ctx context.Context, fromID, toID string) (patch string, leftOut []string, err error)
	PlanRestore(ctx context.Context, id string) (store.Restoration, error)
	Restore(ctx context.Context, plan store.Restoration) (left []string, err error)
	NoLongerIgnored(ctx context.Context, done store.Restoration) []string
	StartOf(ctx context.Context, ref string) (string, error)
	KeepCommit(ctx context.Context, commit string, pins []string) (workspace.Baseline, error)
}

// diskFiles is a real workspace, with its store, its history and its copy.
type diskFiles struct {
	*store.Store
	workspace.Repository
	*scratch.Scratch
}

func openFiles(dir, ownFile string) files {
	w := workspace.Open(dir, ownFile)
	return diskFiles{store.Of(w), w.Repository(), scratch.Of(w.Folder)}
}
