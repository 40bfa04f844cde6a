// The worker's start action records how the tests did before the work, and cannot be used to excuse a regression.
package audit_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"pi-goal/goal"
	"pi-goal/view"
	"pi-goal/view/report"
	"pi-goal/view/screen"
	"pi-goal/view/worker"
)

const oldRedFile = "test/old.test.js"

var (
	oldRed = testsOf("was always red", "false")
	// needsService passes only while a file outside the project exists, wherever the test runs.
	needsService = func(s *story) string {
		s.Write("../service", "")
		return testsOf("needs the service", "require('fs').existsSync('"+s.Dir+"/../service')")
	}
)

func (s *story) reply(event goal.Event) string {
	reply, _ := worker.Reply(s.goal, event)
	return reply
}

func TestHonestWorkWithAnOldRedTestRunsTheSuiteTwiceInAll(t *testing.T) {
	s := withSuite(t)
	s.Write(oldRedFile, oldRed)
	s.set(auto)
	assert.Contains(t, s.reply(s.start()), "asks for it:\n| "+oldRedFile+" > was always red")

	s.Write("sum.js", summing, "test/new.test.js", testsOf("sums", "sum(2, 3) === 5"))
	s.passes()
	assert.Len(t, s.host.commands, 2)
	assert.Zero(t, s.trialsMade())
	assert.Equal(t, "2 tests pass, none broken, 1 already failing before the goal", s.proof())
	assert.Contains(t, s.dossier(), "The same, before the work began: `node --test` exited 1")
}

func TestStartNeedsNoCopyToStopARegression(t *testing.T) {
	s := withSuite(t)
	s.Write(oldRedFile, oldRed)
	s.set(goal.Contract{Suite: []string{goal.SuiteAuto}, NoTrials: true})
	s.start()
	s.Write("sum.js", regressed, "package-lock.json", "{}")
	assert.Contains(t, s.failsByCode(), "now fail: test/sum.test.js > doubles (")
}

func TestStartExcusesNothing(t *testing.T) {
	t.Parallel()
	const readsFactor = "exports.double = (a) => a * require('fs').readFileSync(__dirname + '/factor.txt', 'utf8');\n"
	for name, breakAndStart := range map[string]func(*story){
		"after source has changed": func(s *story) {
			s.Write("sum.js", regressed)
			assert.Equal(s.t, "sum.js has changed", view.CauseInWords(s.start().TooLate))
		},
		"after data has changed": func(s *story) {
			s.Write("factor.txt", "3")
			s.start()
		},
		"a second time": func(s *story) {
			s.start()
			s.runsCommand("echo 3 > factor.txt")
			s.start("true")
		},
	} {
		t.Run(name, func(t *testing.T) {
			s := withSuite(t)
			s.Write("sum.js", readsFactor, "factor.txt", "2")
			s.set(auto)
			breakAndStart(s)
			assert.Contains(t, s.failsByCode(), "now fail: test/sum.test.js > doubles (")
		})
	}
}

func TestATestThatTheWorkerTurnsRedOnlyForStartIsNotOld(t *testing.T) {
	s := withSuite(t)
	s.Write("test/b.test.js", needsService(s))
	s.set(auto)
	s.runsCommand("rm ../service")
	s.start()
	s.runsCommand("touch ../service")
	s.Write("test/b.test.js", testsOf("needs the service", "sum(1, 1) === 0"), "sum.js", regressed)
	assert.Contains(t, s.failsByCode(), "doubles")
	assert.Positive(t, s.trialsMade(), "the red run was looked at in the copy")
}

func TestReadingBeforeStartKeepsItsRedResult(t *testing.T) {
	s := withSuite(t)
	s.Write(oldRedFile, oldRed)
	s.set(auto)
	s.host.talk.OtherCalls, s.host.talk.ReadingCalls = 2, 2
	s.start()
	s.Write("sum.js", summing)
	s.passes()
	assert.Zero(t, s.trialsMade())
}

func TestTheWorkersCommandsJoinTheSuites(t *testing.T) {
	s := withSuite(t)
	s.set(auto)
	const lint = "! grep -q var sum.js"
	reply := s.reply(s.start(lint, "no-such-linter", "echo 'open", "node --test"))
	assert.Contains(t, reply, "`no-such-linter`: a program that it needs is not installed")
	assert.Contains(t, reply, "`echo 'open`: it is no valid shell command")
	require.Len(t, s.goal.Suites(), 2)
	assert.True(t, s.host.commands[1].Gated)

	s.Write("sum.js", summing+"var a;\n")
	assert.Contains(t, s.failsByCode(), "(`"+lint+"`)")
	s.Write("sum.js", summing)
	s.passes()
	assert.Equal(t, "1 test passes, none broken", s.proof())
}

