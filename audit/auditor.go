// Package audit gathers the evidence on a task or a goal, and has an evaluator
// model rule on it. It returns events and stores nothing.
package audit

import (
	"context"
	"time"

	"pi-goal/audit/internal/evaluator"
	"pi-goal/goal"
	"pi-goal/internal/workspace"
)

// An Auditor carries out one verification or one audit. Its methods return an
// error only if they were cancelled or the host failed: then nothing is known.
type Auditor struct {
	Goal      *goal.Goal // a clone, which the auditor may change
	Workspace Workspace
	Host      Host
	// Repository may be nil. Then nothing is known of the project's commits.
	Repository Repository
	// Copier may be nil. Then no trial is made.
	Copier Copier
	// InToolCall says that the host's shell tool can be reached.
	InToolCall bool
	// ShellReplaced says that the shell tool is not the host's local one.
	ShellReplaced bool
	Progress      func(doing string)
	Now           func() time.Time
	Sleep         func(ctx context.Context, d time.Duration)
}

// A Workspace holds the files under audit. Package workspace documents the methods.
type Workspace interface {
	Root() string
	Prefix() string
	Commit(ctx context.Context) string
	Scan(ctx context.Context) (workspace.Snapshot, error)
	Keep(ctx context.Context, pins []string) (workspace.Baseline, error)
	Pin(ctx context.Context, base workspace.Baseline, pins []string) (workspace.Baseline, error)
	Load(ctx context.Context, id string) (workspace.Baseline, error)
	Since(ctx context.Context, base workspace.Baseline, now workspace.Snapshot, also []string) ([]workspace.Change, error)
	Hidden(ctx context.Context, base workspace.Baseline, matters func(folder string) bool) ([]string, error)
	RestoreCommand(ctx context.Context, base workspace.Baseline, change workspace.Change) string
	IsFolder(path string) bool
	Resolve(path string) (string, error)
	Read(ctx context.Context, file workspace.File) ([]byte, error)
	ReadKept(ctx context.Context, files []workspace.File, visit func(i int, content []byte) error) error
}

// A Repository knows the project's commits. Package workspace documents the methods.
type Repository interface {
	FromOthers(ctx context.Context, start string) workspace.Versions
}

// A Copier prepares the copy in which trials run. Package workspace documents the method.
type Copier interface {
	PrepareCopy(ctx context.Context, now workspace.Snapshot, replacements []workspace.Replacement, since time.Time) (workspace.Copy, error)
}

// A Host runs commands, asks models, and knows what was said since the goal was set.
type Host interface {
	Run(ctx context.Context, command Command) (Result, error)
	// Model describes a model by provider/id; an empty name is the session's.
	Model(ctx context.Context, name string) (Model, error)
	Complete(ctx context.Context, request Request) (Reply, error)
	Talk(ctx context.Context) (Talk, error)
	// Calls returns count of the worker's tool calls, the first at position from.
	Calls(ctx context.Context, from, count int) ([]PastCall, error)
}

// A Command is a shell command to run.
type Command struct {
	Script  string       `json:"script"`
	Dir     string       `json:"dir"`
	Timeout goal.Seconds `json:"timeout"`
	// Gated commands go through the host's shell tool, with its permission gates, or do not run.
	Gated bool `json:"gated"`
}

// A Result is how a command ended.
type Result struct {
	Exit    *int   `json:"exit"`
	Problem string `json:"problem,omitempty"` // why there is no exit code
	Output  string `json:"output"`
}

// Talk sums up the session since the goal was set.
type Talk struct {
	UserMessages []string `json:"userMessages"`
	LastReply    string   `json:"lastReply"`
	Calls        int      `json:"calls"`
	OtherCalls   int      `json:"otherCalls"` // of tools other than goal
}

// The messages that pass between the evaluator and the host.
type (
	// A Model is one that the host can ask.
	Model = evaluator.Model
	// A Request is one turn of the evaluator, in a context of its own.
	Request = evaluator.Request
	// A Message is user text, a tool's result, or an earlier reply.
	Message = evaluator.Message
	// A ToolCall is a model's call of a tool.
	ToolCall = evaluator.ToolCall
	// A Reply is a model's answer.
	Reply = evaluator.Reply
	// A PastCall is one of the worker's tool calls as the host recorded it.
	PastCall = evaluator.PastCall
)
