package goal

import (
	"time"

	"pi-goal/goal/timeline"
	"pi-goal/internal/hashes"
	"pi-goal/internal/refusal"
	"pi-goal/internal/text"
)

// This file opens and closes the goal's runs.

// A Cause is why a run started. Its values are stored.
type Cause string

// The causes. A run by chat or recovery is counted and stopped like the others, but is not the goal's own: no audit and no round follows it.
const (
	BySetting   Cause = "set"
	ByResume    Cause = "resume"
	ByRound     Cause = "round"
	ByRetry     Cause = "retry"     // the same round again, after a provider error
	ByAudit     Cause = "audit"     // the user's audit needs the worker's tool call
	ByCall      Cause = "call"      // the same round goes on, because its closing audit needs the worker's tool call
	ByExtension Cause = "extension" // another extension has started or prolonged the run, which counts as a round
	ByAnswer    Cause = "answer"    // the user has replied to the worker's question or proposal
	ByChat      Cause = "chat"      // an ordinary prompt
	ByRecovery  Cause = "recovery"  // a plugin that was restarted has found the run under way
)

// isOwn reports whether the run is one of the goal's own, which an audit and a round may follow.
func (c Cause) isOwn() bool { return c != "" && c != ByChat && c != ByRecovery }

// sinceResume holds what starts afresh when the user sets the goal, resumes it, or replies to the worker.
type sinceResume struct {
	runs        int
	audits      int // those for which the evaluator was paid
	idleRounds  int // in a row without progress
	waits       int // in the provider's current outage
	outageSince time.Time
	freeAudit   bool // the user has asked for the next audit, so it is not counted
	call        callState
	onlyAudit   onlyAudit
}

// roundState holds what starts afresh with each round.
type roundState struct {
	changedGoal bool // the worker has changed the tasks, asked for an audit or handed over
	progressed  bool // a milestone has been reached
	hadPass     bool // the goal has passed, and the pass has been withdrawn since
	// undecided is the stop that is due because the latest ruling was inconclusive, or because none could be had.
	undecided *Stop
	// outage says that no ruling could be had because the evaluator's provider failed.
	outage bool
	// beforeReply is nil unless the user's reply started the round.
	beforeReply *beforeReply
	// audited is the fingerprint of the files of this round's last audit. It is nil if there was none, or if the goal has changed since.
	audited *hashes.Fingerprint
}

// RoundsUsed counts the worker's rounds since the goal was set or resumed.
func (g *Goal) RoundsUsed() int { return g.sinceResume.runs }

// Resume sends the worker back to work, under a contract that flags may have changed.
type Resume struct {
	Contract  Contract
	FileState hashes.FileState // so that earlier work is not taken for progress
	Hint      string           // the user's message, if any
	// IsFollowUp says that the goal was verified when the user typed the command. The hint is then what more they ask for.
	IsFollowUp bool
}

func (c Resume) decide(g *Goal) (Event, error) {
	if err := g.mustBeUnfinished(); g == nil || (err != nil && !c.IsFollowUp) {
		return nil, err
	}
	if (BudgetUse{Spent: g.Account.Spent, Limit: c.Contract.Budget}).IsSpent() {
		return nil, ErrBudgetSpent
	}
	event := Started{Cause: ByResume, FileState: c.FileState, Reply: g.Worker.replyOf(c.Hint)}
	if c.IsFollowUp {
		// The evaluator is also given the whole of a longer hint, as a message.
		event.FollowUp = text.Head(c.Hint, refusal.MaxText)
	}
	return event, nil
}

// Started opens a run. A round or a retry also closes the run before it.
type Started struct {
	Cause Cause
	// Wait is the pause before the first request. It is not counted as time spent.
	Wait Seconds
	// Reply is the user's message, if it replies to a question.
	Reply string
	// FollowUp is what more the user asks of a verified goal. It opens the goal again, so going back past its prompt keeps the pass.
	FollowUp string
	hashes.FileState
}

