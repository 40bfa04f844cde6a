package goal

import (
	"time"

	"pi-goal/goal/measure"
	"pi-goal/internal/hashes"
	"pi-goal/internal/refusal"
)

// This file is the rule of --keep-best: which round is undone, and when that is only offered.

// UndoDue returns what --keep-best has to do about the round that ends on the given files, which must have been kept.
func (l *Loop) UndoDue(g *Goal, files hashes.FileState, now time.Time) (_ measure.Undo, isDue bool) {
	// The host also aborts a run whose time is spent, and that round may be undone.
	isAbortedByUser := l.ending.Aborted && !g.IsOutOfTime(now)
	if !g.mayUndoRound() || isAbortedByUser {
		return measure.Undo{}, false
	}
	best, hasBest := g.Values.Best()
	value, isMeasured := g.ValueOn(files.Fingerprint)
	to, isKept := g.CheckpointOfValue(best)
	if !hasBest || !isMeasured || !isKept || g.IsSameWork(best.Fingerprint, files.Fingerprint) || l.goesOnWithSameWork(g, files, now) {
		return measure.Undo{}, false
	}
	current := g.Timeline.Current()
	undo := measure.Undo{Round: g.Rounds, From: current.ID, To: to.ID, Why: g.Values.WhyWorse(value, best)}
	switch {
	case g.Timeline.WasUnwatchedSince(to):
		undo.Withheld.Kind = measure.UnwatchedChange
	case l.userSpoke:
		undo.Withheld.Kind = measure.MessageSent
	case l.ending.ProviderError != "":
		undo.Withheld.Kind = measure.ProviderFailed
	case current.Kept == "" || current.Fingerprint != files.Fingerprint:
		undo.Withheld.Kind = measure.FilesNotKept
	}
	return undo, undo.Why.Exists()
}

func (g *Goal) mayUndoRound() bool {
	return g.IsSearching() && g.KeepBest && g.Run != ByAudit && !g.round.hadPass
}

// goesOnWithSameWork reports whether the worker is about to go on where it is, after a tool call for the audit or a provider's error.
func (l *Loop) goesOnWithSameWork(g *Goal, files hashes.FileState, now time.Time) bool {
	switch next := l.Next(g, files, now).(type) {
	case Started:
		return next.Cause == ByCall || next.Wait > 0
	case Ended:
		return true
	}
	return false
}

// UndoOffered records a round that --keep-best would have undone, had that been safe.
type UndoOffered struct{ measure.Undo }

func (e UndoOffered) check(g *Goal) error {
	if !e.Withheld.Exists() {
		return refusal.Error("A round is left as it is without a reason.")
	}
	return g.mustBeActive()
}

func (e UndoOffered) apply(g *Goal, _ time.Time) { g.Values.Undo = &e.Undo }
