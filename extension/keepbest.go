package extension

import (
	"context"
	"slices"

	"pi-goal/goal"
	"pi-goal/goal/measure"
	"pi-goal/internal/project"
	"pi-goal/internal/text"
	"pi-goal/internal/workspace"
	"pi-goal/view/screen"
)

// This file carries out --keep-best: it undoes a round, or says why it does not.

// keepsBest reports whether a round is under way that may be undone.
func (p *plugin) keepsBest() bool { return p.roundIsOpen() && p.branch.Goal.KeepBest }

// undoRound puts back the best version of the worker's files, or else records why it does not.
func (p *plugin) undoRound(undo measure.Undo) (warning string, err error) {
	g := p.branch.Goal
	plan, err := p.planUndo(undo)
	inTheWay := plan.inTheWayOfUndo()
	switch {
	case wasDropped(err) || !p.keepsBest():
		return "", nil
	case err != nil:
		undo.Withheld = measure.Obstacle{Kind: measure.RestoreFailed, Detail: text.Line(err.Error(), maxQuoted)}
	case plan.before.Fingerprint != g.Timeline.Current().Fingerprint:
		undo.Withheld.Kind = measure.StillChanging
	case plan.NestedHeadMoved || plan.undoesOthersCommits:
		undo.Withheld.Kind = measure.HeadMoved
	case len(inTheWay) > 0:
		undo.Withheld.Kind = measure.FilesInTheWay
		undo.Files.Left = measure.FirstFiles(inTheWay)
	case len(plan.Changes) == 0:
		return "", nil
	default:
		return p.writeUndo(undo, plan)
	}
	return "", p.record(goal.UndoOffered{Undo: undo})
}

// inTheWayOfUndo lists the files that the plan would not put back, and that an undo would have to put back to be right.
func (plan restorePlan) inTheWayOfUndo() []string {
	// A mix of old and new code is a state that nobody has tested.
	source := slices.DeleteFunc(slices.Concat(plan.left, plan.LeftPaths), func(name string) bool {
		return !project.AffectsTests(name) && !project.IsManifest(name)
	})
	if len(source) > 0 || len(plan.Changes) > 0 {
		return source
	}
	// Nothing else has changed, so the files that are left are why the round is worse.
	return slices.DeleteFunc(slices.Clone(plan.left), project.IsDiary)
}

// An undoResult is how the files stand after an undo.
type undoResult struct {
	inspection
	unlikeBest []string
	warning    string
}

// writeUndo undoes the round. It takes no checkpoint first, because the round's own checkpoint holds the same files.
func (p *plugin) writeUndo(undo measure.Undo, plan undoPlan) (warning string, err error) {
	begin := plan.beginning()
	begin.Undo = undo.Why
	if err := p.record(begin); err != nil {
		return "", err
	}
	tracker := p.newFileTracker()
	after, err := runJob(p, newWritingJob(), func(ctx context.Context) (undoResult, error) { return plan.undo(ctx, tracker) })
	if err == nil {
		err = p.recordOutside(after.unlikeBest)
	}
	if err == nil {
		files := measure.UndoneFiles{Undone: measure.FirstFiles(workspace.Paths(plan.Changes)), Left: measure.FirstFiles(plan.left), InHead: plan.isTryInHead}
		err = p.record(goal.Restored{To: undo.To, Done: true, Undo: undo.Why, UndoneFiles: files, Result: after.checkpoint})
	}
	if err != nil {
		// No round may begin on files that are half restored.
		p.loop().Halt()
		return screen.RestoreFailed(undo.To, undo.From, err), nil
	}
	if p.run != nil {
		p.run.hasUndone = true
		p.run.watch = p.run.watch.restartedAt(after.snapshot)
	}
	return after.warning, nil
}

// undo changes the files, and so runs outside the event loop. It keeps the result if that differs from the best files.
func (plan restorePlan) undo(ctx context.Context, tracker fileTracker) (undoResult, error) {
	files := tracker.files
	left, err := files.Restore(ctx, plan.RestorePlan)
	if err != nil {
		return undoResult{}, err
	}
	result := undoResult{warning: screen.NotUndone(left)}
	if result.inspection = tracker.inspect(ctx); result.Fingerprint == plan.target.Fingerprint {
		return result, nil
	}
	result.inspection = tracker.keep(ctx)
	changes, err := files.ChangesTo(ctx, plan.target.Kept, result.snapshot)
	result.unlikeBest = workspace.Paths(changes)
	return result, err
}
