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
	Items map[string]goal.Item
	// Drafted holds the IDs of those that the worker proposed, and the user accepted.
	Drafted  []string
	Findings []findings.Finding
	Earlier  Earlier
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
	Rules             []NamedFile // the project's rules for agents
	Changes           []Change    // the most important first

	Files   Files
	History History
}

// Earlier is what the evaluator is told of the last ruling on the same subject. It is zero if there is none.
type Earlier struct {
	goal.EarlierRuling
	// Unmet says what that ruling, and any audit since, left unmet.
	Unmet []Objection
	// Changes is the diff since that ruling. It is nil if that is not known, and empty if no file has changed.
	Changes []Change
}

// An Objection is one thing that the worker was told to put right.
type Objection struct {
	ID   string // of the requirement or the finding; empty for a fault that code has found
	Text string
}

// An Exhibit is one piece of evidence. The dossier numbers them from E1, in order.
type Exhibit struct {
	Heading string // one line: whose command it is, and how it ended
	Output  string // the useful part of the output
	Whole   string // all of the stored output, if that is more than Output
}

// A NamedFile is a file as it was when the goal was set.
type NamedFile struct{ Path, Text string }

// A Change is one file of the diff.
type Change struct {
	Path string
	// Kind completes "The file was", as "added" does.
	Kind string
	// Patch is empty for a file that is only listed.
	Patch string
	// IsCode says that every line of the patch must be put before the evaluator. Any other patch is cut to fit.
	IsCode bool
	// Lines counts the added and removed lines.
	Lines int
	// IsPartial says that Patch lacks some of them.
	IsPartial bool
}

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
	// Progress is told when a conversation begins, if there are several.
	Progress func(doing string)
}

// ErrOutage marks a failure of the model's provider, as opposed to one of the model.
var ErrOutage = errors.New("its provider failed")
