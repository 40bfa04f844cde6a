// Which suites a goal has, what is kept of their runs before the work, and which results fail an audit.
package goal_test

import (
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	. "pi-goal/goal"
	"pi-goal/goal/suites"
	"pi-goal/goal/timeline"
	"pi-goal/internal/hashes"
	"pi-goal/internal/testrun"
	"pi-goal/view"
)

// withSuites begins a goal in a project whose tests run by `npm test` or `make test`.
func withSuites(t *testing.T, values ...string) *story {
	t.Helper()
	s := begin(t, func(c *Contract) { c.Suite = values })
	s.then(Edited{Contract: s.Contract, Found: []suites.Suite{{Candidates: []string{"npm test", "make test"}}}})
	return s
}

func (s *story) suites() []string {
	var suites []string
	for _, suite := range s.Suites() {
		suites = append(suites, string(suite.Author())+": "+s.Tests.CommandOf(suite))
	}
	return suites
}

func TestWhichSuitesAGoalHas(t *testing.T) {
	assert.True(t, Contract{}.FindsSuites())
	assert.True(t, Contract{Checks: []string{"make"}}.FindsSuites(), "a check does not switch the tests off")
	assert.False(t, Contract{Checks: []string{"make"}, AuditOnly: true}.FindsSuites())
	assert.False(t, Contract{Suite: []string{SuiteNone}}.FindsSuites())
	assert.Empty(t, Contract{}.SuitesWith([]suites.Suite{{Candidates: []string{"make test"}, InCheck: true}}))
	assert.Equal(t, []string{"user: make test"}, withSuites(t, SuiteAuto, "make test").suites())

	s := withSuites(t, SuiteAuto, "e2e")
	s.then(TestedBefore{Added: []string{"lint", "e2e", "lint"}})
	assert.Equal(t, []string{"project: npm test", "user: e2e", "worker: lint"}, s.suites())
	assert.True(t, s.RanWorkersCommand())
	s.edit(func(c *Contract) { c.Suite = []string{SuiteNone} })
	assert.Empty(t, s.suites())
}

func TestTheCandidateThatRanTestsIsTheSuitesCommand(t *testing.T) {
	s := withSuites(t, SuiteAuto)
	s.then(TestedBefore{Runs: []testrun.Run{{Command: "npm test"}, {Command: "make test", Tests: &testrun.Report{Ran: true}}}})
	assert.Equal(t, []string{"project: make test"}, s.suites())
	assert.False(t, s.RanWorkersCommand())
	s.then(Audited{Proof: suites.Proof{Suites: []suites.Result{{Suite: "npm test", Run: testrun.Run{Command: "npm test", Status: testrun.Passed}}}}})
	assert.Equal(t, []string{"project: npm test"}, s.suites())
	s.then(Audited{Proof: suites.Proof{Found: []suites.Suite{{Candidates: []string{"just test"}}}}})
	assert.Equal(t, []string{"project: just test"}, s.suites())
	s.refuses(Audited{Proof: suites.Proof{Found: []suites.Suite{{}}}}, "no command")
}

func TestACommandThatTheWorkerWasAskedForIsASuite(t *testing.T) {
	s := begin(t, nil)
	assert.False(t, s.Tests.AskedForCommand)
	s.then(Audited{Proof: suites.Proof{AsksForCommand: true}}, Offered{Check: "./run-tests"}, Audited{}, Offered{Check: "lint"})
	assert.Equal(t, []string{"worker: ./run-tests"}, s.suites())
	assert.Equal(t, []string{"lint"}, s.WorkerChecks())
	assert.True(t, s.Tests.AskedForCommand)
}

func TestWhenStartIsAskedForAndWhenItIsRefused(t *testing.T) {
	run := testrun.Run{Command: "npm test"}
	unusable := testrun.Run{Command: "npm test", Outdated: true}
	for name, c := range map[string]struct {
		before func(*story)
		awaits bool
	}{
		"at first":              {func(*story) {}, true},
		"after an unusable run": {func(s *story) { s.then(TestedBefore{Runs: []testrun.Run{unusable}}) }, true},
		"after a run":           {func(s *story) { s.then(TestedBefore{Runs: []testrun.Run{run}}) }, false},
		"after work":            {func(s *story) { s.then(kept) }, false},
		"under --since":         {func(s *story) { s.edit(func(c *Contract) { c.Since = "main" }) }, false},
		"after unsafe":          {func(s *story) { s.then(TestedBefore{Unsafe: "they wipe the database"}) }, false},
		"without suites":        {func(s *story) { s.edit(func(c *Contract) { c.Suite = []string{SuiteNone} }) }, false},
	} {
		s := withSuites(t, SuiteAuto)
		c.before(s)
		assert.Equal(t, c.awaits, s.AwaitsStart(), name)
	}

	s := withSuites(t, SuiteAuto)
	s.refuses(TestedBefore{Added: []string{strings.Repeat("x", 4001)}}, "limit is 4,000")
	for i := range 10 {
		s.then(TestedBefore{Added: []string{strconv.Itoa(i)}})
	}
	s.refuses(TestedBefore{Added: []string{"one more"}}, "at most 10")
	s = withSuites(t, SuiteNone)
	s.then(TestedBefore{})
	s.refuses(TestedBefore{Added: []string{"lint"}}, "--suite none")
	s.edit(func(c *Contract) { c.AuditOnly = true })
	s.refuses(TestedBefore{}, "only an audit")
}

