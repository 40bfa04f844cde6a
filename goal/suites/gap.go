package suites

import (
	"slices"

	"pi-goal/internal/testrun"
	"pi-goal/internal/text"
)

// This file holds the gaps in a proof, and remembers those that the user has accepted.

// A Gap is a doubt about tests that exist: they could not be run, or not be compared with before.
// Changed code that the evaluator was not shown is a gap too, and so is a doubt about a measure that meets its target.
type Gap struct {
	Kind GapKind
	// Command is the suite's. It is empty for tests that have none.
	Command string
	Cause   testrun.Cause
	// Tests lists the failing tests that are in doubt.
	Tests []testrun.TestID
	// Count is the number of tests or files that are in doubt, where they are not all listed.
	Count int
	// Language is that of the test files which no run has covered.
	Language string
	// Paths lists the first of those files, or all of the files that the evaluator was not shown.
	Paths []string
	// AtStart and InCopy are what the measure gave on the same files, at the start and as a control.
	AtStart, InCopy float64
	// Target is the measure's. To accept a gap for one target is not to accept it for another.
	Target float64
	// Accepted says that the user lets the goal pass in spite of it.
	Accepted bool
}

// A GapKind is a kind of [Gap]. Its values are stored.
type GapKind string

// The kinds of gap.
const (
	GapNotRun         GapKind = "not_run"
	GapUncovered      GapKind = "uncovered"     // test files in a language whose source has changed
	GapUnreadable     GapKind = "unreadable"    // a red run does not name all that failed
	GapStoppedEarly   GapKind = "stopped_early" // later tests may not have been reached
	GapNonePassed     GapKind = "none_passed"
	GapUnknownPast    GapKind = "unknown_past"     // nothing shows how a failing test ended before
	GapLost           GapKind = "lost"             // tests that ran no longer do, though none was edited
	GapMayBeRenamed   GapKind = "renamed"          // a new test fails, and may be an old one under another name
	GapUnsettled      GapKind = "unsettled"        // the files kept changing while the suite ran
	GapKeptTests      GapKind = "kept_tests"       // --keep-tests could not run the original tests on the new code
	GapUnread         GapKind = "unread"           // the evaluator had no room for all of the changed code
	GapWithheld       GapKind = "withheld"         // some changed code cannot be shown to the evaluator
	GapControl        GapKind = "control"          // the machine may have become quieter, or the control gave no value
	GapMayHaveCrashed GapKind = "may_have_crashed" // the measure may have counted the error message of a command that failed
	// GapRecorded is a gap that an older format stored as a sentence, which is its cause's detail.
	GapRecorded GapKind = "recorded"
)

// IsOpen reports whether the gap keeps the goal from passing. A recorded one does not, because its release let it pass.
func (g Gap) IsOpen() bool { return !g.Accepted && g.Kind != GapRecorded }

// IsOfUnseenCode reports whether the gap is about what the evaluator was shown, and not about tests.
func (g Gap) IsOfUnseenCode() bool { return g.Kind == GapUnread || g.Kind == GapWithheld }

// IsOfTests reports whether the gap is about the project's tests.
func (g Gap) IsOfTests() bool { return !g.IsOfUnseenCode() && !g.IsOfMeasure() }

// IsOfMeasure reports whether the gap is about the measure's value.
func (g Gap) IsOfMeasure() bool { return g.Kind == GapControl || g.Kind == GapMayHaveCrashed }

// NeedsLargerGain reports whether the gap is a control that has a value, and against which the measure misses its target.
func (g Gap) NeedsLargerGain() bool { return g.Kind == GapControl && !g.Cause.Exists() }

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

// includes reports whether other is the same doubt as g, and concerns no further tests.
func (g Gap) includes(other Gap) bool {
	isSame := g.Kind == other.Kind && g.Command == other.Command && g.Cause.Kind == other.Cause.Kind && g.Language == other.Language
	hasFurtherTest := slices.ContainsFunc(other.Tests, func(test testrun.TestID) bool { return !slices.Contains(g.Tests, test) })
	hasLostMore := other.Kind == GapLost && other.Count > g.Count
	hasFurtherFile := other.IsOfUnseenCode() && len(text.OnlyIn(other.Paths, g.Paths)) > 0
	return isSame && g.Target == other.Target && !hasFurtherTest && !hasLostMore && !hasFurtherFile
}

// HasAccepted reports whether the user has accepted such a gap earlier in the goal.
func (l *Log) HasAccepted(gap Gap) bool {
	return slices.ContainsFunc(l.acceptedGaps, func(accepted Gap) bool { return accepted.includes(gap) })
}

// OpenGaps lists the gaps that keep the goal from passing.
func (p Proof) OpenGaps() []Gap {
	return slices.DeleteFunc(slices.Clone(p.Gaps), func(gap Gap) bool { return !gap.IsOpen() })
}

// AcceptGaps remembers that the user has accepted the open gaps of a proof. It returns the proof with all its gaps marked as accepted.
func (l *Log) AcceptGaps(p Proof) Proof {
	l.acceptedGaps = slices.Concat(l.acceptedGaps, p.OpenGaps())
	p.Gaps = slices.Clone(p.Gaps)
	for i := range p.Gaps {
		p.Gaps[i].Accepted = true
	}
	return p
}
