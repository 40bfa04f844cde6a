package measure

import (
	"cmp"

	"pi-goal/internal/testrun"
)

// This file is the rule for which value is the best.

// Flaw says why a value cannot be the best, however good it is. It is zero if the value can.
func (v Value) Flaw() Flaw {
	switch {
	case !v.HasValue():
		return Flaw{Kind: FlawNoMeasurement}
	case len(v.ChangedParts) > 0:
		return Flaw{Kind: FlawMeasureChanged}
	case v.MayHaveCrashed:
		return Flaw{Kind: FlawMayHaveCrashed}
	}
	return cmp.Or(v.broken, v.rejected, v.unproven, Flaw{Kind: v.Doubt})
}

// Best returns the best value that has no flaw. Of equal values it is the earliest.
func (s *Series) Best() (best Value, found bool) {
	for _, v := range s.values {
		if v.IsConfirmed() && !v.Flaw().Exists() && (!found || s.Target.IsBetter(v.Value(), best.Value())) {
			best = v
			found = true
		}
	}
	return best, found
}

// DoubtAbout says why a finished measurement whose values vary does not show a gain over the best. It is empty if it does.
// The result is stored with the measurement, so that replay needs no statistics.
func (s *Series) DoubtAbout(m Measurement) FlawKind {
	best, hasBest := s.Best()
	switch {
	case !m.HasValue() || !hasBest || !s.varies(m) || s.StandingOf(m) == Met:
		return ""
	case s.beatsBest(m) == yes:
		return ""
	case !s.isQuieter(m):
		return FlawWithinNoise
	}
	samples, _ := m.besideControl()
	if s.Target.beats(s.onSameMachine(best, m), samples) == yes {
		return FlawWorseOnSameMachine
	}
	return FlawQuieterMachine
}

// beatsBest says whether m beats the best by more than chance, both as that was measured and as it would be on the machine now.
func (s *Series) beatsBest(m Measurement) answer {
	best, hasBest := s.Best()
	if !hasBest {
		return yes
	}
	return min(s.beatsAsMeasured(m, best), s.beatsOnSameMachine(m, best))
}

// beatsAsMeasured says whether m is better than the best's own samples by more than chance.
func (s *Series) beatsAsMeasured(m Measurement, best Value) answer {
	gain := s.Target.beats(m.Samples, best.Samples)
	// Most tries change little, and a search should not spend its night on measuring those.
	if gain == open && pValue(m.Samples, best.Samples) > hopeless {
		return no
	}
	return gain
}

// beatsOnSameMachine says whether m is better than the best would be on the machine as it is now.
func (s *Series) beatsOnSameMachine(m Measurement, best Value) answer {
	if !s.wantsControl(m) {
		return yes
	}
	samples, isEnough := m.besideControl()
	if !isEnough {
		return open
	}
	return s.Target.beats(samples, s.onSameMachine(best, m))
}

// IsPassedOver reports whether a value would be the best if it had no flaw.
func (s *Series) IsPassedOver(v Value) bool {
	return v.HasValue() && v.Flaw().Exists() && s.wouldBeBest(v.Value())
}

// wouldBeBest reports whether a number is better than the best so far, or there is no best.
func (s *Series) wouldBeBest(value float64) bool {
	best, hasBest := s.Best()
	return !hasBest || s.Target.IsBetter(value, best.Value())
}

// WhyWorse says why the files of a value are worse than those of the best. It is zero if they are not known to be.
func (s *Series) WhyWorse(v, best Value) Flaw {
	switch {
	case v.broken.Exists():
		return v.broken
	case !v.HasValue():
		if v.Run.Status != testrun.NotRun && !v.InOtherUnit {
			return Flaw{Kind: FlawNoValue}
		}
	case v.Doubt == FlawWorseOnSameMachine:
		return Flaw{Kind: FlawWorseOnSameMachine}
	case s.Target.IsMetBy(v.Value()):
		// The number is reached, so the round was about what else the goal asks.
	case s.Target.IsBetter(best.Value(), v.Value()):
		return Flaw{Kind: FlawWorse, Value: v.Value(), Best: best.Value()}
	}
	return Flaw{}
}
