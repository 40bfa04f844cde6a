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
		Using(59_000, Finish("a")),
		Using(61_000, Do(Goal("done", "id", "b"))),
		Using(61_000, Do(Write("b.txt", ""), Goal("done", "id", "b"), Bash("true"))),
		Using(61_000, Do(Write("c.txt", ""), Goal("done", "id", "c", "note", "The helper is in c.txt."))),
		Do(Bash("true")), last,
	)
	s.Evaluator(Do(Use("history", Fields{})), Approve)
	s.Start(Checked + "--fresh Fix it")
	reached()
	s.SignalPlugin(syscall.SIGKILL)
	release()
	s.Settle()

	requests := s.Requests(Worker)
	s.Has(requests[5].Body, "oldcontext")
	s.Lacks(requests[6].Body, "oldcontext")
	s.Has(requests[6].Last(), "Fix it", "The helper is in c.txt.", "3/4 done", "test -f d.txt", "c.txt (new)")
	assert.Equal(t, requests[6].Last(), requests[7].Texts("user")[0], "the prefix has changed")
	assert.Len(t, s.Entries(`type=="compaction"`), 1)
	assert.Equal(t, "1", s.Get("rounds"))

	if s.Get("state") != "complete" {
		// The plugin was killed during that call.
		s.Worker(Do(Goal("done", "id", "d"), Audit))
		s.Send("/goal resume")
	}
	s.IsComplete()
	s.Has(s.Requests(Evaluator)[1].Last(), "echo old")
}

func TestAResumeCanBeginFresh(t *testing.T) {
	s := tell(t)
	s.Extension("navigate")
	s.Worker(Reading, Do(Write("begun.txt", "")), Say("I got as far as reading."))
	s.Send(Checked + "Fix it")
	beforeResume := Last(s.Entries(`id`)).Get("id").Str

	for _, hint := range []string{"", " --hint Look at the sign"} {
		s.Open("-c")
		asked := len(s.Requests(Worker))
		s.Worker(Do(Bash("true")), Say("I got as far as reading."))
		s.Send("/goal resume --fresh" + hint)
		for _, request := range s.Requests(Worker)[asked:] {
			s.Has(request.Texts("user")[0], "I got as far as reading.", "The user has set this goal", "begun.txt (new)", "The user resumed", strings.TrimPrefix(hint, " --hint "))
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
