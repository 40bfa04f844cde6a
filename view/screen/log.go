package screen

import (
	"slices"
	"strings"

	"pi-goal/goal"
	"pi-goal/goal/timeline"
	"pi-goal/internal/text"
	"pi-goal/view"
)

// Log lists a goal's rounds and checkpoints, and then the goals before it. g may be nil.
func Log(g *goal.Goal, earlier []*goal.Goal) string {
	var p page
	if g == nil {
		p.Line(view.NoGoal)
	} else {
		p.Line("%s", text.Line(g.Objective, view.MaxOneLine))
		if g.HasMeasure() {
			p.Line("%s", valueLine(g))
		}
		p.rounds(g)
		p.Line("The first column is a checkpoint's ID.\nTo see its changes: /goal diff ID\nTo put its files back: /goal restore ID")
	}
	if len(earlier) == 0 {
		return p.Text()
	}
	p.Line("\nEarlier goals, latest first:")
	for i, past := range slices.Backward(earlier) {
		result := "verified"
		if past.Unfinished() {
			result = "not complete"
		}
		p.Line("%-5d  %s · %s · %s · %s", i+1, text.Line(past.Objective, view.MaxTitle), result, text.Count(past.Rounds, "round"), spendOf(past.Account.Spent))
	}
	p.Line("To read the proof of one: /goal report N")
	return p.Text()
}

// rounds writes a line for each checkpoint, and for each round that has none.
func (p *page) rounds(g *goal.Goal) {
	p.Line("%-5s  the files when the goal was set", timeline.StartID)
	rest := g.Timeline.All()[1:]
	for round := 1; round <= g.Rounds; round++ {
		hasCheckpoint := len(rest) > 0 && rest[0].Round == round && !isOfRestore(rest[0])
		if !hasCheckpoint {
			p.Line("%-5s  round %d · %s · no checkpoint", "", round, view.ResultOfRound(g, round))
		}
		for ; len(rest) > 0 && rest[0].Round == round; rest = rest[1:] {
			c := rest[0]
			if c.Problem != "" {
				p.Line("%-5s  round %d · %s · its files could not be kept", "", round, resultOfCheckpoint(g, c))
				continue
			}
			if isOfRestore(c) {
				p.Line("%-5s  the files %s · %s changed", c.ID, view.WhenTaken(c), text.Count(c.Changed, "file"))
				continue
			}
			p.Line("%-5s  round %d · %s · %s changed · %s so far", c.ID, round, resultOfCheckpoint(g, c), text.Count(c.Changed, "file"), spendOf(g.Audits.OfCheckpoint(c).Spent))
		}
	}
}

// isOfRestore reports whether a checkpoint was taken before or after a restore, and not at the end of a round.
func isOfRestore(c timeline.Checkpoint) bool {
	return c.BeforeRestoring != "" || c.AfterRestoring != ""
}

func spendOf(spent goal.Spend) string {
	_, figures := view.Spending(goal.BudgetUse{Spent: spent})
	return strings.Join(figures, ", ")
}

// roundsInBrief gives the last few rounds' results, one to a line. It is empty unless a round before the last had an audit.
func roundsInBrief(g *goal.Goal) string {
	const shown = 4
	wasAudited := false
	for round := 1; round < g.Rounds && !wasAudited; round++ {
		wasAudited = g.Audits.OfRound(round).Verdict != ""
	}
	if !wasAudited {
		return ""
	}
	lines := view.LastRounds(g, shown)
	if g.Rounds > shown {
		lines = slices.Insert(lines, 0, "for the earlier ones: /goal log")
	}
	return strings.Join(lines, "\n")
}

// resultOfCheckpoint is [view.ResultOfRound] for the files of one checkpoint.
func resultOfCheckpoint(g *goal.Goal, c timeline.Checkpoint) string {
	score := g.Audits.OfCheckpoint(c).ScoreInRound
	for _, v := range slices.Backward(g.Values.All()) {
		if v.Round == c.Round && g.IsSameWork(v.Fingerprint, c.Fingerprint) {
			return view.ResultOfValue(g, v, score, c.UndoneTo != "")
		}
	}
	return view.ScoreInWords(score)
}
