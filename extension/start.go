package extension

import (
	"cmp"
	"context"

	"pi-goal/goal"
	"pi-goal/internal/rpc"
)

// testBefore serves the worker's call of start. It runs the suites as the job, and records what they show.
func (p *plugin) testBefore(f facts, commands []string) rpc.Answer[toolResult] {
	if err := cmp.Or(p.branch.Goal.MayTestBefore(commands), p.wrongWorkspace()); err != nil {
		return refuseTool(err)
	}
	auditor, j := p.newAuditor(f, byToolCall)
	tested := runJob(p, j, func(ctx context.Context) (goal.TestedBefore, error) { return auditor.TestBefore(ctx, commands) })
	return tellWorker(p, rpc.Then(tested, func(event goal.TestedBefore, err error) rpc.Answer[goal.TestedBefore] {
		if err == nil {
			err = p.record(event)
		}
		return rpc.Now(event, err)
	}))
}
