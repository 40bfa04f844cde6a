// When one round follows another, and who may start or stop that.
package goal_test

import (
	"strconv"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	. "pi-goal/goal"
	"pi-goal/internal/hashes"
	"pi-goal/view"
)

func TestRoundsFollowUntilTheyAreUsedUp(t *testing.T) {
	s := begin(t, func(c *Contract) { c.MaxRounds = 3 })
	loop := new(s.Launched(false))
	assert.Equal(t, ByRound, causeOf(s.endRound(loop, "one")))
	assert.Equal(t, ByRound, causeOf(s.endRound(loop, "two")))
	assert.Equal(t, StopMaxRounds, reasonOf(s.endRound(loop, "three")))
	assert.Contains(t, view.StopInFull(*s.Stop), "Used 3 rounds.")
	assert.False(t, loop.IsAutomatic())
	assert.True(t, s.StoppedAtLimit())

	s.resume()
	assert.Equal(t, []int{4, 1}, []int{s.Rounds, s.RoundsUsed()})
	assert.False(t, s.StoppedAtLimit())
}

func TestOnlyOneOfTheGoalsOwnRunsUnderAutoIsAutomatic(t *testing.T) {
	assert.False(t, new(begin(t, func(c *Contract) { c.Auto = false }).Launched(false)).IsAutomatic())
	for cause, want := range map[Cause]bool{ByResume: true, ByExtension: true, ByAudit: false, ByChat: false, ByRecovery: false} {
		s := begin(t, nil)
		s.stop()
		s.then(Started{Cause: cause})
		assert.Equal(t, want, new(s.Launched(false)).IsAutomatic(), cause)
	}
}

func TestWhatEndsTheRounds(t *testing.T) {
	manual := func(s *story, l *Loop) {
		s.edit(func(c *Contract) { c.Auto = false })
		l.Edited(s.Contract)
	}
	for name, c := range map[string]struct {
		happen func(*story, *Loop)
		reason Reason
		halts  bool
	}{
		"a message":        {func(_ *story, l *Loop) { l.UserSpoke() }, StopInterrupted, false},
		"an abort":         {func(_ *story, l *Loop) { l.Abort() }, StopAborted, true},
		"a halt":           {func(_ *story, l *Loop) { l.Halt() }, StopUnmet, true},
		"a provider error": {func(_ *story, l *Loop) { l.ModelStopped("500", false) }, StopProvider, false},
		"a retry given up": {func(_ *story, l *Loop) { l.GiveUpRetry("500") }, StopProvider, true},
		"--auto is off":    {manual, StopUnmet, false},
		"--auto is off and on again": {func(s *story, l *Loop) {
			manual(s, l)
			s.edit(func(c *Contract) { c.Auto = true })
			l.Edited(s.Contract)
		}, StopUnmet, false},
	} {
		s := begin(t, nil)
		loop := new(s.Launched(false))
		c.happen(s, loop)
		assert.Equal(t, c.halts, loop.Halted(), name)
		assert.Equal(t, c.reason, reasonOf(s.endRound(loop, "new")), name)
	}
}

func TestSteerKeepsTheRoundsGoingAfterAMessage(t *testing.T) {
	s := begin(t, func(c *Contract) { c.Steer = true })
	loop := new(s.Launched(true))
	loop.UserSpoke()
	assert.Equal(t, ByRound, causeOf(s.endRound(loop, "one")))

	s.edit(func(c *Contract) { c.Steer = false })
	loop.Edited(s.Contract)
	assert.True(t, loop.IsAutomatic())
	loop.UserSpoke()
	assert.True(t, loop.Interrupted())

	loop.MakeAutomatic(s.Contract)
	assert.Equal(t, ByRound, causeOf(s.endRound(loop, "two")), "the user's command makes it automatic again")
}

func TestAMessageBeforeTheRunBeginsEndsTheRounds(t *testing.T) {
	s := begin(t, nil)
	assert.Equal(t, StopInterrupted, reasonOf(s.endRound(new(s.Launched(true)), "new")))
}

func TestAProviderErrorDoesNotOutlastItsRound(t *testing.T) {
	s := begin(t, func(c *Contract) { c.Retry = 60 })
	loop := new(s.Launched(false))
	loop.ModelStopped("500", false)
	assert.Equal(t, ByRetry, causeOf(s.endRound(loop, "start")))
	assert.Empty(t, loop.ProviderError())

	loop.ModelStopped("", true)
	loop.ModelStopped("500", false)
	assert.Equal(t, Started{Cause: ByRound, Wait: 3, FileState: hashes.FileState{Fingerprint: "new"}}, s.endRound(loop, "new"), "an attempt with a reply is a round")
}

