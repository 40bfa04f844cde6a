// Package audit gathers the evidence on a task or a goal, and has an evaluator
// model rule on it. It returns events and stores nothing.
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

// An Auditor carries out one verification or one audit. Its methods return an
// error only if they were cancelled or the host failed: then nothing is known.
type Auditor struct {
	Goal      *goal.Goal // a clone, which the auditor may change
	Workspace Workspace
	Host      Host
	// Repository may be nil. Then nothing is known of the project's commits.
	Repository Repository
	// Arrivals may be nil. Then every change is taken for the worker's own.
	Arrivals Arrivals
	// Copier may be nil. Then no trial is made.
	Copier Copier
	// Masker hides secrets in what is stored, and in what the evaluator is sent. If it is nil, only their shapes are known.
	Masker *secret.Masker
	// InToolCall says that the worker has asked, so that the host's shell tool can be reached.
	InToolCall bool
	// ShellReachable says that the host may reach that tool even outside a tool call.
	ShellReachable bool
	// ShellReplaced says that the shell tool is not the host's local one.
	ShellReplaced bool
	// BeforeRuling may be nil. It is called when the files are as the evaluator will see them.
	BeforeRuling func(context.Context)
	// KeepTask may be nil. It keeps the files with which a task is done, and returns nil if it cannot.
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

// Arrivals knows the commits that others have brought. Package workspace documents the methods.
type Arrivals interface {
	Arrived(ctx context.Context, known ...hashes.Commit) workspace.Arrival
	ReadCommitted(ctx context.Context, commit hashes.Commit, path string) (content []byte, exists bool)
}

// A Copier prepares the copy in which trials run. Package scratch documents the method.
type Copier interface {
	PrepareCopy(ctx context.Context, now workspace.Snapshot, replacements []scratch.Replacement, since time.Time) (scratch.Copy, error)
}

// A Host runs commands, asks models, and knows what was said since the goal was set.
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
	// Gated commands go through the host's shell tool, with its permission gates, or do not run.
	Gated bool `json:"gated"`
	// Bare is Script with its variables set apart. A host that runs this instead shows its gates only the command.
	Bare project.Invocation `json:"bare"`
	// Prompts are what a runner prints when it waits for changes. The host should then end the command.
	Prompts []string `json:"prompts,omitempty"`
}

// A Result is how a command ended.
type Result struct {
	Exit    *int   `json:"exit"`
	Problem string `json:"problem,omitempty"` // why there is no exit code
	Output  string `json:"output"`

	// A host may leave out all that follows.

	// Cut says that the beginning of the output is missing. File may then name a local file that has all of it.
	Cut  bool   `json:"cut,omitempty"`
	File string `json:"file,omitempty"`
	// Filtered is the output as another extension has changed it. Only that may be stored or shown.
	Filtered *string `json:"filtered,omitempty"`
	// Waiting says that the command was ended at one of its prompts.
	Waiting bool `json:"waiting,omitempty"`
	// Refused says that a gate or the user did not let the command begin.
	Refused bool `json:"refused,omitempty"`
	// Unreachable says that the shell tool needs a tool call after all.
	Unreachable bool `json:"unreachable,omitempty"`
	// Seconds is how long the command ran, without any wait for permission.
	Seconds float64 `json:"seconds,omitempty"`
}

// Talk sums up the session since the goal was set.
type Talk struct {
	UserMessages []string `json:"userMessages"`
	LastReply    string   `json:"lastReply"`
	Calls        int      `json:"calls"`
	OtherCalls   int      `json:"otherCalls"` // of tools other than goal

	// A host may leave out all that follows.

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
	// A host that gives them numbers [Host.Calls] in the same way.
	Steps       int `json:"steps,omitempty"`
	StepsBefore int `json:"stepsBefore,omitempty"`
}

func (t Talk) mayHaveChangedThings() bool { return t.OtherCalls > t.ReadingCalls }
