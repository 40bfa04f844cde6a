package goal

import (
	"time"

	"pi-goal/internal/testrun"
	"pi-goal/internal/text"
)

// This file is the rule of --keep-best: which round is undone, and when that is only offered.

// An Undo is the restore of the best files at the end of a worse round.
type Undo struct {
	Round int
	From  string // the ID of the round's checkpoint
	To    string // the ID of the best one
	Why   Flaw
	// Withheld says why the restore is only offered. It is zero if the round is undone.
	Withheld Obstacle
	// Files is zero if the round was withheld before its files were looked at.
	Files UndoneFiles
}

// An Obstacle is why it would not be safe to undo a round. The zero value is none.
type Obstacle struct {
	Kind   ObstacleKind
	Detail string // of [RestoreFailed]
}

// Exists reports whether there is an obstacle.
func (o Obstacle) Exists() bool { return o.Kind != "" }

// An ObstacleKind is a kind of [Obstacle]. Its values are stored.
type ObstacleKind string

// The kinds of obstacle.
const (
	HeadMoved       ObstacleKind = "head_moved"
	UnwatchedChange ObstacleKind = "unwatched_change" // files have changed outside the worker's rounds
	MessageSent     ObstacleKind = "message_sent"
	ProviderFailed  ObstacleKind = "provider_failed"
	FilesNotKept    ObstacleKind = "files_not_kept"
	StillChanging   ObstacleKind = "still_changing"
	FilesInTheWay   ObstacleKind = "files_in_the_way"
	RestoreFailed   ObstacleKind = "restore_failed"
	// ObstacleRecorded is one that an older format stored as a sentence, which is its detail.
	ObstacleRecorded ObstacleKind = "recorded"
)

// FirstFiles shortens a list of files for [UndoneFiles].
func FirstFiles(files []string) text.Shortened[string] { return text.Shorten(files, maxListed) }

// UndoneFiles says what --keep-best has done with the files that differ from the best.
type UndoneFiles struct {
	Undone text.Shortened[string]
	Left   text.Shortened[string]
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
		undo.Withheld.Kind = HeadMoved
	case g.unwatchedAt > g.lastSeenAs(to):
		undo.Withheld.Kind = UnwatchedChange
	case l.userSpoke:
		undo.Withheld.Kind = MessageSent
	case l.ending.ProviderError != "":
		undo.Withheld.Kind = ProviderFailed
	case g.CurrentCheckpoint().Kept == "" || g.CurrentCheckpoint().Fingerprint != files.Fingerprint:
		undo.Withheld.Kind = FilesNotKept
	}
	return undo, undo.Why.Exists()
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
func (g *Goal) whyWorse(value, best Value) Flaw {
	switch {
	case value.broken.Exists():
		return value.broken
	case !value.HasValue():
		if value.Run.Status != testrun.NotRun && !value.InOtherUnit {
			return Flaw{Kind: FlawNoValue}
		}
	case g.Target().IsMetBy(value.Value()):
		// The number is reached, so the round was about what else the goal asks.
	case g.isBetter(best.Value(), value.Value()):
		return Flaw{Kind: FlawWorse, Value: value.Value(), Best: best.Value()}
	}
	return Flaw{}
}

// IsUndone reports whether a round is the last that --keep-best has undone.
func (g *Goal) IsUndone(round int) bool {
	return g.Undo != nil && g.Undo.Round == round && !g.Undo.Withheld.Exists()
}

// UndoOffered notes a round that --keep-best would have undone, had that been safe.
type UndoOffered struct{ Undo }

func (e UndoOffered) check(g *Goal) error {
	if !e.Withheld.Exists() {
		return Refusal("A round is left as it is without a reason.")
	}
	return g.mustBeActive()
}

func (e UndoOffered) apply(g *Goal, _ time.Time) {
	g.Undo = &e.Undo
}