func TestAnotherExtensionsWakeUpIsARound(t *testing.T) {
	round := Started{Cause: ByExtension}
	stoppedFor := func(reason Reason) func(*story) {
		return func(s *story) { s.then(Stopped{Stop{Reason: reason}}) }
	}
	for name, c := range map[string]struct {
		before func(*story)
		want   Event
	}{
		"in a round":    {func(*story) {}, round},
		"unmet":         {stoppedFor(StopUnmet), round},
		"stalled":       {stoppedFor(StopStalled), round},
		"blocked":       {stoppedFor(StopBlocked), nil},
		"paused":        {stoppedFor(StopUser), nil},
		"in a chat":     {func(s *story) { s.stop(); s.then(Started{Cause: ByChat}) }, nil},
		"only an audit": {func(s *story) { s.edit(func(c *Contract) { c.AuditOnly = true }) }, nil},
	} {
		s := begin(t, nil)
		c.before(s)
		assert.Equal(t, c.want, new(Loop).Woken(s.Goal, s.now), name)
	}

	s := begin(t, func(c *Contract) { c.MaxRounds, c.Budget.Tokens = 2, 100 })
	s.then(round)
	assert.Equal(t, 2, s.Rounds)
	assert.Equal(t, StopMaxRounds, reasonOf(new(Loop).Woken(s.Goal, s.now)))
	s.Charge(100, 0, s.now)
	assert.Equal(t, StopBudget, reasonOf(new(Loop).Woken(s.Goal, s.now)))
}

func TestARunThatPassedIsStillHeldToItsRounds(t *testing.T) {
	s := begin(t, func(c *Contract) { c.MaxRounds = 3 })
	loop := new(s.Launched(false))
	s.then(passOn("f"))
	goesOn := func() bool { return loop.ProlongedAfterPass(s.Goal) }
	assert.Equal(t, []bool{true, true, false}, []bool{goesOn(), goesOn(), goesOn()})
}

func TestChatBecomesWorkOnlyByWhatTheWorkerDoes(t *testing.T) {
	chat := func() (*story, *Loop) {
		s := begin(t, nil)
		s.stop()
		s.then(Started{Cause: ByChat})
		return s, new(Loop)
	}
	s, loop := chat()
	assert.False(t, loop.Observe([]Call{{Tool: "goal"}}, "goal"))
	assert.False(t, loop.WorksOn(s.Goal))
	assert.True(t, loop.Observe([]Call{{Tool: "goal"}, {Tool: "bash"}}, "goal"))
	assert.True(t, loop.WorksOn(s.Goal))
	assert.False(t, s.AuditDue(s.now))
	assert.Equal(t, Ended{}, s.endRound(loop, "new"))
	assert.Equal(t, []int{1, 1}, []int{s.Rounds, s.RoundsUsed()})

	s, loop = chat()
	s.plan(planned("a"))
	assert.True(t, loop.WorksOn(s.Goal))
	s.endRound(loop, "new")
	s.stoppedWith(StopUnmet, "Tasks still open: a.")

	for _, act := range []Event{Offered{Check: "mine"}, failOn("f"), HandedOver{Note: "Help"}} {
		s, loop = chat()
		s.then(act)
		assert.True(t, loop.WorksOn(s.Goal), "%T", act)
	}
}

func TestARunThatRepeatsItselfIsHaltedOnce(t *testing.T) {
	for want, replies := range map[string][][]Call{
		"The same bash call":       {{{Tool: "bash", Digest: "a"}, {Tool: "bash", Digest: "a"}}},
		"The same 4 replies":       {{{Digest: "a"}}, {{Digest: "b"}}, {{Digest: "c"}}, {{Digest: "d"}}},
		"was refused: not allowed": {{{Tool: "bash", Refusal: "not allowed"}}},
	} {
		s := begin(t, nil)
		loop := new(s.Launched(false))
		for range 10 {
			assert.False(t, loop.MustHalt(s.Goal, s.now), want)
			for _, calls := range replies {
				loop.Observe(calls, "goal")
			}
		}
		assert.True(t, loop.MustHalt(s.Goal, s.now), want)
		loop.Halt()
		assert.False(t, loop.MustHalt(s.Goal, s.now), want)
		assert.Equal(t, StopStalled, reasonOf(s.endRound(loop, "new")))
		assert.Contains(t, view.StopInFull(*s.Stop), want)
	}
}