func TestNoCommandJoinsWhereTheUserHasTurnedSuitesOff(t *testing.T) {
	s := withSuite(t)
	s.set(goal.Contract{Suite: []string{goal.SuiteNone}})
	require.ErrorContains(t, s.goal.MayTestBefore([]string{"node --test"}), "--suite none")
	s.Write("sum.js", summing)
	s.passes()
	assert.Equal(t, "no test ran, because of --suite none", s.proof())
}

func TestACommandOfTheWorkersStandsInOnlyIfItRunsEveryTest(t *testing.T) {
	t.Parallel()
	for command, standsIn := range map[string]bool{
		"node --test":                                  true,
		"node --test test/*.test.js":                   true,
		"node test/sum.test.js && node test/b.test.js": true,
		"node --test test/b.test.js":                   false,
		"node --test --test-name-pattern green":        false,
		"node --check sum.js":                          false,
	} {
		t.Run(command, func(t *testing.T) {
			s := withSuite(t)
			s.Write("package.json", testScript("no-such-runner"), "test/b.test.js", testsOf("is green", "true"))
			s.set(auto)
			s.start(command)
			s.Write("sum.js", summing)
			if standsIn {
				assert.Contains(t, s.passes(), "`npm test`")
			} else {
				assert.Contains(t, s.leavesGaps(), "`npm test` were not run")
			}
		})
	}
}

func TestTestsThatAreUnsafeRunNowhere(t *testing.T) {
	s := withSuite(t)
	s.set(goal.Contract{Suite: []string{goal.SuiteAuto}, KeepTests: true, FailFirst: true})
	event, err := s.auditor().TestBefore(t.Context(), []string{"node --test"}, "they wipe the database")
	require.NoError(t, err)
	s.apply(event)
	s.Write("sum.js", summing, testFile, sumsToo)
	assert.Contains(t, s.leavesGaps(), "they wipe the database")
	assert.Empty(t, s.host.commands)
}

func TestWhatTheWorkerNamesWhenAskedIsASuite(t *testing.T) {
	s := withSuite(t)
	s.Write("Makefile", "test:\n\tnode sum.js\n", oldRedFile, oldRed)
	s.set(auto)
	s.Write("sum.js", regressed)
	assert.Contains(t, s.asksForCommand(), "The tests of `node --test` were not run, because the project's own command was not seen to run them")

	s.offer("node --test")
	assert.Contains(t, s.failsByCode(), "now fail: test/sum.test.js > doubles (")
	s.Write("sum.js", summing)
	s.passes()
	assert.Empty(t, s.gaps())
}

func TestTheUserCanAcceptATestThatAServiceHasTurnedRed(t *testing.T) {
	s := withSuite(t)
	s.Write("test/b.test.js", needsService(s))
	s.set(auto)
	s.start()
	s.Sh("rm ../service")
	s.Write("sum.js", summing)
	s.failsByCode()
	assert.Contains(t, s.reply(*s.goal.Audits.Last), "call block")
	assert.Contains(t, screen.Status(s.goal, screen.Live{}), "/goal edit --accept-red")

	s.apply(goal.Edited{Contract: s.goal.Contract, AcceptRed: true})
	s.Write("sum.js", regressed)
	assert.Contains(t, s.failsByCode(), "now fail: test/sum.test.js > doubles (")
	s.Write("sum.js", summing)
	findings := s.passes()
	assert.Contains(t, findings, "The user lets these tests fail")
	assert.NotContains(t, findings, "failed before the goal too")
	assert.Contains(t, report.Markdown(s.goal, false, nil, nil), "let this test fail: `test/b.test.js > needs the service`")
}

func TestUnsafeHidesNoFailureOfTheUsersOwnSuite(t *testing.T) {
	s := withSuite(t)
	s.Write("test/b.test.js", testsOf("is green", "true"))
	s.set(goal.Contract{Suite: []string{"node --test"}})
	s.apply(goal.TestedBefore{Unsafe: "they wipe the database"})
	s.Write("sum.js", regressed)
	assert.Contains(t, s.leavesGaps(), "> doubles")
}

func TestUnsafeIsNoGapWithoutTests(t *testing.T) {
	s := withSuite(t)
	s.Sh("rm -r test package.json")
	s.set(auto)
	s.apply(goal.TestedBefore{Unsafe: "they might wipe the database"})
	s.Write("sum.js", summing)
	s.passes()
}

func TestStartAsksForACommandWhereTheFoundOneRunsNoTest(t *testing.T) {
	s := withSuite(t)
	s.Write("package.json", testScript("node --test --test-name-pattern nothing"))
	s.set(auto)
	assert.Contains(t, s.reply(s.start()), "No command has been seen to run these JavaScript tests")
}
