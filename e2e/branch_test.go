// The state follows Pi's /tree, /fork and /reload, and the prompt's prefix stays as it is.
package e2e_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	. "pi-goal/e2e/scripted"
	. "pi-goal/e2e/story"
)

func TestTreeShowsEachBranchItsOwnState(t *testing.T) {
	s := tell(t)
	afterFirst := s.TwoTasks()
	end := Last(s.Entries(`id`)).Get("id").Str

	s.Send("/go " + afterFirst)
	s.Has(s.StatusLine(), "1/2 tasks")
	s.TasksAre("a:done b:ready")
	assert.Equal(t, "200", s.Get("spent.tokens"))
	s.Stopped("interrupted")

	s.Send("/go " + end)
	s.Has(s.StatusLine(), "stopped", "2/2 tasks")
	s.Has(s.Send("/goal"), "400 tokens")
	s.Asked(4, 0)
}

func TestRewindingPastTheGoalLeavesNone(t *testing.T) {
	s := tell(t)
	s.TwoTasks()
	s.Send("/go " + s.ObjectiveEntry())

	assert.Empty(t, s.StatusLine())
	s.Has(s.Send("/goal"), "no goal")
	s.Worker(Do(Fix))
	s.Send(Checked + "Another goal")
	s.IsComplete()
	s.TasksAre("")
}

func TestForkAndClone(t *testing.T) {
	s := tell(t)
	s.TwoTasks()
	original := s.SessionFile()

	s.Call("clone", nil)
	s.Worker(Do(Fix, Audit))
	s.Send("/goal resume")
	s.IsComplete()
	left, err := s.Sandbox.Goal(s.Ctx, original)
	require.NoError(t, err)
	assert.Equal(t, "unmet", left.Get("stop.reason").Str)

	s.Call("fork", Fields{"entryId": s.ObjectiveEntry()})
	assert.Empty(t, s.StatusLine())
	assert.Empty(t, s.Client().Plugins(s.Ctx))
	s.Has(s.Send("/goal"), "no goal")
}

func TestComingBackToAnAutomaticGoalStartsNoRound(t *testing.T) {
	t.Parallel()
	for name, comeBack := range map[string]func(*Story){
		"open":   func(s *Story) { s.Open("-c") },
		"reload": func(s *Story) { s.Send("/again") },
		"clone":  func(s *Story) { s.Call("clone", nil) },
	} {
		t.Run(name, func(t *testing.T) {
			Variation(t, "reload")
			s := tell(t)
			s.Extension("navigate")
			s.Send(Checked + "--auto --rounds 1 Fix it")
			comeBack(s)
			s.Eventually("the state is shown", func() bool { return strings.Contains(s.Panel(), "out of rounds") })
			s.Send("How is it going?")

			s.Asked(2, 0)
			s.Stopped("max_rounds")
			s.Has(Last(s.Requests(Worker)).Body, `"name":"goal"`)
		})
	}
}

func TestThePromptPrefixNeverChanges(t *testing.T) {
	s := tell(t)
	slow, reached, _ := s.Held(Done)
	s.Worker(Do(Plan(FileTask("a"))), Finish("a"), Done, slow)
	s.Start(Checked + "--auto Fix it")
	reached()
	s.Send("/goal pause")
	s.Send(`/goal edit --require "Keep the name"`)
	s.Open("-c")
	s.Worker(Do(Fix, Audit))
	s.Send("/goal resume")
	s.Send("Thanks")
	s.IsComplete()
	s.Asked(7, 1)

	requests := s.Requests(Worker)
	for i, request := range requests[1:] {
		before, now := gjson.Get(requests[i].Body, "messages").Raw, gjson.Get(request.Body, "messages").Raw
		assert.True(t, strings.HasPrefix(now, strings.TrimSuffix(before, "]")), "request %d rewrites history:\n%s\n%s", i+1, before, now)
		assert.Equal(t, gjson.Get(requests[0].Body, "tools").Raw, gjson.Get(request.Body, "tools").Raw)
	}
	s.Has(Last(requests).Body, "Keep the name")
}
