package view

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"pi-goal/goal"
	"pi-goal/internal/refusal"
	"pi-goal/internal/text"
)

// This file puts into words what a goal has spent of its budgets.

// A gauge sets one kind of spend against its limit.
type gauge struct {
	flag  string  // the flag that sets the limit
	text  string  // such as "900 of 1,000 tokens"
	share float64 // of the limit; zero without one
	limit string  // such as "1,000 tokens"; empty without one
	// raised is a value for the flag that leaves room for more work. It is empty unless the limit is reached.
	raised string
}

// gaugesOf returns the gauges of tokens, cost and time.
func gaugesOf(use goal.BudgetUse) []gauge {
	tokens := func(n float64) string { return text.Grouped(int64(n)) }
	duration := func(s float64) string { return goal.Seconds(s).String() }
	// A limit that is advised must not round down to what has been spent.
	centsUp := func(amount float64) string { return dollars(math.Ceil(amount*100) / 100) }
	secondsUp := func(s float64) string { return duration(math.Ceil(s)) }
	return []gauge{
		newGauge("--tokens", " tokens", float64(use.Spent.Tokens), float64(use.Limit.Tokens), tokens, tokens),
		newGauge("--cost", "", use.Spent.Cost, use.Limit.Cost, dollars, centsUp),
		newGauge("--time", "", float64(use.Spent.Time), float64(use.Limit.Time), duration, secondsUp),
	}
}

func newGauge(flag, unit string, used, limit float64, format, formatRoundedUp func(float64) string) gauge {
	if limit == 0 {
		return gauge{flag: flag, text: format(used) + unit}
	}
	g := gauge{flag: flag, share: goal.Share(used, limit), limit: format(limit) + unit}
	g.text = format(used) + " of " + g.limit
	if g.share >= 1 {
		// This is about twice what has been spent, as a multiple of the limit.
		g.raised = formatRoundedUp(2 * limit * math.Round(g.share))
	}
	return g
}

func dollars(amount float64) string {
	if amount > 0 && amount < 0.01 {
		return fmt.Sprintf("$%.4f", amount)
	}
	return fmt.Sprintf("$%.2f", amount)
}

// spentBudgets names the budgets that are spent.
func spentBudgets(use goal.BudgetUse) string { return budgetsPast(use, 1) }

// budgetsPast names the budgets of which at least the given share is spent.
func budgetsPast(use goal.BudgetUse, share float64) string {
	var texts []string
	for _, gauge := range gaugesOf(use) {
		if gauge.share >= share {
			texts = append(texts, gauge.text)
		}
	}
	return strings.Join(texts, " and ")
}

// spending gives the figures that have a budget apart from the others, because those must not scroll out of sight.
func spending(use goal.BudgetUse) (limited, unlimited []string) {
	for _, gauge := range gaugesOf(use) {
		if gauge.share > 0 {
			limited = append(limited, gauge.text)
		} else if gauge.flag != "--cost" || use.Spent.Cost > 0 {
			unlimited = append(unlimited, gauge.text)
		}
	}
	return limited, unlimited
}

// BudgetTooLow refuses a resume under a budget that is spent.
func BudgetTooLow(use goal.BudgetUse) refusal.Error {
	gauges := gaugesOf(use)
	spent := gauges[slices.IndexFunc(gauges, func(g gauge) bool { return g.raised != "" })]
	return refusal.Error(fmt.Sprintf("The budget is spent: %s. Resume with a higher %s, such as %s.", spent.text, spent.flag, spent.raised))
}
