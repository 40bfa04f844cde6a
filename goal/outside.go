package goal

import (
	"slices"
	"time"

	"pi-goal/internal/testrun"
)

// This file remembers which files have changed, or may have, otherwise than by the worker.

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

// A possibleEdit is a change to a file while pi-goal ran a command. It is the command's output, or the user has saved the file meanwhile.
type possibleEdit struct {
	command, before string // identify the run
	moment          int
}

// noteEditsDuring takes each file that changed during a run for the user's, until the same command has written it in another run.
func (g *Goal) noteEditsDuring(run testrun.Run) {
	for _, path := range run.MayBeEdits {
		earlier, isInDoubt := g.possibleEdits[path]
		isSameCommand := earlier.command == run.Command
		// A measure may run for most of the night, and seldom writes source.
		isCodeUnderMeasure := run.Command == g.Measure && slices.Contains(run.ChangedCode, path)
		switch {
		case isInDoubt && isSameCommand && earlier.before == run.Before:
			// A later audit has reused the same run.
		case isInDoubt && isSameCommand && !isCodeUnderMeasure:
			delete(g.possibleEdits, path)
		case isInDoubt:
			earlier.moment = g.nextMoment()
			g.possibleEdits[path] = earlier
		case !slices.Contains(g.written, path):
			g.possibleEdits[path] = possibleEdit{command: run.Command, before: run.Before, moment: g.nextMoment()}
		}
	}
}

func (g *Goal) userMayHaveEditedSince(moment int) bool {
	for _, edit := range g.possibleEdits {
		if edit.moment > moment {
			return true
		}
	}
	return g.userChangedAt > moment
}
