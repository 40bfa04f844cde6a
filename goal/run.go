package goal

import (
	"slices"
	"time"
)

// A Cause is why a run started.
type Cause string

// The causes. Runs by chat or recovery are counted and stopped like the
// others, but are not the goal's own: no audit and no round follows them.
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
	ByRecovery  Cause = "recovery"  // found under way by a restarted plugin
)

// isOwn reports whether the run is one of the goal's own, which an audit and a round may follow.
func (c Cause) isOwn() bool { return c != "" && c != ByChat && c != ByRecovery }

// ErrBudgetSpent refuses work for which nothing is left to spend.
const ErrBudgetSpent = Refusal("The budget is spent.")

// Resume sends the worker back to work, under a contract that flags may have changed.
type Resume struct {
	Contract  Contract
	FileState FileState // so that earlier work is not taken for progress
	Hint      string    // the user's message, if any
}

func (c Resume) decide(g *Goal) (Event, error) {
	if err := g.mustBeUnfinished(); err != nil {
		return nil, err
	}
	if (BudgetUse{Spent: g.Spent, Limit: c.Contract.Budget}).IsSpent() {
		return nil, ErrBudgetSpent
	}
	return Started{Cause: ByResume, FileState: c.FileState, Reply: g.replyOf(c.Hint)}, nil
}

// Started opens a run. A round or a retry also closes the run before it.
type Started struct {
	Cause Cause
	Wait  Seconds // before the first request; not counted as time
	// Reply is the user's message, if it replies to a question.
	Reply string
	FileState
}

func (e Started) check(g *Goal) error {
	switch e.Cause {
	case ByRound, ByRetry, ByCall:
		if g == nil || !g.Run.isOwn() {
			return Refusal("A round follows only one of the goal's own runs.")
		}
		return nil
	case ByAnswer:
		if !g.AwaitsReply() {
			return Refusal("The worker has asked nothing.")
		}
		return nil
	case ByExtension:
		if g != nil && g.Run != "" && !g.Run.isOwn() {
			return Refusal("A chat is going.")
		}
		return g.mustBeActive()
	case ByResume, ByAudit, ByChat, ByRecovery:
		if g != nil && g.Run != "" {
			return Refusal("A run is already going.")
		}
		if e.Cause == ByResume {
			return g.mustBeUnfinished()
		}
		return g.mustBeActive()
	default:
		return refuse("A run cannot start by %q.", e.Cause)
	}
}

// count takes in a new round, if the run is one.
func (e Started) count(g *Goal) {
	switch e.Cause {
	case ByResume, ByAnswer:
		g.State = Active
		g.sinceResume = sinceResume{runs: 1}
		g.userActions++
		g.onlyAudit = onlyAudit{}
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
		g.resumedAt = g.nextMoment()
	}
	g.Rounds++
	g.failingAtStart = g.failing()
	g.bestBeforeRound, _ = g.Best()
}

func (e Started) apply(g *Goal, at time.Time) {
	before := wait{stop: g.Stop, handover: g.Handover, question: g.question, files: e.Fingerprint}
	e.count(g)
	if e.Wait > 0 {
		if g.sinceResume.waits == 0 {
			g.sinceResume.outageSince = at
		}
		g.sinceResume.waits++
	}
	if e.Cause.isOwn() {
		g.Stop = nil
		g.Restoring = ""
		g.takeReply(e.Reply)
	}
	switch {
	case e.Cause == ByCall, e.Cause == ByAudit:
		g.call = callAsked
	case e.Cause != ByRetry:
		g.call = callNotNeeded
	}
	// A round that goes on keeps the progress that it has made, and the memory of a pass.
	sameRound := e.Cause == ByRetry || e.Cause == ByCall
	progressed := g.round.progressed || (g.isUnseen(e.FileState) && !g.countsOnlyGains())
	g.round = roundState{progressed: sameRound && progressed, hadPass: sameRound && g.round.hadPass}
	if e.Cause == ByAnswer {
		g.round.beforeReply = &before
	}
	g.markSeen(e.FileState)
	g.seeFiles(e.Fingerprint)
	g.Run = e.Cause
	g.Handover = ""
	g.clock = at.Add(e.Wait.Duration())
}

// RoundsUsed counts the worker's runs since the goal was set or resumed.
func (g *Goal) RoundsUsed() int { return g.sinceResume.runs }

// Ended closes a run that was only chat, or only talk about a question. The goal stands where it stood.
type Ended struct{}

func (Ended) check(g *Goal) error {
	if g == nil || g.Run == "" || (g.Run.isOwn() && g.round.beforeReply == nil) {
		return Refusal("No chat is going.")
	}
	return nil
}

func (Ended) apply(g *Goal, _ time.Time) {
	if before := g.round.beforeReply; before != nil {
		g.Stop = before.stop
		g.Handover = before.handover
		g.question = before.question
	}
	g.Run = ""
}

// CutOff closes a run that a branch shows as open though nothing runs it.
type CutOff struct {
	// HostWasRunning says that only the plugin had died, so that the work has gone on until now.
	HostWasRunning bool
}

func (CutOff) check(g *Goal) error {
	if g == nil || g.Run == "" {
		return Refusal("No run is going.")
	}
	return nil
}

func (CutOff) apply(g *Goal, _ time.Time) {
	g.unwatchedAt = g.nextMoment()
	if g.Working() {
		g.Stop = &Stop{Reason: StopInterrupted, Kind: WhyCutOff}
		g.reopenQuestion()
		g.cutOffRounds = append(slices.Clip(g.cutOffRounds), g.Rounds)
	}
	g.Run = ""
}

// progress counts something towards the round, once in the goal's life.
func (g *Goal) progress(key string) {
	if !g.seen[key] {
		g.seen[key] = true
		g.round.progressed = true
	}
}

// markSeen keeps these files and this commit from counting as progress again.
func (g *Goal) markSeen(s FileState) {
	for _, key := range g.progressKeysOf(s) {
		g.seen[key] = true
	}
}

func (g *Goal) progressKeysOf(s FileState) []string {
	var keys []string
	if s.Fingerprint != "" {
		keys = append(keys, "files "+g.ProgressKey(s.Fingerprint))
	}
	if s.Commit != "" {
		keys = append(keys, "commit "+s.Commit)
	}
	return keys
}

func (g *Goal) isUnseen(s FileState) bool {
	return slices.ContainsFunc(g.progressKeysOf(s), func(key string) bool { return !g.seen[key] })
}

// idleRoundsAfter counts the rounds in a row without progress, if this one ends on s.
func (g *Goal) idleRoundsAfter(s FileState) int {
	hasAdvanced := g.isUnseen(s) && !g.onlyAddedToDiary(s)
	if g.countsOnlyGains() {
		hasAdvanced = g.HasNewBest()
	}
	if hasAdvanced || g.round.progressed {
		return 0
	}
	return g.sinceResume.idleRounds + 1
}
