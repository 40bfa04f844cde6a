package extension

import (
	"bytes"
	"cmp"
	"context"
	"slices"

	"pi-goal/goal/measure"
	"pi-goal/internal/hashes"
	"pi-goal/internal/project"
	"pi-goal/internal/workspace"
)

// This file works out what undoing a round would change, and whose work that is.

// An undoPlan is the restore that undoes a round, with how it relates to the project's commits.
type undoPlan struct {
	restorePlan
	undoesOthersCommits bool // it changes a file that commits from elsewhere have changed too
	isTryInHead         bool // the worker has committed a version that it takes back
}

// planUndo plans to put back the best version of each file that only the worker has changed, other than a diary.
func (p *plugin) planUndo(undo measure.Undo) (undoPlan, error) {
	g := p.branch.Goal.Clone()
	files := p.workspaceOf(g.Origin.Dir)
	best, _ := g.Timeline.Lookup(undo.To)
	roundStart := g.Timeline.AfterRound(g.Rounds - 1)
	watchBegan := cmp.Or(p.run.watch.began, p.now())
	carriedOver, err := runJob(p, newPlanningJob(), func(ctx context.Context) ([]workspace.Change, error) {
		return files.Between(ctx, best.Kept, roundStart.Kept)
	})
	if wasDropped(err) {
		return undoPlan{}, err
	}
	// A file that was as in the best when the round began has lost any earlier change of somebody else's.
	// Without this, one such change would keep the file from being undone for the rest of a night.
	isKnown := err == nil
	mayHoldOthersChange := func(name string) bool {
		return !isKnown || slices.Contains(workspace.Paths(carriedOver), name) || g.Timeline.UndoesOutsideChange(roundStart, name)
	}
	restore, err := p.planRestore(p.branch.Goal, undo.To, nil, func(change workspace.Change, isOutside bool) bool {
		return (isOutside && mayHoldOthersChange(change.Path)) || project.IsDiary(change.Path)
	})
	if err != nil {
		return undoPlan{restorePlan: restore}, err
	}
	return runJob(p, newPlanningJob(), func(ctx context.Context) (undoPlan, error) {
		committed, err := files.CommittedBetween(ctx, best.Commit, restore.before.Commit)
		return undoPlan{
			restorePlan:         restore,
			undoesOthersCommits: slices.ContainsFunc(workspace.Paths(restore.Changes), files.BroughtIn(ctx, best.Commit, watchBegan).Touches),
			isTryInHead: slices.ContainsFunc(restore.Changes, func(change workspace.Change) bool {
				return slices.Contains(committed, change.Path) && !isRestoredAsIn(ctx, files, restore.before.Commit, change)
			}),
		}, cmp.Or(ctx.Err(), err)
	})
}

// isRestoredAsIn reports whether a change makes a file the same as it is in a commit.
func isRestoredAsIn(ctx context.Context, files files, commit hashes.Commit, change workspace.Change) bool {
	committed, exists := files.ReadCommitted(ctx, commit, change.Path)
	if !exists || !change.New.Exists() {
		return exists == change.New.Exists()
	}
	isSame := false
	err := files.ReadKept(ctx, []workspace.File{change.New}, func(_ int, restored []byte) error {
		isSame = bytes.Equal(committed, restored)
		return nil
	})
	return err == nil && isSame
}
