package goal

import (
	"slices"
	"time"

	"pi-goal/internal/number"
	"pi-goal/internal/testrun"
)

// This file holds one measurement: how often the command runs for it, and how it is stored.

// How often the measure is run for a value that matters, and at the start if those runs disagree.
const (
	confirmingRuns = 3
	noisyStartRuns = 5
)

// A Measurement is what the measure gave on one state of the files.
type Measurement struct {
	// Samples holds the number of each run. It is empty if there is a Problem.
	Samples []float64
	// Unit is the word after the goal's first number. All samples are in that unit.
	Unit string
	// Problem completes a sentence that begins with the command, and says why there is no value.
	Problem string
	// InOtherUnit says that the problem is only a unit which cannot be converted.
	InOtherUnit bool
	// Run is the run that gave the value or the problem. It answers for what all of the runs wrote.
	Run testrun.Run
	// Activity is that of [Goal.Activity] at the time.
	Activity int
	// AfterTests says that an audit took it after its checks and suites, whose reports a measure may read.
	AfterTests bool
	// GreenChecks lists the user's checks that passed on the same files. Only the start has it.
	GreenChecks []string
	// Parts holds a digest of each of the measure's own scripts and benchmarks, by name. Only the start has it.
	Parts map[string]string
	// ChangedParts names those of the start's parts that are no longer the same.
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

// StartNeedsSample reports whether the measure's start, with the samples so far, is to be run again.
func (m Measurement) StartNeedsSample() bool {
	if !m.IsConfirmed() {
		return m.Problem == ""
	}
	lowest, highest := m.Range()
	return lowest != highest && len(m.Samples) < noisyStartRuns
}

// NeedsSample reports whether a measurement, with the samples so far, is to be run again.
// One that would pass or be the best is, so that no single lucky run counts.
func (g *Goal) NeedsSample(m Measurement) bool {
	switch {
	case m.Problem != "" || m.IsConfirmed():
		return false
	case len(m.Samples) == 0:
		return true
	}
	best, hasBest := g.Best()
	first := m.Samples[0]
	return !hasBest || g.isBetter(first, best.Value()) || g.Target().IsMetBy(first)
}

// StandingMeasurement returns the latest measurement, if it is of exactly these files and nothing has happened since.
// files is the fingerprint with the files that change by themselves.
func (g *Goal) StandingMeasurement(files string, activity int) (_ Measurement, stands bool) {
	latest := g.Latest().Measurement
	latest.Parts = nil
	latest.GreenChecks = nil
	return latest, latest.HasValue() && latest.Run.IsOn(files) && latest.Activity == activity && !g.NeedsSample(latest)
}

// MeasureDue reports whether a round that ends on the given files must still measure them.
func (g *Goal) MeasureDue(fingerprint string) bool {
	if !g.IsActive() || !g.countsOnlyGains() || !g.Run.isOwn() || g.AuditOnly || fingerprint == "" {
		return false
	}
	_, isMeasured := g.ValueOn(fingerprint)
	// The audit that the worker is about to be asked for will measure them.
	return !isMeasured && g.call != callNeeded
}

// Measured is the measurement at the end of a round whose files no audit has measured.
type Measured struct{ Measurement }

func (Measured) check(g *Goal) error {
	if g != nil && !g.HasMeasure() {
		return Refusal("The goal has no measure.")
	}
	return g.mustBeActive()
}

func (e Measured) apply(g *Goal, _ time.Time) {
	g.RecordWrites(e.Run)
	g.addValue(e.Measurement, e.Run.Fingerprint)
}
