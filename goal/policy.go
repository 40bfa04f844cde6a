package goal

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"pi-goal/internal/text"
)

const (
	maxIdleRounds = 3
	// maxRoundsWithoutGain is higher, because most attempts to move a number fail.
	maxRoundsWithoutGain = 5
	firstWait            = 3 * time.Second
	longestWait          = 5 * time.Minute
)

// A Reason is why a goal stopped.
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

// ProposalWaits is the detail of a stop for a new proposal.
const ProposalWaits = "The worker has made a proposal, which waits for you."

// A Stop says why nothing runs.
type Stop struct {
	Reason Reason
	Detail string
}

// An Ending is how a run, or an audit between runs, came to its end. None of it is stored.
type Ending struct {
	Armed         bool // set or resumed with --auto, and not disarmed since
	MayAsk        bool // nothing has halted the run and the user has not spoken, so the worker may be asked for a tool call
	Aborted       bool
	Interrupted   bool   // the user sent a message while it was armed
	ProviderError string // with which the last request failed
	Replied       bool   // some request of the run succeeded
	Overlong      bool   // the round has had [MaxReplies] replies without a task being done
	Stall         StallDetector
	FileState     FileState
	Now           time.Time
}

// Next is the whole continuation policy. For an active goal it returns what
// follows the ending: [Started], [Stopped], or [Ended] after mere chat.
func (g *Goal) Next(e Ending) Event {
	stop := g.stop(e)
	mereChat := g.Run != "" && !g.Run.isOwn() && !g.round.changedGoal
	stuck := e.Stall.Stuck() != ""
	mereTalk := g.IsOnlyTalk(e.FileState) && !e.Armed && e.ProviderError == ""
	if (mereChat || mereTalk) && stop.Reason != StopBudget && !stuck {
		return Ended{}
	}
	if g.asksForCall(e, stop.Reason) {
		return Started{Cause: ByCall, FileState: e.FileState}
	}
	mayContinue := e.Armed && g.Auto && g.Run.isOwn() && !stuck
	if mayContinue {
		if stop.Reason == StopUnmet {
			return Started{Cause: ByRound, FileState: e.FileState}
		}
		// A retry would go on with a round that has had all its replies.
		if retry, ok := g.retry(stop.Reason, e); ok && !e.Overlong {
			return retry
		}
	}
	if e.Overlong && slices.Contains([]Reason{StopUnmet, StopMaxRounds, StopInterrupted}, stop.Reason) {
		stop.Detail = fmt.Sprintf("The round was ended after %d replies in which no task was done.\n%s", MaxReplies, stop.Detail)
	}
	stop.Detail = text.Head(stop.Detail, maxText)
	return Stopped{stop}
}

// stop returns the first reason that applies.
func (g *Goal) stop(e Ending) Stop {
	if stop, isSpent := g.budgetSpent(e.Now); isSpent {
		return stop
	}
	switch {
	case e.Aborted:
		return Stop{StopAborted, "The run was aborted."}
	case e.Interrupted:
		return Stop{StopInterrupted, "You sent a message, so no round follows."}
	case g.Run == ByRecovery && e.Stall.Stuck() == "":
		return Stop{StopInterrupted, "The plugin was restarted during the run, so no round follows."}
	case e.ProviderError != "":
		return Stop{StopProvider, e.ProviderError}
	case g.round.undecided != nil:
		return *g.round.undecided
	}
	return g.stopForWork(e)
}

// stopForWork gives the reasons that lie in the work itself.
func (g *Goal) stopForWork(e Ending) Stop {
	stuck := g.Deadlock()
	switch {
	case g.Handover != "":
		return Stop{StopBlocked, g.Handover}
	case g.Proposal != nil && !g.round.changedGoal:
		return Stop{StopBlocked, "The worker has not changed its proposal, whatever it has said."}
	case g.Proposal != nil:
		return Stop{StopBlocked, ProposalWaits}
	case len(stuck) > 0:
		return Stop{StopBlocked, "No required task can go on: " + g.Describe(stuck) + "."}
	case e.Stall.Stuck() != "":
		return Stop{StopStalled, e.Stall.Stuck()}
	case e.Armed && g.idleRoundsAfter(e.FileState) >= g.idleRoundsAllowed():
		return Stop{StopStalled, strings.TrimSpace(g.whyIdle(e.FileState) + " " + e.Stall.refusal())}
	}
	if stop, usedUp := g.roundsUsedUp(); usedUp {
		return stop
	}
	return Stop{StopUnmet, g.unmet()}
}

func (g *Goal) idleRoundsAllowed() int {
	if g.countsOnlyGains() {
		return maxRoundsWithoutGain
	}
	return maxIdleRounds
}

func (g *Goal) whyIdle(files FileState) string {
	if g.countsOnlyGains() {
		return "Five rounds in a row brought no new best and finished no task."
	}
	if g.onlyAddedToDiary(files) {
		diary := text.Line(strings.Join(g.LastCheckpoint().Grew, ", "), maxQuotedCommand)
		return "Three rounds in a row finished no task and left the same tests red. The last only added to " + diary + "."
	}
	return "Three rounds in a row changed no file and finished no task."
}

func (g *Goal) budgetSpent(now time.Time) (stop Stop, isSpent bool) {
	spent := g.Exhausted(now)
	return Stop{StopBudget, "Spent " + spent + "."}, spent != ""
}

// StoppedAtLimit reports whether the goal has stopped because a budget or its rounds are used up.
func (g *Goal) StoppedAtLimit() bool {
	return g.Unfinished() && g.Stop != nil && (g.Stop.Reason == StopBudget || g.Stop.Reason == StopMaxRounds)
}

// StoppedByProvider reports whether the goal has stopped at an error that --retry waits out.
func (g *Goal) StoppedByProvider() bool {
	return g.Stop != nil && (g.Stop.Reason == StopProvider || (g.Stop.Reason == StopAuditError && g.round.outage))
}

func (g *Goal) roundsUsedUp() (stop Stop, usedUp bool) {
	switch {
	case g.sinceResume.runs >= g.MaxRounds:
		return Stop{StopMaxRounds, fmt.Sprintf("Used %s.\n%s", text.Count(g.sinceResume.runs, "round"), g.unmet())}, true
	case g.sinceResume.audits >= g.MaxRounds:
		return Stop{StopMaxRounds, fmt.Sprintf("Used %s.\n%s", text.Count(g.sinceResume.audits, "evaluator audit"), g.unmet())}, true
	}
	return Stop{}, false
}

func (g *Goal) unmet() string {
	if g.Draft {
		return "The worker has made no proposal."
	}
	if g.IsUndone(g.Rounds) {
		return "The last round was undone, because " + g.Undo.Why + "."
	}
	if open := g.Open(); len(open) > 0 {
		return "Tasks still open: " + text.List(IDs(open), ", ", maxListedTasks) + "."
	}
	if g.Audit != nil && !g.AuditIsOfOtherFiles() {
		return strings.Join(g.Audit.Unmet(), "\n")
	}
	return "The run ended before an audit could rule."
}

// Describe gives the state and the note of each of tasks, in one line.
func (g *Goal) Describe(tasks []Task) string {
	parts := make([]string, len(tasks))
	for i, task := range tasks {
		parts[i] = fmt.Sprintf("%s is %s", task.ID, g.StateOf(task))
		if task.Note != "" {
			parts[i] += " (" + text.Line(task.Note, maxQuotedNote) + ")"
		}
	}
	return text.List(parts, "; ", maxListedTasks)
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
	// An attempt that did some work was a round, or a flapping provider would get past --rounds.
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
