package view

import (
	"fmt"
	"slices"

	"pi-goal/goal"
	"pi-goal/goal/measure"
	"pi-goal/goal/ruling"
	"pi-goal/goal/timeline"
	"pi-goal/internal/text"
)

// This file gives the result of a round or a checkpoint.

// ScoreInWords gives an audit's verdict and its counts of tests, as in "fail, 2 tests failing".
func ScoreInWords(s goal.Score) string {
	if s.Verdict == "" {
		return "no audit"
	}
	words := string(s.Verdict)
	if s.Verdict == ruling.Fail && s.Ruled {
		words = "failed by the evaluator"
	}
	switch {
	case s.Failing > 0:
		words += ", " + text.Count(s.Failing, "test") + " failing"
	case s.Passing > 0:
		words += ", " + text.Count(s.Passing, "test") + " passing"
	}
	if s.FailedBefore > 0 {
		words += fmt.Sprintf(" (and %d known to fail)", s.FailedBefore)
	}
	return words
}

// LastRounds gives the number and the result of each of the last rounds.
func LastRounds(g *goal.Goal, count int) []string {
	var lines []string
	for round := max(g.Rounds-count, 0) + 1; round <= g.Rounds; round++ {
		lines = append(lines, fmt.Sprintf("%d: %s", round, ResultOfRound(g, round)))
	}
	return lines
}

// ResultOfRound is a round's last value, or else the result of its last audit.
func ResultOfRound(g *goal.Goal, round int) string {
	for _, v := range slices.Backward(g.Values.All()) {
		if v.Round != round {
			continue
		}
		wasUndone := slices.ContainsFunc(g.Timeline.All(), func(c timeline.Checkpoint) bool { return c.Round == round && c.UndoneTo != "" })
		return ResultOfValue(g, v, g.Audits.OfRound(round), wasUndone)
	}
	return ScoreInWords(g.Audits.OfRound(round))
}

// ResultOfFiles is the latest that is known of a checkpoint's files, from any round.
func ResultOfFiles(g *goal.Goal, c timeline.Checkpoint) string {
	if v, isMeasured := g.ValueOn(c.Fingerprint); isMeasured {
		return valueInWords(g, v)
	}
	return ScoreInWords(g.Audits.OfCheckpoint(c).Score)
}

// ResultOfValue gives a value, and says whether its files passed the audit or were undone.
func ResultOfValue(g *goal.Goal, v measure.Value, score goal.Score, wasUndone bool) string {
	result := valueInWords(g, v)
	if score.Verdict == ruling.Pass {
		result += ", pass"
	}
	if wasUndone {
		result += ", undone"
	}
	return result
}

// WhenTaken says when a checkpoint was taken. The words can follow "the files as they were".
func WhenTaken(c timeline.Checkpoint) string {
	switch {
	case c.ID == timeline.StartID:
		return "when the goal was set"
	case c.IsOfTask():
		return "when " + c.ID + " was done"
	case c.AfterRestoring != "":
		return "after the restore of checkpoint " + c.AfterRestoring
	case c.BeforeRestoring != "":
		return "before the restore of checkpoint " + c.BeforeRestoring
	}
	return fmt.Sprintf("in round %d", c.Round)
}
