package measure

import (
	"pi-goal/internal/number"
	"pi-goal/internal/testrun"
)

// This file tells a gain of the work from a machine that has become quieter.

// A Control is what the files of the start give now, in a copy. Its runs take turns with those in the project, so that both meet the same load.
type Control struct {
	Samples []float64
	// Forbidden says why no copy is allowed. The start alone then decides.
	Forbidden testrun.Cause
	// Failed says why the copy, although it is allowed, gave no value.
	Failed testrun.Cause
}

// Value is the median of the samples. There must be some.
func (c Control) Value() float64 { return number.Median(c.Samples) }

// wantsControl reports whether a gain in m must be confirmed by a control.
// A machine's speed scales a value, which means nothing for one that is not positive.
// A target that was met at the start, as it may be under --audit-only, claims no gain.
func (s *Series) wantsControl(m Measurement) bool {
	start := s.Start()
	return s.varies(m) && s.asksForGain() && start.Value() > 0 && !m.Control.Forbidden.Exists() && !m.Control.Failed.Exists()
}

// besideControl returns the samples that took turns with the control. isEnough says whether they can rule out chance.
func (m Measurement) besideControl() (samples []float64, isEnough bool) {
	pairs := len(m.Control.Samples)
	return m.Samples[len(m.Samples)-pairs:], pairs >= fewestRunsWithNoise
}

func scaled(samples []float64, factor float64) []float64 {
	products := make([]float64, len(samples))
	for i, sample := range samples {
		products[i] = number.Times(factor, sample)
	}
	return products
}

// onSameMachine estimates what the files of an earlier value would have given beside m, from how the two controls differ.
func (s *Series) onSameMachine(earlier Value, m Measurement) []float64 {
	original := s.Start().Value()
	if len(earlier.Control.Samples) > 0 {
		original = earlier.Control.Value()
	}
	return scaled(m.Control.Samples, earlier.Value()/original)
}

// isQuieter reports whether the files of the start give a better value now than they did then, by more than chance.
func (s *Series) isQuieter(m Measurement) bool {
	return len(m.Control.Samples) > 0 && s.Target.beats(m.Control.Samples, s.Start().Samples) == yes
}

// mayBeQuieter reports whether the control gives any reason to distrust the start.
// If the samples of m are all equal, the control's noise has not affected them, so the control must have gained by more than chance.
// Without that exception, a steady value that lies right at its target could never pass.
func (s *Series) mayBeQuieter(m Measurement) bool {
	if areEqual(m.Samples) {
		return s.isQuieter(m)
	}
	return s.Target.IsBetter(m.Control.Value(), s.Start().Value())
}
