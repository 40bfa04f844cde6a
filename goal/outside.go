package goal

import (
	"slices"
	"time"
)

// This file remembers which files have changed while no run of the worker was seen.

// ChangedOutside lists the files that have changed since the last checkpoint, between the worker's runs and not by a restore.
type ChangedOutside struct {
	Files []string `json:"files"`
}

// An outsideChange is one file of a [ChangedOutside].
type outsideChange struct {
	path   string
	moment int
}

func (ChangedOutside) check(g *Goal) error {
	if g == nil {
		return Refusal("There is no goal whose files could have changed.")
	}
	return nil
}

func (e ChangedOutside) apply(g *Goal, _ time.Time) {
	moment := g.nextMoment()
	g.userChangedAt = moment
	g.outside = slices.Clip(g.outside)
	for _, path := range e.Files {
		g.outside = append(g.outside, outsideChange{path: path, moment: moment})
	}
}

// nextMoment returns a number that puts an event in order with the goal's checkpoints.
func (g *Goal) nextMoment() int {
	g.moments++
	return g.moments
}

func (g *Goal) changedOutsideAfter(moment int, path string) bool {
	return slices.ContainsFunc(g.outside, func(c outsideChange) bool { return c.moment > moment && c.path == path })
}

// ChangedOutsideSince reports whether a file has changed outside the worker's runs since a checkpoint.
func (g *Goal) ChangedOutsideSince(c Checkpoint, path string) bool {
	return g.changedOutsideAfter(c.moment, path)
}

// ChangedOutsideSinceResume reports whether a file has changed outside the worker's runs since the goal was set or last resumed.
func (g *Goal) ChangedOutsideSinceResume(path string) bool {
	return g.changedOutsideAfter(g.resumedAt, path)
}
