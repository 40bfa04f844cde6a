package goal

import (
	"path"
	"slices"

	"pi-goal/internal/project"
)

// Volatility says which files change by themselves. Those are called volatile. They make no pass void, and are no progress.
type Volatility struct {
	Contract
	Logs Logs
}

// Logs says which files a goal takes to be volatile by their names. It is stored, because the goal's fingerprints depend on it.
type Logs struct {
	Volatile bool
	Except   []string // those that were tracked when the goal was set
	// FolderViews adds the files that Finder and Explorer write, such as .DS_Store.
	FolderViews bool
}

// IsLog reports whether a file has the name of a log.
func IsLog(file string) bool { return path.Ext(file) == ".log" || path.Base(file) == "nohup.out" }

// Covers reports whether file is volatile by its name.
func (l Logs) Covers(file string) bool {
	isUntrackedLog := l.Volatile && IsLog(file) && !slices.Contains(l.Except, file)
	return isUntrackedLog || (l.FolderViews && project.IsFolderView(file))
}

// Volatility returns what decides which of the goal's files are volatile.
func (g *Goal) Volatility() Volatility { return Volatility{Contract: g.Contract, Logs: g.Origin.Logs} }
