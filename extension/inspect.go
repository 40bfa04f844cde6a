package extension

import (
	"context"

	"pi-goal/view/screen"
)

// This file serves the commands that look back on the work, and change nothing of the goal.

func (p *plugin) status(r request) (orders, error) {
	if p.branch.Goal == nil {
		return p.statusWithoutGoal(r)
	}
	p.refreshFiles(false)
	return orders{Text: screen.Status(p.shownGoal(), p.live())}, nil
}

// diff shows the changes from the start to a checkpoint, or to the files as they are.
func (p *plugin) diff(r request) (orders, error) {
	from, to, err := p.goalOfFiles().DiffRange(r.Argument)
	if err != nil {
		return fail(err)
	}
	files := p.workspaceOf(p.goalOfFiles().Origin.Dir)
	return whileUnchanged(p, func(ctx context.Context) (orders, error) {
		var start screen.DiffStart
		write := files.Patch
		if r.IsStat {
			write = files.Stat
		}
		leftOut, err := write(ctx, &start, from, to)
		return orders{Text: start.Text(leftOut)}, err
	})
}
