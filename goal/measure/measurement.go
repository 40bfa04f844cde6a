package measure

import (
	"math"
	"slices"

	"pi-goal/internal/hashes"
	"pi-goal/internal/number"
	"pi-goal/internal/testrun"
)

// This file holds one measurement, and says how often the command is run for it.

const (
	// confirmingRuns is how many runs a value needs in order to pass, or to be the best.
	confirmingRuns = 3
	// noisyStartRuns is how many runs the start gets if its first ones disagree.
	noisyStartRuns = 5
)

// A Measurement is what the measure gave on one state of the files.
type Measurement struct {
	// Samples holds the number of each run. It is empty if there is a Problem.
	Samples []float64
	// Unit is the word after the goal's first number. All samples are in that unit.
	Unit string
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

// IsConfirmed reports whether the value rests on enough runs to pass, or to be the best.
func (m Measurement) IsConfirmed() bool { return m.HasValue() && len(m.Samples) >= confirmingRuns }

// StartNeedsSample reports whether the measurement at the start needs another run, given its samples so far.
func (m Measurement) StartNeedsSample() bool {
	if !m.IsConfirmed() {
		return m.Problem == ""
	}
	lowest, highest := m.Range()
	return lowest != highest && len(m.Samples) < noisyStartRuns
}

// NeedsSample reports whether a later measurement needs another run, given its samples so far.
// It does if it would pass or be the best, so that no single lucky run counts.
func (s *Series) NeedsSample(m Measurement) bool {
	switch {
	case m.Problem != "" || m.IsConfirmed():
		return false
	case len(m.Samples) == 0:
		return true
	}
	best, hasBest := s.Best()
	first := m.Samples[0]
	return !hasBest || s.Target.IsBetter(first, best.Value()) || s.Target.IsMetBy(first)
}

// Reusable returns the latest measurement, if it is of exactly these files and nothing has happened since.
func (s *Series) Reusable(files hashes.Exact, activity int) (_ Measurement, isReusable bool) {
	latest := s.Latest().Measurement
	latest.Parts = nil
	latest.GreenChecks = nil
	return latest, latest.HasValue() && latest.Run.IsOn(files) && latest.Activity == activity && !s.NeedsSample(latest)
}

// IsTooNoisy reports whether chance alone may carry the measure from its start to its target.
// A few runs show only a part of the noise, so the target must be farther away than twice their spread.
func (s *Series) IsTooNoisy() bool {
	start := s.Start()
	if !start.HasValue() {
		return false
	}
	lowest, highest := start.Range()
	return math.Abs(s.Target.Value-start.Value()) < 2*(highest-lowest)
}
