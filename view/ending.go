package view

import (
	"fmt"
	"strings"

	"pi-goal/goal"
	"pi-goal/internal/text"
)

// This file says how a run has ended, for its closing card and for a headless run.

// Outcome is the last word of a headless run.
func Outcome(g *goal.Goal) string { return OutcomeWith(g, nil) }

// OutcomeWith is [Outcome] with the changed files, if they are known.
func OutcomeWith(g *goal.Goal, files *Files) string {
	if g == nil {
		return "There is no goal."
	}
	var p page
	if g.State == goal.Complete {
		p.answer(g)
		p.audit(g, *g.Audit)
		p.progress(g, files)
		p.line("Goal verified and complete: %s", g.Audit.Summary())
		return p.text()
	}
	p.stop(g, files)
	p.line("Goal not complete: %s.", stopOf(g).Reason)
	return p.text()
}

// progress writes the files that changed, each round's result, and the cost.
func (p *page) progress(g *goal.Goal, files *Files) {
	p.changedFiles(files)
	if rounds := roundsInBrief(g); rounds != "" {
		p.field("Rounds", rounds)
	}
	p.betterRound(g)
	p.field("Spent", spent(g, Live{}))
}

// stop writes why the goal stopped, the partial work, and the way on.
func (p *page) stop(g *goal.Goal, files *Files) {
	questionIsWhy := g.Handover != "" && g.Handover == stopOf(g).Detail
	if !questionIsWhy {
		p.field("Why", whyStopped(g))
	}
	if g.Handover != "" {
		p.field("Question", g.Handover)
	}
	if g.Audit != nil && !g.Amended {
		p.failing(*g.Audit)
	}
	if len(g.Tasks) > 0 {
		tasks := tasksDone(g) + " done"
		if open := g.Open(); len(open) > 0 {
			tasks += "; open: " + text.List(goal.IDs(open), ", ", someItems)
		}
		p.field("Tasks", tasks)
	}
	if last := g.LastCheckpoint(); last.Changed > 0 && last.Score.Verdict == "" {
		p.field("Proof", "none: no audit has judged these files")
	}
	p.progress(g, files)
	p.field("Next", nextCommand(g))
}

// whyStopped is the stop's detail. It leaves the names of broken tests to the field that gives them with their messages.
func whyStopped(g *goal.Goal) string {
	detail := stopOf(g).Detail
	if g.Audit == nil || len(g.Audit.Faults) != 1 || len(g.ProofFaults(g.Audit.Proof)) != 1 {
		return detail
	}
	if runs := redRuns(*g.Audit); len(runs) > 0 && runs[0].hasMessages() && !g.Amended {
		short := fmt.Sprintf("Broke %s that worked before the goal.", text.Count(len(runs[0].failures), "test"))
		return strings.Replace(detail, g.Audit.Faults[0], short, 1)
	}
	return detail
}
