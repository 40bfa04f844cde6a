package screen

import (
	"fmt"
	"slices"

	"pi-goal/goal"
	"pi-goal/internal/number"
	"pi-goal/internal/refusal"
	"pi-goal/internal/text"
	"pi-goal/view"
)

// This file holds the short messages that the user is shown outside a card.

// Overlong tells the user that a round was ended for its length. The text ends with a newline.
func Overlong() string {
	return fmt.Sprintf("The last round was ended after %d replies in which no task was done.\n", goal.MaxReplies)
}

// BudgetTooLow refuses a resume under a budget that is spent.
func BudgetTooLow(use goal.BudgetUse) refusal.Error {
	gauges := view.Gauges(use)
	spent := gauges[slices.IndexFunc(gauges, view.Gauge.IsSpent)]
	return refusal.Error(fmt.Sprintf("The budget is spent: %s. Resume with a higher %s, such as %s.", spent.Text, spent.Flag, spent.Raised))
}

// EndNotStored warns that a run has ended, and that the session does not say so.
func EndNotStored(cause error) string {
	return "The goal's run has stopped: " + text.Line(cause.Error(), view.MaxSentence) + ".\nOnce the session can be written again: /goal resume"
}

// StoppedAfterPass says why the worker was stopped although its goal had passed. The text ends with a newline.
func StoppedAfterPass(limit goal.Stop) string {
	reached := view.SpentBudgets(limit.Budget)
	if limit.Overlong {
		reached = text.Count(goal.MaxReplies, "request")
	}
	return "The goal stays verified. The rest of its run was stopped at " + reached + ".\n"
}

// MeasureWarning warns of a measure whose first value is missing, or noisy for its target.
// The text is empty if there is nothing to warn of, and otherwise ends with a newline.
func MeasureWarning(g *goal.Goal) string {
	if !g.HasMeasure() {
		return ""
	}
	switch start := g.Values.Start(); {
	case !start.HasValue():
		return "The measure has no value at the start, because it " + start.Problem + ".\n"
	case g.Values.IsTooNoisy():
		lowest, highest := start.Range()
		return fmt.Sprintf("The measure is noisy for its target, %s: %s on the same files gave %s to %s. Only a gain well beyond the target can be told from chance. "+
			"A steadier measure, as with a longer run, needs less.\n",
			view.TargetInWords(g.Values.Target), text.Count(len(start.Samples), "run"), number.Format(lowest), number.Format(highest))
	}
	return ""
}

// Damage says in a sentence that the goal's record cannot be read, and what to do.
func Damage(damage error) string {
	return "The goal's record on this branch is damaged: " + text.Line(damage.Error(), view.MaxSentence) + ". /goal clear or a new goal gets past it."
}

// Replacement shows an unfinished goal and the one that would replace it, so that the user can confirm.
func Replacement(old *goal.Goal, next goal.Contract) string {
	return fmt.Sprintf("Now: %s\nNew: %s\nIts tasks, checks and budget do not carry over. To keep them, use /goal edit --objective, or /goal resume --hint TEXT.",
		text.Line(old.Objective, view.MaxOneLine), text.Line(next.Objective, view.MaxOneLine))
}
