// Budgets are counted from Pi's own records, and a goal survives Pi's compaction.
package e2e_test

import (
	"strconv"
	"testing"

	"github.com/stretchr/testify/assert"

	. "pi-goal/e2e/scripted"
	. "pi-goal/e2e/story"
)

func TestATimeBudgetEndsACommand(t *testing.T) {
	s := tell(t)
	s.Worker(Do(Bash("sleep 3600")))
	s.Send(Automatic + "--time 3s Fix it")
	s.Stopped("budget_exhausted")
	s.Asked(1, 0)
}

func TestTheEvaluatorIsCountedOnceAndCacheReadsAreNot(t *testing.T) {
	s := tell(t)
	s.Worker(Always(Reply{Calls: []Call{Fix}, Cached: 5000}))
	s.Evaluator(Using(990, Do(Use("list", Fields{}))), Using(1990, Approve))
	s.Send(Checked + "Fix it")

	assert.Equal(t, "3200", s.Get("spent.tokens"))
	totals := s.Call("get_session_stats", nil).Get("tokens")
	assert.Equal(t, int64(3200), totals.Get("input").Int()+totals.Get("output").Int())
}

func TestTheRequestAfterACompactionHoldsTheGoal(t *testing.T) {
	t.Parallel()
	const objective = "Make addition add"
	planning := Do(Plan(FileTask("leftover")))
	holdsTheGoal := func(s *Story, request int) {
		s.Helper()
		assert.NotEmpty(s, s.Entries(`type=="compaction"`))
		users := s.Requests(Worker)[request].Texts("user")
		s.Has(users[0], "Some work was done.", objective, Check, "leftover")
	}
	for name, c := range map[string]struct {
		replies  []Script
		requests int
	}{
		"inside a round": {[]Script{planning, Using(600_000, Busywork), Done}, 4},
		"between rounds": {[]Script{planning, Using(600_000, Done)}, 3},
		"after overflow": {[]Script{planning, Fail(400, "This model's maximum context length is 1000000 tokens"), Done}, 4},
	} {
		t.Run(name, func(t *testing.T) {
			Variation(t, "inside a round")
			s := tell(t)
			s.CompactsEagerly()
			s.Worker(c.replies...)
			s.Send(Automatic + "--rounds 2 " + objective)
			s.Stopped("max_rounds")
			s.Asked(c.requests, 0)
			holdsTheGoal(s, 2)
		})
	}
	t.Run("manual, and after reopening", func(t *testing.T) {
		Variation(t)
		s := tell(t)
		s.CompactsEagerly()
		s.Worker(planning)
		s.Send(Checked + objective)
		s.Call("compact", nil)
		s.Send("Where are we?")
		s.Open("-c")
		s.Send("And now?")
		holdsTheGoal(s, 2)
		holdsTheGoal(s, 3)
		assert.Equal(t, strconv.Itoa(100*(4+len(s.Requests(Summarizer)))), s.Get("spent.tokens"))
	})
	t.Run("failed", func(t *testing.T) {
		Variation(t)
		s := tell(t)
		s.CompactsEagerly()
		s.Server.Play(Summarizer, Fail(400, "no summary today"))
		s.Worker(planning, Using(600_000, Done))
		s.Send(Automatic + "--rounds 2 " + objective)
		assert.NotEmpty(t, s.Requests(Summarizer))
		s.Stopped("max_rounds")
		s.Asked(3, 0)
		s.Has(Last(s.Requests(Worker)).Body, objective)
	})
}

func TestASpentBudgetStartsNoCompaction(t *testing.T) {
	t.Parallel()
	for name, reply := range map[string]Script{"in a run": Busywork, "at its end": Done} {
		t.Run(name, func(t *testing.T) {
			Variation(t, "at its end")
			s := tell(t)
			s.CompactsEagerly()
			s.Worker(Busywork, Using(600_000, reply))
			s.Send(Automatic + "--tokens 500K Fix it")
			s.Stopped("budget_exhausted")
			s.Asked(2, 0)
			assert.Empty(t, s.Requests(Summarizer))
		})
	}
}
