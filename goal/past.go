package goal

import (
	"slices"

	"pi-goal/goal/suites"
)

// This file says what a goal passes on to the next, once it is cleared or replaced.

// Leftovers returns what the goal passes on to the next. g may be nil.
func (g *Goal) Leftovers() suites.Leftovers {
	if g == nil {
		return suites.Leftovers{}
	}
	return g.Tests.Leftovers(suites.GoalEnd{
		IsComplete:  g.State == Complete,
		IsAuditOnly: g.AuditOnly,
		FindsSuites: g.FindsSuites(),
		Proof:       g.Audits.lastProof(),
		OwnWork:     g.ownWork(),
	})
}

// ownWork describes the changes that this goal has made. It returns nil if the goal is known to have changed no file.
func (g *Goal) ownWork() *suites.UnprovenWork {
	start, current := g.Timeline.Start(), g.Timeline.Current()
	isCutOff := g.Unfinished() && (g.Run != "" || g.Timeline.WasCutOff(g.Rounds))
	if g.AuditOnly || (!isCutOff && current.Fingerprint == start.Fingerprint) {
		return nil
	}
	ranAsChecks := slices.DeleteFunc(slices.Clone(g.Tests.Found), func(s suites.Suite) bool { return !s.InCheck })
	return &suites.UnprovenWork{
		Before:   start.Kept,
		After:    current.Kept,
		IsCutOff: isCutOff || current.Problem != "",
		Suites:   slices.Concat(g.SuitesWith(g.Tests.Found), ranAsChecks),
	}
}
