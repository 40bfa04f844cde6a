package extension

import (
	"context"
	"fmt"

	"pi-goal/goal"
	"pi-goal/internal/store"
	"pi-goal/internal/workspace"
	"pi-goal/view"
)

// A restorePlan is a restore whose files have been kept as they are now.
type restorePlan struct {
	store.Restoration
	before inspection
}

// mayRestore refuses a restore that would cut an audit short, or write to another project.
func (p *plugin) mayRestore() error {
	if p.job != nil {
		return errBusy
	}
	return p.wrongWorkspace()
}

// restore serves /goal restore.
func (p *plugin) restore(r request) (orders, error) {
	p.restores++
	defer func() {
		p.restores--
		p.redraw()
	}()
	target, err := p.branch.Goal.Checkpoint(r.Argument)
	if err != nil {
		return fail(err)
	}
	plan, err := p.planRestore(target)
	if err != nil {
		return fail(err)
	}
	headMoved := plan.NestedHeadMoved || !target.IsAtCommit(plan.before.Commit)
	wasCutOff := p.branch.Goal.Restoring != ""
	switch {
	case len(plan.Changes) == 0 && wasCutOff:
		// Only the record of its end is missing.
	case len(plan.Changes) == 0:
		return orders{Text: view.NothingToRestore(target.ID, plan.Left)}, nil
	case r.CanAsk:
		return p.askAndRestore(target, view.RestoreQuestion(workspace.Paths(plan.Changes), headMoved))
	case headMoved:
		return fail(goal.Refusal("HEAD has moved since that checkpoint, and there is nobody to ask. Restore it from Pi's terminal."))
	}
	return p.carryOut(target, plan)
}

func (p *plugin) planRestore(target goal.Checkpoint) (restorePlan, error) {
	tracker := p.newFileTracker()
	planning := &job{shown: view.Live{Doing: "keeping the files as they are"}, isRestore: true}
	return runJob(p, planning, func(ctx context.Context) (restorePlan, error) {
		plan, err := tracker.files.PlanRestore(ctx, target.Kept)
		if err != nil {
			return restorePlan{}, fmt.Errorf("nothing was restored, because %w", err)
		}
		return restorePlan{Restoration: plan, before: tracker.stateOfKept(ctx, plan.Before)}, ctx.Err()
	})
}

func (p *plugin) askAndRestore(target goal.Checkpoint, question string) (orders, error) {
	yes, err := p.ask(dialog{Title: view.RestoreTitle(target), Text: question})
	switch {
	case err != nil:
		return fail(err)
	case !yes:
		return orders{Text: "Nothing was restored."}, nil
	}
	if err := p.checkStillIdle(); err != nil {
		return fail(err)
	}
	// The files may have changed while the question was open.
	plan, err := p.planRestore(target)
	if err != nil {
		return fail(err)
	}
	return p.carryOut(target, plan)
}

// carryOut writes the files, but only once the session holds the way back.
func (p *plugin) carryOut(target goal.Checkpoint, plan restorePlan) (orders, error) {
	if err := p.recordFiles(plan.before); err != nil {
		return fail(err)
	}
	undo := p.branch.Goal.LastCheckpoint().ID
	if err := p.record(goal.Restored{To: target.ID}); err != nil {
		return fail(err)
	}
	files := p.workspaceOf(p.branch.Goal.Dir)
	writing := &job{shown: view.Live{Doing: "restoring the files"}, isRestore: true}
	o, err := runJob(p, writing, func(ctx context.Context) (orders, error) {
		left, err := files.Restore(ctx, plan.Restoration)
		names := workspace.Paths(plan.Changes)
		return orders{
			Text:    view.Restored(target.ID, undo, names, left),
			Warning: view.NoLongerIgnored(files.NoLongerIgnored(ctx, plan.Restoration)),
			Message: view.RestoredForWorker(target, names),
		}, err
	})
	if err == nil {
		err = p.record(goal.Restored{To: target.ID, Done: true})
	}
	if err != nil {
		return fail(goal.Refusal(view.RestoreFailed(target.ID, undo, err)))
	}
	p.seen = nil
	// A run that has waited must get the worker's message first, so nothing slow may come before the answer.
	if len(writing.waiting) == 0 {
		p.refreshFiles(false)
	}
	return o, nil
}
