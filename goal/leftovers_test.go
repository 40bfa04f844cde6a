// What a goal passes on to the next.
package goal_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	. "pi-goal/goal"
	"pi-goal/goal/suites"
	"pi-goal/goal/timeline"
	"pi-goal/internal/hashes"
	"pi-goal/internal/testrun"
)

var worked = Checkpointed{Kept: "kept", FileState: hashes.FileState{Fingerprint: "worked"}}

func TestAnUnfinishedGoalPassesOnTheTestsThatItLeftBroken(t *testing.T) {
	audit := func(broken ...string) Audited {
		result := suites.Result{Suite: "npm test", Run: testrun.Run{Status: testrun.Passed}}
		for _, test := range tests(broken...) {
			result.Broken = append(result.Broken, testrun.Failure{TestID: test})
		}
		return Audited{Faults: faults("Not done."), Proof: suites.Proof{Suites: []suites.Result{result}}}
	}
	s := withSuites(t, SuiteAuto)
	s.then(audit("adds", "sums"), audit("sums"))
	assert.Equal(t, suites.Tests{"npm test": tests("sums")}, s.Leftovers().Broken)
	assert.Equal(t, tests("adds", "sums"), s.Tests.EverBroken())
	s.then(Edited{Contract: s.Contract, AcceptRed: true})
	assert.Equal(t, suites.Tests{"npm test": tests("adds")}, s.Leftovers().Broken, "the edit forgets the run that showed this test mended")
	s.then(audit())
	assert.Empty(t, s.Leftovers().Broken)
}

func TestAGoalThatRunsNoTestsPassesOnWhatItInherited(t *testing.T) {
	left := suites.Leftovers{Broken: suites.Tests{"npm test": tests("adds")}}
	for status, passesOn := range map[testrun.Status]bool{testrun.NotRun: true, testrun.Passed: false} {
		s := begin(t, nil)
		pass := passOn("f")
		pass.Proof.Suites = []suites.Result{{Suite: "make test", Run: testrun.Run{Status: status}}}
		s.then(Set{Contract: s.Contract, Inherited: left}, pass)
		assert.Equal(t, passesOn, s.Leftovers().Exist(), status)
	}
}

func TestAGoalWithAnAcceptedGapPassesOnOnlyWhatIsKnownToBeBroken(t *testing.T) {
	left := suites.Leftovers{Broken: suites.Tests{"npm test": tests("adds")}, Work: suites.UnprovenWork{Before: "base"}}
	s := begin(t, nil)
	pass := passWithGaps("f", suites.Gap{Kind: suites.GapNotRun, Command: "npm test"})
	pass.Proof.Suites = []suites.Result{{Suite: "lint", Run: testrun.Run{Status: testrun.Passed}}}
	s.then(Set{Contract: s.Contract, Inherited: left}, pass)
	s.stop()
	s.then(GapsAccepted{Fingerprint: "f"})
	assert.Equal(t, suites.Leftovers{Broken: left.Broken}, s.Leftovers())
}

func TestOnlyFailuresFromBeforeTheUnfinishedWorkAreOld(t *testing.T) {
	redRun := func(name string, doubt testrun.CauseKind) testrun.Run {
		report := &testrun.Report{Failures: []testrun.Failure{{TestID: tests(name)[0]}}}
		return testrun.Run{Command: "npm test", Status: testrun.Failed, Tests: report, Doubt: testrun.Cause{Kind: doubt}}
	}
	s := withSuites(t, SuiteAuto)
	assert.True(t, s.Leftovers().Work.IsCutOff)
	s.then(TestedBefore{Runs: []testrun.Run{redRun("old", ""), redRun("seen late", testrun.WorkBegun)}})
	s.stop()
	assert.Zero(t, s.Leftovers(), "no file has changed")
	s.then(worked)
	left := s.Leftovers()
	assert.Equal(t, redRun("old", "").Failures(), left.Work.OldRed)

	s.then(Set{Contract: s.Contract, Inherited: left}, TestedBefore{Runs: []testrun.Run{redRun("broken by the first goal", "")}})
	s.stop()
	assert.Equal(t, left, s.Leftovers(), "a second unfinished goal clears nothing")
}

func TestAGoalThatOnlyJudgesEarlierWorkHasDoneNone(t *testing.T) {
	s := begin(t, nil)
	since := Set{Contract: s.Contract, Baseline: s.Origin.Baseline, Start: &timeline.Files{Kept: "branch", FileState: hashes.FileState{Fingerprint: "branch"}}}
	s.then(since)
	s.stop()
	assert.Zero(t, s.Leftovers())

	since.AuditOnly, since.Auto = true, false
	since.Inherited = suites.Leftovers{Broken: suites.Tests{"npm test": tests("adds")}}
	broken := suites.Result{Suite: "npm test", Broken: []testrun.Failure{{TestID: tests("sums")[0]}}}
	s.then(since, Audited{Faults: faults("Broken."), Proof: suites.Proof{Suites: []suites.Result{broken}}})
	assert.Equal(t, since.Inherited, s.Leftovers())
}

func TestLeftoversLastUntilTheirOwnSuiteHasFinished(t *testing.T) {
	for suite, isCleared := range map[string]bool{"npm test": true, "node --test one.test.js": false} {
		s := begin(t, func(c *Contract) { c.Suite = []string{"npm test"} })
		broken := suites.Result{Suite: "npm test", Broken: []testrun.Failure{{TestID: tests("adds")[0]}}}
		s.then(worked, Audited{Faults: faults("Broken."), Proof: suites.Proof{Suites: []suites.Result{broken}}})
		next := Set{Contract: s.Contract, Inherited: s.Leftovers()}
		next.Suite = []string{suite}
		pass := passOn("f")
		pass.Proof.Suites = []suites.Result{{Suite: suite, Run: testrun.Run{Status: testrun.Passed}}}
		s.then(next, pass)
		assert.Equal(t, isCleared, len(s.Leftovers().Broken) == 0, suite)
		assert.Equal(t, isCleared, !s.Leftovers().Work.Exists(), suite)
	}
}
