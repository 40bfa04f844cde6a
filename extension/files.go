package extension

import (
	"context"
	"errors"
	"io"
	"io/fs"
	"os"
	"time"

	"pi-goal/audit"
	"pi-goal/goal"
	"pi-goal/internal/hashes"
	"pi-goal/internal/secret"
	"pi-goal/internal/workspace"
	"pi-goal/internal/workspace/scratch"
	"pi-goal/internal/workspace/store"
	"pi-goal/view/screen"
)

// files is all that the plugin needs of a workspace. Packages workspace, store and scratch document the methods.
type files interface {
	audit.Workspace
	audit.Repository
	audit.Copier
	KeepSecrets(ctx context.Context) (id string)
	Masker(ctx context.Context, id string) *secret.Masker
	RemoveCopy()
	RemoveAbandonedCopies()
	SetVolatile(isVolatile func(path string) bool)
	Tracked(ctx context.Context, matches func(path string) bool) ([]string, error)
	Checkpoint(ctx context.Context, previous hashes.Kept, now workspace.Snapshot) (workspace.Baseline, error)
	IsKept(ctx context.Context, id hashes.Kept) bool
	Between(ctx context.Context, fromID, toID hashes.Kept) ([]workspace.Change, error)
	ChangesTo(ctx context.Context, fromID hashes.Kept, to workspace.Snapshot) ([]workspace.Change, error)
	Patch(ctx context.Context, out io.Writer, fromID, toID hashes.Kept) (leftOut []string, err error)
	Stat(ctx context.Context, out io.Writer, fromID, toID hashes.Kept) (leftOut []string, err error)
	CompareWithHead(ctx context.Context, g *goal.Goal, choice goal.OutsideChoice) (audit.CommitState, error)
	OnlyStaged(ctx context.Context, paths []string) map[string][]byte
	BroughtIn(ctx context.Context, start hashes.Commit, after time.Time) workspace.Versions
	CommittedBetween(ctx context.Context, start, head hashes.Commit) ([]string, error)
	HandOut(extension, content string) (path string, err error)
	Log(ctx context.Context, start, end hashes.Commit) []string
	MessagesSince(ctx context.Context, start hashes.Commit) []string
	PlanRestore(ctx context.Context, id hashes.Kept) (store.RestorePlan, error)
	Restore(ctx context.Context, plan store.RestorePlan) (left []string, err error)
	StartOf(ctx context.Context, ref string) (hashes.Commit, error)
	KeepCommit(ctx context.Context, commit hashes.Commit, pins []string) (workspace.Baseline, error)
}

// diskFiles is a real workspace, with its store, its history and its copy.
type diskFiles struct {
	*store.Store
	workspace.Repository
	*scratch.Scratch
}

func (d diskFiles) CompareWithHead(ctx context.Context, g *goal.Goal, choice goal.OutsideChoice) (audit.CommitState, error) {
	return audit.CompareWithHead(ctx, d.Store, g, choice)
}

func openFiles(dir, ownFile string) files {
	w := workspace.Open(dir, ownFile)
	return diskFiles{store.Of(w), w.Repository(), scratch.Of(w.Folder)}
}

type workspaceKey struct{ dir, sessionFile string }

// workspaceOf returns the workspace of a folder, which is the same one each time.
func (p *plugin) workspaceOf(dir string) files {
	key := workspaceKey{dir: dir, sessionFile: p.branch.opened.File}
	if p.workspaces[key] == nil {
		p.workspaces[key] = p.workspace(dir, p.branch.opened.File)
	}
	return p.workspaces[key]
}

// updateVolatileFiles tells the goal's workspace which files change by themselves. Call it whenever the contract may have changed.
func (p *plugin) updateVolatileFiles() {
	if g := p.goalOfFiles(); g != nil {
		p.setVolatile(g.Origin.Dir, g.Volatility())
	}
}

func (p *plugin) setVolatile(dir string, volatile goal.Volatility) {
	files := p.workspaceOf(dir)
	files.SetVolatile(audit.Volatile(files, volatile))
}

// removeCopies removes the copies in which trials ran. That can take seconds, and nothing waits for it.
func (p *plugin) removeCopies() {
	for _, files := range p.workspaces {
		p.spawn(files.RemoveCopy)
	}
}

// wrongFolder returns nil unless the goal's session has been taken to another workspace.
func (p *plugin) wrongFolder() *screen.WrongFolder {
	g := p.goalOfFiles()
	here := p.branch.opened.Dir
	if g == nil || here == "" || here == g.Origin.Dir {
		return nil
	}
	if p.workspaceOf(here).Root() == p.workspaceOf(g.Origin.Dir).Root() {
		return nil
	}
	_, err := os.Stat(g.Origin.Dir)
	return &screen.WrongFolder{Goal: g.Origin.Dir, Here: here, IsGone: errors.Is(err, fs.ErrNotExist)}
}

// wrongWorkspace refuses to work on such a goal.
func (p *plugin) wrongWorkspace() error {
	if wrong := p.wrongFolder(); wrong != nil {
		return wrong.Refusal()
	}
	return nil
}
