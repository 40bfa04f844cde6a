package goal

import (
	"slices"

	"pi-goal/goal/ruling"
	"pi-goal/goal/timeline"
	"pi-goal/internal/testrun"
)

// This file compares the results of audits, for the log and for pointing to an earlier round that did better.

// A Score is what an audit found, in figures that can be compared. Its verdict is empty if there was no audit.
type Score struct {
	Verdict ruling.Verdict
	Ruled   bool   // code found no fault, so the audit reached the evaluator
	Summary string // the evaluator's, if it ruled
	// These count tests, and are zero if no runner's output was read.
	// FailedBefore counts the failing tests that also failed before the goal, and Failing counts the others.
	Passing, Failing, FailedBefore int
}

// A CheckpointResult is what the goal had come to on the files of a checkpoint.
type CheckpointResult struct {
	Spent Spend
	// Score is from the latest audit of these files.
	Score Score
	// ScoreInRound is the same, but leaves out the audits of later rounds.
	ScoreInRound Score
}

// OfCheckpoint returns the result of a checkpoint.
func (a *Audits) OfCheckpoint(c timeline.Checkpoint) CheckpointResult { return a.ofCheckpoints[c.ID] }

// OfRound returns the score of a round's last audit.
func (a *Audits) OfRound(round int) Score {
	if round > len(a.ofRounds) {
		return Score{}
	}
	return a.ofRounds[round-1]
}

// scoreOf returns an audit's score. It does not add up the counts of several commands, because they may run the same tests.
func (c Contract) scoreOf(a Audited) Score {
	score := Score{Verdict: a.Verdict, Ruled: a.Ruling != nil}
	if score.Ruled {
		score.Summary = a.Ruling.Summary
	}
	count := func(tests *testrun.Report, failedBefore int) {
		if tests != nil {
			score.Passing = max(score.Passing, tests.Passed)
			score.Failing = max(score.Failing, len(tests.Failing())-failedBefore)
			score.FailedBefore = max(score.FailedBefore, failedBefore)
		}
	}
	for _, check := range a.Evidence {
		count(check.Tests, 0)
	}
	for _, result := range a.Proof.Suites {
		count(result.Run.Tests, len(result.OldRed)+len(result.Changed))
	}
	if original := a.Proof.OriginalTests; c.KeepTests && original.IsRed() {
		score.Failing = max(score.Failing, len(original.Failures))
	}
	return score
}

// beats reports whether s is plainly the better result.
func (s Score) beats(other Score) bool {
	switch {
	case s.Verdict == "" || other.Verdict == "":
		return false
	case s.Ruled != other.Ruled:
		return s.Ruled
	case s.Ruled:
		// Of two refusals neither is plainly better, because the later files may have mended what the evaluator found first.
		return s.Verdict != ruling.Fail && other.Verdict == ruling.Fail
	}
	return s.Failing < other.Failing && s.Passing > other.Passing
}

// score records an audit's score for the round under way, and for the current checkpoint.
func (g *Goal) score(a Audited) {
	if a.NeedsWorker {
		return
	}
	scores := &g.Audits.ofRounds
	*scores = append(*scores, make([]Score, g.Rounds-len(*scores))...)
	(*scores)[g.Rounds-1] = g.scoreOf(a)
	g.scoreCheckpoint(a)
}

// scoreCheckpoint records an audit's score for the current checkpoint, if the audit was of those files.
func (g *Goal) scoreCheckpoint(a Audited) {
	current := g.Timeline.Current()
	if current.Fingerprint != a.Fingerprint || a.NeedsWorker {
		return
	}
	result := g.Audits.OfCheckpoint(current)
	result.Score = g.scoreOf(a)
	if current.Round == g.Rounds {
		result.ScoreInRound = result.Score
	}
	g.Audits.ofCheckpoints[current.ID] = result
}

// BetterCheckpoint returns the best checkpoint, if its audit went better than the last audit. With a measure, see [measure.Series.Best].
func (g *Goal) BetterCheckpoint() (best timeline.Checkpoint, found bool) {
	// Files on which the evaluator could not rule may well have mended what it had refused.
	if g.Audits.Last == nil || g.State == Complete || g.HasMeasure() || g.Audits.Last.Denied.Exists() {
		return timeline.Checkpoint{}, false
	}
	bestScore := g.scoreOf(*g.Audits.Last)
	for _, c := range slices.Backward(g.Timeline.All()[g.Audits.beforeAmendment:]) {
		if score := g.Audits.OfCheckpoint(c).Score; c.Kept != "" && score.beats(bestScore) {
			best, bestScore = c, score
			found = true
		}
	}
	return best, found && best.Fingerprint != g.Timeline.Current().Fingerprint
}
