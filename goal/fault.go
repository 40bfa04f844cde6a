package goal

import (
	"reflect"
	"slices"

	"pi-goal/goal/measure"
	"pi-goal/goal/ruling"
	"pi-goal/goal/suites"
	"pi-goal/goal/task"
	"pi-goal/internal/testrun"
	"pi-goal/internal/text"
)

// A Fault is something that keeps an audit from passing, whatever the evaluator says.
// Its kind says which of the other fields are set.
type Fault struct {
	Kind FaultKind
	// Run holds only a command, with who wrote it and how it ended.
	Run    testrun.Run
	Tests  text.Shortened[testrun.TestID]
	Lost   suites.LostTests
	Tasks  text.Shortened[task.Summary]
	Files  text.Shortened[string]
	Change ProtectedChange
	// Value is what the measure gave, and Target what it had to reach.
	Value  float64
	Target measure.Target
	Budget BudgetUse
	// Detail is a message from elsewhere, such as an error.
	Detail string
}

// A FaultKind is a kind of [Fault]. Its values are stored.
type FaultKind string

// The faults of the work.
const (
	FaultOpenTasks        FaultKind = "open_tasks"
	FaultCheck            FaultKind = "check"  // it has the failing tests, and the tasks that this opens again
	FaultBroken           FaultKind = "broken" // tests that worked before the goal now fail
	FaultHang             FaultKind = "hang"
	FaultLostTests        FaultKind = "lost_tests"     // under --keep-tests
	FaultOriginalTests    FaultKind = "original_tests" // under --keep-tests
	FaultProtected        FaultKind = "protected"
	FaultMoreProtected    FaultKind = "more_protected"    // it only counts the further files
	FaultProtectedUnknown FaultKind = "protected_unknown" // those files cannot be compared
	FaultChangedSince     FaultKind = "changed_since"     // under --audit-only
	FaultNotMeasured      FaultKind = "not_measured"
	FaultNoValue          FaultKind = "no_value"
	FaultTargetMissed     FaultKind = "target_missed"
	FaultMetByChance      FaultKind = "met_by_chance"
)

// What an audit needs of the worker before it can go on.
const (
	FaultCheckNeedsCall   FaultKind = "check_needs_call"
	FaultSuiteNeedsCall   FaultKind = "suite_needs_call"
	FaultTrialNeedsCall   FaultKind = "trial_needs_call"
	FaultMeasureNeedsCall FaultKind = "measure_needs_call"
	FaultNeedsCommand     FaultKind = "needs_command"
)

// Why the evaluator is not asked, or why its pass does not stand.
const (
	FaultRejectedFiles   FaultKind = "rejected_files"
	FaultRejectedUnseen  FaultKind = "rejected_unseen" // the files have no fingerprint, so no change can be seen
	FaultNoAuditsLeft    FaultKind = "no_audits_left"
	FaultBudgetSpent     FaultKind = "budget_spent"
	FaultChangedInRuling FaultKind = "changed_in_ruling"
	FaultMessageInRuling FaultKind = "message_in_ruling"
)

// FaultRecorded is a fault that an older format stored as a sentence, which is its detail.
const FaultRecorded FaultKind = "recorded"

// A ProtectedChange is how one protected file differs from its baseline.
type ProtectedChange struct {
	Path string
	// How is "added", "changed" or "removed".
	How        string
	ByCheck    bool // a check has written the file
	FromOthers bool // it came with commits that are not the worker's
	// UndoCommand puts the file back. It is empty if pi-goal cannot do that.
	UndoCommand string
}

// maxListed is how many tests a fault names.
const maxListed = 10

// Exists reports whether there is a fault.
func (f Fault) Exists() bool { return f.Kind != "" }

// Equal reports whether two faults say the same.
func (f Fault) Equal(other Fault) bool { return reflect.DeepEqual(f, other) }

// firstTests lists the first tests of failures, and none twice.
func firstTests(failures []testrun.Failure) text.Shortened[testrun.TestID] {
	isListed := map[string]bool{}
	var tests []testrun.TestID
	for _, failure := range failures {
		if !isListed[failure.Title()] {
			isListed[failure.Title()] = true
			tests = append(tests, failure.TestID)
		}
	}
	return text.Shorten(tests, maxListed)
}

// Unmet is all that stands between an audit and a pass.
type Unmet struct {
	Faults []Fault
	Doubts []ruling.Doubt
	// Gaps counts the open gaps, if nothing else is unmet.
	Gaps int
}

func (u Unmet) equal(other Unmet) bool {
	return slices.EqualFunc(u.Faults, other.Faults, Fault.Equal) && slices.Equal(u.Doubts, other.Doubts) && u.Gaps == other.Gaps
}
