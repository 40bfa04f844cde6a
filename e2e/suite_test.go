// A bare goal is proven by the project's own tests, through Pi's real bash tool.
package e2e_test

import (
	"strings"
	"syscall"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	. "pi-goal/e2e/scripted"
)

const (
	nodeTest   = "const test = require('node:test');\nconst assert = require('node:assert');\nconst { sum } = require('../src/sum.js');\n"
	keepsZero  = nodeTest + "test('keeps zero', () => assert.equal(sum(7, 0), 7));\n"
	adds       = nodeTest + "test('adds', () => assert.equal(sum(2, 3), 5));\n"
	onlyFive   = "exports.sum = () => 5;\n"
	copiesLeft = "ls $TMPDIR/pi-goal-*/copies ~/Library/Caches/pi-goal/copies 2>/dev/null | grep -v : || true"
)

// withSuite gives the project one green test, after whose results come more lines than Pi's bash tool passes on.
func withSuite(t *testing.T) *story {
	t.Helper()
	s := tell(t)
	s.files(testFile, keepsZero, "package.json", `{"scripts": {"test": "node --test; code=$?; seq 300000; exit $code"}}`)
	return s
}

func TestABareGoalCatchesWhatANarrowCheckHides(t *testing.T) {
	s := withSuite(t)
	narrow := Goal("audit", "check", "node --test test/adds.test.js")
	s.worker(Do(Write("src/sum.js", onlyFive), Write("test/adds.test.js", adds), narrow))
	told := s.send("/goal Make sum add")
	s.has(told, "npm test must not get worse", "found in the project", "Failing    "+testFile+" > keeps zero", "5 == 7")
	s.has(last(s.results()), "keeps zero", "5 == 7")
	assert.JSONEq(t, `["npm test"]`, s.get("suites"))
	s.stopped("unmet")
	s.asked(2, 0)
	assert.NotEmpty(t, s.sh(copiesLeft))

	s.worker(Do(fix, audit))
	s.has(s.send("/goal resume"), "2 tests pass, none broken")
	s.isComplete()
	s.eventually("the copy is removed with the goal", func() bool { return s.sh(copiesLeft) == "" })
}

func TestTheWorkerIsAskedOnceForTheCallThatTheTestsNeed(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		answer   Script
		requests int
		code     int
		proof    string
	}{
		"and makes it": {Do(audit), 4, 0, "1 test passes"},
		"and does not": {done, 3, 1, "were not run, because the worker did not call"},
	} {
		t.Run(name, func(t *testing.T) {
			s := withSuite(t)
			s.worker(Do(fix), done, c.answer)
			stdout, _, code := s.headless("-p", "/goal --rounds 1 Make sum add")
			assert.Equal(t, c.code, code)
			s.has(stdout, c.proof)
			s.has(s.requests(Worker)[2].Last(), "action audit now")
			s.asked(c.requests, 1)
			assert.Equal(t, "1", s.get("rounds"))
		})
	}
}

func TestAWorkerThatHasCalledTheToolNeedNotCallAudit(t *testing.T) {
	s := withSuite(t)
	s.extension("allow-list")
	s.Env = append(s.Env, "ALLOWED=npm test")
	s.worker(Do(start), Do(Write("src/sum.js", onlyFive)))
	s.has(s.send("/goal Make sum add"), "Broke 1 test")
	s.asked(3, 0)

	s.files("src/sum.js", fixed)
	s.has(s.send("/goal audit"), "1 test passes, none broken")
	s.asked(3, 1)
}

func TestNoCallIsAskedForAfterTheUserHasSpoken(t *testing.T) {
	s := withSuite(t)
	slow, reached, release := s.held(Do(fix))
	s.worker(slow)
	s.start("/goal Make sum add")
	reached()
	s.start("Stop for now")
	release()
	s.settle()
	s.stopped("unmet")
	s.asked(2, 0)
}

func TestATrialShowsItsProgressAndEscEndsIt(t *testing.T) {
	s := withSuite(t)
	s.files("test/slow.test.js", "if (__dirname.includes('/copies/')) setInterval(() => {}, 1000);\n")
	s.worker(Do(Write("src/sum.js", onlyFive), audit))
	s.start("/goal Make sum add")
	s.sees("on the original files: npm test")
	s.esc()
	s.settle()
	s.stopped("aborted")

	s.quit()
	assert.Empty(t, s.sh(copiesLeft), "the copy is removed with the plugin")
}

func TestTheFlagsForSuites(t *testing.T) {
	s := withSuite(t)
	s.has(s.send("/goal --keep-tests --no-trials Fix it"), "Give only one")
	s.has(s.send("/goal --keep-tests --suite none Fix it"), "--keep-tests needs a command")
	s.settings(Fields{"goal": Fields{"suite": []string{"auto", "true"}, "keepTests": true}})
	s.open()
	s.worker(Do(Write("src/sum.js", onlyFive), Write(testFile, strings.Replace(keepsZero, "0), 7", "0), 5", 1)), audit))
	s.has(s.send("/goal Make sum add"), "--keep-tests", "keeps zero")
	assert.JSONEq(t, `["npm test", "true"]`, s.get("suites"))
	s.asked(2, 0)

	s.send("/goal edit --keep-tests=false --suite none")
	assert.JSONEq(t, `[]`, s.get("suites"))
	s.has(s.send("/goal edit --suite AUTO"), "npm test must not get worse")
}

func TestTheCopyGoesHoweverThePluginEnds(t *testing.T) {
	t.Parallel()
	for _, signal := range []syscall.Signal{syscall.SIGTERM, syscall.SIGKILL} {
		t.Run(signal.String(), func(t *testing.T) {
			s := withSuite(t)
			s.worker(Do(Write("src/sum.js", onlyFive), audit))
			s.send("/goal Make sum add")
			require.NotEmpty(t, s.sh(copiesLeft))

			s.signalPlugin(signal)
			s.eventually("the copy is removed", func() bool { return s.sh(copiesLeft) == "" })
		})
	}
}
