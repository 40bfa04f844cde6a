package extension

import (
	"context"
	"fmt"
	"strings"

	"pi-goal/goal"
	"pi-goal/internal/rpc"
	"pi-goal/internal/workspace"
	"pi-goal/view"
)

// A restorePlan is a restore whose files have been kept as they are now.
type restorePlan struct {
	workspace.Restoration
	before fileState
}

// restore serves /goal restore.
func (p *plugin) restore(r request) rpc.Answer[orders] {
	target, err := p.branch.Goal.Checkpoint(r.Argument)
	if err != nil {
		return fail(err)
	}
	return rpc.Then(p.planRestore(target), func(plan restorePlan, err error) rpc.Answer[orders] {
		headMoved := !strings.HasPrefix(plan.before.Commit, target.Commit) || (target.Commit == "" && plan.before.Commit != "")
		// The user has agreed to a restore that was cut off.
		isAgreed := p.branch.Goal != nil && p.branch.Goal.Restoring == target.ID && !headMoved
		switch {
		case err != nil:
			return fail(err)
		case len(plan.Changes) == 0 && !isAgreed:
			return order(orders{Text: view.NothingToRestore(target.ID, plan.Left)})
		case r.CanAsk && !isAgreed:
			return p.askAndRestore(target, view.RestoreQuestion(workspace.Paths(plan.Changes), headMoved))
		case headMoved:
			return fail(goal.Refusal("HEAD has moved since that checkpoint, and there is nobody to ask. Restore it from Pi's terminal."))
		}
		return p.carryOut(target, plan)
	})
}

func (p *plugin) planRestore(target goal.Checkpoint) rpc.Answer[restorePlan] {
	tracker := p.newFileTracker()
	return runJob(p, &job{shown: view.Live{Doing: "keeping the files as they are"}}, func(ctx context.Context) (restorePlan, error) {
		plan, err := tracker.files.PlanRestore(ctx, target.Kept)
		if err != nil {
			return restorePlan{}, fmt.Errorf("nothing was restored, because %w", err)
		}
		return restorePlan{Restoration: plan, before: tracker.stateOfKept(ctx, plan.Before)}, ctx.Err()
	})
}

func (p *plugin) askAndRestore(target goal.Checkpoint, question string) rpc.Answer[orders] {
	return rpc.Then(p.ask(dialog{Title: "Restore checkpoint " + target.ID + "?", Text: question}), func(yes bool, err error) rpc.Answer[orders] {
		switch {
		case err != nil:
			return fail(err)
		case !yes:
			return order(orders{Text: "Nothing was restored."})
		case p.loop != nil:
			return fail(errBusy)
		}
		// The files may have changed while the question was open.
		return rpc.Then(p.planRestore(target), func(plan restorePlan, err error) rpc.Answer[orders] {
			if err != nil {
				return fail(err)
			}
			return p.carryOut(target, plan)
		})
	})
}

// carryOut writes the files, but only once the session holds the way back.
func (p *plugin) carryOut(target goal.Checkpoint, plan restorePlan) rpc.Answer[orders] {
	if err := p.recordFiles(plan.before); err != nil {
		return fail(err)
	}
	undo := p.branch.Goal.LastCheckpoint().ID
	if err := p.record(goal.Restored{To: target.ID}); err != nil {
		return fail(err)
	}
	files := p.workspaceOf(p.branch.Goal.Dir)
	written := runJob(p, &job{shown: view.Live{Doing: "restoring the files"}}, func(ctx context.Context) ([]string, error) {
		return files.Restore(ctx, plan.Restoration)
	})
	return rpc.Then(written, func(left []string, err error) rpc.Answer[orders] {
		if err == nil {
			err = p.record(goal.Restored{To: target.ID, Done: true})
		}
		if err != nil {
			return fail(goal.Refusal(view.RestoreFailed(target.ID, undo, err)))
		}
		o := orders{Text: view.Restored(target.ID, undo, left), Message: view.RestoredForWorker(target, workspace.Paths(plan.Changes))}
		return rpc.Then(p.checkpoint(), func(_ goal.Sight, err error) rpc.Answer[orders] {
			p.redraw()
			return rpc.Now(o, err)
		})
	})
}
