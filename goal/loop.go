package goal

import (
	"time"

	"pi-goal/goal/task"
	"pi-goal/internal/hashes"
)

// A Loop is what is known of one of the host's runs beyond the stored state.
// It spans the rounds that follow one another, until the host is idle again.
// The zero value is a run that no round follows, such as chat.
type Loop struct {
	ending    Ending
	halted    bool // no further request may start
	didWork   bool // the worker has used a tool other than the goal's
	userSpoke bool
	steered   bool // messages do not end the automatic rounds
	// roundsAfterPass counts how often another extension has prolonged the run since the goal passed.
	roundsAfterPass int
	// passedAt is when the goal passed in this run, or is zero. A complete goal is charged nothing, so afterPass counts what is spent from then on.
	passedAt  time.Time
	afterPass Spend
	// replies counts the worker's replies since the round began, or since a task was last done for the first time.
	replies int
	done    map[string]bool // the IDs of the tasks that have been done in this run
	calls   map[string]bool // the digests of this run's calls, other than those of the goal's tool
	context contextState
	// hasAskedAboutTasks says that a handover has been put off in this run, because tasks were ready.
	hasAskedAboutTasks bool
}

// MaxReplies ends a round in which no task gets done, so that the number of rounds bounds every goal.
const MaxReplies = 300

// Launched returns the loop of the run that the user's set, resume or audit has
// just opened. If the user has sent a message since that command, pass true.
func (g *Goal) Launched(userSpoke bool) Loop {
	var loop Loop
	if g.MayBeAutomatic(g.Contract) {
		loop.MakeAutomatic(g.Contract)
	}
	if userSpoke {
		loop.UserSpoke()
	}
	return loop
}

// MayBeAutomatic reports whether, under c, the user's command may let rounds follow the run under way.
func (g *Goal) MayBeAutomatic(c Contract) bool {
	return c.Auto && !c.AuditOnly && g.IsActive() && g.Run.isOwn() && g.Run != ByAudit
}

// MakeAutomatic lets rounds follow. Only the user's command may lead here, and only if [Goal.MayBeAutomatic] allows it.
func (l *Loop) MakeAutomatic(c Contract) {
	l.ending.Mode = Automatic
	l.userSpoke = false
	l.steered = c.Steer
}

// Woken returns what to store when another extension starts or prolongs the run: a round
// of the goal's own, or the stop at a limit. It returns nil if the run is no work on the goal.
func (l *Loop) Woken(g *Goal, now time.Time) Event {
	if !g.IsActive() || g.AuditOnly {
		return nil
	}
	awaitsWork := g.Run == "" && g.Stop != nil && (g.Stop.Reason == StopUnmet || g.Stop.Reason == StopStalled)
	if !g.Run.isOwn() && !awaitsWork {
		return nil
	}
	if stop, isSpent := g.budgetSpent(now); isSpent {
		return Stopped{stop}
	}
	if stop, usedUp := g.roundsUsedUp(); usedUp {
		return Stopped{stop}
	}
	return Started{Cause: ByExtension}
}

// ProlongedAfterPass records that another extension has prolonged the run in which the goal passed.
// A complete goal stores no more rounds, but its run is still held to their number. The result says whether it may go on.
func (l *Loop) ProlongedAfterPass(g *Goal) bool {
	l.roundsAfterPass++
	if g.RoundsUsed()+l.roundsAfterPass > g.MaxRounds {
		l.Halt()
	}
	return !l.halted
}

// IsAutomatic reports whether another round may follow this one.
func (l *Loop) IsAutomatic() bool { return l.ending.Mode == Automatic }

// Halted reports whether the run may make no further request.
func (l *Loop) Halted() bool { return l.halted }

// Interrupted reports whether a message from the user has ended the automatic rounds.
func (l *Loop) Interrupted() bool { return l.ending.Mode == Interrupted }

func (l *Loop) endAutomaticRounds() {
	if l.IsAutomatic() {
		l.ending.Mode = OneRound
	}
}

// Halt forbids any further request or round.
func (l *Loop) Halt() {
	l.halted = true
	l.endAutomaticRounds()
}

// Abort halts the run because the user aborted it.
func (l *Loop) Abort() {
	l.ending.Aborted = true
	l.Halt()
}

// UserSpoke records a message from the user. Without --steer, it is answered with no round after it.
func (l *Loop) UserSpoke() {
	// The reply that is under way has not seen the message, so at least one more must follow it.
	l.replies = min(l.replies, MaxReplies-2)
	// After a pass, the message begins an ordinary chat, to which the goal's limits do not apply.
	l.forgetPass()
	if l.steered && l.IsAutomatic() {
		return
	}
	l.userSpoke = true
	if l.IsAutomatic() {
		l.ending.Mode = Interrupted
	}
}

