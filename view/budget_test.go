package view_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"pi-goal/goal"
	"pi-goal/view"
	"pi-goal/view/internal/given"
)

func TestASpentBudgetIsRaisedToAboutTwiceTheSpend(t *testing.T) {
	use := goal.BudgetUse{Spent: goal.Spend{Tokens: 2900, Cost: 0.004, Time: 59}, Limit: goal.Spend{Tokens: 1000, Cost: 0.004, Time: 60}}
	var texts, raised []string
	for _, gauge := range view.Gauges(use) {
		texts = append(texts, gauge.Text)
		raised = append(raised, gauge.Flag+"="+gauge.Raised)
	}
	assert.Equal(t, []string{"2,900 of 1,000 tokens", "$0.0040 of $0.0040", "59s of 1m"}, texts)
	assert.Equal(t, []string{"--tokens=6,000", "--cost=$0.01", "--time="}, raised)
	assert.Equal(t, "2,900 of 1,000 tokens and $0.0040 of $0.0040", view.SpentBudgets(use))
}

func TestBudgetsComeFirstAndACostOfZeroIsLeftOut(t *testing.T) {
	assert.Equal(t, "0 tokens · 0s · 1 round", view.TotalSpent(given.Goal(t, goal.Contract{}), time.Time{}))
	g := given.Goal(t, goal.Contract{Budget: goal.Spend{Cost: 2}})
	g.Charge(5, 0.5, time.Time{})
	assert.Equal(t, "$0.50 of $2.00 · 5 tokens · 0s · 1 round", view.TotalSpent(g, time.Time{}))
}
