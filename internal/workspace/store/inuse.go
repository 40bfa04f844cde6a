package store

import (
	"io"
	"os"
	"slices"
	"strings"

	"pi-goal/internal/workspace"
)

// This file finds the files that a restore must leave alone, because a running program would lose data or fail if they were replaced.

// isOpenReason is given for a file that a program is writing. If the file were replaced, the program's later writes would be lost.
const isOpenReason = "a running program has it open for writing"

// sqliteCompanions are the suffixes of the files that SQLite keeps beside a database while it is in use.
var sqliteCompanions = []string{"-wal", "-shm", "-journal"}

// isLiveDatabase reports whether path is a SQLite database that has a companion on disk, or is one of its companions.
func (s *Store) isLiveDatabase(path string) bool {
	absolute := s.Absolute(path)
	return isLiveSQLite(absolute) || slices.ContainsFunc(sqliteCompanions, func(ending string) bool {
		database, isCompanion := strings.CutSuffix(absolute, ending)
		return isCompanion && isLiveSQLite(database)
	})
}

func isLiveSQLite(database string) bool {
	hasCompanion := slices.ContainsFunc(sqliteCompanions, func(ending string) bool {
		_, err := os.Lstat(database + ending)
		return err == nil
	})
	return hasCompanion && isSQLite(database)
}

func isSQLite(absolute string) bool {
	const header = "SQLite format 3\x00"
	file, err := workspace.OpenToRead(absolute)
	if err != nil {
		return false
	}
	defer file.Close()
	start := make([]byte, len(header))
	_, err = io.ReadFull(file, start)
	return err == nil && string(start) == header
}
