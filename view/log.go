package view

import (
	"fmt"
	"slices"
	"strings"

	"pi-goal/goal"
	"pi-goal/goal/ruling"
	"pi-goal/goal/timeline"
	"pi-goal/internal/text"
)

// Log lists a goal's rounds and checkpoints, and then the goals before it. Either may be nil.
func Log(g *goal.Goal, earlier *goal.Past) string {
	var p page
	if g == nil {
		p.line(NoGoal)
	} else {
		p.line("%s", text.Line(g.Objective, maxOneLine))
		if g.HasMeasure() {
			p.line("%s", valueLine(g))
		}
		p.rounds(g)
		p.line("The first column is a checkpoint's ID.\nTo see its changes: /goal diff ID\nTo put its files back: /goal restore ID")
	}
	if earlier != nil {
		p.line("\nEarlier goals, latest first:")
	}
	for past := earlier; past != nil; past = past.Before {
		result := "not complete"
		if past.Verified {
			result = "verified"
		}
		p.line("  %s · %s · %s · %s", text.Line(past.Objective, maxTitle), result, text.Count(past.Rounds, "round"), spendOf(past.Spent))
	}
	return p.text()
}

// rounds writes a line for each checkpoint, and for each round that has none.
func (p *page) rounds(g *goal.Goal) {
	p.line("%-5s  the files when the goal was set", timeline.StartID)
	rest := g.Timeline.All()[1:]
	for round := 1; round <= g.Rounds; round++ {
		hasCheckpoint := len(rest) > 0 && rest[0].Round == round && rest[0].BeforeRestoring+rest[0].AfterRestoring == ""
		if !hasCheckpoint {
			p.line("%-5s  round %d · %s · no checkpoint", "", round, resultOfRound(g, round))
		}
		for ; len(rest) > 0 && rest[0].Round == round; rest = rest[1:] {
			c := rest[0]
			if c.Problem != "" {
				p.line("%-5s  round %d · %s · its files could not be kept", "", round, resultOfCheckpoint(g, c))
				continue
			}
			if c.BeforeRestoring != "" || c.AfterRestoring != "" {
				p.line("%-5s  the files %s · %s changed", c.ID, momentOf(c), text.Count(c.Changed, "file"))
				continue
			}
			p.line("%-5s  round %d · %s · %s changed · %s", c.ID, round, resultOfCheckpoint(g, c), text.Count(c.Changed, "file"), spendOf(g.Audits.OfCheckpoint(c).Spent))
		}
	}
}

func scoreInWords(s goal.Score) string {
	if s.Verdict == "" {
		return "no audit"
	}
	words := string(s.Verdict)
	if s.Verdict == ruling.Fail && s.Ruled {
		words = "failed by the evaluator"
	}
	switch {
	case s.Failing > 0:
		words += ", " + text.Count(s.Failing, "test") + " red"
	case s.Passing > 0:
		words += ", " + text.Count(s.Passing, "test") + " green"
	}
	if s.FailedBefore > 0 {
		words += fmt.Sprintf(" (besides %d red from the start)", s.FailedBefore)
	}
	return words
}

func spendOf(spent goal.Spend) string {
	_, figures := spending(goal.BudgetUse{Spent: spent})
	return strings.Join(figures, ", ")
}

// roundsInBrief gives the last few rounds' results, one to a line. It is empty if there was only one.
func roundsInBrief(g *goal.Goal) string {
	const shown = 4
	if g.Rounds < 2 {
		return ""
	}
	lines := lastRounds(g, shown)
	if g.Rounds > shown {
		lines = slices.Insert(lines, 0, "for the earlier ones: /goal log")
	}
	return strings.Join(lines, "\n")
}

// lastRounds gives the number and the result of each of the last rounds.
func lastRounds(g *goal.Goal, count int) []string {
	var lines []string
	for round := max(g.Rounds-count, 0) + 1; round <= g.Rounds; round++ {
		lines = append(lines, fmt.Sprintf("%d: %s", round, resultOfRound(g, round)))
	}
	return lines
}