func TestTheWorkerIsAskedForAToolCallOnceARound(t *testing.T) {
	needsCall := Audited{Fingerprint: "f", NeedsWorker: true}
	s := begin(t, nil)
	loop := new(s.Launched(false))
	s.then(needsCall)
	assert.False(t, s.MayGoOnWithoutCall())
	assert.Equal(t, ByCall, causeOf(s.endRound(loop, "f")))
	assert.Equal(t, 1, s.Rounds)
	assert.True(t, s.MayGoOnWithoutCall())

	s.then(Audited{Fingerprint: "f", InToolCall: true})
	assert.False(t, s.MayGoOnWithoutCall(), "it made the call")
	assert.False(t, s.IsWorthStoring(needsCall))
	assert.True(t, s.IsWorthStoring(failOn("f")))
	assert.True(t, s.IsWorthStoring(Audited{Fingerprint: "g", NeedsWorker: true}))
	s.then(needsCall)
	assert.Equal(t, ByRound, causeOf(s.endRound(loop, "f")))

	s.then(needsCall)
	loop.UserSpoke()
	assert.Equal(t, StopInterrupted, reasonOf(s.endRound(loop, "g")))
}

func TestAWorkerWhoHasJustBeenSpokenToIsNotAskedForACall(t *testing.T) {
	s := begin(t, func(c *Contract) { c.Auto, c.Steer = false, true })
	s.then(Audited{NeedsWorker: true})
	assert.Equal(t, StopUnmet, reasonOf(s.endRound(new(s.Launched(true)), "f")))
}

func TestWhenARunsEndCallsForAnAudit(t *testing.T) {
	for name, c := range map[string]struct {
		before func(*story)
		due    bool
	}{
		"no tasks":       {func(*story) {}, true},
		"all done":       {func(s *story) { s.plan(planned("a")); s.then(verified("a", 0)) }, true},
		"an open task":   {func(s *story) { s.plan(planned("a")) }, false},
		"a question":     {func(s *story) { s.then(HandedOver{Note: "Which?"}) }, false},
		"a spent budget": {func(s *story) { s.Charge(100, 0, s.now) }, false},
		"a pass":         {func(s *story) { s.then(passOn("f")) }, false},
	} {
		s := begin(t, func(c *Contract) { c.Budget.Tokens = 100 })
		c.before(s)
		assert.Equal(t, c.due, s.AuditDue(s.now), name)
	}
}

func TestRunsOpenAndCloseInOrder(t *testing.T) {
	s := begin(t, nil)
	s.refuses(Started{Cause: ByResume}, "already going")
	s.refuses(Started{Cause: "magic"}, "cannot start")
	s.refuses(Stopped{Stop{Reason: "tired"}}, "cannot stop")
	s.refuses(Ended{}, "No chat")
	s.then(CutOff{})
	assert.Equal(t, StopInterrupted, s.Stop.Reason)
	s.refuses(CutOff{}, "No run")
	s.refuses(Ended{}, "No chat")
	s.refuses(Started{Cause: ByRound}, "own runs")

	s.stop()
	s.then(Started{Cause: ByChat})
	s.refuses(Started{Cause: ByExtension}, "A chat")
	s.then(CutOff{})
	assert.Equal(t, StopUnmet, s.Stop.Reason, "a chat that is cut off changes nothing")

	s.then(Started{Cause: ByRecovery})
	s.plan(planned("a"))
	assert.Equal(t, StopInterrupted, reasonOf(s.end("new")))
	s.do(Pause{})
	s.refuses(Started{Cause: ByChat}, "paused")
	s.resume()
	assert.True(t, s.IsActive())
}

// reply gives the loop replies whose calls never repeat.
func reply(loop *Loop, count int) {
	for i := range count {
		loop.Observe([]Call{{Tool: "bash", Digest: strconv.Itoa(i)}}, "goal")
	}
}

