// A budget stops the worker and the evaluator, and nothing refunds or raises it but the user.
package transcripts_test

import (
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	. "pi-goal/e2e/scripted"
	. "pi-goal/e2e/story"
)

func TestABudgetStopsARunInTheMiddle(t *testing.T) {
	s := tell(t)
	s.Server.Play(Worker, InTurn(Do(Plan(FileTask("a"), FileTask("b"))), Finish("a"), Busywork))
	s.Has(s.Send(Automatic+"--tokens 250 Fix it"), "300 of 250 tokens", "1/2 done", "/goal resume --tokens")
	s.Stopped("budget_exhausted")
	s.Asked(3, 0)
	s.Has(s.Requests(Worker)[2].Last(), "nearly spent")

	s.Has(s.Send("/goal resume"), "higher --tokens")
	s.Send("/goal resume --tokens 1,000")
	s.Stopped("budget_exhausted")
	s.Asked(10, 0)
	s.TasksAre("a:done b:ready")
	assert.Equal(t, "1000", s.Get("spent.tokens"))
	assert.Equal(t, 2, strings.Count(Last(s.Requests(Worker)).Body, "nearly spent"), "once for each budget")
}

func TestCostBudgets(t *testing.T) {
	t.Parallel()
	t.Run("cost", func(t *testing.T) {
		s := tell(t)
		s.Server.Play(Worker, Using(99_990, Busywork)) // ten cents a reply
		s.Send(Automatic + "--cost $0.30 Fix it")
		s.Stopped("budget_exhausted")
		s.Asked(3, 0)
	})
	t.Run("a model without a price", func(t *testing.T) {
		s := tell(t)
		s.Open("--model", "scripted/free")
		s.Has(s.Send(Automatic+"--cost 5 Fix it"), "--cost cannot bound --auto", "--tokens")
		s.Asked(0, 0)
		s.Has(s.Send(Checked+"--cost 5 Fix it"), "no price for scripted/free")
	})
}

func TestABudgetHoldsAfterAPass(t *testing.T) {
	s := tell(t)
	s.Server.Play(Worker, InTurn(Do(Fix, Audit), func(r Request) Reply { return Do(Bash("echo " + strconv.Itoa(r.Number)))(r) }))
	s.Has(s.Send(Checked+"--tokens 500 Fix it"), "stopped at 500 of 500 tokens")
	s.IsComplete()
	s.Asked(4, 1)
}

func TestGoingBackRefundsNothing(t *testing.T) {
	s := tell(t)
	s.Extension("navigate")
	s.Server.Play(Worker, Using(99_990, Busywork)) // ten cents a reply
	s.Send(Automatic + "--cost $0.50 Fix it")
	s.Asked(5, 0)
	s.Send("/go " + s.Entries(`message.role=="toolResult"`)[1].Get("id").Str)
	s.Has(s.Panel(), "$0.50 of $0.50")
	s.Has(s.Send("/goal report"), "0.50 of")
	// Pi remembers the move only once an entry follows it, and the next plugin has only the file to go by.
	s.Send("/goal pause")
	s.Open("-c")
	s.Has(s.Send("/goal resume"), "The budget is spent: $0.50 of $0.50")
	s.Send("/goal resume --cost $0.70")
	s.Stopped("budget_exhausted")
	s.Asked(7, 0)
	assert.InDelta(t, 0.70, s.Goal().Get("spent.cost").Num, 1e-6)
}

func TestARoundThatNeverEndsIsEnded(t *testing.T) {
	s := tell(t)
	s.Server.Play(Worker, func(r Request) Reply {
		if r.Number > 302 {
			return Done(r)
		}
		return Busywork(r)
	})
	s.Has(s.Send(Automatic+"--rounds 2 Fix it"), "Budget     none", "ended after 300 replies", "Round 2 of 2")
	s.Stopped("max_rounds")
	s.Lacks(s.Requests(Worker)[299].Body, "round 2 of 2")
	s.Has(s.Requests(Worker)[300].Last(), "ended after 300 replies", "round 2 of 2", "sum(2, 3) should be 5")
}

func TestTheEvaluatorStopsAtTheBudgetToo(t *testing.T) {
	s := tell(t)
	s.Worker(Do(Fix, Audit))
	s.Evaluator(Do(Use("list", Fields{})))
	s.Send(Checked + "--tokens 300 Fix it")

	s.Stopped("budget_exhausted")
	s.Asked(1, 2)
}

func TestTheModelCannotChangeTheContract(t *testing.T) {
	s := tell(t)
	s.Worker(Do(Goal("plan", "tasks", FileTask("a"), "tokens", 1e9, "objective", "Do nothing", "checks", []string{})), Busywork)
	s.Send(Checked + "--tokens 200 Fix it")

	s.Stopped("budget_exhausted")
	s.Asked(2, 0)
	assert.Equal(t, "Fix it 200 "+Check, s.Get("objective")+" "+s.Get("limits.tokens")+" "+s.Get("checks.0"))
}
