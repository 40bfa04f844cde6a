// Under --fresh each round starts from an empty context, which still holds what the worker needs.
package transcripts_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	. "pi-goal/e2e/scripted"
	. "pi-goal/e2e/story"
)

func TestAFullContextIsEmptiedOnceTheWorkerFinishesATask(t *testing.T) {
	s := tell(t)
	const request = "finish a task now"
	finishing := Do(
		Plan(FileTask("a"), FileTask("b"), FileTask("c")), Write("a.txt", ""), Write("b.txt", ""),
		Goal("done", "id", "a", "note", "The first note."), Goal("done", "id", "c"), Goal("done", "id", "b"), Bash("echo test''output"),
	)
	s.Worker(
		Using(61_000, Reading), Using(62_000, Do(Fix)), Using(63_000, finishing),
		Using(9000, Do(Bash("true"))), Using(61_000, Do(Bash("echo again"))), Using(62_000, Do(Write("c.txt", ""), Goal("done", "id", "c"), Audit)),
	)
	s.Send(Checked + "--fresh Fix it")

	s.IsComplete()
	requests := s.Requests(Worker)
	s.Has(requests[1].Last(), request)
	assert.Equal(t, 1, strings.Count(requests[2].Body, request))
	s.Has(requests[3].Texts("user")[0], "was emptied", "The first note.", "The next task is c.")
	s.Has(requests[3].Body, "c is not done", "testoutput")
	s.Lacks(requests[4].Body, "oldcontext", request)
	s.Has(requests[5].Last(), request)
}

func TestEachRoundStartsFromAnEmptyContext(t *testing.T) {
	s := tell(t)
	s.Worker(Say("The plan: turn the minus into a plus."))
	s.Send("How would you fix sum?")
	for range 3 {
		s.Send("Are you sure?")
	}
	asked := len(s.Requests(Worker))
	s.Worker(Reading, Say("I got as far as reading."), Do(Fix))
	s.Send(Checked + "--auto --fresh Do the plan above")

	s.IsComplete()
	s.Has(s.Requests(Worker)[asked+1].Body, "oldcontext")
	second := s.Requests(Worker)[asked+2]
	assert.Len(t, second.Texts("user", "assistant", "tool"), 1)
	s.Has(second.Last(), "Do the plan above", "turn the minus into a plus", "I got as far as reading.", "sum(2, 3) should be 5")
	s.Lacks(second.Body, "oldcontext")
	assert.Empty(t, s.Requests(Summarizer))
}
