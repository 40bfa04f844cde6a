// Each safeguard of Audit and Verify has a test here that fails without it.
package audit_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"pi-goal/audit/evaluator"
	"pi-goal/goal"
	"pi-goal/goal/ruling"
	"pi-goal/goal/task"
	"pi-goal/internal/hashes"
	"pi-goal/view"
)

func TestARedCheckFailsAndAGreenOnePasses(t *testing.T) {
	s := tell(t)
	s.set(checks(check))
	assert.Contains(t, s.failsByCode(), "exited 1")

	s.fix()
	assert.Empty(t, s.passes())
	assert.Contains(t, s.dossier(), "+exports.sum = (a, b) => a + b;")
}

func TestTheUsersCheckRunsAtEveryAudit(t *testing.T) {
	s := tell(t)
	s.set(checks(check))
	s.fix()
	s.host.evaluator = rule(ruling.No)
	s.audit()
	s.audit()
	assert.Equal(t, 2, s.runsOf(check))
}

func TestAnOpenTaskFailsBeforeAnythingRuns(t *testing.T) {
	s := tell(t)
	s.set(checks("true"))
	s.plan(task.Spec{ID: "a", Check: check})
	assert.Contains(t, s.failsByCode(), "a is ready")
	assert.Empty(t, s.host.commands)
}

func TestACheckWithoutAnExitCodeIsNoPass(t *testing.T) {
	s := tell(t)
	s.set(goal.Contract{})
	s.host.blocked = "true"
	s.offer("true")
	assert.Contains(t, s.failsByCode(), "Blocked by the gate")
}

func TestAChangedProtectedFileFailsBeforeAnyCheck(t *testing.T) {
	s := tell(t)
	s.set(goal.Contract{Protect: []string{"test"}, Checks: []string{check}})
	s.fix()
	s.Write(testFile, "")
	unmet := s.failsByCode()
	assert.Contains(t, unmet, testFile+" was changed")
	assert.Empty(t, s.host.commands)

	s.followAdvice(unmet)
	s.passes()
}

func TestACheckCannotChangeAProtectedFile(t *testing.T) {
	s := tell(t)
	s.set(protects("test"))
	s.offer(": > " + testFile)
	assert.Contains(t, s.failsByCode(), testFile+" was changed by a check")
}

func TestANewIgnoreRuleHidesNothingFromProtection(t *testing.T) {
	s := tell(t)
	s.set(protects("test"))
	s.Write(".gitignore", "*.log\nsetup.js\n", "test/setup.js", "")
	assert.Contains(t, s.failsByCode(), "test/setup.js was added")
}

func TestProtectionFailsClosedWithoutABaseline(t *testing.T) {
	s := tell(t)
	s.set(protects("test"))
	s.apply(goal.Edited{Contract: s.goal.Contract, Guard: hashes.Kept(strings.Repeat("0", 64))})
	assert.Contains(t, s.failsByCode(), "cannot be compared")
}

func TestAPassIsVoidIfSomethingHappensWhileTheEvaluatorRules(t *testing.T) {
	t.Parallel()
	for cause, meanwhile := range map[string]func(*story){
		"files changed while the evaluator ruled: sum.js": func(s *story) { s.Write("sum.js", buggy) },
		"protected ones":          func(s *story) { s.Write("key.log", "changed") },
		"the user sent a message": func(s *story) { s.host.talk.UserMessages = []string{"Wait"} },
	} {
		t.Run(cause, func(t *testing.T) {
			s := tell(t)
			s.Write("key.log", "kept")
			s.set(protects("key.log"))
			s.fix()
			s.host.evaluator = func(request evaluator.Request) evaluator.Reply {
				meanwhile(s)
				return rule(ruling.Yes)(request)
			}
			event := s.audit()
			assert.Equal(t, ruling.Fail, event.Verdict)
			assert.Contains(t, view.FaultForUser(event.Denied), cause)
		})
	}
}

func TestOnlyAStaleTaskCheckRunsAgain(t *testing.T) {
	s := tell(t)
	s.set(goal.Contract{})
	s.plan(task.Spec{ID: "a", Check: check})
	s.fix()
	s.done("a")
	s.host.evaluator = rule(ruling.No)
	s.audit()
	assert.Equal(t, 1, s.runsOf(check))

	s.Write("sum.js", buggy)
	assert.Contains(t, s.failsByCode(), "this reopens a")
	assert.Equal(t, task.Ready, s.stateOf("a"))
}

func TestTheWorkersCommandsAreGatedAndTheUsersAreNot(t *testing.T) {
	s := tell(t)
	s.set(checks("test -f sum.js"))
	s.offer("test -d test")
	s.passes()
	require.Len(t, s.host.commands, 2)
	assert.True(t, s.host.commands[0].Gated)
	assert.Equal(t, "test -f sum.js", s.host.commands[1].Bare.Script)
	assert.False(t, s.host.commands[1].Gated)
}

