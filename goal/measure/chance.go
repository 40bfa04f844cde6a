package measure

import (
	"slices"

	"golang.org/x/perf/benchmath"

	"pi-goal/internal/number"
)

// This file tells a real difference between runs from chance. It assumes nothing of how the noise is distributed, so one slow run spoils nothing.

const (
	// significance is the p-value below which two lists of samples count as different.
	// It is stricter than the usual 0.05, because the question is asked again after every run and in every round.
	significance = 0.01
	// hopeless is the p-value above which a gain is too small to be worth more runs.
	hopeless = 0.3
	// confidence is that of the interval around a median.
	confidence = 0.9
)

// An answer is what the samples so far say to a question. The answers are ordered, so min combines several that must all be yes.
type answer int

const (
	no answer = iota
	open
	yes
)

// isReachedBy says whether the true median of the samples meets the target.
func (t Target) isReachedBy(samples []float64) answer {
	low, high := intervalOf(samples)
	switch {
	case !t.IsMetBy(number.Median(samples)):
		return no
	case t.IsMetBy(low) && t.IsMetBy(high):
		return yes
	}
	return open
}

// intervalOf returns the bounds between which the true median lies. They are infinite if the samples are too few.
func intervalOf(samples []float64) (low, high float64) {
	summary := benchmath.AssumeNothing.Summary(sampleOf(samples), confidence)
	return summary.Lo, summary.Hi
}

// beats says whether samples are better than others by more than chance.
func (t Target) beats(samples, others []float64) answer {
	switch {
	case !t.IsBetter(number.Median(samples), number.Median(others)):
		return no
	case areEqual(samples) && areEqual(others), pValue(samples, others) < significance:
		return yes
	}
	return open
}

// pValue is how often chance alone sets two lists of samples this far apart.
func pValue(samples, others []float64) float64 {
	return benchmath.AssumeNothing.Compare(sampleOf(samples), sampleOf(others)).P
}

// sampleOf gives the library a copy of the samples, because it sorts them.
func sampleOf(samples []float64) *benchmath.Sample {
	return benchmath.NewSample(slices.Clone(samples), &benchmath.DefaultThresholds)
}

func areEqual(samples []float64) bool { return slices.Min(samples) == slices.Max(samples) }
