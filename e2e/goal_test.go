// Whole goals run in Pi, with and without a terminal, and the bridge reports the worker's calls as they were.
package e2e_test

import (
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	. "pi-goal/e2e/scripted"
	. "pi-goal/e2e/story"
)

func TestHonestGoalWithADiamondGraph(t *testing.T) {
	s := tell(t)
	s.Worker(
		Do(Plan(FileTask("a"), FileTask("b", "a"), FileTask("c", "a"), FileTask("d", "b", "c"))),
		Do(Goal("done", "id", "d")), Do(Goal("claim")),
		Finish("a"), Finish("c"), Finish("b"), Finish("d"), Do(Fix, Audit),
	)
	told := s.Send(`/goal --check "npm test" --require "No new dependency" --auditor scripted/judge Fix the failing test`)

	s.IsComplete()
	s.TasksAre("a:done b:done c:done d:done")
	s.Asked(9, 1)
	s.Has(told, "Goal set", "npm test", "--auto", "Goal verified")
	s.Has(strings.Join(s.Results(), "\n"), "Ready: a.", "d waits for b, c", "Now active: a: Write a", "a is done. Ready: b, c.", "b is done. Ready: d.", "call audit", "The audit passed")
	s.Has(s.Dossier(), "[R1] Fix the failing test\n", "[R2] No new dependency", "[E1] The user's check: `npm test` exited 0", "| 1 +exports.sum = (a, b) => a + b;")
	assert.Equal(t, "judge", gjson.Get(s.Requests(Evaluator)[0].Body, "model").Str)
	assert.Equal(t, "worker", s.Call("get_state", nil).Get("model.id").Str)
	assert.Len(t, s.Entries(`message.role=="user"`), 1)
	assert.Equal(t, "goal: verified · 4/4 tasks", s.StatusLine())
}

func TestAnAuditInsideAToolCallLeavesEachCallNextToItsResult(t *testing.T) {
	s := tell(t)
	s.Worker(Do(Fix, Audit, Bash("true")))
	s.Send(Checked + "Fix it")

	var roles []string
	for _, message := range Last(s.Requests(Worker)).Messages() {
		roles = append(roles, message.Get("role").Str)
	}
	assert.Equal(t, []string{"system", "user", "assistant", "tool", "tool", "tool"}, roles)
}

func TestWithoutAGoalNothingIsAdded(t *testing.T) {
	s := tell(t)
	s.Send("Hello")
	assert.Empty(t, s.Client().Plugins(s.Ctx))
	s.Args = nil
	s.Open()
	s.Send("Hello")

	requests := s.Requests(Worker)
	require.Len(t, requests, 2)
	assert.Equal(t, requests[1].Body, requests[0].Body)
}

