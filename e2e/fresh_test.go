// What the worker is sent under --fresh.
package e2e_test

import (
	"strings"
	"syscall"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	. "pi-goal/e2e/scripted"
)

// reading fills the context with a word that nothing else holds.
var reading = Do(Bash("echo old''context"))

func TestEachRoundStartsFromAnEmptyContext(t *testing.T) {
	s := tell(t)
	s.worker(Say("The plan: turn the minus into a plus."))
	s.send("How would you fix sum?")
	for range 3 {
		s.send("Are you sure?")
	}
	asked := len(s.requests(Worker))
	s.worker(reading, Say("I got as far as reading."), Do(fix))
	s.send(checked + "--auto --fresh Do the plan above")

	s.isComplete()
	s.has(s.requests(Worker)[asked+1].Body, "oldcontext")
	second := s.requests(Worker)[asked+2]
	assert.Len(t, second.Texts("user", "assistant", "tool"), 1)
	s.has(second.Last(), "Do the plan above", "turn the minus into a plus", "I got as far as reading.", "sum(2, 3) should be 5")
	s.lacks(second.Body, "oldcontext")
	assert.Empty(t, s.requests(Summarizer))
}

func TestAFinishedTaskEmptiesALargeContext(t *testing.T) {
	s := tell(t)
	last, reached, release := s.held(Do(fix, Write("d.txt", ""), Goal("done", "id", "d"), audit))
	s.worker(
		Do(plan(fileTask("a"), fileTask("b"), fileTask("c"), fileTask("d", "c"))), reading,
		using(59_000, finish("a")),
		using(61_000, Do(Goal("done", "id", "b"))),
		using(61_000, Do(Write("b.txt", ""), Goal("done", "id", "b"), Bash("true"))),
		using(61_000, Do(Write("c.txt", ""), Goal("done", "id", "c", "note", "The helper is in c.txt."))),
		Do(Bash("true")), last,
	)
	s.evaluator(Do(Use("history", Fields{})), Approve)
	s.start(checked + "--fresh Fix it")
	reached()
	s.signalPlugin(syscall.SIGKILL)
	release()
	s.settle()

	requests := s.requests(Worker)
	s.has(requests[5].Body, "oldcontext")
	s.lacks(requests[6].Body, "oldcontext")
	s.has(requests[6].Last(), "Fix it", "The helper is in c.txt.", "3/4 done", "test -f d.txt", "c.txt (new)")
	assert.Equal(t, requests[6].Last(), requests[7].Texts("user")[0], "the prefix has changed")
	assert.Len(t, s.entries(`type=="compaction"`), 1)
	assert.Equal(t, "1", s.get("rounds"))

	if s.get("state") != "complete" {
		// The plugin was killed during that call.
		s.worker(Do(Goal("done", "id", "d"), audit))
		s.send("/goal resume")
	}
	s.isComplete()
	s.has(s.requests(Evaluator)[1].Last(), "echo old")
}

func TestAResumeCanBeginFresh(t *testing.T) {
	s := tell(t)
	s.extension("navigate")
	s.worker(reading, Do(Write("begun.txt", "")), Say("I got as far as reading."))
	s.send(checked + "Fix it")
	beforeResume := last(s.entries(`id`)).Get("id").Str

	for _, hint := range []string{"", " --hint Look at the sign"} {
		s.open("-c")
		asked := len(s.requests(Worker))
		s.worker(Do(Bash("true")), Say("I got as far as reading."))
		s.send("/goal resume --fresh" + hint)
		for _, request := range s.requests(Worker)[asked:] {
			s.has(request.Texts("user")[0], "I got as far as reading.", "The user has set this goal", "begun.txt (new)", "The user resumed", strings.TrimPrefix(hint, " --hint "))
			s.lacks(request.Body, "oldcontext")
		}
	}

	s.send("/go " + beforeResume)
	s.send("/goal resume")
	s.has(last(s.requests(Worker)).Body, "oldcontext")
}

func TestWhatCameWithTheObjectiveIsCarriedOver(t *testing.T) {
	s := tell(t)
	s.files("shot.png", pixel(t))
	s.worker(reading, done, Do(fix))
	pi := s.Pi(s.ctx, "-p", checked+"--auto --fresh Fix what shot.png and the log show")
	provider := s.server.Provider()
	models, _ := provider["models"].([]Fields)
	models[0]["input"] = []string{"text", "image"}
	require.NoError(t, s.SetProviders(Fields{"scripted": provider}))
	pi.Stdin = strings.NewReader("The log says: wrong sign")
	_, _, code := s.run(pi)

	assert.Equal(t, 0, code)
	s.lacks(s.requests(Worker)[2].Body, "oldcontext")
	s.has(s.requests(Worker)[2].Body, "The log says: wrong sign", "data:image/png;base64,")
}
