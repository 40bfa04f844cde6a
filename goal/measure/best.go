package measure

import (
	"cmp"
	"slices"

	"pi-goal/internal/hashes"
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
	}
	return cmp.Or(v.broken, v.rejected, v.unproven)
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

// IsPassedOver reports whether a value would be the best if it had no flaw.
func (s *Series) IsPassedOver(v Value) bool {
	best, found := s.Best()
	return v.HasValue() && v.Flaw().Exists() && (!found || s.Target.IsBetter(v.Value(), best.Value()))
}

// BeginRound remembers the best value, for [Series.HasNewBest].
func (s *Series) BeginRound() { s.bestBeforeRound, _ = s.Best() }

// HasNewBest reports whether the round under way has brought a new best. A luckier run on the same files is none.
func (s *Series) HasNewBest(round int, lineage hashes.Lineage) bool {
	best, found := s.Best()
	before := s.bestBeforeRound
	if !found || best.Round != round {
		return false
	}
	wasRejected := slices.ContainsFunc(s.values, func(v Value) bool { return v.Fingerprint == before.Fingerprint && v.rejected.Exists() })
	if !before.HasValue() || wasRejected {
		return true
	}
	return s.Target.IsBetter(best.Value(), before.Value()) && !lineage.IsSameWork(best.Fingerprint, before.Fingerprint)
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
	case s.Target.IsMetBy(v.Value()):
		// The number is reached, so the round was about what else the goal asks.
	case s.Target.IsBetter(best.Value(), v.Value()):
		return Flaw{Kind: FlawWorse, Value: v.Value(), Best: best.Value()}
	}
	return Flaw{}
}
