package screen

import (
	"pi-goal/goal"
	"pi-goal/view"
)

// isStale reports whether a verified goal's files have changed. It is false during a run, whose end deals with such a change.
func isStale(g *goal.Goal, live Live) bool {
	return !live.Running && view.HasChangedSincePass(g, live.Files)
}

// A phase is how the state of a goal is shown: a mark, a word or two, and a colour.
type phase struct {
	mark, word string
	tone       Tone
	stopped    bool // the goal is unfinished, and nothing works on it
}

func phaseOf(g *goal.Goal, live Live) phase {
	isWorking := g.Working() && live.Running
	switch {
	case g.IsCommitting() && live.Running:
		return phase{mark: "●", word: string(Committing), tone: accent}
	case isStale(g, live):
		return phase{mark: "✓", word: view.PassInWords(g, live.Files), tone: warning}
	case g.State == goal.Complete && len(g.Gaps()) > 0:
		return phase{mark: "✓", word: view.PassInWords(g, nil), tone: warning}
	case g.State == goal.Complete:
		return phase{mark: "✓", word: view.PassInWords(g, nil), tone: success}
	case live.Waiting != "":
		return phase{mark: "◔", word: "waiting", tone: warning}
	case live.Doing != "":
		return phase{mark: "◐", word: string(live.Stage), tone: accent}
	case isWorking && g.Draft:
		return phase{mark: "●", word: "drafting", tone: accent}
	case isWorking:
		return phase{mark: "●", word: "working", tone: accent}
	}
	stop := phase{mark: "■", word: "stopped", tone: warning, stopped: true}
	switch view.StandstillOf(g).Reason {
	case goal.StopUser, goal.StopBudget:
		stop.word = view.StopInWords(g)
	case goal.StopBlocked:
		stop.mark = "?"
		stop.word = "blocked"
		if g.Worker.Handover != "" || g.Worker.Proposal != nil {
			stop.word = "waiting for you"
		}
	case goal.StopProvider, goal.StopAuditError:
		stop.mark = "✗"
		stop.word = "error"
		stop.tone = failure
	default:
	}
	return stop
}

// headline is the first line of a goal's ending or status.
func (p phase) headline(g *goal.Goal) string {
	switch {
	case p.stopped && view.StoppedOnProposal(g):
		return p.mark + " Proposal ready: the work begins once you accept it"
	case p.stopped:
		return p.mark + " Goal not complete: " + view.StopInWords(g)
	case g.State == goal.Complete:
		return p.mark + " Goal " + p.word
	}
	return p.mark + " Goal in progress: " + p.word
}
