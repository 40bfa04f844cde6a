package extension

import (
	"pi-goal/goal"
	"pi-goal/session"
)

// This file makes a goal count what it has spent on the session's other branches.

// rememberSpend notes the goal's spend. Call it before the goal or its branch is left.
func (p *plugin) rememberSpend() {
	if g := p.branch.Goal; g != nil {
		p.mostSpent[g.Origin.At] = g.Account.Spent.AtLeast(p.mostSpent[g.Origin.At])
	}
}

// uncountedSpend returns what the goal has spent on other branches and has not yet stored on this one. It reads the session's file once.
func (p *plugin) uncountedSpend() goal.Spend {
	g := p.branch.Goal
	if g == nil {
		return goal.Spend{}
	}
	if p.branch.uncounted == nil {
		total := p.mostSpent[g.Origin.At]
		if file, err := p.openFile(p.branch.opened.File); err == nil {
			total = total.AtLeast(session.SpentOnAllBranches(file, g.Origin.At))
			_ = file.Close()
		}
		p.branch.uncounted = new(total.Beyond(g.Account.Spent))
	}
	return *p.branch.uncounted
}

// countOtherBranches stores the uncounted spend. Call it before anything that may ask a model.
// Merely opening a branch stores nothing, because Pi would then remember a move that the user only made to look around.
func (p *plugin) countOtherBranches() error {
	uncounted := p.uncountedSpend()
	// An entry would invalidate a pending launch, whose command has counted already.
	if uncounted == (goal.Spend{}) || p.branch.pending != nil {
		return nil
	}
	return p.record(goal.SpentElsewhere{Spend: uncounted})
}

// shownGoal returns the goal with all that it has spent, also before that is stored. It may be nil.
func (p *plugin) shownGoal() *goal.Goal {
	uncounted := p.uncountedSpend()
	if uncounted == (goal.Spend{}) {
		return p.branch.Goal
	}
	g := p.branch.Goal.Clone()
	g.Account.Spent = g.Account.Spent.Plus(uncounted)
	return g
}
