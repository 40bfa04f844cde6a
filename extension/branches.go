package extension

import (
	"pi-goal/goal"
	"pi-goal/session"
)

// This file makes a goal count what it has spent on the session's other branches.

// rememberSpend notes the goal's spend. Call it before the goal or its branch is left.
func (p *plugin) rememberSpend() {
	if g := p.branch.Goal; g != nil {
		p.mostSpent[g.SetAt] = g.Spent.AtLeast(p.mostSpent[g.SetAt])
	}
}

// countOtherBranches stores what the goal has spent elsewhere and has not yet counted. Call it before anything that may ask a model.
// Merely opening a branch stores nothing, because Pi would then remember a move that the user only made to look around.
func (p *plugin) countOtherBranches() error {
	g := p.branch.Goal
	// An entry would invalidate a pending launch, whose command has counted already.
	if g == nil || p.countsOtherBranches || p.pending != nil {
		return nil
	}
	total := p.mostSpent[g.SetAt]
	if file, err := p.openFile(p.opened.File); err == nil {
		total = total.AtLeast(session.SpentOnAllBranches(file, g.SetAt))
		_ = file.Close()
	}
	if uncounted := total.Beyond(g.Spent); uncounted != (goal.Spend{}) {
		if err := p.record(goal.SpentElsewhere{Spend: uncounted}); err != nil {
			return err
		}
	}
	p.countsOtherBranches = true
	return nil
}
