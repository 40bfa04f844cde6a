package goal

import (
	"maps"
	"slices"

	"pi-goal/goal/ruling"
	"pi-goal/goal/suites"
)

// This file remembers what a goal's audits have found.

// Audits holds the results of the audits that have had a verdict.
type Audits struct {
	// Last is nil before the first audit, and after a pass has been withdrawn. It is never nil for a complete goal.
	Last *Audited
	// IsAmended says that the user has changed what is asked since Last.
	IsAmended bool
	// WorkerAsked says that the worker asked for Last, or for an audit of the same round with the same files and result.
	WorkerAsked bool
	History     []Outcome

	// beforeAmendment counts the checkpoints that were taken before the user last changed what is asked.
	beforeAmendment int
	// hasRestored says that files have been restored since Last.
	hasRestored bool
	// wantsCommand says that the latest audit asked for a command that runs the tests.
	wantsCommand bool
	// passedIn is the run in which the goal passed. It is empty if the goal passed between runs.
	passedIn      Cause
	ofRounds      []Score                     // of each round's last audit, from round 1
	ofCheckpoints map[string]CheckpointResult // by ID
}

// An Outcome is one line of a goal's history.
type Outcome struct {
	Round   int
	Verdict ruling.Verdict
	Unmet   Unmet
}

func (o Outcome) equal(other Outcome) bool {
	return o.Round == other.Round && o.Verdict == other.Verdict && o.Unmet.equal(other.Unmet)
}

func (a *Audits) clone() Audits {
	c := *a
	c.History = slices.Clip(a.History)
	c.ofRounds = slices.Clone(a.ofRounds)
	c.ofCheckpoints = maps.Clone(a.ofCheckpoints)
	return c
}

// lastProof returns the proof of the last audit. It is zero if there is no audit.
func (a *Audits) lastProof() suites.Proof {
	if a.Last == nil {
		return suites.Proof{}
	}
	return a.Last.Proof
}

func (a *Audits) record(e Audited, round int) {
	outcome := Outcome{Round: round, Verdict: e.Verdict, Unmet: e.Unmet()}
	isOnSameFiles := a.Last != nil && a.Last.Fingerprint == e.Fingerprint
	// A run's closing audit often repeats the one that the worker asked for.
	repeatsLast := len(a.History) > 0 && a.History[len(a.History)-1].equal(outcome)
	isNewRuling := e.Ruling != nil && !e.Reused
	if isNewRuling || !repeatsLast {
		a.History = append(a.History, outcome)
	}
	a.Last = &e
	a.IsAmended = false
	a.hasRestored = false
	a.WorkerAsked = e.InToolCall || (a.WorkerAsked && repeatsLast && isOnSameFiles)
}

// AuditApplies reports whether there is an audit, and the user has since neither changed what is asked nor restored other files.
func (g *Goal) AuditApplies() bool {
	return g.Audits.Last != nil && !g.Audits.IsAmended && !g.AuditIsOfOtherFiles()
}

// AuditIsOfOtherFiles reports whether a restore has replaced the files that the last audit judged.
func (g *Goal) AuditIsOfOtherFiles() bool {
	last := g.Audits.Last
	return last != nil && g.Audits.hasRestored && last.Fingerprint != g.Timeline.Current().Fingerprint
}
