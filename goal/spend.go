package goal

import (
	"math"
	"strings"
	"time"
)

// NearlySpent is the share of a budget at which the worker is warned.
const NearlySpent = 0.8

// Seconds is a duration as it is stored.
type Seconds float64

// Duration converts s.
func (s Seconds) Duration() time.Duration { return time.Duration(float64(s) * float64(time.Second)) }

// String rounds s for reading, and leaves out units that are zero, as in "1h" and "2m5s".
func (s Seconds) String() string {
	d := s.Duration()
	if d >= time.Second {
		d = d.Round(time.Second)
	} else {
		d = d.Round(100 * time.Millisecond)
	}
	short := strings.Replace(d.String(), "m0s", "m", 1)
	return strings.Replace(short, "h0m", "h", 1)
}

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

// A BudgetUse is what is spent, with the limits on it. A limit of zero is no limit.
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
