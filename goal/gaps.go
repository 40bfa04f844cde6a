package goal

import (
	"time"

	"pi-goal/goal/ruling"
	"pi-goal/goal/suites"
	"pi-goal/goal/timeline"
	"pi-goal/internal/hashes"
	"pi-goal/internal/refusal"
)

// This file lets the user complete a goal in spite of the gaps in its proof.

// Gaps lists what the last audit has not proven, whether or not it is accepted. g may be nil.
func (g *Goal) Gaps() []suites.Gap {
	if g == nil {
		return nil
	}
	return g.Audits.lastProof().Gaps
}

// GapsOfRuling returns the gaps for the changed code that the evaluator was not shown. r may be nil.
func (g *Goal) GapsOfRuling(r *ruling.Ruling) (gaps []suites.Gap) {
	add := func(kind suites.GapKind, paths []string) {
		gap := suites.Gap{Kind: kind, Paths: paths, Count: len(paths)}
		gap.Accepted = g.Tests.HasAccepted(gap)
		if gap.Count > 0 {
			gaps = append(gaps, gap)
		}
	}
	if r != nil {
		add(suites.GapUnread, r.Unread)
		add(suites.GapWithheld, r.Withheld)
	}
	return gaps
}

// HasOnlyGapsLeft reports whether the latest round's audit has passed but for its gaps. g may be nil.
// An earlier round's does not count, because a later one may have brought an amendment that no evaluator has seen.
func (g *Goal) HasOnlyGapsLeft() bool {
	if !g.Unfinished() || !g.AuditApplies() || !g.Audits.Last.FailsOnlyForGaps() {
		return false
	}
	history := g.Audits.History
	return history[len(history)-1].Round == g.Rounds && !g.Tasks.HasOpen()
}

// AwaitsAcceptance reports whether only gaps are left, and no change to the files has been recorded since the audit. g may be nil.
func (g *Goal) AwaitsAcceptance() bool {
	if !g.HasOnlyGapsLeft() {
		return false
	}
	current := g.Timeline.Current()
	return current.ID == timeline.StartID || g.IsSameWork(current.Fingerprint, g.Audits.Last.Fingerprint)
}

// GapsAccepted completes a goal in spite of the gaps of its last audit. Only the user can cause it.
type GapsAccepted struct {
	// Fingerprint is that of the files as they are, which must be the audited ones.
	Fingerprint hashes.Fingerprint
}

func (e GapsAccepted) check(g *Goal) error {
	if err := g.mustBeUnfinished(); err != nil {
		return err
	}
	switch {
	case !g.HasOnlyGapsLeft():
		return refusal.Error("There is nothing to accept. That is for a proposal, or for work that the evaluator has passed although some proof is missing. /goal status says where the goal stands.")
	case g.Run != "":
		return refusal.Error("A run is going.")
	case e.Fingerprint != g.Audits.Last.Fingerprint:
		return refusal.Error("The files have changed since the audit, so its result cannot be accepted. /goal audit judges the files as they are.")
	}
	return g.checkPass(*g.Audits.Last)
}

func (GapsAccepted) apply(g *Goal, _ time.Time) {
	audit := *g.Audits.Last
	audit.Proof = g.Tests.AcceptGaps(audit.Proof)
	audit.Verdict = ruling.Pass
	g.Audits.Last = &audit
	g.Audits.History = append(g.Audits.History, Outcome{Round: g.Rounds, Verdict: ruling.Pass})
	g.score(audit)
	g.complete(audit)
}
