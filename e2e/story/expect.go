package story

import (
	"strings"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	. "pi-goal/e2e/scripted"
)

// This file is what must hold.

// IsComplete requires that the goal is verified.
func (s *Story) IsComplete() {
	s.Helper()
	require.Equal(s, "complete", s.Get("state"), s.Get("@ugly"))
}

// Stopped requires that the goal has stopped for the given reason, and that the panel says how to go on.
func (s *Story) Stopped(reason string) {
	s.Helper()
	g, state := s.Goal(), "active"
	if reason == "user" || reason == "budget_exhausted" {
		state = "paused"
	}
	require.Equal(s, state+" "+reason, g.Get("state").Str+" "+g.Get("stop.reason").Str, g.Get("@ugly").Raw)
	if s.client != nil {
		s.Call("get_state", nil) // Whatever the plugin has shown is out by then.
		s.Eventually("the way on is shown", func() bool { return strings.Contains(s.Panel(), "next: ") })
	}
}

// Asked asserts how many requests each model has had.
func (s *Story) Asked(worker, evaluator int) {
	s.Helper()
	assert.Equal(s, [2]int{worker, evaluator}, [2]int{len(s.Requests(Worker)), len(s.Requests(Evaluator))}, "requests of the worker and the evaluator")
}

// TasksAre asserts the tasks' states, as in "a:done b:ready".
func (s *Story) TasksAre(states string) {
	s.Helper()
	var all []string
	for _, task := range s.Goal().Get("tasks").Array() {
		all = append(all, task.Get("id").Str+":"+task.Get("state").Str)
	}
	assert.Equal(s, states, strings.Join(all, " "))
}

// Has asserts that text holds each of the parts.
func (s *Story) Has(text string, parts ...string) {
	s.Helper()
	for _, part := range parts {
		assert.Contains(s, text, part)
	}
}

// Lacks asserts that text holds none of the parts.
func (s *Story) Lacks(text string, parts ...string) {
	s.Helper()
	for _, part := range parts {
		assert.NotContains(s, text, part)
	}
}
