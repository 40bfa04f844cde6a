// Package evaluator has a model rule on finished work. It writes the dossier,
// answers the model's read-only tools, and accepts only a valid verdict.
package evaluator

import (
	"context"
	"errors"
	"time"

	"pi-goal/audit/internal/findings"
	"pi-goal/goal"
	"pi-goal/goal/ruling"
)

// An Input is everything that the evaluator is given.
type Input struct {
	// Task is the task under review, or empty for the audit of the whole goal.
	Task string
	// Background is the goal's objective, for the review of a task.
	Background   string
	Requirements []ruling.Requirement
	// Items holds those of Requirements that are items of a plan, by ID.
	Items    map[string]goal.Item
	Findings []findings.Finding
	// Earlier says what the last ruling, and any audit since, left unmet.
	Earlier []string
	// Opening is the message that set the goal, if it holds more than the objective. Images counts its images.
	Opening           string
	Images            int
	Prior             []PastMessage // the latest first
	ExtensionMessages []string
	Git               string   // lines on commits and uncommitted files
	Notices           []string // whole sentences, which are never cut
	UserMessages      []string
	Exchanges         []goal.Exchange // the worker's questions, whose replies are among UserMessages
	Evidence          []Exhibit
	Answer            string // the worker's answer; empty unless it is to be judged
	Named             []NamedFile
	Changes           []Change // the most important first

	Files   Files
	History History
}

// An Exhibit is one piece of evidence. The dossier numbers them from E1, in order.
type Exhibit struct {
	Heading string // one line: whose command it is, and how it ended
	Output  string // the useful part of the output
	Whole   string // all of the stored output, if that is more than Output
}

// A NamedFile is a file that the objective names, as it was when the goal was set.
type NamedFile struct{ Path, Text string }

// A Change is one file of the diff.
type Change struct {
	Path  string
	Kind  string // "added", "removed" or "changed"
	Patch string
}

// LeadingFiles is the number of changes in the first section of the diff. Later changes cannot take room from them.
const LeadingFiles = 12

// Files are what the evaluator may read. Paths are relative to the workspace's root.
type Files interface {
	// List returns the paths at or under a path that the evaluator gave.
	List(under string, changedOnly bool) ([]string, error)
	// Text returns a file as it is now, or as it was when the goal was set.
	// It returns [ErrNotText] for a file that exists but cannot be shown.
	Text(ctx context.Context, path string, original bool) (string, error)
}

// ErrNotText says that a file cannot be shown as lines.
var ErrNotText = errors.New("a binary, very large or unreadable file")

// History is what was done and said on the session's branch.
type History struct {
	Note      string // the worker's latest note for the audit
	LastReply string // empty if the worker has used another tool since
	// Steps counts the calls and messages, and StepsBefore those of them that came before the goal.
	Steps, StepsBefore int
	// Read returns count steps, the first at position from.
	Read func(ctx context.Context, from, count int) ([]PastCall, error)
}

// A Provider gives access to the model.
type Provider struct {
	Model Model
	// Complete makes one request. An error ends the conversation, and is returned as it is.
	Complete func(ctx context.Context, request Request) (Reply, error)
	Sleep    func(ctx context.Context, d time.Duration)
}

// ErrOutage marks a failure of the model's provider, as opposed to one of the model.
var ErrOutage = errors.New("its provider failed")

// Rule holds one conversation with the model, and returns its ruling on in.
// If the provider finds a request too long, it starts again with half the room.
func Rule(ctx context.Context, provider Provider, in *Input) (*ruling.Ruling, error) {
	const maxRestarts = 3
	room := roomOf(provider.Model, in)
	for restarts := 0; ; restarts++ {
		c, err := newConversation(provider, in, room)
		if err != nil {
			return nil, err
		}
		decision, err := c.run(ctx)
		if !errors.Is(err, errOverflow) || restarts == maxRestarts {
			return decision, err
		}
		room = c.size() / 2
	}
}
