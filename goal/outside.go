package goal

import (
	"path"
	"slices"
	"strings"
	"time"
)

// This file remembers which files have changed, or may have, otherwise than by the worker.

// ChangedOutside lists the files that have changed since they were last seen, and not by the worker or a restore.
// A folder stands for all that is in it.
type ChangedOutside struct {
	Files []string
}

// ChangedOutsideIn returns the event for the given files, which must be sorted.
// A pull may change thousands, so it names their folders where the list would be too long.
func ChangedOutsideIn(files []string) ChangedOutside {
	const maxStored = 200
	depth := func(name string) int { return strings.Count(name, "/") }
	for len(files) > maxStored {
		deepest := depth(slices.MaxFunc(files, func(a, b string) int { return depth(a) - depth(b) }))
		shorter := make([]string, len(files))
		for i, name := range files {
			shorter[i] = name
			if depth(name) == deepest {
				shorter[i] = path.Dir(name)
			}
		}
		files = slices.Compact(shorter)
	}
	return ChangedOutside{Files: files}
}

func (ChangedOutside) check(g *Goal) error {
	if g == nil {
		return Refusal("There is no goal whose files could have changed.")
	}
	return nil
}

func (e ChangedOutside) apply(g *Goal, _ time.Time) {
	moment := g.nextMoment()
	for _, name := range e.Files {
		g.changedOutsideAt[name] = moment
	}
}

// nextMoment returns a number that puts an event in order with the goal's checkpoints.
func (g *Goal) nextMoment() int {
	g.moments++
	return g.moments
}

func (g *Goal) changedOutsideAfter(moment int, name string) bool {
	for ; g.changedOutsideAt[name] <= moment; name = path.Dir(name) {
		if name == path.Dir(name) {
			return false
		}
	}
	return true
}

// lastSeenAs returns the last moment at which the files were known to be exactly those of a checkpoint.
func (g *Goal) lastSeenAs(c Checkpoint) int { return max(c.moment, g.filesSeenAt[c.Fingerprint]) }

// seeFiles notes that the files have the given fingerprint now. That is empty if it is not known.
func (g *Goal) seeFiles(fingerprint string) {
	if fingerprint != "" {
		g.filesSeenAt[fingerprint] = g.nextMoment()
	}
}

// ChangedOutsideSince reports whether a file has changed otherwise than by the worker since a checkpoint was taken.
func (g *Goal) ChangedOutsideSince(c Checkpoint, name string) bool {
	return g.changedOutsideAfter(c.moment, name)
}

// HoldsOutsideChange reports whether restoring a checkpoint would undo a change to the file that was not the worker's.
func (g *Goal) HoldsOutsideChange(c Checkpoint, name string) bool {
	return g.changedOutsideAfter(g.lastSeenAs(c), name)
}

// ChangedOutsideSinceResume reports whether a file has changed otherwise than by the worker since the goal was set or last resumed.
func (g *Goal) ChangedOutsideSinceResume(name string) bool {
	return g.changedOutsideAfter(g.resumedAt, name)
}
