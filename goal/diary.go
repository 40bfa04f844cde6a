package goal

import (
	"regexp"
	"slices"
	"strings"

	"pi-goal/internal/testrun"
)

// This file tells a round that has only added to a diary from one that has made progress.

// failing lists what is red in the latest run of each check and suite, in a fixed order.
func (g *Goal) failing() []string {
	var red []string
	add := func(run testrun.Run) {
		if run.IsRed() || run.Status == testrun.TimedOut {
			red = append(red, run.Command+"\n"+strings.Join(slices.Sorted(slices.Values(testrun.Titles(run.Tests.Failing()))), "\n"))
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
func (g *Goal) onlyAddedToDiary(files FileState) bool {
	last := g.LastCheckpoint()
	isRoundsLast := last.Round == g.Rounds && last.Fingerprint == files.Fingerprint
	if !isRoundsLast || len(last.Grew) == 0 || len(g.failingAtStart) == 0 || !slices.Equal(g.failingAtStart, g.failing()) {
		return false
	}
	return !slices.ContainsFunc(g.Checkpoints, func(c Checkpoint) bool {
		return c.Round == g.Rounds && (len(c.Grew) == 0 || slices.ContainsFunc(c.Grew, g.mayBeTheWork))
	})
}

var diaryName = regexp.MustCompile(`(?i)(progress|notes|journal|diary|log|scratch|hand.?o(ff|ver))[^/]*$`)

// mayBeTheWork reports whether adding to a file of prose may bring the goal nearer. It may if a red command names
// the file, or if the evaluator alone stands in the way, because the red tests may then be no part of the goal.
func (g *Goal) mayBeTheWork(file string) bool {
	isTested := slices.ContainsFunc(g.failingAtStart, func(red string) bool { return strings.Contains(red, file) })
	onlyEvaluatorObjects := g.Audit != nil && len(g.Audit.Faults) == 0
	return isTested || (onlyEvaluatorObjects && !diaryName.MatchString(file))
}