func (e Started) check(g *Goal) error {
	switch e.Cause {
	case ByRound, ByRetry, ByCall:
		if g == nil || !g.Run.isOwn() {
			return refusal.Error("A round follows only one of the goal's own runs.")
		}
		return nil
	case ByAnswer:
		if !g.AwaitsReply() {
			return refusal.Error("The worker has asked nothing.")
		}
		return nil
	case ByExtension:
		if g != nil && g.Run != "" && !g.Run.isOwn() {
			return refusal.Error("A chat is going.")
		}
		return g.mustBeActive()
	case ByResume, ByAudit, ByChat, ByRecovery:
		if g != nil && g.Run != "" {
			return refusal.Error("A run is already going.")
		}
		if e.Cause != ByResume {
			return g.mustBeActive()
		}
		if e.FollowUp != "" && g != nil {
			return nil
		}
		return g.mustBeUnfinished()
	default:
		return refusal.Errorf("A run cannot start by %q.", e.Cause)
	}
}

func (e Started) apply(g *Goal, at time.Time) {
	if e.FollowUp != "" {
		g.followUp(e.FollowUp)
	}
	before := beforeReply{stop: g.Stop, handover: g.Worker.Handover, question: g.Worker.question, files: e.Fingerprint}
	e.countRound(g)
	if e.Wait > 0 {
		if g.sinceResume.waits == 0 {
			g.sinceResume.outageSince = at
		}
		g.sinceResume.waits++
	}
	if e.Cause.isOwn() {
		g.Stop = nil
		g.Timeline.Restoring = timeline.Restore{}
		g.Worker.closeQuestion(e.Reply)
	}
	g.sinceResume.call = g.sinceResume.call.afterStart(e.Cause)

	// A round that goes on keeps the progress that it has made, and the memory of a pass.
	isSameRound := e.Cause == ByRetry || e.Cause == ByCall
	progressed := g.round.progressed || g.isUnseen(e.FileState)
	g.round = roundState{progressed: isSameRound && progressed, hadPass: isSameRound && g.round.hadPass}
	if e.Cause == ByAnswer {
		g.round.beforeReply = &before
	}
	g.markSeen(e.FileState)
	g.Timeline.RecordSeen(e.Fingerprint)
	g.Run = e.Cause
	g.Worker.Handover = ""
	g.Account.countedUpTo = at.Add(e.Wait.Duration())
}

// countRound begins a new round, if the run is one.
func (e Started) countRound(g *Goal) {
	switch e.Cause {
	case ByResume, ByAnswer:
		g.State = Active
		g.sinceResume = sinceResume{runs: 1}
		g.Amendments.commands++
	case ByRound:
		g.sinceResume.idleRounds = g.idleRoundsAfter(e.FileState)
		g.sinceResume.runs++
		g.sinceResume.waits = 0
	case ByExtension:
		g.sinceResume.runs++
	default:
		return
	}
	if e.Cause == ByResume {
		g.Timeline.RecordResume()
	}
	g.Rounds++
	g.progress.redAtStart = g.redRuns()
}

// Ended closes a run that was only chat, or only talk about a question. The goal stands where it stood before.
type Ended struct{}

func (Ended) check(g *Goal) error {
	if g == nil || g.Run == "" || (g.Run.isOwn() && g.round.beforeReply == nil) {
		return refusal.Error("No chat is going.")
	}
	return nil
}

func (Ended) apply(g *Goal, _ time.Time) {
	if before := g.round.beforeReply; before != nil {
		g.Stop = before.stop
		g.Worker.Handover = before.handover
		g.Worker.question = before.question
	}
	g.Run = ""
}

// CutOff closes a run that a branch shows as open although nothing runs it.
type CutOff struct {
	// HostWasRunning says that only the plugin had died, so that the work has gone on until now.
	HostWasRunning bool
}

func (CutOff) check(g *Goal) error {
	if g == nil || g.Run == "" {
		return refusal.Error("No run is going.")
	}
	return nil
}

func (CutOff) apply(g *Goal, _ time.Time) {
	g.Timeline.RecordUnwatched()
	if g.Working() {
		g.Stop = &Stop{Reason: StopInterrupted, Kind: WhyCutOff}
		g.reopenQuestion()
		g.Timeline.RecordCutOff(g.Rounds)
	}
	g.Run = ""
}
