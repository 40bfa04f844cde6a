package measure

import (
	"slices"

	"pi-goal/internal/hashes"
)

// This file keeps a goal's values, with what each audit has shown of their files.

// A Series holds all that a goal's measure has given. The zero value is that of a goal without a measure.
type Series struct {
	Target Target
	// Undo is the last round that --keep-best has undone, or has only offered to undo. It may be nil.
	Undo *Undo

	values []Value // the start, and then the others in order
	tries  []Try
}

// A Value is a measurement, with what audits have shown of its files.
type Value struct {
	Measurement
	Round       int                // zero for the files at the start
	Fingerprint hashes.Fingerprint // of the files as the audit or the measure left them
	// Judged says that the evaluator has passed the files, or that they are those of the start.
	Judged bool

	broken   Flaw // what the files broke
	unproven Flaw // why they are not shown to have broken nothing
	rejected Flaw // what the evaluator has held against them
}

// Clone returns a copy that later changes leave alone.
func (s *Series) Clone() Series {
	c := *s
	c.values = slices.Clone(s.values)
	c.tries = slices.Clone(s.tries)
	return c
}

// All lists the values from the start. The caller must not change the list.
func (s *Series) All() []Value { return s.values }

// Start returns the first value. The goal must have a measure.
func (s *Series) Start() Value { return s.values[0] }

// Latest returns the last value. The goal must have a measure.
func (s *Series) Latest() Value { return s.values[len(s.values)-1] }

// On returns the last value of the worker's files with the given fingerprint.
func (s *Series) On(files hashes.Fingerprint, lineage hashes.Lineage) (v Value, isMeasured bool) {
	for _, v := range slices.Backward(s.values) {
		if lineage.IsSameWork(v.Fingerprint, files) {
			return v, true
		}
	}
	return Value{}, false
}

// Restart forgets all values, and begins with start.
// The start is what every round must beat, unless an audit has found fault with those files already.
func (s *Series) Restart(terms Terms, start Value, lineage hashes.Lineage) {
	for _, v := range s.values {
		if lineage.IsSameWork(v.Fingerprint, start.Fingerprint) {
			start.broken = v.broken
			start.rejected = v.rejected
		}
	}
	*s = Series{values: []Value{start}}
	s.SetTarget(terms)
}

// SetTarget works out the target of the given terms, which must have a measure.
func (s *Series) SetTarget(terms Terms) { s.Target = targetOf(terms, s.Start().Measurement) }

// RequireNewProof keeps every value but the start from being the best until its files have been audited again.
func (s *Series) RequireNewProof() {
	for i := 1; i < len(s.values); i++ {
		s.values[i].unproven = Flaw{Kind: FlawContractGrew}
	}
}

// Add records a measurement of the given files. What an earlier audit has shown of the same files still holds.
func (s *Series) Add(m Measurement, files hashes.Fingerprint, round int, lineage hashes.Lineage) {
	v, isKnown := s.On(files, lineage)
	if !isKnown {
		v.unproven = Flaw{Kind: FlawNotAudited}
	}
	v.Measurement = m
	v.Fingerprint = files
	v.Round = round
	s.tries = append(s.tries, Try{Round: round, value: len(s.values)})
	s.values = append(s.values, v)
}

// An Audit is what one audit has shown of the files that it measured.
type Audit struct {
	Measurement Measurement
	Files       hashes.Fingerprint
	Round       int
	// Broken is what the files broke, and Unproven why they are not shown to have broken nothing.
	Broken, Unproven Flaw
	// LeftOutTests says that the audit could not run the tests, because the worker made no tool call.
	LeftOutTests bool
	// Passed and Rejected say how the evaluator has ruled. Both are false if it gave no clear answer.
	Passed, Rejected bool
	// UpheldFinding says that the evaluator has found that a finding was not harmless.
	UpheldFinding bool
}

// AddAudit records an audit's measurement, and applies what the audit has shown to every value of the same files.
func (s *Series) AddAudit(a Audit, lineage hashes.Lineage) {
	latest := &s.values[len(s.values)-1]
	isReused := lineage.IsSameWork(latest.Fingerprint, a.Files) &&
		latest.Activity == a.Measurement.Activity &&
		slices.Equal(latest.Samples, a.Measurement.Samples)
	if isReused {
		latest.AfterTests = a.Measurement.AfterTests
	} else {
		s.Add(a.Measurement, a.Files, a.Round, lineage)
	}
	for i := range s.values {
		v := &s.values[i]
		isOfOriginalFiles := v.Round == 0 && v.Judged
		isAudited := i == len(s.values)-1 || lineage.IsSameWork(v.Fingerprint, a.Files)
		switch {
		case isOfOriginalFiles:
		case isAudited:
			v.record(a)
		case v.Suspect && !v.Judged && a.UpheldFinding:
			// These files may hold a part of the same way around the work. If they stayed the best, a round that removes it would be undone.
			v.rejected = Flaw{Kind: FlawSuspect}
		}
	}
}

func (v *Value) record(a Audit) {
	// An audit that could not run the tests leaves standing what an earlier one has shown.
	if !a.LeftOutTests || a.Broken.Exists() {
		v.broken = a.Broken
		v.unproven = a.Unproven
	}
	switch {
	case a.Passed:
		v.Judged = true
		v.rejected = Flaw{}
		v.unproven = Flaw{}
	case a.Rejected:
		v.Judged = false
		v.rejected = Flaw{Kind: FlawRejected}
	}
}
