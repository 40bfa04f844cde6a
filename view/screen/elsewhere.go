package screen

import (
	"fmt"

	"pi-goal/goal"
	"pi-goal/goal/timeline"
	"pi-goal/internal/refusal"
	"pi-goal/internal/text"
	"pi-goal/view"
)

// This file points to a goal that is not on the current branch, or not in the current folder.

// waysBack says what the user can do about a goal that is on another branch.
func waysBack(g *goal.Goal) []string {
	ways := []string{"/tree takes you back to it."}
	if _, err := g.Checkpoint(timeline.StartID); err == nil && len(g.Timeline.All()) > 1 {
		ways = append(ways, "Leaving it changed no file. To undo its edits: /goal restore start")
	}
	return ways
}

// DrawLeft shows that the user has just moved away from a goal, to a branch that has none.
func DrawLeft(g *goal.Goal) Screen {
	screen := Screen{Panel: []Line{{warning, "■ no goal on this branch · you left: " + text.Line(g.Objective, view.MaxOneLine)}}}
	for _, way := range waysBack(g) {
		screen.Panel = append(screen.Panel, Line{accent, "  " + way})
	}
	return screen
}

// OnOtherBranch names a goal of the same session.
func OnOtherBranch(g *goal.Goal) string {
	var p page
	p.Line("Another branch has a goal:")
	p.goalInBrief(g)
	p.Field("Next", text.List(waysBack(g), "\n", view.FewItems))
	return p.Text()
}

// InOtherSession names an unfinished goal in another session file of the project.
func InOtherSession(g *goal.Goal, file string) string {
	var p page
	p.Line("Another session of this project has an unfinished goal:")
	p.goalInBrief(g)
	p.Field("Next", "pick it in /resume, or start Pi with\npi --session "+text.QuoteShell(file))
	return p.Text()
}

func (p *page) goalInBrief(g *goal.Goal) {
	p.Field("Objective", text.Line(g.Objective, view.MaxOneLine))
	state := fmt.Sprintf("%s · set on %s", phaseOf(g, Live{}).word, g.Origin.At.Format("2 January at 15:04"))
	if g.Tasks.Len() > 0 {
		state += " · " + view.TasksDone(g) + " tasks"
	}
	p.Field("State", state)
}

// A WrongFolder says that a goal's session has been opened in another project than the goal's.
type WrongFolder struct {
	Goal, Here string
	// IsGone says that the goal's folder no longer exists, as after it was renamed.
	IsGone bool
}

func (w WrongFolder) notice() string {
	if w.IsGone {
		return "The goal was set in a folder that no longer exists: " + text.Line(w.Goal, view.MaxSentence)
	}
	return "The goal was set in another folder: " + text.Line(w.Goal, view.MaxSentence)
}

func (w WrongFolder) advice() string {
	const newGoal = "\nor set a new goal here; --since REF covers the work so far"
	if w.IsGone {
		return "if you renamed or moved it, put it back and start Pi there" + newGoal
	}
	return "open this session there" + newGoal
}

// Refusal says why nothing can be run for the goal.
func (w WrongFolder) Refusal() refusal.Error {
	return refusal.Error(fmt.Sprintf("%s\nIts checks and checkpoints belong there, and not in %s. The ways on are:\n%s", w.notice(), w.Here, w.advice()))
}