// Edited records the user's change of the contract. An edit can end the automatic rounds, but never starts them.
func (l *Loop) Edited(c Contract) {
	l.steered = c.Steer
	if !c.Auto {
		l.endAutomaticRounds()
	}
}

// GiveUpRetry halts a run that was waiting out the given provider error.
func (l *Loop) GiveUpRetry(providerError string) {
	l.ending.ProviderError = providerError
	l.Halt()
}

// Observe records the tool calls of one reply. goalTool is the name of the goal's own tool.
func (l *Loop) Observe(calls []Call, goalTool string) (didWork bool) {
	l.ending.Stall.Observe(calls)
	if len(calls) > 0 {
		l.replies++
	}
	for _, call := range calls {
		if call.Tool != goalTool {
			didWork = true
			l.didWork = true
			l.rememberCall(call)
		}
	}
	return didWork
}

// rememberCall notes whether a call is new in this run. A call that the host has refused never ran, so it does not count as new.
func (l *Loop) rememberCall(call Call) {
	if l.calls == nil {
		l.calls = map[string]bool{}
	}
	isNew := call.Refusal == "" && !l.calls[call.Digest]
	l.ending.madeNewCall = l.ending.madeNewCall || isNew
	l.calls[call.Digest] = true
}

// TaskDone records a finished task. If it is done for the first time, the round has its full number of replies again.
func (l *Loop) TaskDone(id string) {
	l.context.hasFinishedTask = true
	// A worker could otherwise go on for ever, by removing its tasks and planning new ones.
	if l.done[id] || len(l.done) >= task.MaxCount {
		return
	}
	if l.done == nil {
		l.done = map[string]bool{}
	}
	l.done[id] = true
	l.replies = 0
}

// AsksAboutReadyTasks reports whether a worker that hands the goal over is first to be asked whether its ready tasks can go on.
// That happens once in a run, so the caller must ask if the result is true.
func (l *Loop) AsksAboutReadyTasks(g *Goal) bool {
	if l.hasAskedAboutTasks || !g.Run.isOwn() || len(g.Tasks.InState(task.Ready)) == 0 {
		return false
	}
	l.hasAskedAboutTasks = true
	return true
}

// IsOverlong reports whether the run has had [MaxReplies] replies without a task being done.
// That also holds for the rest of a run in which the goal has passed. Chat has no such limit.
func (l *Loop) IsOverlong(g *Goal) bool {
	if l.replies < MaxReplies || l.halted || g == nil {
		return false
	}
	return !l.passedAt.IsZero() || (g.Run != "" && g.Run != ByChat)
}

// ModelStopped records how the worker's last request ended, and whether any succeeded.
func (l *Loop) ModelStopped(providerError string, replied bool) {
	l.ending.ProviderError = providerError
	l.ending.Replied = l.ending.Replied || replied
}

// ProviderError returns the error with which the worker's last request failed, if any.
func (l *Loop) ProviderError() string { return l.ending.ProviderError }

// WorksOn reports whether the run is work on g, which the user's pause must
// stop, rather than chat beside it.
func (l *Loop) WorksOn(g *Goal) bool {
	return g.Working() || g.IsCommitting() || (g.IsActive() && l.didWork)
}

// MustHalt reports whether the run has just spent a budget, begun to repeat
// itself, or had the one audit that it was for. That also holds for the rest of a run in which the goal has passed.
func (l *Loop) MustHalt(g *Goal, now time.Time) bool {
	if l.halted || g == nil || g.State == Paused {
		return false
	}
	return l.budgetUse(g, now).IsSpent() || l.ending.Stall.IsStuck() || g.onlyAuditIsOver()
}

// Next returns what follows the round that has ended on the given files. The
// caller stores the event and then gives it to [Loop.Followed].
func (l *Loop) Next(g *Goal, files hashes.FileState, now time.Time) Event {
	ending := l.ending
	ending.Overlong = l.replies >= MaxReplies
	ending.MayAsk = !l.halted && !l.userSpoke && !ending.Overlong
	ending.FileState = files
	ending.Now = now
	return g.Next(ending)
}

// Followed records the event that [Loop.Next] or [Loop.Woken] returned.
func (l *Loop) Followed(event Event) {
	started, continues := event.(Started)
	if !continues {
		l.endAutomaticRounds()
		return
	}
	if started.Cause == ByRound || started.Cause == ByExtension {
		l.replies = 0
	}
	if started.Cause != ByExtension {
		wasAutomatic := l.IsAutomatic()
		l.ending = Ending{}
		if wasAutomatic {
			l.ending.Mode = Automatic
		}
	}
}
