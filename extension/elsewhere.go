package extension

import (
	"cmp"
	"context"

	"pi-goal/goal"
	"pi-goal/goal/timeline"
	"pi-goal/internal/refusal"
	"pi-goal/session"
	"pi-goal/view/screen"
)

// This file serves a branch without a goal, by pointing to one that is elsewhere.

// A foundGoal is an unfinished goal with the session file that holds it.
type foundGoal struct {
	goal *goal.Goal
	file string
}

// goalOfFiles returns the goal whose checkpoints diff and restore use: the branch's own, or else the one that the user has left. It may be nil.
func (p *plugin) goalOfFiles() *goal.Goal { return cmp.Or(p.branch.Goal, p.branch.left) }

// statusWithoutGoal names the goal that the user has left, or else the project's latest unfinished one.
func (p *plugin) statusWithoutGoal(r request) (orders, error) {
	status := screen.Status(nil, screen.Live{})
	if p.branch.left != nil {
		return orders{Text: status + "\n" + screen.OnOtherBranch(p.branch.left)}, nil
	}
	current := p.branch.opened.File
	found, err := whileUnchanged(p, func(context.Context) (foundGoal, error) {
		g, file := session.LatestUnfinished(r.Dir, current)
		return foundGoal{goal: g, file: file}, nil
	})
	switch {
	case err != nil || found.goal == nil:
		return orders{Text: status}, nil
	case found.file == current:
		p.branch.left = found.goal
		p.updateVolatileFiles()
		return orders{Text: status + "\n" + screen.OnOtherBranch(found.goal)}, nil
	}
	return orders{Text: status + "\n" + screen.InOtherSession(found.goal, found.file)}, nil
}

// restoreLeftGoal serves /goal restore for the goal that the user has left with /tree.
// Nothing can be stored for it here, so both the files before and those after must be numbered checkpoints.
func (p *plugin) restoreLeftGoal(r request) (orders, error) {
	g := p.branch.left
	plan, err := p.planRestoreFor(g, r)
	if err != nil {
		return fail(err)
	}
	if len(plan.Changes) == 0 {
		return orders{Text: plan.nothingToDo()}, nil
	}
	if _, err := plan.undoCheckpointIn(g); err != nil {
		return fail(err)
	}
	plan, agreed, err := p.confirmRestore(g, r, plan)
	if !agreed {
		return orders{Text: screen.NotRestored}, err
	}
	// The files may have changed while the question was open.
	undo, err := plan.undoCheckpointIn(g)
	if err != nil {
		return fail(err)
	}
	files := p.workspaceOf(g.Origin.Dir)
	written, err := runJob(p, newWritingJob(), func(ctx context.Context) (restoreResult, error) { return plan.write(ctx, files, undo.ID) })
	if err != nil {
		return fail(refusal.Error(screen.RestoreFailed(plan.target.ID, undo.ID, err) + "\nFirst go back to the goal with /tree."))
	}
	return orders{Text: written.Text}, nil
}

// undoCheckpointIn returns the checkpoint of g that would undo the restore. It refuses if a new checkpoint would have to be stored.
func (plan restorePlan) undoCheckpointIn(g *goal.Goal) (timeline.Checkpoint, error) {
	undo, isKept := g.Timeline.LatestOf(plan.before.Fingerprint)
	if !isKept || plan.needsCheckpointAfter() {
		return undo, refusal.Error("From this branch, that restore could not be undone. Go back to the goal with /tree, and restore there.")
	}
	return undo, nil
}
