package goal

import (
	"slices"
	"time"

	"pi-goal/internal/testrun"
)

// This file holds the gaps in a proof, and the user's acceptance of them.

// A Gap is a doubt about tests that exist: they could not be run, or not be compared with before.
type Gap struct {
	Kind GapKind
	// Command is the suite's. It is empty for tests that have none.
	Command string
	Cause   testrun.Cause
	// Tests lists the failing tests that are in doubt.
	Tests []testrun.TestID
	// Count is the number of tests or test files that are in doubt, where they are not all listed.
	Count int
	// Language is that of the test files which no run has covered.
	Language string
	// Paths lists the first of those files.
	Paths []string
	// Accepted says that the user lets the goal pass in spite of it.
	Accepted bool
}

// A GapKind is a kind of [Gap]. Its values are stored.
type GapKind string

// The kinds of gap.
const (
	GapNotRun       GapKind = "not_run"
	GapUncovered    GapKind = "uncovered"     // test files in a language whose source has changed
	GapUnreadable   GapKind = "unreadable"    // a red run does not name all that failed
	GapStoppedEarly GapKind = "stopped_early" // later tests may not have been reached
	GapNonePassed   GapKind = "none_passed"
	GapUnknownPast  GapKind = "unknown_past" // nothing shows how a failing test ended before
	GapLost         GapKind = "lost"         // tests that ran no longer do, though none was edited
	GapMayBeRenamed GapKind = "renamed"      // a new test fails, and may be an old one under another name
	GapUnsettled    GapKind = "unsettled"    // the files kept changing while the suite ran
	GapKeptTests    GapKind = "kept_tests"   // --keep-tests could not run the original tests on the new code
	// GapRecorded is a gap that an older format stored as a sentence, which is its cause's detail.
	GapRecorded GapKind = "recorded"
)

// IsOpen reports whether the gap keeps the goal from passing. A recorded one does not, because its release let it pass.
func (g Gap) IsOpen() bool { return !g.Accepted && g.Kind != GapRecorded }

// NeedsCommand reports whether another command for the same tests could close the gap.
func (g Gap) NeedsCommand() bool {
	switch g.Kind {
	case GapNotRun:
		return g.Cause.Kind != testrun.Unsafe && g.Cause.Kind != testrun.NoCall
	case GapUncovered, GapUnreadable, GapStoppedEarly, GapNonePassed:
		return true
	default:
		return false
	}
}

// includes reports whether other is the same doubt as g, about no further tests.
func (g Gap) includes(other Gap) bool {
	isSame := g.Kind == other.Kind && g.Command == other.Command && g.Cause.Kind == other.Cause.Kind && g.Language == other.Language
	hasFurtherTest := slices.ContainsFunc(other.Tests, func(test testrun.TestID) bool { return !slices.Contains(g.Tests, test) })
	hasLostMore := other.Kind == GapLost && other.Count > g.Count
	return isSame && !hasFurtherTest && !hasLostMore
}

// HasAccepted reports whether the user has accepted such a gap earlier in the goal.
func (g *Goal) HasAccepted(gap Gap) bool {
	return slices.ContainsFunc(g.acceptedGaps, func(accepted Gap) bool { return accepted.includes(gap) })
}

// OpenGaps lists the gaps that keep the goal from passing.
func (p Proof) OpenGaps() []Gap {
	return slices.DeleteFunc(slices.Clone(p.Gaps), func(gap Gap) bool { return !gap.IsOpen() })
}

// Gaps lists what the last audit has not proven, whether or not it is accepted. g may be nil.
func (g *Goal) Gaps() []Gap {
	if g == nil || g.Audit == nil {
		return nil
	}
	return g.Audit.Proof.Gaps
}

// FailsOnlyForGaps reports whether the audit would be a pass if its gaps were accepted.
func (e Audited) FailsOnlyForGaps() bool { return e.Verdict == Inconclusive && e.Passed() }

// HasOnlyGapsLeft reports whether the latest round's audit has passed but for its gaps. g may be nil.
// A later round may have brought the user's amendment, which no evaluator has seen.
func (g *Goal) HasOnlyGapsLeft() bool {
	if !g.Unfinished() || !g.AuditApplies() || !g.Audit.FailsOnlyForGaps() {
		return false
	}
	return g.History[len(g.History)-1].Round == g.Rounds && !g.HasOpen()
}

// AwaitsAcceptance is [Goal.HasOnlyGapsLeft] where the record also shows no change to the files since. g may be nil.
func (g *Goal) AwaitsAcceptance() bool {
	if !g.HasOnlyGapsLeft() {
		return false
	}
	latest := g.CurrentCheckpoint()
	return latest.ID == StartCheckpoint || g.IsSameWork(latest.Fingerprint, g.Audit.Fingerprint)
}

// GapsAccepted is the user's word that completes a goal in spite of the gaps of its last audit.
type GapsAccepted struct {
	// Fingerprint is that of the files as they are, which must be the audited ones.
	Fingerprint string
}

func (e GapsAccepted) check(g *Goal) error {
	if err := g.mustBeUnfinished(); err != nil {
		return err
	}
	switch {
	case !g.HasOnlyGapsLeft():
		return Refusal("There is nothing to accept. That is for a proposal, or for an audit that has passed but for gaps. /goal status says where the goal stands.")
	case g.Run != "":
		return Refusal("A run is going.")
	case e.Fingerprint != g.Audit.Fingerprint:
		return Refusal("The files have changed since the audit, so its gaps cannot be accepted. /goal audit judges the files as they are.")
	}
	return g.Audit.checkPass(g)
}

func (GapsAccepted) apply(g *Goal, _ time.Time) {
	audit := *g.Audit
	g.acceptedGaps = slices.Concat(g.acceptedGaps, audit.Proof.OpenGaps())
	audit.Proof.Gaps = slices.Clone(audit.Proof.Gaps)
	for i := range audit.Proof.Gaps {
		audit.Proof.Gaps[i].Accepted = true
	}
	audit.Verdict = Pass
	g.Audit = &audit
	g.History = append(g.History, Outcome{Round: g.Rounds, Verdict: Pass})
	g.scoreCheckpoint(audit)
	g.scoreRound(audit)
	g.complete(audit)
}
