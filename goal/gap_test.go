// What a gap does to a pass, and which red tests a goal hands on.
package goal_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	. "pi-goal/goal"
	"pi-goal/internal/testrun"
)

func passWithGaps(files string, gaps ...Gap) Audited {
	audit := passOn(files)
	audit.Proof.Gaps = gaps
	return audit
}

var unknownPast = Gap{Kind: GapUnknownPast, Command: "npm test", Tests: tests("adds", "sums")}

func TestAGapIsNoPassUntilTheUserAcceptsIt(t *testing.T) {
	s := begin(t, nil)
	s.refuses(GapsAccepted{}, "nothing to accept")
	s.then(passWithGaps("f", unknownPast))
	assert.Equal(t, Inconclusive, s.Audit.Verdict())
	assert.Equal(t, NoPass, s.StandingOn("f"))
	s.refuses(GapsAccepted{Fingerprint: "f"}, "A run is going")
	assert.Equal(t, StopInconclusive, reasonOf(s.end("f")))

	s.refuses(GapsAccepted{Fingerprint: "edited"}, "files have changed")
	s.then(GapsAccepted{Fingerprint: "f"})
	assert.Equal(t, FilesUnchanged, s.StandingOn("f"))
	assert.Equal(t, Pass, s.Audit.Verdict())
	assert.Len(t, s.Gaps(), 1)
}

func TestOnlyGapsCanBeAccepted(t *testing.T) {
	for name, spoil := range map[string]func(*Audited){
		"the evaluator refuses":    func(a *Audited) { a.Ruling = ruled(No) },
		"the evaluator is unsure":  func(a *Audited) { a.Ruling = ruled(Unknown) },
		"the evaluator never said": func(a *Audited) { a.Ruling = nil },
		"a test is broken":         func(a *Audited) { a.Ruling, a.Faults = nil, []string{"A test is broken."} },
	} {
		s := begin(t, nil)
		audit := passWithGaps("f", unknownPast)
		spoil(&audit)
		s.then(audit)
		s.stop()
		assert.False(t, s.AwaitsAcceptance(), name)
		s.refuses(GapsAccepted{Fingerprint: "f"}, "nothing to accept")
	}
}

func TestAnAcceptedGapCoversNoOtherDoubt(t *testing.T) {
	lost := Gap{Kind: GapLost, Command: "npm test", Count: 2}
	s := begin(t, nil)
	s.then(passWithGaps("f", unknownPast, lost))
	s.stop()
	s.then(GapsAccepted{Fingerprint: "f"}, Outdated{})
	for name, c := range map[string]struct {
		gap        Gap
		isAccepted bool
	}{
		"the same":        {unknownPast, true},
		"fewer tests":     {Gap{Kind: GapUnknownPast, Command: "npm test", Tests: tests("adds")}, true},
		"another test":    {Gap{Kind: GapUnknownPast, Command: "npm test", Tests: tests("adds", "parses")}, false},
		"another suite":   {Gap{Kind: GapUnknownPast, Command: "pytest", Tests: tests("adds")}, false},
		"another kind":    {Gap{Kind: GapStoppedEarly, Command: "npm test"}, false},
		"more lost tests": {Gap{Kind: GapLost, Command: "npm test", Count: 3}, false},
	} {
		assert.Equal(t, c.isAccepted, s.HasAccepted(c.gap), name)
	}
}

func TestAnUnfinishedGoalHandsOnTheTestsThatItLeftBroken(t *testing.T) {
	audit := func(broken ...string) Audited {
		result := SuiteResult{Suite: "npm test", Run: testrun.Run{Status: testrun.Passed}}
		for _, test := range tests(broken...) {
			result.Broken = append(result.Broken, testrun.Failure{TestID: test})
		}
		return Audited{Faults: []string{"Not done."}, Proof: Proof{Suites: []SuiteResult{result}}}
	}
	s := withSuites(t, SuiteAuto)
	s.then(audit("adds", "sums"), audit("sums"))
	assert.Equal(t, SuiteTests{"npm test": tests("sums")}, s.Leftovers().Broken)
	assert.Equal(t, tests("adds", "sums"), s.EverBroken())
	s.then(Edited{Contract: s.Contract, AcceptRed: true})
	assert.Equal(t, SuiteTests{"npm test": tests("adds")}, s.Leftovers().Broken, "the edit forgets the run that showed this test mended")
	s.then(audit())
	assert.Empty(t, s.Leftovers().Broken)
}

