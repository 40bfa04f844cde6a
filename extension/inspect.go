package extension

import (
	"context"

	"pi-goal/internal/rpc"
	"pi-goal/view"
)

// This file serves the commands that look back on the work, and change nothing of the goal.

func (p *plugin) status() rpc.Answer[orders] {
	return rpc.Then(p.refreshFiles(false), func(struct{}, error) rpc.Answer[orders] {
		return order(orders{Text: view.Status(p.branch.Goal, p.live())})
	})
}

// diff shows the changes from the start to a checkpoint, or to the files as they are.
func (p *plugin) diff(r request) rpc.Answer[orders] {
	from, to, err := p.branch.Goal.DiffRange(r.Argument)
	if err != nil {
		return fail(err)
	}
	files := p.workspaceOf(p.branch.Goal.Dir)
	return whileUnchanged(p, func(ctx context.Context) (orders, error) {
		patch, leftOut, err := files.Patch(ctx, from, to)
		return orders{Text: view.Diff(patch, leftOut)}, err
	})
}
