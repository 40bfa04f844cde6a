package goal

import (
	"slices"
	"time"

	"pi-goal/goal/suites"
	"pi-goal/internal/hashes"
	"pi-goal/internal/refusal"
	"pi-goal/internal/text"
)

const (
	maxIdleRounds = 3
	firstWait     = 3 * time.Second
	longestWait   = 5 * time.Minute
)

// A Mode says whether another round may follow the one under way. It is never stored, so a restart or a change of branch ends the automatic rounds.
type Mode int

// The modes.
const (
	OneRound Mode = iota
	// Automatic is the mode of a run that the user has set or resumed with --auto.
	Automatic
	// Interrupted says that the run was automatic until the user sent a message.
	Interrupted
)

// An Ending is how a run, or an audit between runs, came to its end. None of it is stored.
type Ending struct {
	Mode          Mode
	MayAsk        bool // nothing has halted the run and the user has not spoken, so the worker may be asked for a tool call
	Aborted       bool
	ProviderError string // with which the last request failed
	Replied       bool   // some request of the run succeeded
	Overlong      bool   // the round has had [MaxReplies] replies without a task being done
	Stall         StallDetector
	FileState     hashes.FileState
	Now           time.Time

	// madeNewCall says that a tool call of this round, with its result, was unlike all earlier ones of the run.
	madeNewCall bool
}

// Next is the whole rule for whether the work goes on. For an active goal it returns what
// follows the ending: [Started], [Stopped], or [Ended] after a run that was only chat.
func (g *Goal) Next(e Ending) Event {
	stop := g.stop(e)
	onlyChat := g.Run != "" && !g.Run.isOwn() && !g.round.changedGoal
	stuck := e.Stall.IsStuck()
	onlyTalk := g.IsOnlyTalk(e.FileState) && e.Mode != Automatic && e.ProviderError == ""
	if (onlyChat || onlyTalk) && stop.Reason != StopBudget && !stuck {
		return Ended{}
	}
	if g.asksForCall(e, stop.Reason) {
		return Started{Cause: ByCall, FileState: e.FileState}
	}
	mayContinue := e.Mode == Automatic && g.Auto && g.Run.isOwn() && !stuck
	if mayContinue {
		if stop.Reason == StopUnmet {
			return Started{Cause: ByRound, FileState: e.FileState}
		}
		// A retry would go on with a round that has had all its replies.
		if retry, ok := g.retry(stop.Reason, e); ok && !e.Overlong {
			return retry
		}
	}
	stop.Overlong = e.Overlong && slices.Contains([]Reason{StopUnmet, StopMaxRounds, StopInterrupted}, stop.Reason)
	return Stopped{stop}
}

// stop returns the first reason that applies.
func (g *Goal) stop(e Ending) Stop {
	if stop, isSpent := g.budgetSpent(e.Now); isSpent {
		return stop
	}
	switch {
	case e.Aborted:
		return Stop{Reason: StopAborted, Kind: WhyAborted}
	case e.Mode == Interrupted:
		return Stop{Reason: StopInterrupted, Kind: WhyMessage}
	case g.Run == ByRecovery && !e.Stall.IsStuck():
		return Stop{Reason: StopInterrupted, Kind: WhyRestarted}
	case e.ProviderError != "":
		return Stop{Reason: StopProvider, Kind: WhyError, Detail: text.Head(e.ProviderError, refusal.MaxText)}
	case g.round.undecided != nil && !g.searchesForLargerGain(e):
		return *g.round.undecided
	}
	return g.stopForWork(e)
}

// searchesForLargerGain reports whether another round is to follow in spite of a gap which a larger gain would close.
// Otherwise a machine that goes quiet at night would end the search. The last round, and one that has tried nothing new, end with the gap.
func (g *Goal) searchesForLargerGain(e Ending) bool {
	hasSuchGap := g.round.undecided.Reason == StopInconclusive && slices.ContainsFunc(g.Audits.lastProof().OpenGaps(), suites.Gap.NeedsLargerGain)
	return hasSuchGap && e.Mode == Automatic && g.round.progressed && g.stopForWork(e).Reason == StopUnmet
}