func TestTheUserCanChangeWhatCountsAsBefore(t *testing.T) {
	s := withSuites(t, SuiteAuto)
	require.ErrorContains(t, s.MayAcceptRed(), "there were none")
	red := Audited{Proof: suites.Proof{
		Suites: []suites.Result{{Suite: "npm test", Broken: []testrun.Failure{{TestID: testrun.TestID{Name: "adds"}}}}},
		Trials: []testrun.Run{{Place: testrun.OnBaseline, Status: testrun.Passed, Command: "npm test"}},
	}}
	hasResult := func() bool { return s.Tests.Result("npm test").Suite != "" }
	s.then(TestedBefore{Runs: []testrun.Run{{Command: "npm test"}}}, red, Edited{Contract: s.Contract})
	assert.True(t, hasResult())
	s.then(Edited{Contract: s.Contract, AcceptRed: true})
	assert.Equal(t, suites.Tests{"npm test": tests("adds")}, s.Tests.AcceptedRed)
	assert.False(t, hasResult())
	assert.False(t, s.AuditApplies())

	s.then(red, Edited{Contract: s.Contract, Baseline: &timeline.Files{Kept: "pulled"}})
	_, hasTrial := s.Tests.LastTrial(testrun.OnBaseline, "npm test")
	assert.False(t, hasTrial || hasResult())
	assert.Empty(t, s.Tests.RunsBefore("npm test"))
	assert.Equal(t, []hashes.Kept{"pulled", "base"}, []hashes.Kept{s.Origin.Baseline.Kept, s.Amendments.Guard})
}

func TestWhichProofsFailAnAudit(t *testing.T) {
	adds := []testrun.Failure{{TestID: testrun.TestID{Name: "adds"}, Message: "It took 2s before."}}
	suite := func(result suites.Result) suites.Proof { return suites.Proof{Suites: []suites.Result{result}} }
	for name, c := range map[string]struct {
		proof          suites.Proof
		fault          string
		needsKeepTests bool
	}{
		"a regression":        {suite(suites.Result{Broken: adds}), "worked before the goal now fail: adds", false},
		"a hang":              {suite(suites.Result{Broken: adds, Run: testrun.Run{Status: testrun.TimedOut}}), "now hang. It took 2s before.", false},
		"lost tests":          {suite(suites.Result{Lost: suites.LostTests{Count: 2, Names: []string{"adds"}, Unedited: true}}), "no longer run: 2 tests, such as adds", true},
		"original tests fail": {suites.Proof{OriginalTests: &suites.Comparison{Conclusion: suites.Fails, Failures: adds}}, "they do not: adds.", true},
	} {
		faults := Contract{KeepTests: true}.ProofFaults(c.proof)
		require.Len(t, faults, 1, name)
		assert.Contains(t, view.FaultForUser(faults[0]), c.fault, name)
		assert.Equal(t, c.needsKeepTests, len(Contract{}.ProofFaults(c.proof)) == 0, name)
	}
	harmless := suite(suites.Result{OldRed: tests("old"), Lost: suites.LostTests{Count: 1}})
	harmless.OriginalTests = &suites.Comparison{Conclusion: suites.StillPass}
	assert.Empty(t, Contract{KeepTests: true}.ProofFaults(harmless))
}

func TestOnlyAnUntrackedLogIsVolatile(t *testing.T) {
	logs := Logs{Volatile: true, Except: []string{"expected.log"}}
	for file, want := range map[string]bool{"out/app.log": true, "a/nohup.out": true, "expected.log": false, "log.js": false} {
		assert.Equal(t, want, logs.Covers(file), file)
		assert.False(t, Logs{}.Covers(file), file)
	}
}

func TestACommandOfTheWorkersHasRunEvenIfItWasRefused(t *testing.T) {
	assert.False(t, withSuites(t, SuiteAuto).RanWorkersCommand())
	added := []string{"lint"}
	refused := []testrun.Run{{Command: "missing"}}
	for _, event := range []TestedBefore{{Added: added}, {Refused: refused}, {Added: added, Refused: refused}} {
		s := withSuites(t, SuiteAuto)
		s.then(event, TestedBefore{})
		assert.True(t, s.RanWorkersCommand())
	}
}

func TestKeepingTestsNeedsASuiteThatStaysInTheCopy(t *testing.T) {
	contract := DefaultContract()
	contract.Objective, contract.KeepTests, contract.Suite = "Fix it", true, []string{SuiteAuto}
	found := suites.Suite{Candidates: []string{"make test"}}
	require.NoError(t, Check(nil, Set{Contract: contract, Found: []suites.Suite{found}}))
	found.ReachesOut = "it installs the project"
	require.ErrorContains(t, Check(nil, Set{Contract: contract, Found: []suites.Suite{found}}), "--keep-tests needs a command")
}

func TestAFileManagersFilesAreVolatileUnlessAnOlderGoalHasCountedThem(t *testing.T) {
	for _, file := range []string{".DS_Store", "src/Thumbs.db", "desktop.ini"} {
		assert.True(t, Logs{FolderViews: true}.Covers(file), file)
		assert.False(t, Logs{Volatile: true}.Covers(file), file)
	}
}
