package suites

import (
	"fmt"
	"slices"
	"strings"

	"pi-goal/internal/hashes"
	"pi-goal/internal/testrun"
	"pi-goal/internal/text"
)

// This file holds what an audit has learned by running the suites.

// A Proof is what an audit learned by running the suites and the trials.
type Proof struct {
	Suites []Result
	Gaps   []Gap
	Trials []testrun.Run // those that this audit made
	// Each comparison is nil if it was not needed.
	OriginalTests *Comparison
	OriginalCode  *Comparison
	// RedBefore lists the user's red checks whose failing tests were all red on the baseline too.
	RedBefore []string
	// Unchanged says that no file has changed, so that there was nothing to test.
	Unchanged bool
	// OnlyProse says that nothing but documentation has changed, so that no doubt about the tests is a gap.
	OnlyProse bool
	// ChangedProtected says that a protected file has changed, or that those files cannot be compared.
	ChangedProtected bool
	// Found replaces the project's own suites, unless it is nil.
	Found []Suite
	// AsksForCommand says that the audit has stopped to ask the worker for a command that closes a gap.
	AsksForCommand bool
	// Arrived is nil unless others' commits have changed files since the baseline.
	Arrived *Arrival
}

// An Arrival is the commits of others that came during the goal, as by a pull.
type Arrival struct {
	// Commit is the latest of them, which would serve as a new baseline.
	Commit hashes.Commit
	// Files lists the first of the changed files that are just as those commits left them.
	Files []string
}

// A Result is what one suite's runs on the worker's files show, when they are compared with those on the original files.
type Result struct {
	Suite string // its first candidate
	// Run is the last run in place, or else says why there was none.
	Run testrun.Run
	// Covers lists the first candidates of the other suites whose tests the run included.
	Covers []string

	// Broken lists the regressions. Any of them fails the audit.
	Broken []testrun.Failure
	// Gap is nil if the runs leave no doubt. The proof lists it only if it counts.
	Gap *Gap
	// Uncompared says that the tests were not counted both before and now, so nobody may say that none is broken.
	Uncompared bool

	// Each of the rest raises a finding.

	NewRed  []testrun.TestID // red tests that the work has added
	Flaky   []testrun.TestID // tests that both failed and passed on the same files
	OldRed  []testrun.TestID // tests that failed in the same way before the goal
	Changed []ChangedFailure
	Lost    LostTests
	// StandIns lists the worker's commands that are run for these tests, because the suite's own command cannot show how they end.
	StandIns []string
}

// A ChangedFailure is a test that failed before the goal too, but with another message.
type ChangedFailure struct {
	testrun.TestID
	Before string
	Now    string
}

// LostTests are tests that ran before the goal, and are now gone or skipped.
type LostTests struct {
	Count int
	Names []string // the first few, if the runner names them
	// Unedited says that no test was edited, so the new code itself keeps them from running.
	Unedited bool
}

// String counts the tests, and names those whose names are known.
func (l LostTests) String() string {
	const maxLength = 1000
	if len(l.Names) == 0 {
		return text.Count(l.Count, "test")
	}
	return fmt.Sprintf("%s, such as %s", text.Count(l.Count, "test"), text.Line(strings.Join(l.Names, "; "), maxLength))
}

// LacksCall reports whether a suite did not run because the worker made no tool call.
func (p Proof) LacksCall() bool {
	return slices.ContainsFunc(p.Suites, func(r Result) bool { return r.Run.Cause.Kind == testrun.NoCall })
}
