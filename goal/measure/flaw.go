package measure

// A Flaw is why a value cannot be the best, or why a round is worse than the best. The zero value is no flaw.
type Flaw struct {
	Kind FlawKind
	// Detail is the command of a broken check.
	Detail string
	// Value and Best are set for [FlawWorse].
	Value, Best float64
}

// Exists reports whether there is a flaw.
func (f Flaw) Exists() bool { return f.Kind != "" }

// A FlawKind is a kind of [Flaw]. Its values are stored.
type FlawKind string

// The flaws of the number.
const (
	FlawNoMeasurement      FlawKind = "no_measurement"
	FlawNoValue            FlawKind = "no_value" // the measure ran on the round's files, and gave none
	FlawMeasureChanged     FlawKind = "measure_changed"
	FlawWorse              FlawKind = "worse"
	FlawWorseOnSameMachine FlawKind = "worse_on_same_machine"
	FlawMayHaveCrashed     FlawKind = "may_have_crashed"
	FlawWithinNoise        FlawKind = "within_noise"
	FlawQuieterMachine     FlawKind = "quieter_machine" // the files of the start have gained too
)

// What the files broke, and what the evaluator has held against them.
const (
	FlawBrokenTest  FlawKind = "broken_test"
	FlawBrokenCheck FlawKind = "broken_check"
	FlawRejected    FlawKind = "rejected"
	FlawSuspect     FlawKind = "suspect" // they raised a finding, and the evaluator has upheld one on other files
)

// Why the files are not shown to have broken nothing.
const (
	FlawNotAudited       FlawKind = "not_audited"
	FlawContractGrew     FlawKind = "contract_grew"
	FlawProtectedChanged FlawKind = "protected_changed"
	FlawCheckUnfinished  FlawKind = "check_unfinished"
	FlawLostTests        FlawKind = "lost_tests"
	FlawNewTestsFail     FlawKind = "new_tests_fail"
	FlawOriginalTests    FlawKind = "original_tests"
)

// FlawRecorded is a flaw that an older format stored as a sentence, which is its detail.
const FlawRecorded FlawKind = "recorded"
