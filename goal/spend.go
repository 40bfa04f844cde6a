package goal

import (
	"fmt"
	"math"
	"strings"
	"time"

	"pi-goal/internal/text"
)

// nearlySpent is the share of a budget at which the worker is warned.
const nearlySpent = 0.8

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

// A Gauge sets one kind of spend against its limit, for reading.
type Gauge struct {
	Flag  string  // the flag that sets the limit
	Text  string  // such as "900 of 1,000 tokens"
	Share float64 // of the limit; zero without one
	Limit string  // such as "1,000 tokens"; empty without one
	// Raised is a value for Flag that leaves room for more work. It is empty unless the limit is reached.
	Raised string
}

// Gauges reads spent against the budget: tokens, cost, time.
func (c Contract) Gauges(spent Spend) []Gauge {
	tokens := func(n float64) string { return text.Grouped(int64(n)) }
	duration := func(s float64) string { return Seconds(s).String() }
	// A limit that is shown must not round down to what has been spent.
	wholeCents := func(amount float64) string { return dollars(math.Ceil(amount*100) / 100) }
	wholeSeconds := func(s float64) string { return duration(math.Ceil(s)) }
	return []Gauge{
		newGauge("--tokens", " tokens", float64(spent.Tokens), float64(c.Budget.Tokens), tokens, tokens),
		newGauge("--cost", "", spent.Cost, c.Budget.Cost, dollars, wholeCents),
		newGauge("--time", "", float64(spent.Time), float64(c.Budget.Time), duration, wholeSeconds),
	}
}

func newGauge(flag, unit string, used, limit float64, format, formatRoundedUp func(float64) string) Gauge {
	if limit == 0 {
		return Gauge{Flag: flag, Text: format(used) + unit}
	}
	// Costs are sums of fractions, which must not fall short of a limit by rounding.
	const roundingMargin = 1e-12
	gauge := Gauge{Flag: flag, Share: used/limit + roundingMargin, Limit: format(limit) + unit}
	gauge.Text = format(used) + " of " + gauge.Limit
	if gauge.Share >= 1 {
		// This is about twice what has been spent, as a multiple of the limit.
		gauge.Raised = formatRoundedUp(2 * limit * math.Round(gauge.Share))
	}
	return gauge
}

func dollars(amount float64) string {
	if amount > 0 && amount < 0.01 {
		return fmt.Sprintf("$%.4f", amount)
	}
	return fmt.Sprintf("$%.2f", amount)
}

// reached names the budgets of which at least share is spent.
func (c Contract) reached(spent Spend, share float64) string {
	if c.Budget == (Spend{}) {
		return ""
	}
	var texts []string
	for _, gauge := range c.Gauges(spent) {
		if gauge.Share >= share {
			texts = append(texts, gauge.Text)
		}
	}
	return strings.Join(texts, " and ")
}

// Exhausted names the budgets that are spent, or is empty while a model may be asked.
func (g *Goal) Exhausted(now time.Time) string { return g.reached(g.SpentAt(now), 1) }

// Warning names the budgets that are nearly spent, unless the worker has been told.
func (g *Goal) Warning(now time.Time) string {
	if !g.IsActive() || g.warned {
		return ""
	}
	return g.reached(g.SpentAt(now), nearlySpent)
}

// Warned records that the worker was told of a nearly spent budget.
type Warned struct{}

func (Warned) check(g *Goal) error        { return g.mustBeActive() }
func (Warned) apply(g *Goal, _ time.Time) { g.warned = true }
