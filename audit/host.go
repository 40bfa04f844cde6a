package audit

import (
	"context"

	"pi-goal/audit/evaluator"
	"pi-goal/goal"
	"pi-goal/internal/project"
)

// This file defines what an audit needs from the host. Its types are sent as JSON, so changing them changes the protocol.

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
