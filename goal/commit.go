package goal

import (
	"cmp"
	"time"

	"pi-goal/internal/hashes"
	"pi-goal/internal/refusal"
	"pi-goal/internal/text"
)

// This file holds /goal commit: one run in which the worker commits the files of a verified goal.

// Commits is what /goal commit has done since the goal was verified.
type Commits struct {
	// Request is the earliest request that is still open, and may be nil. It stays open until a check finds that only the goal's
	// files have been committed since. So asking for a commit again cannot hide a file that does not belong in it.
	Request *CommitRequested
	// Last is the latest result. It may be nil.
	Last *CommitChecked
	// Outside is the user's choice, which holds until the goal is opened again.
	Outside OutsideChoice

	isRunning bool
}

// An OutsideChoice is the user's answer on the files that have changed during the goal, but perhaps never in one of the worker's rounds.
// They may be the user's own, or come from a chat or a round that was cut off. Its values are stored.
type OutsideChoice string

// The choices.
const (
	OutsideUndecided OutsideChoice = "" // they are not committed, and the commit is no success without them
	OutsideIncluded  OutsideChoice = "included"
	OutsideLeftOut   OutsideChoice = "left_out"
)

// CommitRequested opens the run. The goal stays complete, whatever the run does to the files.
type CommitRequested struct {
	Head    hashes.Commit // before the run
	Hint    string
	Outside OutsideChoice
	// Shared lists the files to commit that may also hold changes of the user's.
	Shared text.Shortened[string]
}

func (e CommitRequested) check(g *Goal) error {
	if err := g.MustBeVerified(); err != nil {
		return err
	}
	if (BudgetUse{Spent: g.Account.Spent, Limit: g.Budget}).IsSpent() {
		return ErrBudgetSpent
	}
	return refusal.IfTooLong("--hint", e.Hint, refusal.MaxText)
}

func (e CommitRequested) apply(g *Goal, _ time.Time) {
	g.Commits.Request = cmp.Or(g.Commits.Request, &e)
	g.Commits.Outside = e.Outside
	g.Commits.isRunning = true
	g.Audits.passedIn = ""
}

// CommitChecked says whether HEAD holds the goal's files as they were audited.
type CommitChecked struct {
	Head  hashes.Commit
	Files int // how many the goal has
	// Differing lists those of them that HEAD lacks, or holds in another version.
	Differing text.Shortened[string]
	// Undecided lists further files that HEAD lacks. They may not be the worker's, and the user could not be asked. See [OutsideChoice].
	Undecided text.Shortened[string]
	// Unlisted lists the other files that have been committed since the request.
	Unlisted text.Shortened[string]
	// Uncommitted lists the other files that were audited in another version than HEAD's, such as the user's own work.
	Uncommitted text.Shortened[string]
	// Disturbed lists the other files that have changed during the run. The goal's current checkpoint holds them as they were.
	Disturbed text.Shortened[string]
	// Outside is the choice by which the lists were made.
	Outside OutsideChoice
	// Problem says why HEAD could not be compared.
	Problem string
	// Spent is what the run has spent.
	Spent Spend
}

// IsSuccess reports whether HEAD holds the goal's files, and no other has been committed with them.
func (e CommitChecked) IsSuccess() bool {
	return e.Problem == "" && e.Differing.Count+e.Undecided.Count+e.Unlisted.Count == 0
}

func (CommitChecked) check(g *Goal) error { return g.MustBeVerified() }

func (e CommitChecked) apply(g *Goal, _ time.Time) {
	g.Commits.Last = &e
	g.Commits.Outside = cmp.Or(e.Outside, g.Commits.Outside)
	g.Commits.isRunning = false
	if e.Unlisted.Count == 0 && e.Problem == "" {
		g.Commits.Request = nil
	}
	g.Account.Spent = g.Account.Spent.Plus(e.Spent)
}

// MustBeVerified refuses a commit of a goal that has not passed. g may be nil.
func (g *Goal) MustBeVerified() error {
	if g == nil || g.State != Complete {
		return refusal.Error("Only a verified goal can be committed. /goal status says where the goal stands.")
	}
	return nil
}

// IsCommitting reports whether the run of /goal commit has begun, and its result has not been stored. g may be nil.
func (g *Goal) IsCommitting() bool { return g != nil && g.Commits.isRunning }
