// Package audit gathers the evidence on a task or a goal, and has an evaluator
// model rule on it. It returns events and stores nothing.
package audit

import (
	"context"
	"encoding/json"
	"time"

	"pi-goal/goal"
	"pi-goal/internal/schema"
	"pi-goal/internal/workspace"
)

// An Auditor carries out one verification or one audit. Its methods return an
// error only if they were cancelled or the host failed: then nothing is known.
type Auditor struct {
	Goal      *goal.Goal // a clone, which the auditor may change
	Workspace Workspace
	Host      Host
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

// A Model is one that the host can ask.
type Model struct {
	Name      string `json:"name"`
	Window    int    `json:"window"` // tokens
	MaxOutput int    `json:"maxOutput"`
	Priced    bool   `json:"priced"`
}

// A Request is one turn of the evaluator, in a context of its own.
type Request struct {
	Model     string        `json:"model"`
	System    string        `json:"system"`
	Messages  []Message     `json:"messages"`
	Tools     []schema.Tool `json:"tools"`
	MaxOutput int           `json:"maxOutput"`
}

// A Message is user text, a tool's result (with Call), or an earlier reply (with Raw).
type Message struct {
	Text    string          `json:"text,omitempty"`
	Call    *ToolCall       `json:"call,omitempty"`
	IsError bool            `json:"isError,omitempty"`
	Raw     json.RawMessage `json:"raw,omitempty"`
}

// A ToolCall is a model's call of a tool.
type ToolCall struct {
	ID        string          `json:"id"`
	Name      string          `json:"name"`
	Arguments json.RawMessage `json:"arguments,omitempty"`
}

// A Reply is a model's answer.
type Reply struct {
	Text  string          `json:"text"`
	Calls []ToolCall      `json:"calls"`
	Error string          `json:"error,omitempty"` // the provider's
	Raw   json.RawMessage `json:"raw"`             // the host's own form, handed back in later turns
	// Tokens and Cost are what the host recorded for this reply.
	Tokens int64   `json:"tokens"`
	Cost   float64 `json:"cost"`
}

// Talk sums up the session since the goal was set.
type Talk struct {
	UserMessages []string `json:"userMessages"`
	LastReply    string   `json:"lastReply"`
	Calls        int      `json:"calls"`
	OtherCalls   int      `json:"otherCalls"` // of tools other than goal
}

// A PastCall is one of the worker's tool calls as the host recorded it.
type PastCall struct {
	Name      string `json:"name"`
	Arguments string `json:"arguments"`
	Result    string `json:"result"`
	IsError   bool   `json:"isError"`
}
