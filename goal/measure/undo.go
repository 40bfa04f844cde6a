package measure

import "pi-goal/internal/text"

// An Undo is the restore of the best files at the end of a worse round, under --keep-best.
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
	HeadMoved       ObstacleKind = "head_moved"       // by commits of others, or in a nested repository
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
func FirstFiles(files []string) text.Shortened[string] {
	const maxStored = 10
	return text.Shorten(files, maxStored)
}

// UndoneFiles says what --keep-best has done with the files that differ from the best.
type UndoneFiles struct {
	Undone text.Shortened[string]
	Left   text.Shortened[string]
	// InHead says that the worker had committed what was undone, so that HEAD still holds it.
	InHead bool
}

// IsUndone reports whether a round is the last that --keep-best has undone.
func (s *Series) IsUndone(round int) bool {
	return s.Undo != nil && s.Undo.Round == round && !s.Undo.Withheld.Exists()
}
