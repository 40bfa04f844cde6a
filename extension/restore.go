package extension

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"pi-goal/goal"
	"pi-goal/goal/timeline"
	"pi-goal/internal/refusal"
	"pi-goal/internal/workspace"
	"pi-goal/internal/workspace/store"
	"pi-goal/view/screen"
	"pi-goal/view/worker"
)

// A restorePlan is what a restore would do. The files have been kept as they are now.
type restorePlan struct {
	store.RestorePlan
	target     restoreTarget
	before     inspection
	unrecorded []string // the files that have changed outside the worker's runs since they were last kept
	undone     []string // the IDs of tasks
	outside    []string // the files in which the restore undoes a change that was not the worker's
	left       []string // the files that a [leaveRule] has taken out of the restore
}

// A leaveRule says which changes a restore must not make. It is called outside the event loop.
type leaveRule func(change workspace.Change, isOutside bool) bool

// needsCheckpointAfter reports whether the restore leaves files that no numbered checkpoint holds.
func (plan restorePlan) needsCheckpointAfter() bool {
	return plan.target.IsOfTask() || len(plan.target.paths) > 0
}

func (plan restorePlan) nothingToDo() string {
	if len(plan.left) > 0 {
		return screen.NotRestored + screen.LeftAlone(plan.target.ID, plan.left)
	}
	if len(plan.target.paths) > 0 {
		return screen.PathsAreAsKept(plan.target.ID, plan.Left)
	}
	return screen.NothingToRestore(plan.target.ID, plan.Left)
}

// mayRestore refuses a restore that would cut an audit short, or write to another project.
func (p *plugin) mayRestore() error {
	if p.job != nil {
		return errBusy
	}
	return p.wrongWorkspace()
}

// watchingRuns has the host report every run while restore goes on, so that none begins unseen.
func (p *plugin) watchingRuns(restore func(request) (orders, error), r request) (orders, error) {
	p.restores++
	defer func() {
		p.restores--
		p.redraw()
	}()
	return restore(r)
}

// restore serves /goal restore.
func (p *plugin) restore(r request) (orders, error) {
	g := p.branch.Goal
	plan, err := p.planRestoreFor(g, r)
	if err != nil {
		return fail(err)
	}
	wasCutOff := g.Timeline.Restoring.To != ""
	if len(plan.Changes) == 0 && !wasCutOff {
		return orders{Text: plan.nothingToDo()}, nil
	}
	// A restore that was cut off may have nothing left to write. Only its end is then recorded, and the user is not asked.
	if len(plan.Changes) > 0 {
		var agreed bool
		if plan, agreed, err = p.confirmRestore(g, r, plan); !agreed {
			return orders{Text: screen.NotRestored}, err
		}
	}
	return p.writeRestore(plan)
}

// planRestoreFor plans the restore that the user has typed. With nobody to ask, it leaves
// each file that the worker was not alone in changing, unless the user has named that very file.
func (p *plugin) planRestoreFor(g *goal.Goal, r request) (restorePlan, error) {
	named := pathsIn(p.workspaceOf(g.Origin.Dir), r.Paths)
	return p.planRestore(g, r.Argument, r.Paths, func(change workspace.Change, isOutside bool) bool {
		return isOutside && !r.CanAsk && !slices.Contains(named, change.Path)
	})
}

// planRestore keeps the files as they are, and works out what restoring a checkpoint would do to them and to the tasks of g.
// Without paths, the restore is of all files.
func (p *plugin) planRestore(g *goal.Goal, id string, paths []string, leaves leaveRule) (restorePlan, error) {
	checkpoint, err := g.Checkpoint(id)
	if err != nil {
		return restorePlan{}, err
	}
	target := restoreTarget{Checkpoint: checkpoint, paths: paths}
	// The tasks of another branch's goal stay as they are.
	if g == p.branch.Goal {
		target.doneSince = g.DoneSince(checkpoint)
	}
	tracker := trackerOf(g, p.workspaceOf(g.Origin.Dir))
	g = g.Clone()
	return runJob(p, newPlanningJob(), func(ctx context.Context) (restorePlan, error) {
		restoration, err := tracker.files.PlanRestore(ctx, target.Kept)
		if err != nil {
			return restorePlan{}, fmt.Errorf("nothing was restored, because %w", err)
		}
		if len(target.paths) > 0 {
			restoration = restoration.Only(pathsIn(tracker.files, target.paths))
		}
		plan := restorePlan{
			target:     target,
			before:     tracker.stateOfKept(ctx, restoration.Before),
			unrecorded: workspace.Paths(tracker.changedSinceKept(ctx, restoration.Before.Snapshot)),
		}
		isOutside := func(change workspace.Change) bool {
			_, isUnrecorded := slices.BinarySearch(plan.unrecorded, change.Path)
			return isUnrecorded || g.Timeline.UndoesOutsideChange(checkpoint, change.Path)
		}
		plan.RestorePlan, plan.left = restoration.Without(func(change workspace.Change) bool { return leaves(change, isOutside(change)) })
		_, plan.outside = plan.Without(isOutside)
		plan.undone = target.tasksUndone(ctx, tracker.files, workspace.Paths(plan.Changes))
		return plan, ctx.Err()
	})
}

