package view

import (
	"fmt"
	"slices"
	"strings"

	"pi-goal/goal"
	"pi-goal/goal/task"
	"pi-goal/internal/text"
)

// This file puts into words why a goal has stopped.

// stopWords holds the sentence of each kind of stop that has no figures or names.
var stopWords = map[goal.StopKind]string{
	goal.WhyPaused:          "You paused the goal.",
	goal.WhyAborted:         "The run was aborted.",
	goal.WhyMessage:         "You sent a message, so the worker was not sent back to work.",
	goal.WhyRestarted:       "pi-goal was restarted during the run, so the worker was not sent back to work.",
	goal.WhyCutOff:          "The run was cut off by a crash, a reload or a change of branch.",
	goal.WhyAccepted:        "The proposal is accepted, and the work has not begun.",
	goal.WhyFilesChanged:    "The files changed after the goal was verified, and their audit did not finish.",
	goal.WhyAmended:         "The goal was changed after it was verified, and the work on that has not begun.",
	goal.WhyGapOpen:         "The goal was verified with some proof missing, and the audit that was to add it did not finish.",
	goal.WhyProposal:        "The worker has made a proposal, which waits for you.",
	goal.WhySameProposal:    "The worker has not changed its proposal, whatever it has said.",
	goal.WhyNoProposal:      "The worker has made no proposal.",
	goal.WhyProposalDropped: "The goal has been changed, so the proposal no longer stands.",
	goal.WhyNoAudit:         "The run ended before an audit could rule.",
}

// StopInFull says all that a stop records.
func StopInFull(s goal.Stop) string {
	const maxLength = 4000
	return text.Head(strings.Join(append(limitsReached(s), causeOfStop(s)), "\n"), maxLength)
}

// limitsReached gives a sentence for each limit at which the round or the goal was ended.
func limitsReached(s goal.Stop) []string {
	var limits []string
	if s.Overlong {
		limits = append(limits, fmt.Sprintf("The round was ended after %d replies in which no task was done.", goal.MaxReplies))
	}
	if s.Rounds > 0 {
		limits = append(limits, "Used "+text.Count(s.Rounds, "round")+".")
	}
	if s.Audits > 0 {
		limits = append(limits, "Used "+text.Count(s.Audits, "evaluator audit")+".")
	}
	return limits
}

func causeOfStop(s goal.Stop) string {
	switch s.Kind {
	case goal.WhyBudgetSpent:
		return "Spent " + SpentBudgets(s.Budget) + "."
	case goal.WhyDeadlock:
		return DeadlockInWords(s.Tasks)
	case goal.WhyStuck:
		return stallInWords(s.Stall)
	case goal.WhyNoChange:
		return "Three rounds in a row changed no file and finished no task." + lastRefusal(s.Stall)
	case goal.WhyNothingNew:
		return "Three rounds in a row tried nothing new and finished no task." + lastRefusal(s.Stall)
	case goal.WhyOnlyDiary:
		diary := text.Line(strings.Join(s.Files, ", "), MaxOneLine)
		return "Three rounds in a row finished no task and left the same tests red. The last only added to " + diary + "." + lastRefusal(s.Stall)
	case goal.WhyVoidTwice:
		// The flag replaces its whole list, so the other patterns are named again.
		flags := text.QuoteFlags("--ignore", append(slices.Clip(s.Files), text.Plain(s.Detail)))
		return text.Line(s.Detail, MaxOneLine) + " changed during two rulings, and made both passes void.\n" +
			"If it changes by itself, and is neither protected nor named in the objective:\n/goal edit " + flags
	case goal.WhyUndone:
		return "The last round was undone, because " + FlawInWords(s.Flaw) + "."
	case goal.WhyOpenTasks:
		return "Tasks still open: " + taskIDs(s.Tasks) + "."
	case goal.WhyAuditUnmet:
		return strings.Join(UnmetInWords(s.Unmet), "\n")
	case goal.WhyRestored:
		return "The last round ended without a pass. Checkpoint " + s.Detail + " has been restored since."
	case goal.WhyPaused, goal.WhyAborted, goal.WhyMessage, goal.WhyRestarted,
		goal.WhyCutOff, goal.WhyAccepted, goal.WhyFilesChanged, goal.WhyGapOpen, goal.WhyAmended,
		goal.WhyProposal, goal.WhySameProposal, goal.WhyNoProposal, goal.WhyProposalDropped,
		goal.WhyNoAudit:
		return stopWords[s.Kind]
	case goal.WhyError, goal.WhyQuestion, goal.WhyRecorded:
	}
	// There is no default case, so that the linter names a new kind which has no words yet.
	return s.Detail
}

// DeadlockInWords says that no required task can be worked on, and names those that are stuck.
func DeadlockInWords(stuck text.Shortened[task.Summary]) string {
	return "No required task can go on: " + taskStates(stuck) + "."
}

