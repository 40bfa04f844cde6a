package goal

import (
	"cmp"
	"time"

	"pi-goal/internal/hashes"
	"pi-goal/internal/lists"
	"pi-goal/internal/refusal"
)

// This file says how long a pass stands, and opens a complete goal again.

// PassedInRun reports whether the goal is complete by an audit that took place during a run. g may be nil.
// Until that run has ended, the pass stands only on the audited files.
func (g *Goal) PassedInRun() bool {
	return g != nil && g.State == Complete && g.Audits.passedIn != ""
}

// A Standing says whether a goal's pass holds for some files.
type Standing int

// The standings.
const (
	NoPass Standing = iota
	// PassOfUnknownFiles says that the audit could take no fingerprint, so there is nothing to compare with.
	PassOfUnknownFiles
	// FilesUnknown says that no fingerprint can be taken now.
	FilesUnknown
	FilesChanged
	FilesUnchanged
)

// StandingOn says whether the goal's pass holds for the files with the given fingerprint. g may be nil.
func (g *Goal) StandingOn(files hashes.Fingerprint) Standing {
	switch {
	case g == nil || g.State != Complete:
		return NoPass
	case g.Audits.Last.Fingerprint == "":
		return PassOfUnknownFiles
	case files == "":
		return FilesUnknown
	case files != g.Audits.Last.Fingerprint:
		return FilesChanged
	}
	return FilesUnchanged
}

// PassStands reports whether a pass that was given during a run may outlast it, with the workspace as it is now.
// Files that can no longer be seen count as changed.
func (g *Goal) PassStands(now Observation) bool {
	standing := g.StandingOn(now.Fingerprint)
	mayHaveChanged := standing == FilesChanged || standing == FilesUnknown
	isOutdated := g.PassedInRun() && mayHaveChanged
	return !isOutdated && len(now.Violations) == 0
}

// Reopened withdraws a pass, because the files changed before the run that earned it ended.
type Reopened struct {
	// Spent is what the run has spent since the pass.
	Spent Spend
}

func (Reopened) check(g *Goal) error {
	if !g.PassedInRun() {
		return refusal.Error("Only a goal that passed during a run can be reopened.")
	}
	return nil
}

func (e Reopened) apply(g *Goal, _ time.Time) {
	g.Account.Spent = g.Account.Spent.Plus(e.Spent)
	g.State = Active
	g.Run = g.Audits.passedIn
	g.Audits.Last = nil
	g.round.audited = nil
	g.round.hadPass = true
}

// Outdated opens a complete goal again at the user's wish.
type Outdated struct {
	// Why is the stop that the goal then has: [WhyFilesChanged], [WhyGapOpen] or [WhyAmended].
	Why StopKind
}

func (Outdated) check(g *Goal) error {
	if g == nil || g.State != Complete {
		return refusal.Error("Only a complete goal can be outdated.")
	}
	return nil
}

func (e Outdated) apply(g *Goal, _ time.Time) {
	g.reopen()
	g.Stop = &Stop{Reason: StopInterrupted, Kind: cmp.Or(e.Why, WhyFilesChanged)}
}

// reopen withdraws the pass between runs. The baseline, the tasks and the spend carry on.
func (g *Goal) reopen() {
	g.State = Active
	g.Audits.Last = nil
	g.Audits.passedIn = ""
	g.Commits = Commits{}
	g.round = roundState{}
}

// followUp opens the goal again with a further requirement, so that the evaluator must rule on it.
func (g *Goal) followUp(requirement string) {
	g.reopen()
	g.amend()
	g.Require = lists.Union(g.Require, []string{requirement})
	g.Worker.Answer = ""
	g.Rulings.outdate()
}
