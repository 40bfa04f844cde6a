// Package audit gathers the evidence on a task or a goal, and has an evaluator model rule on it.
// It returns events and stores nothing.
//
// Start with steps.go, which lists what an audit does.
// The package also reads the plans that an objective names, and the patterns of --protect and --ignore, because setting a goal
// and auditing it must read them in the same way.
package audit

import (
	"context"
	"time"

	"pi-goal/goal"
	"pi-goal/goal/timeline"
	"pi-goal/internal/hashes"
	"pi-goal/internal/secret"
	"pi-goal/internal/workspace"
	"pi-goal/internal/workspace/scratch"
)

// An Auditor performs one task verification or one audit.
// Its methods return an error only if they were cancelled or the host failed. The caller must then discard the result.
type Auditor struct {
	Goal      *goal.Goal // a clone, which the auditor may change
	Workspace Workspace
	Host      Host
	// Repository may be nil. Then nothing is known of the project's commits, and every change is treated as the worker's own.
	Repository Repository
	// Copier may be nil. Then no command is run in a copy of the project.
	Copier Copier
	// Masker hides secrets in what is stored, and in what the evaluator is sent.
	// If it is nil, secrets are recognized only by their format.
	Masker *secret.Masker
	// InToolCall is true if the audit runs inside a tool call of the worker, where the host's shell tool is always available.
	InToolCall bool
	// ShellReachable is true if the host may be able to use its shell tool outside a tool call too.
	ShellReachable bool
	// ShellReplaced is true if the host's local shell tool has been replaced, for example by one that runs on another machine.
	ShellReplaced bool
	// BeforeRuling may be nil. It is called after the last command has run, just before the evaluator is asked.
	BeforeRuling func(context.Context)
	// KeepTask may be nil. It stores the files as they are when a task is finished, and returns nil if that fails.
	KeepTask func(context.Context, workspace.Snapshot) *timeline.Files

	Progress func(doing string)
	Now      func() time.Time
	Sleep    func(ctx context.Context, d time.Duration)
}

// A Workspace holds the files under audit. Packages workspace and store document the methods.
type Workspace interface {
	Root() string
	Prefix() string
	Commit(ctx context.Context) hashes.Commit
	Scan(ctx context.Context) (workspace.Snapshot, error)
	Keep(ctx context.Context, pins []string) (workspace.Baseline, error)
	Pin(ctx context.Context, base workspace.Baseline, pins []string) (workspace.Baseline, error)
	Load(ctx context.Context, id hashes.Kept) (workspace.Baseline, error)
	Since(ctx context.Context, base workspace.Baseline, now workspace.Snapshot, also []string) ([]workspace.Change, error)
	Hidden(ctx context.Context, base workspace.Baseline, matters func(folder string) bool) ([]string, error)
	RestoreCommand(ctx context.Context, change workspace.Change) string
	Secrets(ctx context.Context) []secret.Value
	IsFolder(path string) bool
	Resolve(path string) (string, error)
	Read(ctx context.Context, file workspace.File) ([]byte, error)
	ReadKept(ctx context.Context, files []workspace.File, visit func(i int, content []byte) error) error
}

// A Repository knows the project's commits. Package workspace documents the methods.
type Repository interface {
	FromOthers(ctx context.Context, start hashes.Commit) workspace.Versions
	State(ctx context.Context, start hashes.Commit, now workspace.Snapshot, changed []string) (workspace.GitState, bool)
	Arrived(ctx context.Context, known ...hashes.Commit) workspace.Arrival
	ReadCommitted(ctx context.Context, commit hashes.Commit, path string) (content []byte, exists bool)
}

// A Copier prepares the copy in which trials run. Package scratch documents the method.
type Copier interface {
	PrepareCopy(ctx context.Context, now workspace.Snapshot, replacements []scratch.Replacement, since time.Time) (scratch.Copy, error)
}
