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
	firstWait     = 3 * time.Second
	longestWait   = 5 * time.Minute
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

// A Stop says why nothing runs.
type Stop struct {
	Reason Reason `json:"reason"`
	Detail string `json:"detail"`
}

// An Ending is how a run, or an audit between runs, came to its end. None of it is stored.
type Ending struct {
	Armed         bool // set or resumed with --auto, and not disarmed since
	Aborted       bool
	Interrupted   bool   // the user sent a message while it was armed
	ProviderError string // with which the last request failed
	Replied       bool   // some request of the run succeeded
	Rut           Rut
	Sight         Sight
	Now           time.Time
}

// Next is the whole continuation policy. For an active goal it returns what
// follows the ending: [Started], [Stopped], or [Ended] after mere chat.
func (g *Goal) Next(e Ending) Event {
	stop := g.stop(e)
	mereChat := g.Run != "" && !g.Run.own() && !g.turn.touched
	if mereChat && stop.Reason != StopBudget && e.Rut.Stuck() == "" {
		return Ended{}
	}
	if e.Armed && g.Auto && g.Run.own() && e.Rut.Stuck() == "" {
		if stop.Reason == StopUnmet {
			return Started{Cause: ByRound, Sight: e.Sight}
		}
		if retry, ok := g.retry(stop.Reason, e); ok {
			return retry
		}
	}
	stop.Detail = text.Head(stop.Detail, maxText)
	return Stopped{stop}
}

// stop returns the first reason that applies.
func (g *Goal) stop(e Ending) Stop {
	exhausted := g.Exhausted(e.Now)
	switch {
	case exhausted != "":
		return Stop{StopBudget, "Spent " + exhausted + "."}
	case e.Aborted:
		return Stop{StopAborted, "The run was aborted."}
	case e.Interrupted:
		return Stop{StopInterrupted, "You sent a message, so no round follows."}
	case g.Run == ByRecovery && e.Rut.Stuck() == "":
		return Stop{StopInterrupted, "The plugin was restarted during the run, so no round follows."}
	case e.ProviderError != "":
		return Stop{StopProvider, e.ProviderError}
	case g.turn.undecided != nil:
		return *g.turn.undecided
	}
	return g.stopOnMerit(e)
}

// stopOnMerit gives the reasons that lie in the work itself.
func (g *Goal) stopOnMerit(e Ending) Stop {
	stuck := g.Deadlock()
	switch {
	case g.Handover != "":
		return Stop{StopBlocked, g.Handover}
	case len(stuck) > 0:
		return Stop{StopBlocked, "No required task can go on: " + g.Describe(stuck) + "."}
	case e.Rut.Stuck() != "":
		return Stop{StopStalled, e.Rut.Stuck()}
	case e.Armed && g.idleRoundsAfter(e.Sight) >= maxIdleRounds:
		return Stop{StopStalled, strings.TrimSpace("Three rounds in a row changed no file and finished no task. " + e.Rut.refusal())}
	case g.leg.runs >= g.MaxRounds:
		return Stop{StopMaxRounds, fmt.Sprintf("Used %s.\n%s", text.Count(g.leg.runs, "round"), g.unmet())}
	case g.leg.audits >= g.MaxRounds:
		return Stop{StopMaxRounds, fmt.Sprintf("Used %s.\n%s", text.Count(g.leg.audits, "evaluator audit"), g.unmet())}
	}
	return Stop{StopUnmet, g.unmet()}
}

func (g *Goal) unmet() string {
	if open := g.Open(); len(open) > 0 {
		return "Tasks still open: " + text.List(IDs(open), ", ", 10) + "."
	}
	if g.Audit != nil {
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
			parts[i] += " (" + text.Line(task.Note, 200) + ")"
		}
	}
	return text.List(parts, "; ", 10)
}

// retry schedules the next attempt in an outage, while --retry lasts.
func (g *Goal) retry(reason Reason, e Ending) (Started, bool) {
	if outage := reason == StopProvider || reason == StopAuditError && g.turn.outage; !outage {
		return Started{}, false
	}
	next, waits, left := Started{Cause: ByRetry, Sight: e.Sight}, g.leg.waits, g.Retry.Duration()
	if reason == StopProvider && e.Replied || g.Run == ByRetry && g.unseen(e.Sight) {
		// A run that did some work was a round, or a flapping provider would get past --rounds.
		if g.stopOnMerit(e).Reason != StopUnmet {
			return Started{}, false
		}
		next, waits = Started{Cause: ByRound, Sight: e.Sight}, 0
	}
	if waits > 0 {
		left -= e.Now.Sub(g.leg.outageSince)
	}
	wait := min(firstWait<<min(waits, 10), longestWait, left)
	next.Wait = Seconds(wait.Round(time.Millisecond).Seconds())
	return next, next.Wait > 0
}
