package goal

import (
	"regexp"
	"slices"
	"strings"

	"pi-goal/goal/timeline"
	"pi-goal/internal/hashes"
	"pi-goal/internal/testrun"
)

// This file decides whether a round has made progress. Too many rounds without any stop the goal.

// A milestone is something that counts as progress, but only once in a goal's life.
type milestone struct {
	kind milestoneKind
	name string
}

type milestoneKind int

const (
	taskDone    milestoneKind = iota // name is the task's ID
	checkMended                      // name is the command
	newFiles                         // name is the fingerprint of the worker's files
	newCommit                        // name is the commit
)

type progress struct {
	reached map[milestone]bool
	// redAtStart is what was failing when the round began. See [Goal.redRuns].
	redAtStart []redRun
}

// reach counts a milestone towards the round, unless it has been reached before.
func (g *Goal) reach(m milestone) {
	if !g.progress.reached[m] {
		g.progress.reached[m] = true
		g.round.progressed = true
	}
}

func (g *Goal) milestonesOf(files hashes.FileState) []milestone {
	var all []milestone
	if files.Fingerprint != "" {
		all = append(all, milestone{newFiles, string(g.Evidence.Lineage.Work(files.Fingerprint))})
	}
	if files.Commit != "" {
		all = append(all, milestone{newCommit, string(files.Commit)})
	}
	return all
}

// markSeen keeps these files and this commit from counting as progress again.
func (g *Goal) markSeen(files hashes.FileState) {
	for _, m := range g.milestonesOf(files) {
		g.progress.reached[m] = true
	}
}

func (g *Goal) isUnseen(files hashes.FileState) bool {
	return slices.ContainsFunc(g.milestonesOf(files), func(m milestone) bool { return !g.progress.reached[m] })
}

// idleRoundsAfter counts the rounds in a row without progress, if this one ends on the given files.
func (g *Goal) idleRoundsAfter(files hashes.FileState) int {
	hasAdvanced := g.isUnseen(files) && !g.onlyAddedToDiary(files)
	if hasAdvanced || g.round.progressed {
		return 0
	}
	return g.sinceResume.idleRounds + 1
}

// WasLastRoundIdle reports whether the round before the one under way made no progress.
func (g *Goal) WasLastRoundIdle() bool { return g.sinceResume.idleRounds > 0 }

// A redRun is a failing command, followed by the titles of its failing tests in a fixed order.
type redRun []string

// redRuns lists what is failing in the latest run of each check and suite, in a fixed order.
func (g *Goal) redRuns() []redRun {
	var red []redRun
	add := func(run testrun.Run) {
		if run.IsRed() || run.Status == testrun.TimedOut {
			titles := slices.Sorted(slices.Values(testrun.Titles(run.Tests.Failing())))
			red = append(red, append(redRun{run.Command}, titles...))
		}
	}
	for _, run := range g.Evidence.latest {
		add(run)
	}
	for _, result := range g.Tests.Results() {
		add(result.Run)
	}
	slices.SortFunc(red, slices.Compare)
	return red
}

// onlyAddedToDiary reports whether the round, which ends on the given files, has only added
// to files of prose such as the worker's notes on its progress, and has left failing just what was failing at its start.
func (g *Goal) onlyAddedToDiary(files hashes.FileState) bool {
	last, redAtStart := g.Timeline.Last(), g.progress.redAtStart
	isRoundsLast := last.Round == g.Rounds && last.Fingerprint == files.Fingerprint
	if !isRoundsLast || len(redAtStart) == 0 || !slices.EqualFunc(redAtStart, g.redRuns(), slices.Equal) {
		return false
	}
	return !slices.ContainsFunc(g.Timeline.All(), func(c timeline.Checkpoint) bool {
		return c.Round == g.Rounds && (len(c.Grew) == 0 || slices.ContainsFunc(c.Grew, g.mayBeTheWork))
	})
}

var diaryName = regexp.MustCompile(`(?i)(progress|notes|journal|diary|log|scratch|hand.?o(ff|ver))[^/]*$`)

// mayBeTheWork reports whether adding to a file of prose may bring the goal nearer. It may if a failing command or test names the file.
// It also may if only the evaluator objects, because the red tests may then be no part of the goal.
func (g *Goal) mayBeTheWork(file string) bool {
	isTested := slices.ContainsFunc(slices.Concat(g.progress.redAtStart...), func(name string) bool { return strings.Contains(name, file) })
	onlyEvaluatorObjects := g.Audits.Last != nil && len(g.Audits.Last.Faults) == 0
	return isTested || (onlyEvaluatorObjects && !diaryName.MatchString(file))
}