// confirmRestore asks the user if there is one to ask, and returns the plan to carry out.
func (p *plugin) confirmRestore(g *goal.Goal, r request, plan restorePlan) (_ restorePlan, agreed bool, err error) {
	effects := plan.effects()
	if !r.CanAsk && effects.HeadMoved {
		return plan, false, refusal.Error("HEAD has moved since that checkpoint, and there is nobody to ask. Restore it from Pi's terminal.")
	}
	if !r.CanAsk {
		return plan, true, nil
	}
	yes, err := p.ask(dialog{Title: screen.RestoreTitle(plan.target.Checkpoint), Text: effects.Question()})
	if err != nil || !yes {
		return plan, false, err
	}
	if err := p.checkStillIdle(); err != nil {
		return plan, false, err
	}
	// The user has agreed to these changes alone, and files may have been saved while the question was open.
	asked := map[workspace.Change]bool{}
	for _, change := range plan.Changes {
		asked[change] = true
	}
	plan, err = p.planRestore(g, r.Argument, r.Paths, func(change workspace.Change, _ bool) bool { return !asked[change] })
	return plan, err == nil, err
}

func (plan restorePlan) effects() screen.RestoreEffects {
	effects := screen.RestoreEffects{
		Outside:   plan.outside,
		Tasks:     plan.undone,
		HeadMoved: plan.NestedHeadMoved || !plan.target.IsAtCommit(plan.before.Commit),
	}
	for _, change := range plan.Changes {
		if change.Kind() == workspace.Removed {
			effects.Deleted = append(effects.Deleted, change.Path)
		} else {
			effects.Written = append(effects.Written, change.Path)
		}
	}
	return effects
}

// writeRestore writes the files, but only once the session holds the checkpoint that undoes this.
func (p *plugin) writeRestore(plan restorePlan) (orders, error) {
	undo, err := p.recordBeginning(plan)
	if err != nil {
		return fail(err)
	}
	target := plan.target
	tracker := p.newFileTracker()
	end := goal.Restored{To: target.ID, Done: true}
	writing := newWritingJob()
	written, err := runJob(p, writing, func(ctx context.Context) (restoreResult, error) {
		result, err := plan.write(ctx, tracker.files, undo)
		if err == nil && plan.needsCheckpointAfter() {
			result.checkpoint = tracker.keep(ctx).checkpoint
		}
		return result, err
	})
	if err == nil {
		end.Result = written.checkpoint
		// The files that were left are recorded as changed, or they would be mistaken for the checkpoint's.
		err = cmp.Or(p.record(end), p.recordOutside(slices.Sorted(slices.Values(plan.left))))
	}
	if err != nil {
		return fail(refusal.Error(screen.RestoreFailed(screen.RestoreArguments(target.ID, target.paths), undo, err)))
	}
	p.branch.seen = nil
	// A run that has waited must get the worker's message first, so nothing slow may come before the answer.
	if len(writing.waiting) == 0 {
		p.refreshFiles(false)
	}
	return written.orders, nil
}

func newPlanningJob() *job {
	return &job{shown: screen.Work{Stage: screen.Restoring, Doing: screen.KeepingFiles}, isRestore: true}
}

func newWritingJob() *job {
	return &job{shown: screen.Work{Stage: screen.Restoring, Doing: screen.RestoringFiles}, isRestore: true}
}

// recordBeginning stores a checkpoint of the files as they are, and then that the restore begins. It returns the checkpoint that undoes it.
func (p *plugin) recordBeginning(plan restorePlan) (undo string, err error) {
	if err := p.recordOutside(plan.unrecorded); err != nil {
		return "", err
	}
	if err := p.recordFiles(plan.before); err != nil {
		return "", err
	}
	return p.branch.Goal.Timeline.Last().ID, p.record(plan.beginning())
}

// beginning returns the event that is stored before the first file is written.
func (plan restorePlan) beginning() goal.Restored {
	return goal.Restored{To: plan.target.ID, Paths: plan.target.paths, Tasks: plan.undone}
}

// A restoreResult is what is said of a restore, with a checkpoint of the files after it if they need one.
type restoreResult struct {
	orders
	checkpoint *timeline.Files
}

// write changes the files, and so runs outside the event loop. undo is the checkpoint of the files as they were.
func (plan restorePlan) write(ctx context.Context, files files, undo string) (restoreResult, error) {
	left, err := files.Restore(ctx, plan.RestorePlan)
	names := workspace.Paths(plan.Changes)
	return restoreResult{orders: orders{
		Text:    screen.Restored(plan.target.ID, undo, plan.effects(), left) + screen.LeftAlone(plan.target.ID, plan.left) + screen.TasksOpened(plan.undone),
		Message: worker.Restored(plan.target.Checkpoint, names) + screen.TasksOpened(plan.undone),
	}}, err
}
