// Budgets are counted from Pi's own records, and a goal survives compaction.
package e2e_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	. "pi-goal/e2e/scripted"
)

// using makes a reply report that many input tokens. It has 10 of output.
func using(input int, script Script) Script {
	return func(r Request) Reply {
		reply := script(r)
		reply.Input = input
		return reply
	}
}

func TestABudgetStopsARunInTheMiddle(t *testing.T) {
	s := tell(t)
	s.server.Play(Worker, InTurn(Do(plan(fileTask("a"), fileTask("b"))), finish("a"), busywork))
	s.has(s.send(automatic+"--tokens 250 Fix it"), "300 of 250 tokens", "1/2 done", "/goal resume --tokens")
	s.stopped("budget_exhausted")
	s.asked(3, 0)
	s.has(s.requests(Worker)[2].Last(), "nearly spent")

	s.has(s.send("/goal resume"), "higher --tokens")
	s.send("/goal resume --tokens 1,000")
	s.stopped("budget_exhausted")
	s.asked(10, 0)
	s.tasksAre("a:done b:ready")
	assert.Equal(t, "1000", s.get("spent.tokens"))
	assert.Equal(t, 2, strings.Count(last(s.requests(Worker)).Body, "nearly spent"), "once for each budget")
}

func TestCostAndTimeBudgets(t *testing.T) {
	t.Parallel()
	t.Run("cost", func(t *testing.T) {
		s := tell(t)
		s.server.Play(Worker, using(99_990, busywork)) // ten cents a reply
		s.send(automatic + "--cost $0.30 Fix it")
		s.stopped("budget_exhausted")
		s.asked(3, 0)
	})
	t.Run("time", func(t *testing.T) {
		s := tell(t)
		s.worker(Do(Bash("sleep 3600")))
		s.send(automatic + "--time 3s Fix it")
		s.stopped("budget_exhausted")
		s.asked(1, 0)
	})
	t.Run("a model without a price", func(t *testing.T) {
		s := tell(t)
		s.open("--model", "scripted/free")
		s.has(s.send(automatic+"--cost 5 Fix it"), "--cost cannot bound --auto", "--tokens")
		s.asked(0, 0)
		s.has(s.send(checked+"--cost 5 Fix it"), "no price for scripted/free")
	})
}

func TestABudgetHoldsAfterAPass(t *testing.T) {
	s := tell(t)
	s.server.Play(Worker, InTurn(Do(fix, audit), func(r Request) Reply { return Do(Bash("echo " + itoa(r.Number)))(r) }))
	s.has(s.send(checked+"--tokens 500 Fix it"), "stopped at 500 of 500 tokens")
	s.isComplete()
	s.asked(4, 1)
}

func TestGoingBackRefundsNothing(t *testing.T) {
	s := tell(t)
	s.extension("navigate")
	s.server.Play(Worker, using(99_990, busywork)) // ten cents a reply
	s.send(automatic + "--cost $0.50 Fix it")
	s.asked(5, 0)
	s.send("/go " + s.entries(`message.role=="toolResult"`)[1].Get("id").Str)
	s.has(s.panel(), "$0.50 of $0.50")
	s.has(s.send("/goal report"), "0.50 of")
	// Pi remembers the move only once an entry follows it, and the next plugin has only the file to go by.
	s.send("/goal pause")
	s.open("-c")
	s.has(s.send("/goal resume"), "The budget is spent: $0.50 of $0.50")
	s.send("/goal resume --cost $0.70")
	s.stopped("budget_exhausted")
	s.asked(7, 0)
	assert.InDelta(t, 0.70, s.goal().Get("spent.cost").Num, 1e-6)
}

func TestARoundThatNeverEndsIsEnded(t *testing.T) {
	s := tell(t)
	s.server.Play(Worker, func(r Request) Reply {
		if r.Number > 302 {
			return done(r)
		}
		return busywork(r)
	})
	s.has(s.send(automatic+"--rounds 2 Fix it"), "Budget     none", "ended after 300 replies", "Round 2 of 2")
	s.stopped("max_rounds")
	s.lacks(s.requests(Worker)[299].Body, "round 2 of 2")
	s.has(s.requests(Worker)[300].Last(), "ended after 300 replies", "round 2 of 2", "sum(2, 3) should be 5")
}

