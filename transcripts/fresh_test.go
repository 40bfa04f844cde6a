// Under --fresh each round starts from an empty context, which still holds what the worker needs.
package transcripts_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	. "pi-goal/e2e/scripted"
	. "pi-goal/e2e/story"
)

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
