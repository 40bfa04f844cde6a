package goal

import (
	"slices"
	"time"

	"pi-goal/goal/measure"
	"pi-goal/goal/task"
	"pi-goal/internal/refusal"
	"pi-goal/internal/text"
)

// A Stop says why nothing runs. Its kind says which of the other fields are set.
type Stop struct {
	Reason Reason
	Kind   StopKind
	// Detail is the text that the kind names: an error, a question, a file, or the ID of a checkpoint.
	Detail string
	// Overlong says that the round was ended after [MaxReplies] replies in which no task was done.
	Overlong bool
	// Either Rounds or Audits is set if the goal has used all of those that --rounds allows.
	Rounds, Audits int
	Budget         BudgetUse
	Tasks          text.Shortened[task.Summary]
	Files          []string
	Stall          Stall
	Flaw           measure.Flaw
	// Unmet is what the last audit left unmet. It is filled in as the stop is applied, because that audit's event holds it.
	Unmet Unmet
}

// A Reason is the class of a [Stop]. Programs read its values from the JSON status.
type Reason string

// The reasons, in order of precedence.
const (
	StopUser         Reason = "user"
	StopBudget       Reason = "budget_exhausted"
	StopAborted      Reason = "aborted"
	StopInterrupted  Reason = "interrupted"
	StopProvider     Reason = "provider_error"
	StopAuditError   Reason = "audit_error"
	StopInconclusive Reason = "inconclusive"
	StopBlocked      Reason = "blocked"
	StopStalled      Reason = "stalled"
	StopMaxRounds    Reason = "max_rounds"
	StopUnmet        Reason = "unmet"
)

func (r Reason) known() bool {
	return slices.Contains([]Reason{
		StopUser, StopBudget, StopAborted, StopInterrupted, StopProvider, StopAuditError,
		StopInconclusive, StopBlocked, StopStalled, StopMaxRounds, StopUnmet,
	}, r)
}

// A StopKind is what exactly has happened, within a [Reason]. Its values are stored.
type StopKind string

// WhyRecorded is a stop that an older format stored as a sentence, which is its detail.
const WhyRecorded StopKind = ""

// The kinds that lie outside the work.
const (
	WhyPaused       StopKind = "paused"
	WhyBudgetSpent  StopKind = "budget_spent"
	WhyAborted      StopKind = "aborted"
	WhyError        StopKind = "error" // of the worker's provider, or of the evaluator
	WhyMessage      StopKind = "message"
	WhyRestarted    StopKind = "restarted"
	WhyCutOff       StopKind = "cut_off"
	WhyAccepted     StopKind = "accepted"      // the proposal is accepted, and the work has not begun
	WhyFilesChanged StopKind = "files_changed" // since the pass, and their audit has not finished
	WhyAmended      StopKind = "amended"       // since the pass, and the work has not begun
	WhyGapOpen      StopKind = "gap_open"      // the audit that was to close a gap has not finished
)

// The kinds in which the work is blocked.
const (
	WhyQuestion     StopKind = "question"
	WhyProposal     StopKind = "proposal"
	WhySameProposal StopKind = "same_proposal"
	WhyDeadlock     StopKind = "deadlock"
)

// The kinds in which the work has stalled.
const (
	WhyStuck      StopKind = "stuck"
	WhyNoChange   StopKind = "no_change"
	WhyNothingNew StopKind = "nothing_new"
	WhyOnlyDiary  StopKind = "only_diary"
	WhyVoidTwice  StopKind = "void_twice" // Detail names the file, and Files holds the patterns of --ignore
)

// The kinds in which work is left.
const (
	WhyNoProposal      StopKind = "no_proposal"
	WhyProposalDropped StopKind = "proposal_dropped"
	WhyUndone          StopKind = "undone"
	WhyOpenTasks       StopKind = "open_tasks"
	WhyAuditUnmet      StopKind = "audit_unmet"
	WhyNoAudit         StopKind = "no_audit"
	WhyRestored        StopKind = "restored"
)

// Pause is the user's stop.
type Pause struct{}

func (Pause) decide(*Goal) (Event, error) {
	return Stopped{Stop{Reason: StopUser, Kind: WhyPaused}}, nil
}

// Stopped closes the run under way, if any, and says why none follows.
type Stopped struct{ Stop }

func (e Stopped) check(g *Goal) error {
	if !e.Reason.known() {
		return refusal.Errorf("A goal cannot stop for %q.", e.Reason)
	}
	return g.mustBeActive()
}

func (e Stopped) apply(g *Goal, _ time.Time) {
	if e.Kind == WhyAuditUnmet && g.Audits.Last != nil {
		e.Unmet = g.Audits.Last.Unmet()
	}
	g.Run = ""
	g.Stop = &e.Stop
	if e.Reason == StopProvider || e.Reason == StopAborted {
		g.reopenQuestion()
	}
	if e.Reason == StopUser || e.Reason == StopBudget {
		g.State = Paused
	}
}

// StoppedAtLimit reports whether the goal has stopped because a budget or its rounds are used up.
func (g *Goal) StoppedAtLimit() bool {
	return g.Unfinished() && g.Stop != nil && (g.Stop.Reason == StopBudget || g.Stop.Reason == StopMaxRounds)
}

// StoppedByProvider reports whether the goal has stopped at an error that --retry waits out.
func (g *Goal) StoppedByProvider() bool {
	return g.Stop != nil && (g.Stop.Reason == StopProvider || (g.Stop.Reason == StopAuditError && g.round.outage))
}
