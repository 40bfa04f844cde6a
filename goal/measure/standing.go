package measure

// This file is the rule for whether a measurement meets the target.

// A Standing is how a measurement stands to the target. The zero value is no pass.
type Standing int

// The standings.
const (
	Missed Standing = iota
	// MetByChance says that the median meets the target, but that the runs do not rule out chance.
	MetByChance
	// MetOnlyAgainstStart says that the control has failed, or that it explains enough of the gain to matter.
	MetOnlyAgainstStart
	Met
)

// StandingOf says how a measurement, which must have a value, stands to the target.
func (s *Series) StandingOf(m Measurement) Standing {
	switch {
	case !s.Target.IsMetBy(m.Value()):
		return Missed
	case s.meetsTarget(m) != yes:
		return MetByChance
	}
	gainsEnough := s.gainsEnough(m) == yes
	switch {
	case gainsEnough && !m.Control.Failed.Exists():
		return Met
	case gainsEnough, s.isQuieter(m):
		return MetOnlyAgainstStart
	}
	return MetByChance
}

// meetsTarget says whether m meets the target by more than chance.
func (s *Series) meetsTarget(m Measurement) answer {
	switch {
	case !s.Target.IsMetBy(m.Value()):
		return no
	case !m.IsConfirmed():
		return open
	case !s.varies(m):
		return yes
	}
	return s.Target.isReachedBy(m.Samples)
}

// gainsEnough says whether m has gained on the files of the start by more than chance. It goes by the control, or else by the start's own samples.
// If the start may have been misleading, the gain must also be as large as the target asks of the start.
func (s *Series) gainsEnough(m Measurement) answer {
	if !s.varies(m) || !s.asksForGain() {
		return yes
	}
	samples, original := m.Samples, s.Start().Samples
	mayMislead := !areEqual(samples)
	if s.wantsControl(m) {
		var isEnough bool
		if samples, isEnough = m.besideControl(); !isEnough {
			return open
		}
		original = m.Control.Samples
		mayMislead = s.mayBeQuieter(m)
	}
	if start := s.Start().Value(); mayMislead && start > 0 && s.Target.Value > 0 {
		original = scaled(original, s.Target.Value/start)
	}
	return s.Target.beats(samples, original)
}

// asksForGain reports whether the start is known to have missed the target.
func (s *Series) asksForGain() bool {
	return s.Start().HasValue() && !s.Target.IsMetBy(s.Start().Value())
}
