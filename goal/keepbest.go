package goal

import (
	"fmt"
	"time"

	"pi-goal/internal/testrun"
)

// This file is the rule of --keep-best: which round is undone, and when that is only offered.

// An Undo is the restore of the best files at the end of a worse round.
type Undo struct {
	Round int
	From  string // the ID of the round's checkpoint
	To    string // the ID of the best one
	// Why says what is wrong with the round, in a clause.
	Why string
	// Withheld says why the restore is only offered, in a clause. It is empty if the round is undone.
	Withheld string
	// Files is zero if the round was withheld before its files were looked at.
	Files UndoneFiles
}

// UndoneFiles says what --keep-best has done with the files that differ from the best.
type UndoneFiles struct {
	Undone SomeFiles
	Left   SomeFiles
}

// SomeFiles is a list of files that is only to be shown, and so is stored in part.
type SomeFiles struct {
	First []string
	Count int
}

// SomeOf shortens a list of files.
func SomeOf(files []string) SomeFiles {
	const maxStored = 10
	return SomeFiles{First: append([]string(nil), files[:min(len(files), maxStored)]...), Count: len(files)}
}

// UndoDue returns what --keep-best has to do about the round that ends on the given files, which must have been kept.
func (l *Loop) UndoDue(g *Goal, files FileState, now time.Time) (_ Undo, isDue bool) {
	// The host aborts a run whose time is spent, and the user has then asked for nothing.
	isAbortedByUser := l.ending.Aborted && !g.IsOutOfTime(now)
	if !g.mayUndoRound() || isAbortedByUser {
		return Undo{}, false
	}
	best, hasBest := g.Best()
	value, isMeasured := g.ValueOn(files.Fingerprint)
	to, isKept := g.CheckpointOfValue(best)
	if !hasBest || !isMeasured || !isKept || g.IsSameWork(best.Fingerprint, files.Fingerprint) || l.goesOnWithSameWork(g, files, now) {
		return Undo{}, false
	}
	undo := Undo{Round: g.Rounds, From: g.CurrentCheckpoint().ID, To: to.ID, Why: g.whyWorse(value, best)}
	switch {
	case !to.IsAtCommit(files.Commit):
		undo.Withheld = "HEAD has moved since the best round"
	case g.unwatchedAt > g.lastSeenAs(to):
		undo.Withheld = "files have changed outside the worker's rounds since the best one"
	case l.userSpoke:
		undo.Withheld = "a message was sent during it"
	case l.ending.ProviderError != "":
		undo.Withheld = "the provider's error has cut it short"
	case g.CurrentCheckpoint().Kept == "" || g.CurrentCheckpoint().Fingerprint != files.Fingerprint:
		undo.Withheld = "no copy of its files could be kept"
	}
	return undo, undo.Why != ""
}

func (g *Goal) mayUndoRound() bool {
	isWork := g.IsActive() && g.Run.isOwn() && g.Run != ByAudit && !g.Draft && !g.AuditOnly
	return isWork && g.KeepBest && !g.round.hadPass
}

// goesOnWithSameWork reports whether the worker is about to go on where it is, after a tool call for the audit or a provider's error.
func (l *Loop) goesOnWithSameWork(g *Goal, files FileState, now time.Time) bool {
	switch next := l.Next(g, files, now).(type) {
	case Started:
		return next.Cause == ByCall || next.Wait > 0
	case Ended:
		return true
	}
	return false
}

// whyWorse says why files are worse than the best, or is empty.
func (g *Goal) whyWorse(value, best Value) string {
	switch {
	case value.broken != "":
		return value.broken
	case !value.HasValue():
		if value.Run.Status != testrun.NotRun && !value.InOtherUnit {
			return "the measure gave no value on its files"
		}
	case g.MeetsTarget(value.Value()):
		// The number is reached, so the round was about what else the goal asks.
	case g.isBetter(best.Value(), value.Value()):
		return fmt.Sprintf("%s is worse than the best, %s", value, best)
	}
	return ""
}

// IsUndone reports whether a round is the last that --keep-best has undone.
func (g *Goal) IsUndone(round int) bool {
	return g.Undo != nil && g.Undo.Round == round && g.Undo.Withheld == ""
}

// UndoOffered notes a round that --keep-best would have undone, had that been safe.
type UndoOffered struct{ Undo }

func (e UndoOffered) check(g *Goal) error {
	if e.Withheld == "" {
		return Refusal("A round is left as it is without a reason.")
	}
	return g.mustBeActive()
}

func (e UndoOffered) apply(g *Goal, _ time.Time) {
	g.Undo = &e.Undo
}
