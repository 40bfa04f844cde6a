package goal

import (
	"slices"

	"pi-goal/internal/testrun"
)

// A Score is what an audit found, in figures that can be compared.
type Score struct {
	Verdict Verdict
	Ruled   bool // code found no fault, so it reached the evaluator
	Unmet   int
	Summary string // the evaluator's, if it ruled
	// These count tests, and are zero if no runner's output was read. Failing leaves out the ones that FailedBefore the goal too.
	Passing, Failing, FailedBefore int
}

// scoreOf does not add up the counts of several commands, because they may run the same tests.
func (c Contract) scoreOf(a Audited) Score {
	score := Score{Verdict: a.Verdict, Ruled: a.Ruling != nil, Unmet: a.Unmet().Count()}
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
	for _, suite := range a.Proof.Suites {
		count(suite.Run.Tests, len(suite.OldRed)+len(suite.Changed))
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
		return s.Unmet < other.Unmet
	}
	return s.Failing < other.Failing && s.Passing > other.Passing
}

// scoreCheckpoint notes an audit on the current checkpoint, if it was of those files.
func (g *Goal) scoreCheckpoint(a Audited) {
	current := &g.Checkpoints[g.current]
	if current.Fingerprint != a.Fingerprint || a.NeedsWorker {
		return
	}
	current.Score = g.scoreOf(a)
	if current.Round == g.Rounds {
		current.ScoreInRound = current.Score
	}
}

// scoreRound notes an audit on the round under way.
func (g *Goal) scoreRound(a Audited) {
	if a.NeedsWorker {
		return
	}
	g.roundScores = append(g.roundScores, make([]Score, g.Rounds-len(g.roundScores))...)
	g.roundScores[g.Rounds-1] = g.scoreOf(a)
}

// ScoreOfRound returns the result of a round's last audit. Its verdict is empty if there was none.
func (g *Goal) ScoreOfRound(round int) Score {
	if round > len(g.roundScores) {
		return Score{}
	}
	return g.roundScores[round-1]
}

// BetterCheckpoint returns the best checkpoint, if its audit went better than the last audit. With a measure, see [Goal.Best].
func (g *Goal) BetterCheckpoint() (best Checkpoint, found bool) {
	if g.Audit == nil || g.State == Complete || g.HasMeasure() {
		return Checkpoint{}, false
	}
	best.Score = g.scoreOf(*g.Audit)
	for _, c := range slices.Backward(g.Checkpoints) {
		if c.Kept != "" && c.Score.beats(best.Score) {
			best = c
			found = true
		}
	}
	return best, found && best.Fingerprint != g.CurrentCheckpoint().Fingerprint
}
