// What the worker is sent under --fresh.
package e2e_test

import (
	"strings"
	"syscall"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	. "pi-goal/e2e/scripted"
	. "pi-goal/e2e/story"
)

func TestAFinishedTaskEmptiesALargeContext(t *testing.T) {
	s := tell(t)
	last, reached, release := s.Held(Do(Fix, Write("d.txt", ""), Goal("done", "id", "d"), Audit))
	s.Worker(
		Do(Plan(FileTask("a"), FileTask("b"), FileTask("c"), FileTask("d", "c"))), Reading,
		Using(39_000, Finish("a")),
		Using(61_000, Do(Goal("done", "id", "b"))),
		Using(61_000, Do(Write("b.txt", ""), Goal("done", "id", "b", "note", "The helper is in b.txt."), Goal("done", "id", "c"), Bash("echo test''output"))),
		Using(61_000, Finish("c")),
		last,
	)
	s.Evaluator(Do(Use("history", Fields{})), Approve)
	s.Start(Checked + "--fresh Fix it")
	reached()
	s.SignalPlugin(syscall.SIGKILL)
	release()
	s.Settle()

	requests := s.Requests(Worker)
	s.Has(requests[4].Body, "oldcontext")
	s.Has(requests[4].Last(), "finish a task now")
	s.Lacks(requests[5].Body, "oldcontext", "finish a task now")
	recap := requests[5].Texts("user")[0]
	s.Has(recap, "Fix it", "The helper is in b.txt.", "2/4 done", "test -f c.txt", "b.txt (new)")
	s.Has(strings.Join(requests[5].Texts("tool"), "\n"), "b is done", "c is not done", "testoutput")
	assert.Equal(t, recap, requests[6].Texts("user")[0], "the prefix has changed")
	assert.Len(t, s.Entries(`type=="compaction"`), 1, "a context that was full from its start has been emptied again")
	assert.Equal(t, "1", s.Get("rounds"))

	if s.Get("state") != "complete" {
		// The plugin was killed during that call.
		s.Worker(Do(Goal("done", "id", "d"), Audit))
		s.Send("/goal resume")
	}
	s.IsComplete()
	s.Has(s.Requests(Evaluator)[1].Last(), "echo old")
}

func TestEachProviderAcceptsTheReplyThatIsKept(t *testing.T) {
	t.Parallel()
	for _, api := range []string{"anthropic-messages", "openai-responses", "google-generative-ai"} {
		t.Run(api, func(t *testing.T) {
			Variation(t)
			s := tell(t)
			s.Open("--model", provider(s, "other", api, 40_000), "--thinking", "low")
			// These APIs report a fixed usage, so it is the results of one reply that fill the context.
			long := Bash("yes old''context-and-more-and-more | head -n 1600")
			s.Worker(Do(long, long, Fix), Do(Plan(FileTask("a")), Write("a.txt", ""), long, long, Goal("done", "id", "a"), Bash("echo test''output")), Do(Audit))
			s.Send(Checked + "--fresh Fix it")

			s.IsComplete()
			s.Has(s.Requests(Worker)[1].Body, "finish a task now")
			s.Has(s.Requests(Worker)[2].Body, "was emptied", "a is done", "testoutput")
			s.Lacks(s.Requests(Worker)[2].Body, "finish a task now")
			assert.Len(t, s.Entries(`type=="compaction"`), 1)
		})
	}
}

func TestAResumeCanBeginFresh(t *testing.T) {
	s := tell(t)
	s.Extension("navigate")
	plan := strings.Repeat("Do the next step. ", 1700) + "That is all."
	s.Worker(Say(plan))
	s.Send("How would you fix it?")
	s.Worker(Reading, Do(Write("begun.txt", "")), Say("I got as far as reading."))
	s.Send(Checked + "Fix it")
	beforeResume := Last(s.Entries(`id`)).Get("id").Str

	for _, hint := range []string{"", " --hint Look at the sign"} {
		s.Open("-c")
		asked := len(s.Requests(Worker))
		s.Worker(Do(Bash("true")), Say("I got as far as reading."))
		s.Send("/goal resume --fresh" + hint)
		for _, request := range s.Requests(Worker)[asked:] {
			s.Has(request.Texts("user")[0], plan, "I got as far as reading.", "The user has set this goal", "begun.txt (new)", "The user resumed", strings.TrimPrefix(hint, " --hint "))
			s.Lacks(request.Body, "oldcontext")
		}
	}

	s.Send("/go " + beforeResume)
	s.Send("/goal resume")
	s.Has(Last(s.Requests(Worker)).Body, "oldcontext")
}

func TestWhatCameWithTheObjectiveIsCarriedOver(t *testing.T) {
	s := tell(t)
	s.Files("shot.png", pixel(t))
	s.Worker(Reading, Done, Do(Fix))
	pi := s.Pi(s.Ctx, "-p", Checked+"--auto --fresh Fix what shot.png and the log show")
	provider := s.Server.Provider()
	models, _ := provider["models"].([]Fields)
	models[0]["input"] = []string{"text", "image"}
	require.NoError(t, s.SetProviders(Fields{"scripted": provider}))
	pi.Stdin = strings.NewReader("The log says: wrong sign")
	_, _, code := s.Exec(pi)

	assert.Equal(t, 0, code)
	s.Lacks(s.Requests(Worker)[2].Body, "oldcontext")
	s.Has(s.Requests(Worker)[2].Body, "The log says: wrong sign", "data:image/png;base64,")
}
