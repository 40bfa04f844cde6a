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

	"pi-goal/audit/evaluator"
	"pi-goal/goal"
	"pi-goal/goal/timeline"
	"pi-goal/internal/hashes"
	"pi-goal/internal/project"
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
	// Repository may be nil. Then nothing is known of the project's commits.
	Repository Repository
	// Arrivals may be nil. Then every change is treated as the worker's own.
	Arrivals Arrivals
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
	RestoreCommand(ctx context.Context, base workspace.Baseline, change workspace.Change) string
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
}

// Arrivals finds the commits that other people have added. Package workspace documents the methods.
type Arrivals interface {
	Arrived(ctx context.Context, known ...hashes.Commit) workspace.Arrival
	ReadCommitted(ctx context.Context, commit hashes.Commit, path string) (content []byte, exists bool)
}

// A Copier prepares the copy in which trials run. Package scratch documents the method.
type Copier interface {
	PrepareCopy(ctx context.Context, now workspace.Snapshot, replacements []scratch.Replacement, since time.Time) (scratch.Copy, error)
}

// A Host runs commands, sends requests to models, and gives access to the session's history.
type Host interface {
	Run(ctx context.Context, command Command) (Result, error)
	// Model describes a model by provider/id; an empty name is the session's.
	Model(ctx context.Context, name string) (evaluator.Model, error)
	Complete(ctx context.Context, request evaluator.Request) (evaluator.Reply, error)
	Talk(ctx context.Context) (Talk, error)
	// Calls returns count steps of the history, the first at position from.
	Calls(ctx context.Context, from, count int) ([]evaluator.PastCall, error)
}

// A Command is a shell command to run.
type Command struct {
	Script  string       `json:"script"`
	Dir     string       `json:"dir"`
	Timeout goal.Seconds `json:"timeout"`
	// A gated command must run through the host's shell tool, so that its permission checks apply, or else not at all.
	Gated bool `json:"gated"`
	// Bare is Script with the environment variables kept separate.
	// A host may run it instead, so that its permission checks see only the command.
	Bare project.Invocation `json:"bare"`
	// Prompts are what a runner prints when it waits for changes. The host should then end the command.
	Prompts []string `json:"prompts,omitempty"`
}

// A Result is how a command ended.
type Result struct {
	Exit    *int   `json:"exit"`
	Problem string `json:"problem,omitempty"` // why there is no exit code
	Output  string `json:"output"`

	// The remaining fields are optional for a host.

	// Cut says that the beginning of the output is missing. File may then name a local file that has all of it.
	Cut  bool   `json:"cut,omitempty"`
	File string `json:"file,omitempty"`
	// Filtered is the output after another extension changed it. If it is set, only this version may be stored or shown.
	Filtered *string `json:"filtered,omitempty"`
	// Waiting says that the command was ended at one of its prompts.
	Waiting bool `json:"waiting,omitempty"`
	// Refused says that a permission check or the user prevented the command from starting.
	Refused bool `json:"refused,omitempty"`
	// Unreachable says that the shell tool turned out to be unavailable outside a tool call.
	Unreachable bool `json:"unreachable,omitempty"`
	// Seconds is how long the command ran, without any wait for permission.
	Seconds float64 `json:"seconds,omitempty"`
}

// Talk summarizes the session since the goal was set.
type Talk struct {
	UserMessages []string `json:"userMessages"`
	LastReply    string   `json:"lastReply"`
	Calls        int      `json:"calls"`
	OtherCalls   int      `json:"otherCalls"` // of tools other than goal

	// The remaining fields are optional for a host.

	// ReadingCalls counts those of OtherCalls that can only read files.
	ReadingCalls int `json:"readingCalls,omitempty"`
	// ExtensionMessages were sent by other extensions, though the host stores them as the user's.
	ExtensionMessages []string `json:"extensionMessages,omitempty"`
	// Opening is the message that set the goal, with whatever was expanded or attached, and Images counts its images.
	Opening string `json:"opening,omitempty"`
	Images  int    `json:"images,omitempty"`
	// Prior holds the user's messages before the goal and the replies that they answer, the latest first.
	Prior []evaluator.PastMessage `json:"prior,omitempty"`
	// Steps counts the calls and messages of the whole branch, and StepsBefore those before the goal.
	// A host that provides them must use the same numbering in [Host.Calls].
	Steps       int `json:"steps,omitempty"`
	StepsBefore int `json:"stepsBefore,omitempty"`
}

func (t Talk) mayHaveChangedThings() bool { return t.OtherCalls > t.ReadingCalls }
