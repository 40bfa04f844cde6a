package worker

import (
	"pi-goal/goal"
	"pi-goal/view"
)

// This file tells the worker of a goal's measure.

// measureTerms writes the measure as a part of the contract.
func (p *page) measureTerms(g *goal.Goal) {
	if !g.HasMeasure() {
		return
	}
	p.Line("The number that this command prints must be %s (at the start: %s): %s", view.TargetInWords(g.Values.Target), g.Values.Start(), g.Measure)
	p.Line("The audit measures it. Call audit after each try, with one line in `note` on what you tried: only a value whose tests it has run can be the best. " +
		"Improve the project itself, and leave alone the measure, its scripts, benchmarks and settings.")
	if g.KeepBest {
		p.Line("If you end your turn with a value worse than the best, or with a test broken, your changes since the best are undone, committed or not. " +
			"That changes no commit, so HEAD may hold a discarded try.")
	}
}

// latestValue tells the worker what was last measured, and what the best is.
func (p *page) latestValue(g *goal.Goal) {
	if len(g.Values.All()) < 2 {
		return
	}
	p.Line("Values: %s.", view.Series(g)+view.BestAndTarget(g))
	if latest := g.Values.Latest(); g.Values.IsPassedOver(latest) {
		p.Line("%s does not count as the best, because %s.", latest, view.FlawOfValue(latest))
	}
}

// lastUndo tells the worker what --keep-best did as the given round ended.
func (p *page) lastUndo(g *goal.Goal, round int) {
	undo := g.Values.Undo
	if undo == nil || undo.Round != round {
		return
	}
	why := view.FlawInWords(undo.Why)
	left := undo.Files.Left
	if !g.Values.IsUndone(round) {
		p.Line("Your last round was not undone, although %s. The files are as they were, so mend that yourself.", why)
		if left.Count > 0 {
			p.Line("These could not be put back: %s. They may hold the user's edits, so take back only what you did. "+
				"A file counts as yours only if your call writes it, or names it as it changes.", view.ListOfFiles(left))
		}
		return
	}
	if left.Count > 0 {
		p.Line("Your last round was partly undone, because %s. Read the files again before you edit, and try another way.", why)
		p.Line("These still differ from the best files, because they are notes or may hold the user's edits: %s.", view.ListOfFiles(left))
	} else {
		p.Line("Your last round was undone, because %s. The files are the best ones again, so read them before you edit, and try another way.", why)
	}
	if undo.Files.InHead {
		p.Line("HEAD still holds the discarded try, so a checkout or a reset to HEAD would bring it back. Your next commit should include the files that were put back.")
	}
	if g.AuditIsOfOtherFiles() {
		if runs := view.RedRuns(g, *g.Audits.Last); len(runs) > 0 {
			p.output(runs[0], roundOutput)
		}
	}
}

// Undone tells a worker whose run has ended that its last round was undone. It is empty if it was not.
func Undone(g *goal.Goal) string {
	if !g.Unfinished() || !g.Values.IsUndone(g.Rounds) {
		return ""
	}
	return "Your last round was undone, so the files are no longer as you left them."
}
