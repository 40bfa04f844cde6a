// Budgets: what counts against them, and what happens near and at each limit.
package goal_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	. "pi-goal/goal"
	"pi-goal/view/screen"
	"pi-goal/view/worker"
)

func TestEachBudgetWarnsAtFourFifthsAndStopsAtItsLimit(t *testing.T) {
	for flag, c := range map[string]struct {
		budget          Spend
		spendATenth     func(*story)
		nearly, reached string
	}{
		"--tokens": {Spend{Tokens: 10_000}, func(s *story) { s.Charge(1000, 0, s.now) }, "8,000 of 10,000 tokens", "10,000 of 10,000 tokens"},
		"--cost":   {Spend{Cost: 1}, func(s *story) { s.Charge(0, 0.1, s.now) }, "$0.80 of $1.00", "$1.00 of $1.00"},
		"--time":   {Spend{Time: 3600}, func(s *story) { s.now = s.now.Add(6 * time.Minute) }, "48m of 1h", "1h of 1h"},
	} {
		s := begin(t, func(contract *Contract) { contract.Budget = c.budget })
		loop := new(s.Launched(false))
		for range 8 {
			assert.False(t, s.WarningDue(s.now), flag)
			c.spendATenth(s)
		}
		assert.True(t, s.WarningDue(s.now))
		assert.Contains(t, worker.BudgetWarning(s.BudgetUse(s.now)), c.nearly)
		s.then(Warned{})
		c.spendATenth(s)
		assert.False(t, s.WarningDue(s.now), "the worker is warned once")
		assert.False(t, loop.MustHalt(s.Goal, s.now), flag)

		c.spendATenth(s)
		assert.True(t, loop.MustHalt(s.Goal, s.now), flag)
		s.endRound(loop, "new")
		s.stoppedWith(StopBudget, "Spent "+c.reached+".")
		assert.Equal(t, Paused, s.State)
		assert.True(t, s.StoppedAtLimit())
		assert.False(t, new(Loop).MustHalt(s.Goal, s.now), "chat beside a paused goal is free")
		_, err := Decide(s.Goal, Resume{Contract: s.Contract})
		require.ErrorIs(t, err, ErrBudgetSpent)
		require.ErrorContains(t, screen.BudgetTooLow(s.BudgetUse(s.now)), "Resume with a higher "+flag)
	}
}

func TestOnlyANewBudgetBringsANewWarning(t *testing.T) {
	s := begin(t, func(c *Contract) { c.Budget.Tokens = 100 })
	s.Charge(95, 0, s.now)
	s.then(Warned{})
	s.edit(func(c *Contract) { c.MaxRounds = 3 })
	assert.False(t, s.WarningDue(s.now))
	s.edit(func(c *Contract) { c.Budget.Tokens = 110 })
	assert.True(t, s.WarningDue(s.now))
	assert.Contains(t, worker.BudgetWarning(s.BudgetUse(s.now)), "95 of 110 tokens")
	s.do(Pause{})
	assert.False(t, s.WarningDue(s.now))
}

func TestOnlyAnActiveGoalIsCharged(t *testing.T) {
	s := begin(t, nil)
	s.Charge(10, 0.5, s.now)
	s.do(Pause{})
	s.Charge(100, 5, s.now)
	s.resume()
	s.Charge(10, 0.5, s.now)
	s.then(passOn("f"))
	s.Charge(100, 5, s.now)
	assert.Equal(t, Spend{Tokens: 20, Cost: 1}, s.Account.Spent)
	assert.False(t, s.BudgetUse(s.now).IsSpent(), "there is no limit")
}

func TestChatThatSpendsTheBudgetPausesTheGoal(t *testing.T) {
	s := begin(t, func(c *Contract) { c.Budget.Cost = 0.005 })
	s.stop()
	s.then(Started{Cause: ByChat})
	s.Charge(1, 0.006, s.now)
	s.endRound(new(Loop), "start")
	s.stoppedWith(StopBudget, "Spent $0.0060 of $0.0050.")
}

func TestTheDeadlineLeavesOutWaitsAndIdleTime(t *testing.T) {
	s := begin(t, func(c *Contract) { c.Budget.Time = 60 })
	assert.Equal(t, epoch.Add(time.Minute), s.Deadline())
	s.now = epoch.Add(10 * time.Second)
	s.then(Started{Cause: ByRetry, Wait: 30})
	assert.Equal(t, epoch.Add(90*time.Second), s.Deadline())
	s.now = epoch.Add(50 * time.Second)
	s.stop()
	assert.Zero(t, s.Deadline())

	s.now = epoch.Add(time.Hour)
	s.then(SpentElsewhere{Spend{Time: 15}})
	s.resume()
	deadline := s.now.Add(25 * time.Second)
	assert.False(t, s.IsOutOfTime(deadline.Add(-time.Millisecond)))
	assert.True(t, s.IsOutOfTime(deadline))
	assert.True(t, s.BudgetUse(deadline).IsSpent())
	s.refuses(SpentElsewhere{Spend{Tokens: -1}}, "no less than nothing")
}

func TestTimesAreRoundedForReading(t *testing.T) {
	for seconds, want := range map[Seconds]string{0.26: "300ms", 1.4: "1s", 120: "2m", 125: "2m5s", 3600: "1h"} {
		assert.Equal(t, want, seconds.String())
	}
}
