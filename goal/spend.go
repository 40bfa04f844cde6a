package goal

import (
	"math"
	"time"
)

// NearlySpent is the share of a budget at which the worker is warned.
const NearlySpent = 0.8

// Spend is an amount of each thing that a budget can limit.
type Spend struct {
	Tokens int64
	Cost   float64 // US dollars
	Time   Seconds
}

// Plus returns the sum of two amounts.
func (s Spend) Plus(other Spend) Spend {
	return Spend{Tokens: s.Tokens + other.Tokens, Cost: s.Cost + other.Cost, Time: s.Time + other.Time}
}

// Beyond returns by how much s exceeds other in each thing. Sums of fractions that differ only by rounding are equal.
func (s Spend) Beyond(other Spend) Spend {
	const perDollar, perSecond = 1e9, 1e3
	return Spend{
		Tokens: s.Tokens - other.Tokens,
		Cost:   math.Round((s.Cost-other.Cost)*perDollar) / perDollar,
		Time:   Seconds(math.Round(float64(s.Time-other.Time)*perSecond) / perSecond),
	}.AtLeast(Spend{})
}

// AtLeast returns the greater amount of each thing.
func (s Spend) AtLeast(other Spend) Spend {
	return Spend{Tokens: max(s.Tokens, other.Tokens), Cost: max(s.Cost, other.Cost), Time: max(s.Time, other.Time)}
}

// Charge counts model usage that was recorded at the given time, if the goal is active.
func (g *Goal) Charge(tokens int64, cost float64, at time.Time) {
	if g.IsActive() {
		g.Spent.Tokens += tokens
		g.Spent.Cost += cost
		g.tick(at)
	}
}

func (g *Goal) tick(at time.Time) {
	g.Spent = g.SpentAt(at)
	if at.After(g.clock) {
		g.clock = at
	}
}

// SpentAt returns the spend with the run under way, if any, counted up to now.
func (g *Goal) SpentAt(now time.Time) Spend {
	spent := g.Spent
	if g.Run != "" && now.After(g.clock) {
		// Whole milliseconds add up to the same sum however the ticks fall.
		total := (spent.Time.Duration() + now.Sub(g.clock)).Round(time.Millisecond)
		spent.Time = Seconds(total.Seconds())
	}
	return spent
}

// Deadline returns when the run under way will have spent the budget of time. It is zero if there is no such run or budget.
func (g *Goal) Deadline() time.Time {
	if g == nil || g.Run == "" {
		return time.Time{}
	}
	return g.deadlineFrom(g.clock)
}

func (g *Goal) deadlineFrom(countedUpTo time.Time) time.Time {
	if g.Budget.Time == 0 {
		return time.Time{}
	}
	return countedUpTo.Add((g.Budget.Time - g.Spent.Time).Duration()).Round(time.Millisecond)
}

// IsOutOfTime reports whether the run under way has reached its deadline.
func (g *Goal) IsOutOfTime(now time.Time) bool {
	return !g.Deadline().IsZero() && !now.Before(g.Deadline())
}

// SpentElsewhere adds what the goal has spent on other branches of its session, so that going back refunds nothing.
type SpentElsewhere struct{ Spend }

func (e SpentElsewhere) check(g *Goal) error {
	if g == nil || e.AtLeast(Spend{}) != e.Spend {
		return Refusal("Only a goal can have spent something, and no less than nothing.")
	}
	return nil
}

func (e SpentElsewhere) apply(g *Goal, _ time.Time) { g.Spent = g.Spent.Plus(e.Spend) }

// A BudgetUse sets what is spent beside its limits. A limit of zero is no limit.
type BudgetUse struct{ Spent, Limit Spend }

// Share returns how much of a limit is used, where 1 is all of it. It is zero if there is no limit.
func Share(used, limit float64) float64 {
	if limit == 0 {
		return 0
	}
	// Costs are sums of fractions, which must not fall short of a limit by rounding.
	const roundingMargin = 1e-12
	return used/limit + roundingMargin
}

// highestShare is the share of the budget that is nearest to being spent.
func (u BudgetUse) highestShare() float64 {
	return max(
		Share(float64(u.Spent.Tokens), float64(u.Limit.Tokens)),
		Share(u.Spent.Cost, u.Limit.Cost),
		Share(float64(u.Spent.Time), float64(u.Limit.Time)),
	)
}

// IsSpent reports whether any budget is spent, so that no model may be asked.
func (u BudgetUse) IsSpent() bool { return u.highestShare() >= 1 }

// BudgetUse returns the goal's spend and budget, with the run under way counted up to now.
func (g *Goal) BudgetUse(now time.Time) BudgetUse {
	return BudgetUse{Spent: g.SpentAt(now), Limit: g.Budget}
}

// WarningDue reports whether a budget is nearly spent, and the worker has not been told.
func (g *Goal) WarningDue(now time.Time) bool {
	return g.IsActive() && !g.warned && g.BudgetUse(now).highestShare() >= NearlySpent
}

// Warned records that the worker was told of a nearly spent budget.
type Warned struct{}

func (Warned) check(g *Goal) error        { return g.mustBeActive() }
func (Warned) apply(g *Goal, _ time.Time) { g.warned = true }
