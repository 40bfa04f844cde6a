package measure

import (
	"math"
	"regexp"
	"slices"

	"pi-goal/internal/hashes"
	"pi-goal/internal/number"
)

// This file says how often the command is run for one measurement. Runs are added only while they may change the result.

const (
	// confirmingRuns is how many runs a value needs that does not vary.
	confirmingRuns = 3
	// fewestRunsWithNoise is the lowest number of samples from which chance can be ruled out.
	fewestRunsWithNoise = 5
	mostRunsAtStart     = 15
	mostRuns            = 21
)

// A Step is what a measurement needs next.
type Step int

// The steps.
const (
	Finish Step = iota
	RunInProject
	RunControl
)

// NextAtStart returns what the measurement at the start needs next, given its samples so far.
func (t Terms) NextAtStart(m Measurement) Step {
	switch {
	case m.Problem != "":
		return Finish
	case !m.IsConfirmed():
		return RunInProject
	case areEqual(m.Samples), len(m.Samples) >= mostRunsAtStart:
		return Finish
	case targetOf(t, m).isWithinNoiseOf(m):
		return RunInProject
	}
	return Finish
}

// isWithinNoiseOf reports whether the start is too uncertain for the distance to the target.
func (t Target) isWithinNoiseOf(start Measurement) bool {
	low, high := intervalOf(start.Samples)
	return !areEqual(start.Samples) && high-low > math.Abs(t.Value-start.Value())
}

// IsTooNoisy reports whether the start is uncertain by more than its distance to the target, even after all its runs.
func (s *Series) IsTooNoisy() bool {
	return s.Start().HasValue() && s.Target.isWithinNoiseOf(s.Start().Measurement)
}

// Next returns what a later measurement needs next, given its samples so far.
// The first runs are in the project alone, so that a try which brings nothing needs no copy.
func (s *Series) Next(m Measurement) Step {
	if m.Problem != "" {
		return Finish
	}
	if len(m.Samples) == 0 {
		return RunInProject
	}
	toGiveUp, firstRuns := 1, confirmingRuns
	if s.varies(m) {
		toGiveUp, firstRuns = confirmingRuns, fewestRunsWithNoise
	}
	switch {
	case len(m.Samples) >= toGiveUp && !slices.ContainsFunc(m.Samples, s.isPromising):
		return Finish
	case len(m.Samples) < firstRuns+len(m.Control.Samples):
		return RunInProject
	case len(m.Samples) >= mostRuns || !s.isOpen(m):
		return Finish
	case s.wantsControl(m):
		return RunControl
	}
	return RunInProject
}

// isPromising reports whether a value would pass or be the best, if it were confirmed.
func (s *Series) isPromising(value float64) bool {
	return s.wouldBeBest(value) || s.Target.IsMetBy(value)
}

// isOpen reports whether more runs may yet show that m passes, or that it is the best.
func (s *Series) isOpen(m Measurement) bool {
	passes := min(s.meetsTarget(m), s.gainsEnough(m))
	return passes == open || (passes == no && s.beatsBest(m) == open)
}

// varies reports whether the same files may give another value in another run. A time may, even if a coarse clock has hidden that so far.
func (s *Series) varies(m Measurement) bool {
	showsNoise := func(m Measurement) bool { return m.HasValue() && (!areEqual(m.Samples) || s.mayBeTime(m)) }
	return showsNoise(m) || slices.ContainsFunc(s.values, func(v Value) bool { return showsNoise(v.Measurement) })
}

// readsClock matches a command that works out whole seconds by itself.
var readsClock = regexp.MustCompile(`\bdate\s+\S?\+%s|\bSECONDS\b`)

// mayBeTime reports whether a value is a time, or could be one that is printed without a unit.
// A count is always whole, so a fraction that is to be lowered is taken for a time.
func (s *Series) mayBeTime(m Measurement) bool {
	isFraction := m.Value() != math.Trunc(m.Value())
	return number.IsTime(m.Unit) || (m.Unit == "" && !s.Target.AtLeast && (isFraction || readsClock.MatchString(m.Run.Command)))
}

// Reusable returns the latest measurement, if it is of exactly these files and nothing has happened since.
func (s *Series) Reusable(files hashes.Exact, activity int) (_ Measurement, isReusable bool) {
	latest := s.Latest().Measurement
	latest.Parts = nil
	latest.GreenChecks = nil
	return latest, latest.HasValue() && latest.Run.IsOn(files) && latest.Activity == activity && s.Next(latest) == Finish
}
