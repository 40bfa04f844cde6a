package extension

import (
	"pi-goal/goal"
)

// This file opens a branch of the session.

// open replays a branch, and forgets everything about the last one.
func (p *plugin) open(params openParams) (struct{}, error) {
	defer p.redraw()
	p.branch.pending = nil
	p.run = nil
	p.dropJob("the branch changed")
	p.rememberSpend()
	left := p.goalOfFiles()
	p.branch = openBranch{opened: params}
	if err := p.replay(); err != nil {
		p.branch.Sever()
		return struct{}{}, err
	}
	if params.Moved && p.branch.Goal == nil && p.branch.Damage == nil {
		p.branch.left = left
		p.branch.hasJustLeft = left != nil
	}
	p.updateVolatileFiles()
	// A plugin that was killed has left its copy behind.
	p.spawn(p.workspaceOf(params.Dir).RemoveAbandonedCopies)
	p.branch.atLimit = params.Restarted && p.branch.Goal.StoppedAtLimit()
	if params.Unfinished && !params.Running && p.branch.Goal.PassedInRun() {
		// Nobody saw the end of the run that passed, so nobody has compared the files since.
		if _, err := p.withdrawPassIfChanged(); err != nil || p.run != nil {
			return struct{}{}, err
		}
		return struct{}{}, p.closeStaleRun()
	}
	err := p.recoverRun(params.Running)
	p.watchFiles(params.Moved)
	return struct{}{}, err
}

func (p *plugin) replay() error {
	for from := 0; ; {
		page, err := p.host.entries(p.ctx, from)
		if err != nil {
			return err
		}
		if from == 0 && page.Severed {
			p.branch.Sever()
		}
		for _, entry := range page.Entries {
			p.advance(entry.Meter)
			p.branch.Replay(entry)
		}
		if !page.More || len(page.Entries) == 0 {
			p.advance(page.Meter)
			return nil
		}
		from += len(page.Entries)
	}
}

// recoverRun closes the run that the branch shows as open. If the host's run is still going, it opens a new one for the rest of that.
func (p *plugin) recoverRun(hostIsRunning bool) error {
	cause := goal.ByChat
	if p.branch.Goal.Working() {
		cause = goal.ByRecovery
	}
	if err := p.closeRun(goal.CutOff{HostWasRunning: hostIsRunning}); err != nil {
		return err
	}
	if !hostIsRunning {
		return nil
	}
	p.run = new(hostRun)
	if p.branch.Goal.LimitsRunAfterPass() {
		p.run.Passed(p.now())
	}
	if !p.branch.Goal.IsActive() {
		return nil
	}
	return p.record(goal.Started{Cause: cause})
}

// closeStaleRun closes a run that the branch shows as open, and whose end nobody saw.
func (p *plugin) closeStaleRun() error { return p.closeRun(goal.CutOff{}) }

// closeRun stores event if the branch shows a run as open. Only work on the goal is worth a card.
func (p *plugin) closeRun(event goal.CutOff) error {
	g := p.branch.Goal
	if g == nil || g.Run == "" {
		return nil
	}
	return p.recordAs(event, g.Working())
}

// catchUp stores what the branch lacks before work on its goal goes on.
// That is the end of the last run, if it could not be written, and the spend on other branches.
func (p *plugin) catchUp() error {
	if err := p.closeStaleRun(); err != nil {
		return err
	}
	return p.countOtherBranches()
}
