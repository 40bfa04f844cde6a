package screen_test

import (
	"errors"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"pi-goal/goal"
	"pi-goal/goal/ruling"
	"pi-goal/goal/task"
	"pi-goal/view"
	"pi-goal/view/internal/given"
	"pi-goal/view/screen"
)

func TestTheScreenNamesEveryState(t *testing.T) {
	now := time.Time{}
	planned := goal.Planned{Tasks: []task.Spec{{ID: "a", Title: "First", Check: "make"}}}
	pass := given.Ruled(ruling.Yes, "")
	for _, c := range []struct {
		event        goal.Event
		live         screen.Live
		status, last string
	}{
		{planned, screen.Live{Running: true}, "working · 0/1 tasks", "○ a: First"},
		{planned, screen.Live{Work: screen.Work{Stage: screen.Auditing, Doing: "make", Since: now}, Now: now.Add(75 * time.Second)}, "auditing", "1m15s · make"},
		{planned, screen.Live{Waiting: "429", Until: now.Add(6 * time.Second)}, "waiting", "retry in 6s · 429"},
		{pass, screen.Live{}, "verified", "0 of 1,000 tokens"},
		{given.Stopped(goal.StopUser), screen.Live{}, "paused", "next: /goal resume"},
		{given.Stopped(goal.StopBudget), screen.Live{}, "out of budget", "next: /goal resume --tokens 2,000"},
		{given.Stopped(goal.StopBlocked), screen.Live{}, "blocked", "--hint TEXT"},
		{given.Stopped(goal.StopAuditError), screen.Live{}, "error", "/goal edit --auditor"},
		{given.Stopped(goal.StopUnmet), screen.Live{}, "stopped", "--auto"},
	} {
		g := given.Goal(t, goal.Contract{Budget: goal.Spend{Tokens: 1000}})
		spent := int64(500)
		if c.status == "out of budget" {
			spent = 1000
		}
		g.Charge(spent, 0, now)
		g, err := goal.Apply(g, c.event, now)
		require.NoError(t, err)
		drawn := screen.Draw(g, c.live)
		assert.Contains(t, drawn.Status, "goal: "+c.status)
		assert.Contains(t, drawn.Status, "00 of 1,000 tokens")
		assert.Contains(t, drawn.Panel[len(drawn.Panel)-1].Text, c.last)
	}
}

func TestThePanelIsHiddenOnlyWhereTheLastCardSaysTheSame(t *testing.T) {
	stopped := given.Goal(t, goal.Contract{}, given.Stopped(goal.StopUser))
	assert.True(t, screen.Draw(given.Goal(t, goal.Contract{}, given.Ruled(ruling.Yes, "")), screen.Live{}).Told)
	assert.True(t, screen.Draw(stopped, screen.Live{WasJustTold: true}).Told)
	assert.False(t, screen.Draw(stopped, screen.Live{WasJustTold: true, Files: &view.Files{Foreign: true}}).Told)
	assert.False(t, screen.Draw(stopped, screen.Live{}).Told)
	assert.False(t, screen.Draw(stopped, screen.Live{WasJustTold: true, WrongFolder: &screen.WrongFolder{}}).Told)
}

func TestThePanelOfAnAutomaticGoal(t *testing.T) {
	auto := goal.Contract{Auto: true}
	figures := screen.Line{Tone: "muted", Text: "  round 1 of 10 · 0 tokens · 0s"}
	assert.Equal(t, screen.Screen{Status: "goal: working", Panel: []screen.Line{
		{Tone: "accent", Text: "● working · Fix it"},
		figures,
		{Tone: "warning", Text: "  your message ended --auto; to turn it on again: /goal resume"},
	}}, screen.Draw(given.Goal(t, auto), screen.Live{Running: true, Interrupted: true}))
	assert.Equal(t, screen.Screen{Status: "goal: stopped", Panel: []screen.Line{
		{Tone: "warning", Text: "■ stopped · Fix it"},
		figures,
		{Tone: "muted", Text: "  out of rounds · The evaluator says: Wrong."},
		{Tone: "accent", Text: "  next: /goal resume"},
	}}, screen.Draw(given.Goal(t, auto, given.Ruled(ruling.No, "Wrong."), given.Stopped(goal.StopMaxRounds)), screen.Live{}))
	assert.Equal(t, "goal: drafting", screen.Draw(given.Goal(t, goal.Contract{Draft: true}), screen.Live{Running: true}).Status)
	assert.Zero(t, screen.Draw(nil, screen.Live{}))
}

func TestAGoalElsewhereSaysHowToGetBackToIt(t *testing.T) {
	const brief = "Objective  Fix it\nState      stopped · set on 1 January at 00:00"
	const undo = "Leaving it changed no file. To undo its edits: /goal restore start"
	untouched := given.Goal(t, goal.Contract{})
	edited := given.Goal(t, goal.Contract{}, append(chain(2, 1), given.Checkpoint("a", 1))...)
	assert.Equal(t, "Another branch has a goal:\n"+brief+"\nNext       /tree takes you back to it.", screen.OnOtherBranch(untouched))
	assert.Equal(t, "Another session of this project has an unfinished goal:\n"+brief+" · 1/2 tasks\n"+
		"Next       pick it in /resume, or start Pi with\n           pi --session 'a b.jsonl'", screen.InOtherSession(edited, "a b.jsonl"))
	assert.Equal(t, []screen.Line{
		{Tone: "warning", Text: "■ no goal on this branch · you left: Fix it"},
		{Tone: "accent", Text: "  /tree takes you back to it."},
		{Tone: "accent", Text: "  " + undo},
	}, screen.DrawLeft(edited).Panel)
}

func TestANoticeNamesItsCause(t *testing.T) {
	cause := errors.New("entry 3 is unknown")
	spent := goal.BudgetUse{Spent: goal.Spend{Cost: 1}, Limit: goal.Spend{Tokens: 10, Cost: 1}}
	for _, c := range []struct{ want, got string }{
		{"is damaged: entry 3 is unknown. /goal clear", screen.Damage(cause)},
		{"entry 3 is unknown", screen.DrawDamage(cause).Panel[1].Text},
		{"has stopped: entry 3 is unknown.\n", screen.EndNotStored(cause)},
		{"The budget is spent: $1.00 of $1.00. Resume with a higher --cost, such as $2.00.", screen.BudgetTooLow(spent).Error()},
		{"stopped at $1.00 of $1.00.\n", screen.StoppedAfterPass(goal.Stop{Budget: spent})},
		{"stopped at 300 requests.\n", screen.StoppedAfterPass(goal.Stop{Overlong: true})},
		{"Now: Fix it\nNew: Other\n", screen.Replacement(given.Goal(t, goal.Contract{}), goal.Contract{Objective: "Other"})},
		{"folder: /old\nIts checks and checkpoints belong there, and not in /new.", screen.WrongFolder{Goal: "/old", Here: "/new"}.Refusal().Error()},
	} {
		assert.Contains(t, c.got, c.want)
	}
}