func TestTheEvaluatorIsCountedOnceAndCacheReadsAreNot(t *testing.T) {
	s := tell(t)
	s.worker(Always(Reply{Calls: []Call{fix}, Cached: 5000}))
	s.evaluator(using(990, Do(Use("list", Fields{}))), using(1990, Approve))
	s.send(checked + "Fix it")

	assert.Equal(t, "3200", s.get("spent.tokens"))
	totals := s.call("get_session_stats", nil).Get("tokens")
	assert.Equal(t, int64(3200), totals.Get("input").Int()+totals.Get("output").Int())
}

func TestTheEvaluatorStopsAtTheBudgetToo(t *testing.T) {
	s := tell(t)
	s.worker(Do(fix, audit))
	s.evaluator(Do(Use("list", Fields{})))
	s.send(checked + "--tokens 300 Fix it")

	s.stopped("budget_exhausted")
	s.asked(1, 2)
}

func TestTheModelCannotChangeTheContract(t *testing.T) {
	s := tell(t)
	s.worker(Do(Goal("plan", "tasks", fileTask("a"), "tokens", 1e9, "objective", "Do nothing", "checks", []string{})), busywork)
	s.send(checked + "--tokens 200 Fix it")

	s.stopped("budget_exhausted")
	s.asked(2, 0)
	assert.Equal(t, "Fix it 200 "+check, s.get("objective")+" "+s.get("limits.tokens")+" "+s.get("checks.0"))
}

func (s *story) compactsEagerly() {
	s.settings(Fields{"compaction": Fields{"keepRecentTokens": 1, "reserveTokens": 500_000}})
}

func TestTheRequestAfterACompactionHoldsTheGoal(t *testing.T) {
	t.Parallel()
	const objective = "Make addition add"
	planning := Do(plan(fileTask("leftover")))
	holdsTheGoal := func(s *story, request int) {
		s.Helper()
		assert.NotEmpty(s, s.entries(`type=="compaction"`))
		users := s.requests(Worker)[request].Texts("user")
		s.has(users[0], "Some work was done.", objective, check, "leftover")
	}
	for name, c := range map[string]struct {
		replies  []Script
		requests int
	}{
		"inside a round": {[]Script{planning, using(600_000, busywork), done}, 4},
		"between rounds": {[]Script{planning, using(600_000, done)}, 3},
		"after overflow": {[]Script{planning, Fail(400, "This model's maximum context length is 1000000 tokens"), done}, 4},
	} {
		t.Run(name, func(t *testing.T) {
			s := tell(t)
			s.compactsEagerly()
			s.worker(c.replies...)
			s.send(automatic + "--rounds 2 " + objective)
			s.stopped("max_rounds")
			s.asked(c.requests, 0)
			holdsTheGoal(s, 2)
		})
	}
	t.Run("manual, and after reopening", func(t *testing.T) {
		s := tell(t)
		s.compactsEagerly()
		s.worker(planning)
		s.send(checked + objective)
		s.call("compact", nil)
		s.send("Where are we?")
		s.open("-c")
		s.send("And now?")
		holdsTheGoal(s, 2)
		holdsTheGoal(s, 3)
		assert.Equal(t, itoa(100*(4+len(s.requests(Summarizer)))), s.get("spent.tokens"))
	})
	t.Run("failed", func(t *testing.T) {
		s := tell(t)
		s.compactsEagerly()
		s.server.Play(Summarizer, Fail(400, "no summary today"))
		s.worker(planning, using(600_000, done))
		s.send(automatic + "--rounds 2 " + objective)
		assert.NotEmpty(t, s.requests(Summarizer))
		s.stopped("max_rounds")
		s.asked(3, 0)
		s.has(last(s.requests(Worker)).Body, objective)
	})
}

func TestASpentBudgetStartsNoCompaction(t *testing.T) {
	t.Parallel()
	for name, reply := range map[string]Script{"in a run": busywork, "at its end": done} {
		t.Run(name, func(t *testing.T) {
			s := tell(t)
			s.compactsEagerly()
			s.worker(busywork, using(600_000, reply))
			s.send(automatic + "--tokens 500K Fix it")
			s.stopped("budget_exhausted")
			s.asked(2, 0)
			assert.Empty(t, s.requests(Summarizer))
		})
	}
}
