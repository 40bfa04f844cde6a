package goal

import (
	"time"
)

// This file applies the goal's limits to the part of a run that comes after the goal has passed.
// They apply in the same way to the whole of the run of /goal commit.

// LimitsRunAfterPass reports whether the goal is complete, and its limits still hold for the run under way. g may be nil.
func (g *Goal) LimitsRunAfterPass() bool { return g.PassedInRun() || g.IsCommitting() }

// Passed records that the goal has passed during the run.
func (l *Loop) Passed(at time.Time) { l.passedAt = at }

// Charge counts model usage, if the goal has passed.
func (l *Loop) Charge(usage Spend) {
	if !l.passedAt.IsZero() {
		l.afterPass = l.afterPass.Plus(usage)
	}
}

// SpentAfterPass returns what the run has spent since the goal passed.
func (l *Loop) SpentAfterPass(now time.Time) Spend {
	if l.passedAt.IsZero() {
		return Spend{}
	}
	return l.afterPass.Plus(Spend{Time: Seconds(max(now.Sub(l.passedAt), 0).Round(time.Millisecond).Seconds())})
}

// WithdrawPass returns the event that opens the goal again, and charges it with what the run has spent since the pass.
func (l *Loop) WithdrawPass(now time.Time) Reopened {
	event := Reopened{Spent: l.SpentAfterPass(now)}
	l.forgetPass()
	return event
}

func (l *Loop) forgetPass() {
	l.passedAt = time.Time{}
	l.afterPass = Spend{}
}

// LimitAfterPass returns the limit that the run has reached since the goal passed: the replies of a round, or else a budget.
func (l *Loop) LimitAfterPass(g *Goal, now time.Time) (limit Stop, isReached bool) {
	if l.passedAt.IsZero() || !g.LimitsRunAfterPass() {
		return Stop{}, false
	}
	limit = Stop{Overlong: l.replies >= MaxReplies, Budget: l.budgetUse(g, now)}
	return limit, limit.Overlong || limit.Budget.IsSpent()
}

// budgetUse is [Goal.BudgetUse] with what the run has spent since the goal passed.
func (l *Loop) budgetUse(g *Goal, now time.Time) BudgetUse {
	return BudgetUse{Spent: g.SpentAt(now).Plus(l.SpentAfterPass(now)), Limit: g.Budget}
}

// Deadline is [Goal.Deadline] for the whole run.
func (l *Loop) Deadline(g *Goal) time.Time {
	if l.passedAt.IsZero() || !g.LimitsRunAfterPass() {
		return g.Deadline()
	}
	return g.deadlineFrom(l.passedAt)
}
