// A bare goal is proven by the project's own tests, and the copy for their trials is always removed.
package transcripts_test

import (
	"strings"
	"syscall"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	. "pi-goal/e2e/scripted"
	. "pi-goal/e2e/story"
)

func TestTheWorkerIsAskedOnceForTheCallThatTheTestsNeed(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		answer   Script
		requests int
		code     int
		proof    string
	}{
		"and makes it": {Do(Audit), 4, 0, "1 test passes"},
		"and does not": {Done, 3, 1, "were not run, because the worker did not call"},
	} {
		t.Run(name, func(t *testing.T) {
			s := tell(t).WithSuite()
			s.Worker(Do(Fix), Done, c.answer)
			stdout, _, code := s.Headless("-p", "/goal --rounds 1 Make sum add")
			assert.Equal(t, c.code, code)
			s.Has(stdout, c.proof)
			s.Has(s.Requests(Worker)[2].Last(), "action audit now")
			s.Asked(c.requests, 1)
			assert.Equal(t, "1", s.Get("rounds"))
		})
	}
}

func TestNoCallIsAskedForAfterTheUserHasSpoken(t *testing.T) {
	s := tell(t).WithSuite()
	slow, reached, release := s.Held(Do(Fix))
	s.Worker(slow)
	s.Start("/goal Make sum add")
	reached()
	s.Start("Stop for now")
	release()
	s.Settle()
	s.Stopped("unmet")
	s.Asked(2, 0)
}

func TestATrialShowsItsProgressAndEscEndsIt(t *testing.T) {
	s := tell(t).WithSuite()
	s.Files("test/slow.test.js", "if (__dirname.includes('/copies/')) setInterval(() => require('fs').writeFileSync(process.env.HOME + '/slow', ''), 50);\n")
	s.Worker(Do(Write("src/sum.js", OnlyFive), Audit))
	s.Start("/goal Make sum add")
	s.Sees("on the original files: npm test")
	s.Sh("until test -e ~/slow; do sleep 0.05; done")
	s.Esc()
	s.Settle()
	s.Stopped("aborted")

	s.Quit()
	assert.Empty(t, s.Sh(CopiesLeft), "the copy is removed with the plugin")
}

func TestTheFlagsForSuites(t *testing.T) {
	s := tell(t).WithSuite()
	s.Has(s.Send("/goal --keep-tests --no-trials Fix it"), "Give only one")
	s.Has(s.Send("/goal --keep-tests --suite none Fix it"), "--keep-tests needs a command")
	s.Settings(Fields{"goal": Fields{"suite": []string{"auto", "true"}, "keepTests": true}})
	s.Open()
	s.Worker(Do(Write("src/sum.js", OnlyFive), Write(TestFile, strings.Replace(KeepsZero, "0), 7", "0), 5", 1)), Audit))
	s.Has(s.Send("/goal Make sum add"), "--keep-tests", "keeps zero")
	assert.JSONEq(t, `["npm test", "true"]`, s.Get("suites"))
	s.Asked(2, 0)

	s.Send("/goal edit --keep-tests=false --suite none")
	assert.JSONEq(t, `[]`, s.Get("suites"))
	s.Has(s.Send("/goal edit --suite AUTO"), "npm test (what passes now must still pass)")
}

func TestTheCopyGoesHoweverThePluginEnds(t *testing.T) {
	t.Parallel()
	for _, signal := range []syscall.Signal{syscall.SIGTERM, syscall.SIGKILL} {
		t.Run(signal.String(), func(t *testing.T) {
			s := tell(t).WithSuite()
			s.Worker(Do(Write("src/sum.js", OnlyFive), Audit))
			s.Send("/goal Make sum add")
			require.NotEmpty(t, s.Sh(CopiesLeft))

			endPlugin(s, signal)
			s.Eventually("the copy is removed", func() bool { return s.Sh(CopiesLeft) == "" })
		})
	}
}