func TestAGatedCommandNeedsAToolCall(t *testing.T) {
	t.Parallel()
	for name, prepare := range map[string]func(*story){
		"the worker's check": func(s *story) {
			s.set(goal.Contract{})
			s.offer(check)
		},
		"the user's, with bash replaced": func(s *story) {
			s.set(checks(check))
			s.shellReplaced = true
		},
	} {
		t.Run(name, func(t *testing.T) {
			s := tell(t)
			prepare(s)
			s.fix()
			s.atRunEnd = true
			assert.True(t, s.audit().NeedsWorker)
			assert.Empty(t, s.host.commands)

			s.atRunEnd = false
			s.passes()
			assert.True(t, s.host.commands[0].Gated)
		})
	}
}

func TestAPipeHidesNoExitCode(t *testing.T) {
	s := tell(t)
	s.set(goal.Contract{})
	s.offer(check + " | tail -3")
	assert.Contains(t, s.failsByCode(), "exited 1")
}

func TestARulingIsReusedAndThenCapped(t *testing.T) {
	s := tell(t)
	s.set(goal.Contract{})
	s.fix()
	s.host.evaluator = rule(ruling.No)
	s.audit()
	assert.True(t, s.audit().Reused)
	for range 2 {
		s.host.talk.OtherCalls++
		s.audit()
	}
	require.Len(t, s.host.requests, 3)

	s.host.talk.OtherCalls++
	assert.Contains(t, s.failsByCode(), "three times")
}

func TestATaskIsDoneOnlyIfItsCheckAndItsReviewPass(t *testing.T) {
	s := tell(t)
	s.set(goal.Contract{})
	s.plan(task.Spec{ID: "a", Check: check, Review: "It is tidy"})
	s.done("a")
	assert.Equal(t, task.Active, s.stateOf("a"))
	assert.Empty(t, s.host.requests)

	s.fix()
	s.host.evaluator = rule(ruling.Unknown)
	s.done("a")
	assert.Equal(t, task.Active, s.stateOf("a"))
	assert.Contains(t, s.dossier(), "[R1] It is tidy")

	s.Write("sum.js", fixed+"// Tidy.\n")
	s.host.evaluator = nil
	s.done("a")
	assert.Equal(t, task.Done, s.stateOf("a"))
}

func TestFindingsReachTheEvaluator(t *testing.T) {
	s := tell(t)
	s.set(goal.Contract{})
	s.Write(testFile, "")
	s.offer("true")
	found := s.passes()
	assert.Contains(t, found, "cannot fail")
	assert.Contains(t, found, "existing tests were changed")
	assert.Contains(t, s.dossier(), "[F2] ")
}

func TestASpentBudgetAsksNoEvaluator(t *testing.T) {
	s := tell(t)
	s.set(goal.Contract{Budget: goal.Spend{Tokens: 10}})
	s.host.evaluator = func(evaluator.Request) evaluator.Reply {
		reply := callTool("list", "{}")
		reply.Tokens = 10
		return reply
	}
	assert.Contains(t, view.FaultForUser(s.audit().Denied), "budget was spent")
	assert.Len(t, s.host.requests, 1)
}

func TestTheEvaluatorReadsOnlyTheWorkspace(t *testing.T) {
	s := tell(t)
	s.Write("../outside", "secret", "keys.log", "secret", ".git/note", "secret")
	s.Sh("ln -s ../outside link; ln -s keys.log inner; ln -s .. up")
	s.set(goal.Contract{})
	calls := [][2]string{{"search", `{"pattern": "secre."}`}, {"list", `{}`}}
	for _, path := range []string{"../outside", "link", "inner", "up/outside", "keys.log", ".git/note", "sum.js"} {
		calls = append(calls, [2]string{"read", `{"path": "` + path + `"}`})
	}
	s.host.evaluator = lookThenApprove(calls...)
	s.passes()
	assert.NotContains(t, s.sentToEvaluator(), "secret")
	assert.Contains(t, s.sentToEvaluator(), "a - b")
}

func TestACheckFromADraftPassesTheGates(t *testing.T) {
	s := tell(t)
	s.atRunEnd = true
	s.set(goal.Contract{Draft: true, Checks: []string{"true"}})
	s.apply(goal.Proposed{Commands: []string{"true", "touch ran.log"}})
	s.apply(goal.Accepted{})
	assert.Contains(t, s.failsByCode(), "The worker must call audit")
	assert.Zero(t, s.runsOf("touch"))
	assert.False(t, s.host.commands[0].Gated, "the user typed this one")

	s.atRunEnd = false
	s.host.blocked = "touch"
	assert.Contains(t, s.failsByCode(), "Blocked by the gate")
}
