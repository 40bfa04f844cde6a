// What a gap does to a pass.
package goal_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	. "pi-goal/goal"
	"pi-goal/goal/ruling"
	"pi-goal/goal/suites"
	"pi-goal/internal/hashes"
	"pi-goal/internal/testrun"
)

func passWithGaps(files hashes.Fingerprint, gaps ...suites.Gap) Audited {
	audit := passOn(files)
	audit.Proof.Gaps = gaps
	return audit
}

var unknownPast = suites.Gap{Kind: suites.GapUnknownPast, Command: "npm test", Tests: tests("adds", "sums")}

func TestAGapIsNoPassUntilTheUserAcceptsIt(t *testing.T) {
	s := begin(t, nil)
	s.refuses(GapsAccepted{}, "nothing to accept")
	s.then(passWithGaps("f", unknownPast))
	assert.Equal(t, ruling.Inconclusive, s.Audits.Last.Verdict)
	assert.Equal(t, NoPass, s.StandingOn("f"))
	s.refuses(GapsAccepted{Fingerprint: "f"}, "A run is going")
	assert.Equal(t, StopInconclusive, reasonOf(s.end("f")))

	s.refuses(GapsAccepted{Fingerprint: "edited"}, "files have changed")
	s.then(GapsAccepted{Fingerprint: "f"})
	assert.Equal(t, FilesUnchanged, s.StandingOn("f"))
	assert.Equal(t, ruling.Pass, s.Audits.Last.Verdict)
	assert.Len(t, s.Gaps(), 1)
	s.then(Outdated{})
	assert.True(t, s.Tests.HasAccepted(unknownPast), "a later audit need not ask again")
}

func TestOnlyGapsCanBeAccepted(t *testing.T) {
	for name, spoil := range map[string]func(*Audited){
		"the evaluator refuses":    func(a *Audited) { a.Ruling = ruled(ruling.No) },
		"the evaluator is unsure":  func(a *Audited) { a.Ruling = ruled(ruling.Unknown) },
		"the evaluator never said": func(a *Audited) { a.Ruling = nil },
		"a test is broken":         func(a *Audited) { a.Ruling, a.Faults = nil, faults("A test is broken.") },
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

func TestGapsAwaitAcceptanceOnlyUntilTheWorkGoesOn(t *testing.T) {
	for name, goOn := range map[string]func(*story){
		"another round": func(s *story) { s.stop(); s.resume() },
		"other files":   func(s *story) { s.then(Checkpointed{Kept: "later", FileState: hashes.FileState{Fingerprint: "g"}}) },
	} {
		s := begin(t, nil)
		s.then(Checkpointed{Kept: "kept", FileState: hashes.FileState{Fingerprint: "f"}}, passWithGaps("f", unknownPast))
		assert.True(t, s.AwaitsAcceptance(), name)
		goOn(s)
		assert.False(t, s.AwaitsAcceptance(), name)
	}
}

func TestItIsTooLateForUnsafeOnceARegressionWasSeen(t *testing.T) {
	s := withSuites(t, SuiteAuto)
	s.then(Audited{Faults: faults("Broken."), Proof: suites.Proof{Suites: []suites.Result{{Suite: "npm test", Broken: []testrun.Failure{{}}}}}})
	s.refuses(TestedBefore{Unsafe: "they are slow"}, "have run already")
}
