package goal

import (
	"cmp"
	"slices"
)

// This file is the rule for which of a goal's measurements is the best.

// A Value is a measurement, with what audits have shown of its files.
type Value struct {
	Measurement
	Round       int    // zero for the files at the start
	Fingerprint string // of the files as the audit or the measure left them
	// Judged says that the evaluator has passed the files, or that they are those of the start.
	Judged bool

	broken   Flaw // what the files broke
	unproven Flaw // why they are not shown to have broken nothing
	rejected Flaw // what the evaluator has held against them
}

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
func (g *Goal) Best() (best Value, found bool) {
	for _, v := range g.Values {
		if v.IsConfirmed() && !v.Flaw().Exists() && (!found || g.isBetter(v.Value(), best.Value())) {
			best = v
			found = true
		}
	}
	return best, found
}

// IsPassedOver reports whether a value would be the best, but for its flaw.
func (g *Goal) IsPassedOver(v Value) bool {
	best, found := g.Best()
	return v.HasValue() && v.Flaw().Exists() && (!found || g.isBetter(v.Value(), best.Value()))
}

// Latest returns the last measurement. The goal must have a measure.
func (g *Goal) Latest() Value { return g.Values[len(g.Values)-1] }

// ValueOn returns the last measurement of the worker's files with the given fingerprint.
func (g *Goal) ValueOn(fingerprint string) (Value, bool) {
	for _, v := range slices.Backward(g.Values) {
		if g.IsSameWork(v.Fingerprint, fingerprint) {
			return v, true
		}
	}
	return Value{}, false
}

// IsSameWork reports whether two fingerprints differ at most by what checks have written.
func (g *Goal) IsSameWork(fingerprint, other string) bool {
	return fingerprint != "" && g.ProgressKey(fingerprint) == g.ProgressKey(other)
}

// CheckpointOfValue returns the first checkpoint that holds the files of a value.
func (g *Goal) CheckpointOfValue(v Value) (Checkpoint, bool) {
	if v.Round == 0 {
		start, err := g.Checkpoint(StartCheckpoint)
		return start, err == nil
	}
	i := slices.IndexFunc(g.Checkpoints, func(c Checkpoint) bool { return c.Kept != "" && c.Fingerprint == v.Fingerprint })
	if i < 0 {
		return Checkpoint{}, false
	}
	return g.Checkpoints[i], true
}

// countsOnlyGains reports whether nothing but a new best or a newly done task is progress.
func (g *Goal) countsOnlyGains() bool { return g.HasMeasure() && !g.Draft }

// HasNewBest reports whether the latest round has brought a new best. A luckier run on the same files is none.
func (g *Goal) HasNewBest() bool {
	best, found := g.Best()
	before := g.bestBeforeRound
	if !found || best.Round != g.Rounds {
		return false
	}
	wasRejected := slices.ContainsFunc(g.Values, func(v Value) bool { return v.Fingerprint == before.Fingerprint && v.rejected.Exists() })
	if !before.HasValue() || wasRejected {
		return true
	}
	return g.isBetter(best.Value(), before.Value()) && !g.IsSameWork(best.Fingerprint, before.Fingerprint)
}