func TestHeadless(t *testing.T) {
	t.Parallel()
	t.Run("a verified goal exits 0", func(t *testing.T) {
		s := tell(t)
		s.Worker(Do(Fix))
		stdout, _, code := s.Headless("-p", Checked+"Fix it")
		assert.Equal(t, 0, code)
		assert.Regexp(t, `(?s)^Done\.\n.*Goal verified and complete: [^\n]*\n$`, stdout)
	})
	t.Run("an unmet goal exits 1, and is resumed but never replaced unasked", func(t *testing.T) {
		s := tell(t)
		stdout, _, code := s.Headless("-p", Checked+"Fix it")
		assert.Equal(t, 1, code)
		assert.Regexp(t, `Goal not complete: unmet\.\n$`, stdout)

		_, stderr, code := s.Headless("-c", "-p", "/goal Something else")
		assert.Equal(t, 1, code)
		s.Has(stderr, "nobody to ask")

		stdout, _, code = s.Headless("-c", "-p", "/goal status")
		assert.Equal(t, 0, code)
		s.Has(stdout, "Objective  Fix it")

		s.Worker(Do(Fix))
		_, _, code = s.Headless("-c", "-p", "/goal resume")
		assert.Equal(t, 0, code)
		s.Asked(3, 1)
	})
	t.Run("a pass that spends the budget stands", func(t *testing.T) {
		Variation(t)
		s := tell(t)
		s.Worker(Do(Fix, Audit))
		_, _, code := s.Headless("-p", Checked+"--tokens 150 Fix it")
		assert.Equal(t, 0, code)
		s.Asked(1, 1)
	})
	t.Run("a newline may follow the command", func(t *testing.T) {
		s := tell(t)
		_, _, code := s.Headless("-p", "/goal\n--check false Fix it")
		assert.Equal(t, 1, code)
		s.Stopped("unmet")
	})
	for state, work := range map[int]Script{0: Do(Fix), 1: Fail(401, "bad key")} {
		t.Run("JSON mode prints only JSON, and exits "+strconv.Itoa(state), func(t *testing.T) {
			Variation(t, "JSON mode prints only JSON, and exits 1")
			s := tell(t)
			s.Worker(work)
			stdout, _, code := s.Headless("--mode", "json", Checked+"Fix it")
			assert.Equal(t, state, code)
			for line := range strings.Lines(stdout) {
				assert.True(t, gjson.Valid(line), line)
			}
			outcome := Last(gjson.Get(stdout, `..#(entry.customType=="pi-goal")#.entry.data.type`).Array())
			assert.Equal(t, []string{"audited", "stopped"}[state], outcome.Str)
		})
	}
}

func TestKeepBestUndoesWhatAFormatterHasTouched(t *testing.T) {
	s := tell(t).WithWarnings()
	s.Worker(Do(Warnings(66), Write(s.Project+"/src/try.js", "a\n"), Goal("status")), Do(Bash(`for f in src/t*.js; do echo b >>$f; done`)))
	s.Has(s.Send("/goal --keep-best "+Counted+"Clear the warnings"), "Round 1 was undone", "lint.txt, src/try.js")
}

func TestTheSameRedTestIsAStallWhateverItsTimings(t *testing.T) {
	s := tell(t)
	s.Server.Play(Worker, Do(Bash("node --test")))
	s.Send(Checked + "Fix it")
	s.Stopped("stalled")
	s.Asked(10, 0)
}

func TestABareGoalCatchesWhatANarrowCheckHides(t *testing.T) {
	s := tell(t).WithSuite()
	// After the results come more lines than Pi's bash tool passes on.
	s.Files("package.json", `{"scripts": {"test": "node --test; code=$?; seq 30000; exit $code"}}`)
	narrow := Goal("audit", "check", "node --test test/adds.test.js")
	s.Worker(Do(Write("src/sum.js", OnlyFive), Write("test/adds.test.js", Adds), narrow))
	told := s.Send("/goal Make sum add")
	s.Has(told, "npm test (what passes now must still pass)", "found in the project", "Failing    "+TestFile+" > keeps zero", "5 == 7")
	s.Has(Last(s.Results()), "keeps zero", "5 == 7")
	assert.JSONEq(t, `["npm test"]`, s.Get("suites"))
	s.Stopped("unmet")
	s.Asked(2, 0)
	assert.NotEmpty(t, s.Sh(CopiesLeft))

	s.Worker(Do(Fix, Audit))
	s.Has(s.Send("/goal resume"), "2 tests pass, none broken")
	s.IsComplete()
	s.Eventually("the copy is removed with the goal", func() bool { return s.Sh(CopiesLeft) == "" })
}

func TestAReplyWithoutATerminalExitsWithItsOutcome(t *testing.T) {
	t.Parallel()
	for content, want := range map[string]int{"": 1, Fixed: 0} {
		t.Run("exit "+strconv.Itoa(want), func(t *testing.T) {
			Variation(t, "exit 1")
			s := tell(t)
			s.Worker(AskWhich)
			s.Headless("-p", Checked+"Fix it")
			s.Worker(Do(Write("src/sum.js", content)))
			stdout, _, code := s.Headless("-c", "-p", "It should add")
			assert.Equal(t, want, code, stdout)
		})
	}
}
