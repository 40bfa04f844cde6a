package goal

import (
	"time"

	"pi-goal/internal/refusal"
)

// This file counts what a goal spends.

// ErrBudgetSpent refuses work for which nothing is left to spend.
const ErrBudgetSpent = refusal.Error("The budget is spent.")

// An Account is what a goal has spent.
type Account struct {
	// Spent leaves out the time of the run under way since the last event. [Goal.SpentAt] adds that.
	Spent Spend

	countedUpTo time.Time // for Spent.Time
	hasWarned   bool      // the worker has been told that a budget is nearly spent
}

// Charge counts model usage that was recorded at the given time, if the goal is active.
func (g *Goal) Charge(tokens int64, cost float64, at time.Time) {
	if g.IsActive() {
		g.Account.Spent.Tokens += tokens
		g.Account.Spent.Cost += cost
		g.countTime(at)
	}
}

// countTime adds the time of the run under way, up to the given moment.
func (g *Goal) countTime(at time.Time) {
	g.Account.Spent = g.SpentAt(at)
	if at.After(g.Account.countedUpTo) {
		g.Account.countedUpTo = at
	}
}

// SpentAt returns the spend with the run under way, if any, counted up to now.
func (g *Goal) SpentAt(now time.Time) Spend {
	spent := g.Account.Spent
	if g.Run != "" && now.After(g.Account.countedUpTo) {
		// Whole milliseconds add up to the same sum however often the time is counted.
		total := (spent.Time.Duration() + now.Sub(g.Account.countedUpTo)).Round(time.Millisecond)
		spent.Time = Seconds(total.Seconds())
	}
	return spent
}

// Deadline returns when the run under way will have spent the budget of time. It is zero if there is no such run or budget.
func (g *Goal) Deadline() time.Time {
	if g == nil || g.Run == "" {
		return time.Time{}
	}
	return g.deadlineFrom(g.Account.countedUpTo)
}

func (g *Goal) deadlineFrom(countedUpTo time.Time) time.Time {
	if g.Budget.Time == 0 {
		return time.Time{}
	}
	return countedUpTo.Add((g.Budget.Time - g.Account.Spent.Time).Duration()).Round(time.Millisecond)
}

// IsOutOfTime reports whether the run under way has reached its deadline.
func (g *Goal) IsOutOfTime(now time.Time) bool {
	return !g.Deadline().IsZero() && !now.Before(g.Deadline())
}

// SpentElsewhere adds what the goal has spent on other branches of its session, so that going back refunds nothing.
type SpentElsewhere struct{ Spend }

func (e SpentElsewhere) check(g *Goal) error {
	if g == nil || e.AtLeast(Spend{}) != e.Spend {
		return refusal.Error("Only a goal can have spent something, and no less than nothing.")
	}
	return nil
}

func (e SpentElsewhere) apply(g *Goal, _ time.Time) { g.Account.Spent = g.Account.Spent.Plus(e.Spend) }

// BudgetUse returns the goal's spend and budget, with the run under way counted up to now.
func (g *Goal) BudgetUse(now time.Time) BudgetUse {
	return BudgetUse{Spent: g.SpentAt(now), Limit: g.Budget}
}

// WarningDue reports whether a budget is nearly spent, and the worker has not been told.
func (g *Goal) WarningDue(now time.Time) bool {
	return g.IsActive() && !g.Account.hasWarned && g.BudgetUse(now).highestShare() >= NearlySpent
}

// Warned records that the worker was told of a nearly spent budget.
type Warned struct{}

func (Warned) check(g *Goal) error        { return g.mustBeActive() }
func (Warned) apply(g *Goal, _ time.Time) { g.Account.hasWarned = true }