func TestAGoalThatRunsNoTestsHandsOnWhatItInherited(t *testing.T) {
	left := Leftovers{Broken: SuiteTests{"npm test": tests("adds")}}
	for status, handsOn := range map[testrun.Status]bool{testrun.NotRun: true, testrun.Passed: false} {
		s := begin(t, nil)
		pass := passOn("f")
		pass.Proof.Suites = []SuiteResult{{Suite: "make test", Run: testrun.Run{Status: status}}}
		s.then(Set{Contract: s.Contract, Inherited: left}, pass)
		assert.Equal(t, handsOn, s.Leftovers().Exist(), status)
	}
}

func TestTheRunsBeforeAGoalsWorkAreHandedOnOnlyWithItsFiles(t *testing.T) {
	s := withSuites(t, SuiteAuto)
	s.then(TestedBefore{Runs: []testrun.Run{{Command: "npm test", Status: testrun.Passed}}})
	s.stop()
	assert.False(t, s.Leftovers().Exist(), "no file has changed")
	s.then(Checkpointed{Kept: "kept", FileState: FileState{Fingerprint: "worked"}})
	assert.True(t, s.Leftovers().On("worked").Exist())
	assert.False(t, s.Leftovers().On("edited by the user").Exist())
}

func TestAnUnfinishedGoalsChangesPutRedTestsInDoubt(t *testing.T) {
	s := withSuites(t, SuiteAuto)
	original := s.Baseline.Fingerprint
	require.NotEmpty(t, original)
	assert.True(t, s.Leftovers().On("unseen").Exist(), "the run was cut off before any checkpoint")
	assert.Zero(t, s.Leftovers().On(original))

	redRun := func(name string, doubt testrun.CauseKind) testrun.Run {
		report := &testrun.Report{Failures: []testrun.Failure{{TestID: tests(name)[0]}}}
		return testrun.Run{Command: "npm test", Status: testrun.Failed, Tests: report, Doubt: testrun.Cause{Kind: doubt}}
	}
	s.then(TestedBefore{Runs: []testrun.Run{redRun("old", ""), redRun("seen late", testrun.WorkBegun)}})
	s.then(Checkpointed{Kept: "kept", FileState: FileState{Fingerprint: "worked"}})
	s.stop()
	doubt := Leftovers{Original: original, OldRed: redRun("old", "").Failures()}
	assert.Equal(t, doubt, s.Leftovers().On("edited by the user"))
	assert.Zero(t, s.Leftovers().On(original), "the files were put back")

	s.then(Set{Contract: s.Contract, Baseline: Baseline{FileState: FileState{Fingerprint: "edited by the user"}}, Inherited: doubt})
	s.then(TestedBefore{Runs: []testrun.Run{redRun("broken by the first goal", "")}})
	s.stop()
	assert.Equal(t, doubt, s.Leftovers().On("edited by the user"), "a second unfinished goal clears nothing")
}

func TestGapsAwaitAcceptanceOnlyUntilTheWorkGoesOn(t *testing.T) {
	for name, goOn := range map[string]func(*story){
		"another round": func(s *story) { s.stop(); s.resume() },
		"other files":   func(s *story) { s.then(Checkpointed{Kept: "later", FileState: FileState{Fingerprint: "g"}}) },
	} {
		s := begin(t, nil)
		s.then(Checkpointed{Kept: "kept", FileState: FileState{Fingerprint: "f"}}, passWithGaps("f", unknownPast))
		assert.True(t, s.AwaitsAcceptance(), name)
		goOn(s)
		assert.False(t, s.AwaitsAcceptance(), name)
	}
}

func TestItIsTooLateForUnsafeOnceARegressionWasSeen(t *testing.T) {
	s := withSuites(t, SuiteAuto)
	s.then(Audited{Faults: []string{"Broken."}, Proof: Proof{Suites: []SuiteResult{{Suite: "npm test", Broken: []testrun.Failure{{}}}}}})
	s.refuses(TestedBefore{Unsafe: "they are slow"}, "have run already")
}

func TestAGoalWithAnAcceptedGapHandsOnOnlyWhatIsKnownToBeBroken(t *testing.T) {
	left := Leftovers{Broken: SuiteTests{"npm test": tests("adds")}, Runs: []testrun.Run{{Command: "npm test"}}}
	s := begin(t, nil)
	pass := passWithGaps("f", Gap{Kind: GapNotRun, Command: "npm test"})
	pass.Proof.Suites = []SuiteResult{{Suite: "lint", Run: testrun.Run{Status: testrun.Passed}}}
	s.then(Set{Contract: s.Contract, Inherited: left}, pass)
	s.stop()
	s.then(GapsAccepted{Fingerprint: "f"})
	assert.Equal(t, Leftovers{Broken: left.Broken}, s.Leftovers())
}