// stopForWork gives the reasons that lie in the work itself.
func (g *Goal) stopForWork(e Ending) Stop {
	stuck := g.Tasks.Deadlock()
	switch {
	case g.Worker.Handover != "":
		return Stop{Reason: StopBlocked, Kind: WhyQuestion, Detail: g.Worker.Handover}
	case g.Worker.Proposal != nil && !g.round.changedGoal:
		return Stop{Reason: StopBlocked, Kind: WhySameProposal}
	case g.Worker.Proposal != nil:
		return Stop{Reason: StopBlocked, Kind: WhyProposal}
	case len(stuck) > 0:
		return Stop{Reason: StopBlocked, Kind: WhyDeadlock, Tasks: g.Tasks.Summarize(stuck)}
	case e.Stall.IsStuck():
		return Stop{Reason: StopStalled, Kind: WhyStuck, Stall: e.Stall.Stall()}
	case e.Mode == Automatic && g.idleRoundsAfter(e.FileState) >= maxIdleRounds:
		return g.idleStop(e)
	}
	if stop, usedUp := g.roundsUsedUp(); usedUp {
		return stop
	}
	return g.unmetStop()
}

// idleStop is the stop after too many rounds without progress.
func (g *Goal) idleStop(e Ending) Stop {
	stop := Stop{Reason: StopStalled, Kind: WhyNoChange, Stall: e.Stall.Stall()}
	switch {
	case g.IsSearching():
		stop.Kind = WhyNothingNew
	case g.onlyAddedToDiary(e.FileState):
		stop.Kind = WhyOnlyDiary
		stop.Files = g.Timeline.Last().Grew
	}
	return stop
}

func (g *Goal) budgetSpent(now time.Time) (stop Stop, isSpent bool) {
	use := g.BudgetUse(now)
	return Stop{Reason: StopBudget, Kind: WhyBudgetSpent, Budget: use}, use.IsSpent()
}

func (g *Goal) roundsUsedUp() (stop Stop, usedUp bool) {
	stop = g.unmetStop()
	stop.Reason = StopMaxRounds
	switch {
	case g.sinceResume.runs >= g.MaxRounds:
		stop.Rounds = g.sinceResume.runs
	case g.sinceResume.audits >= g.MaxRounds:
		stop.Audits = g.sinceResume.audits
	default:
		return Stop{}, false
	}
	return stop, true
}

// unmetStop says what is left to do after a round that has ended without a pass.
func (g *Goal) unmetStop() Stop {
	stop := Stop{Reason: StopUnmet}
	switch {
	case g.Draft:
		stop.Kind = WhyNoProposal
	case g.Values.IsUndone(g.Rounds):
		stop.Kind = WhyUndone
		stop.Flaw = g.Values.Undo.Why
	case g.Tasks.HasOpen():
		stop.Kind = WhyOpenTasks
		stop.Tasks = g.Tasks.Summarize(g.Tasks.Open())
	case g.Audits.Last != nil && !g.AuditIsOfOtherFiles():
		stop.Kind = WhyAuditUnmet
	default:
		stop.Kind = WhyNoAudit
	}
	return stop
}

// retry schedules the next attempt in an outage, while --retry lasts.
func (g *Goal) retry(reason Reason, e Ending) (next Started, ok bool) {
	workerIsDown := reason == StopProvider
	evaluatorIsDown := reason == StopAuditError && g.round.outage
	if !workerIsDown && !evaluatorIsDown {
		return Started{}, false
	}
	next = Started{Cause: ByRetry, FileState: e.FileState}
	waits := g.sinceResume.waits
	// An attempt that did some work was a round, or a provider that keeps failing midway would get past --rounds.
	failedMidway := workerIsDown && e.Replied
	retryChangedFiles := g.Run == ByRetry && g.isUnseen(e.FileState)
	if failedMidway || retryChangedFiles {
		if g.stopForWork(e).Reason != StopUnmet {
			return Started{}, false
		}
		next.Cause = ByRound
		waits = 0
	}
	left := g.Retry.Duration()
	if waits > 0 {
		left -= e.Now.Sub(g.sinceResume.outageSince)
	}
	const maxDoublings = 10 // past the longest wait, and far from an overflow
	wait := min(firstWait<<min(waits, maxDoublings), longestWait, left)
	next.Wait = Seconds(wait.Round(time.Millisecond).Seconds())
	return next, next.Wait > 0
}
