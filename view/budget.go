package view

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"time"

	"pi-goal/goal"
	"pi-goal/internal/text"
)

// This file puts into words what a goal has spent of its budgets.

// A Gauge compares what has been spent of tokens, cost or time with its limit.
type Gauge struct {
	Flag  string  // the flag that sets the limit
	Text  string  // such as "900 of 1,000 tokens"
	Share float64 // of the limit; zero without one
	Limit string  // such as "1,000 tokens"; empty without one
	// Raised is a value for the flag that leaves room for more work. It is empty unless the limit is reached.
	Raised string
}

const costFlag = "--cost"

// Gauges returns the gauges of tokens, cost and time.
func Gauges(use goal.BudgetUse) []Gauge {
	tokens := func(n float64) string { return text.Grouped(int64(n)) }
	duration := func(s float64) string { return goal.Seconds(s).String() }
	// A limit that is advised must not round down to what has been spent.
	centsUp := func(amount float64) string { return dollars(math.Ceil(amount*100) / 100) }
	secondsUp := func(s float64) string { return duration(math.Ceil(s)) }
	return []Gauge{
		newGauge("--tokens", " tokens", float64(use.Spent.Tokens), float64(use.Limit.Tokens), tokens, tokens),
		newGauge(costFlag, "", use.Spent.Cost, use.Limit.Cost, dollars, centsUp),
		newGauge("--time", "", float64(use.Spent.Time), float64(use.Limit.Time), duration, secondsUp),
	}
}

// IsSpent reports whether the limit has been reached.
func (g Gauge) IsSpent() bool { return g.Share >= 1 }

func newGauge(flag, unit string, used, limit float64, format, formatRoundedUp func(float64) string) Gauge {
	if limit == 0 {
		return Gauge{Flag: flag, Text: format(used) + unit}
	}
	g := Gauge{Flag: flag, Share: goal.Share(used, limit), Limit: format(limit) + unit}
	g.Text = format(used) + " of " + g.Limit
	if g.IsSpent() {
		// This is about twice what has been spent, as a multiple of the limit.
		g.Raised = formatRoundedUp(2 * limit * math.Round(g.Share))
	}
	return g
}

func dollars(amount float64) string {
	if amount > 0 && amount < 0.01 {
		return fmt.Sprintf("$%.4f", amount)
	}
	return fmt.Sprintf("$%.2f", amount)
}

// SpentBudgets names the budgets that are spent.
func SpentBudgets(use goal.BudgetUse) string { return BudgetsPast(use, 1) }

// BudgetsPast names the budgets of which at least the given share is spent.
func BudgetsPast(use goal.BudgetUse, share float64) string {
	var texts []string
	for _, gauge := range Gauges(use) {
		if gauge.Share >= share {
			texts = append(texts, gauge.Text)
		}
	}
	return strings.Join(texts, " and ")
}

// Spending returns what has been spent of each budget, and then the figures that have no budget.
// They are returned apart so that the caller can put the budgets first, where a narrow terminal does not cut them off.
func Spending(use goal.BudgetUse) (limited, unlimited []string) {
	for _, gauge := range Gauges(use) {
		isFree := gauge.Flag == costFlag && use.Spent.Cost <= 0
		if gauge.Limit != "" {
			limited = append(limited, gauge.Text)
		} else if !isFree {
			unlimited = append(unlimited, gauge.Text)
		}
	}
	return limited, unlimited
}

// HasBudgetLeft reports whether every budget of a goal at rest has room for more work.
func HasBudgetLeft(g *goal.Goal) bool { return !g.BudgetUse(time.Time{}).IsSpent() }

// TotalSpent gives all that the goal has used up to now, in one line. Pass the zero time for a goal at rest.
func TotalSpent(g *goal.Goal, now time.Time) string {
	limited, unlimited := Spending(g.BudgetUse(now))
	rounds := []string{text.Count(g.Rounds, "round")}
	return strings.Join(slices.Concat(limited, unlimited, rounds), " · ")
}
