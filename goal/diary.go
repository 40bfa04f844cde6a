package goal

import (
	"slices"
	"strings"
)

// This file tells a round that has only added to a diary from one that has made progress.

// failing lists what is red in the latest run of each check and suite, in a fixed order.
func (g *Goal) failing() []string {
	var red []string
	add := func(run Evidence) {
		if !run.Passed() || len(run.Tests.Failing()) > 0 {
			red = append(red, run.Command+"\n"+strings.Join(slices.Sorted(slices.Values(Titles(run.Tests.Failing()))), "\n"))
		}
	}
	for _, run := range g.evidence {
		add(run)
	}
	for _, result := range g.suiteResults {
		add(result.Run)
	}
	slices.Sort(red)
	return red
}

// onlyAddedToDiary reports whether the round, which ends on the given files, has changed
// nothing but prose that only grew, and has left red just what was red at its start.
// A file that a failing command names is no diary.
func (g *Goal) onlyAddedToDiary(files FileState) bool {
	last := g.LastCheckpoint()
	isRoundsLast := last.Round == g.Rounds && last.Fingerprint == files.Fingerprint
	if !isRoundsLast || last.Grew == "" || len(g.failingAtStart) == 0 || !slices.Equal(g.failingAtStart, g.failing()) {
		return false
	}
	isTested := func(file string) bool {
		return slices.ContainsFunc(g.failingAtStart, func(red string) bool { return strings.Contains(red, file) })
	}
	return !slices.ContainsFunc(g.Checkpoints, func(c Checkpoint) bool {
		return c.Round == g.Rounds && (c.Grew == "" || slices.ContainsFunc(strings.Split(c.Grew, "\n"), isTested))
	})
}