func stallInWords(s goal.Stall) string {
	switch s.Cycle {
	case 0:
		return "For ten replies in a row no tool call was allowed to run." + lastRefusal(s)
	case 1:
		return fmt.Sprintf("The same %s call gave the same result ten times in a row.", s.Tool)
	}
	return fmt.Sprintf("The same %d replies came round ten times in a row, and their tool calls gave the same results.", s.Cycle)
}

// lastRefusal returns a sentence to append if the host refused the worker's last call. Otherwise it returns "".
func lastRefusal(s goal.Stall) string {
	if s.Refusal == "" {
		return ""
	}
	return fmt.Sprintf(" The last %s call was refused: %s", s.Tool, s.Refusal)
}

// A Standstill is why an unfinished goal is not being worked on now.
// It differs from the stored stop if the user has since raised the budget or changed the goal.
type Standstill struct {
	Reason goal.Reason
	Words  string
	// isAsStored says that the goal's stop still holds.
	isAsStored bool
}

// StandstillOf returns why an unfinished goal is not being worked on.
func StandstillOf(g *goal.Goal) Standstill {
	switch {
	case g.Stop == nil:
		return Standstill{Reason: goal.StopInterrupted, Words: "The record ends during a run: it is still going in Pi, or was cut off."}
	case g.Stop.Reason == goal.StopBudget && HasBudgetLeft(g):
		return Standstill{Reason: goal.StopUser, Words: "The budget was spent, and has been raised since."}
	case g.Stop.Reason == goal.StopUnmet && g.Audits.IsAmended:
		return Standstill{Reason: goal.StopUnmet, Words: "The goal has been changed since its last audit."}
	}
	return Standstill{Reason: g.Stop.Reason, Words: StopInFull(*g.Stop), isAsStored: true}
}

var reasonWords = map[goal.Reason]string{
	goal.StopUser:         "paused",
	goal.StopBudget:       "out of budget",
	goal.StopAborted:      "the run was aborted",
	goal.StopInterrupted:  "interrupted",
	goal.StopProvider:     "the model's provider failed",
	goal.StopAuditError:   "the audit has no verdict",
	goal.StopInconclusive: "the evaluator cannot tell",
	goal.StopBlocked:      "the work is blocked",
	goal.StopStalled:      "the work has stalled",
	goal.StopMaxRounds:    "out of rounds",
	goal.StopUnmet:        "the worker has stopped",
}

// StopInWords is how every headline says why a goal has stopped.
func StopInWords(g *goal.Goal) string {
	switch reason := StandstillOf(g).Reason; {
	case reason == goal.StopInconclusive && g.AwaitsAcceptance():
		return "some proof is missing"
	case reason == goal.StopUnmet && StoppedOnAudit(g):
		return "the audit failed"
	case reason == goal.StopUnmet && stoppedOnOpenTasks(g):
		return "tasks are still open"
	case reason == goal.StopBlocked && g.Worker.Handover != "":
		return "the worker has a question"
	case StoppedOnProposal(g):
		return "the worker has a proposal"
	default:
		return reasonWords[reason]
	}
}

// StoppedOnProposal reports whether a draft has stopped only so that the user can accept the worker's proposal.
func StoppedOnProposal(g *goal.Goal) bool {
	return StandstillOf(g).Reason == goal.StopBlocked && g.Worker.Proposal != nil && g.Worker.Handover == ""
}

// StoppedOnAudit reports whether what the last audit left unmet is why the goal has stopped.
func StoppedOnAudit(g *goal.Goal) bool {
	reason := StandstillOf(g).Reason
	endedWithoutPass := reason == goal.StopUnmet || reason == goal.StopMaxRounds || reason == goal.StopInconclusive
	return endedWithoutPass && g.AuditApplies() && !g.Tasks.HasOpen()
}

// stoppedOnOpenTasks reports whether the open tasks are the only reason for which the goal has stopped.
func stoppedOnOpenTasks(g *goal.Goal) bool {
	reason := StandstillOf(g).Reason
	endedWithoutPass := reason == goal.StopUnmet || reason == goal.StopMaxRounds
	hasOtherReason := g.Draft || g.Values.IsUndone(g.Rounds)
	return endedWithoutPass && g.Tasks.HasOpen() && !hasOtherReason
}

// StopDetail says why a goal has stopped. It is empty if the headline, or the rows that are shown with it, say so already.
func StopDetail(g *goal.Goal) string {
	now := StandstillOf(g)
	headlineSaysWhy := now.Reason == goal.StopUser || now.Reason == goal.StopBudget || now.Reason == goal.StopAborted
	rowsSayWhy := StoppedOnAudit(g) || stoppedOnOpenTasks(g)
	switch {
	case !now.isAsStored:
		return now.Words
	case now.Reason == goal.StopMaxRounds && rowsSayWhy:
		if limits := limitsReached(*g.Stop); len(limits) > 0 {
			return limits[0]
		}
		// An older format stored the limit only as the first line of a text.
		return text.FirstLine(now.Words)
	case headlineSaysWhy, rowsSayWhy:
		return ""
	case now.Reason == goal.StopBlocked && (g.Worker.Handover != "" || g.Stop.Kind == goal.WhyProposal):
		return ""
	}
	return now.Words
}