func TestARoundEndsAfter300RepliesWithoutADoneTask(t *testing.T) {
	s := begin(t, func(c *Contract) { c.MaxRounds = 2 })
	loop := new(s.Launched(false))
	reply(loop, 299)
	loop.TaskDone("a")
	reply(loop, 299)
	assert.False(t, loop.IsOverlong(s.Goal))
	loop.TaskDone("a")
	reply(loop, 1)
	require.True(t, loop.IsOverlong(s.Goal), "a task counts only the first time")

	s.then(Audited{NeedsWorker: true})
	assert.Equal(t, ByRound, causeOf(s.endRound(loop, "1")), "a request for a tool call would prolong the round")
	reply(loop, 299)
	s.then(Audited{NeedsWorker: true})
	require.Equal(t, ByCall, causeOf(s.endRound(loop, "2")))
	assert.False(t, loop.IsOverlong(s.Goal))
	reply(loop, 1)
	require.True(t, loop.IsOverlong(s.Goal), "the same round has gone on")
	assert.Equal(t, StopMaxRounds, reasonOf(s.endRound(loop, "3")))
	assert.Contains(t, view.StopInFull(*s.Stop), "after 300 replies")
}

func TestNewTasksCannotProlongARoundForEver(t *testing.T) {
	s := begin(t, nil)
	loop := new(s.Launched(false))
	for i := range 2300 {
		loop.TaskDone(strconv.Itoa(i))
		reply(loop, 1)
	}
	assert.True(t, loop.IsOverlong(s.Goal))
}

func TestTheLimitOnRepliesHoldsAfterAPassAndNotInChat(t *testing.T) {
	s := begin(t, nil)
	loop := new(s.Launched(false))
	reply(loop, 300)
	s.stop()
	s.then(Started{Cause: ByChat})
	assert.False(t, loop.IsOverlong(s.Goal))
	s.then(Ended{})
	s.resume()
	s.then(passOn("a"))
	loop.Passed(s.now)
	assert.True(t, loop.IsOverlong(s.Goal))
	loop.UserSpoke()
	reply(loop, 300)
	assert.False(t, loop.IsOverlong(s.Goal), "the user's message has made it chat")
}

func TestAnOverlongRoundIsNotRetriedButAnswersAMessage(t *testing.T) {
	s := begin(t, func(c *Contract) { c.Retry = 60 })
	loop := new(s.Launched(false))
	reply(loop, 300)
	loop.ModelStopped("503", false)
	assert.Equal(t, StopProvider, reasonOf(loop.Next(s.Goal, hashes.FileState{}, s.now)))

	loop = new(s.Launched(false))
	reply(loop, 299)
	loop.UserSpoke()
	reply(loop, 1)
	assert.False(t, loop.IsOverlong(s.Goal))
	reply(loop, 1)
	assert.Equal(t, StopInterrupted, reasonOf(s.endRound(loop, "a")))
	assert.Contains(t, view.StopInFull(*s.Stop), "after 300 replies")
}

func TestTheBudgetsHoldAfterAPassAndCountWhatAWithdrawnOneHasSpent(t *testing.T) {
	s := begin(t, func(c *Contract) { c.Budget = Spend{Tokens: 1000, Time: 60} })
	loop := new(s.Launched(false))
	s.Charge(400, 0, s.now)
	loop.Charge(Spend{Tokens: 400})
	s.now = epoch.Add(10 * time.Second)
	s.then(passOn("a"))
	loop.Passed(s.now)
	loop.Charge(Spend{Tokens: 599})
	assert.False(t, loop.MustHalt(s.Goal, s.now))
	assert.Equal(t, epoch.Add(time.Minute), loop.Deadline(s.Goal))
	assert.True(t, loop.MustHalt(s.Goal, epoch.Add(time.Minute)))
	loop.Charge(Spend{Tokens: 1})
	assert.True(t, loop.MustHalt(s.Goal, s.now))

	s.now = epoch.Add(15 * time.Second)
	s.then(loop.WithdrawPass(s.now))
	assert.Equal(t, Spend{Tokens: 1000, Time: 15}, s.Account.Spent)
}

func TestTheTimeUntilAPluginIsRestartedCounts(t *testing.T) {
	for hostWasRunning, spent := range map[bool]Seconds{true: 10, false: 0} {
		s := begin(t, nil)
		s.now = epoch.Add(10 * time.Second)
		s.then(CutOff{HostWasRunning: hostWasRunning})
		assert.Equal(t, Spend{Time: spent}, s.Account.Spent)
	}
}
