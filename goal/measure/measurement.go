package measure

import (
	"slices"

	"pi-goal/internal/number"
	"pi-goal/internal/testrun"
)

// This file holds one measurement.

// A Measurement is what the measure gave on one state of the files.
type Measurement struct {
	// Samples holds the number of each run. It is empty if there is a Problem.
	Samples []float64
	// Unit is the word after the goal's first number. All samples are in that unit.
	Unit string
	// Line is the line of the output that gave the value. An older format lacks it.
	Line string
	// FailedOutput is the masked beginning of what a command in the pipe printed, if it exited 1. Linters do that when they find something.
	FailedOutput string
	// MayHaveCrashed says that this command may have printed an error instead of findings. See [Reading.MayHaveCrashed].
	MayHaveCrashed bool
	// Control is zero unless the measure's values vary, and the first runs of this measurement suggested a gain.
	Control Control
	// Doubt is why the runs do not show a gain over what was the best at the time. See [Series.DoubtAbout].
	Doubt FlawKind
	// Problem says why there is no value. It completes a sentence that begins with the command.
	Problem string
	// InOtherUnit says that the problem is only a unit which cannot be converted.
	InOtherUnit bool
	// Run is the run that gave the value or the problem. Its list of written files covers all of the runs.
	Run testrun.Run
	// Activity counts what the worker and the user had done by then. The value is reused only until that grows.
	Activity int
	// AfterTests says that an audit took it after its checks and suites, whose reports a measure may read.
	AfterTests bool
	// GreenChecks lists the user's checks that passed on the same files. Only the start has it.
	GreenChecks []string
	// Parts holds a digest of each of the measure's own scripts and benchmarks, by name. Only the start has it.
	Parts map[string]string
	// ChangedParts names the first few of the start's parts that are no longer the same.
	ChangedParts []string
	// Suspect says that the changes raise a finding, such as a silenced linter.
	Suspect bool
}

// HasValue reports whether the measure gave a number.
func (m Measurement) HasValue() bool { return len(m.Samples) > 0 && m.Problem == "" }

// Value is the median of the samples. The measurement must have a value.
func (m Measurement) Value() float64 { return number.Median(m.Samples) }

// Range returns the lowest and the highest sample. The measurement must have a value.
func (m Measurement) Range() (lowest, highest float64) {
	return slices.Min(m.Samples), slices.Max(m.Samples)
}

// String is the value, or else "none".
func (m Measurement) String() string {
	if !m.HasValue() {
		return "none"
	}
	return number.Format(m.Value())
}

// IsConfirmed reports whether the value rests on the runs that any value needs in order to pass, or to be the best.
func (m Measurement) IsConfirmed() bool { return m.HasValue() && len(m.Samples) >= confirmingRuns }
