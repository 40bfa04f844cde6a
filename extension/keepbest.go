package extension

import (
	"context"

	"pi-goal/goal"
	"pi-goal/internal/text"
	"pi-goal/view"
)

// This file carries out --keep-best: it undoes a round, or says why it does not.

// keepsBest reports whether a round is under way that may be undone.
func (p *plugin) keepsBest() bool { return p.roundIsOpen() && p.branch.Goal.KeepBest }

// keepFilesOfRound takes the round's last checkpoint, and undoes the round if that is due. It returns the files as they are then.
func (p *plugin) keepFilesOfRound() (files goal.FileState, warning string, err error) {
	if files, err = inSameRun(p, p.checkpoint); err != nil || !p.keepsBest() {
		return files, "", err
	}
	undo, isDue := p.loop.UndoDue(p.branch.Goal, files, p.now())
	if !isDue {
		return files, "", nil
	}
	if undo.Withheld != "" {
		return files, "", p.record(goal.UndoOffered{Undo: undo})
	}
	warning, err = inSameRun(p, func() (string, error) { return p.undoRound(undo) })
	if err != nil {
		return files, "", err
	}
	files, err = inSameRun(p, p.checkpoint)
	return files, warning, err
}

// undoRound puts the best files back, or else records why it does not.
func (p *plugin) undoRound(undo goal.Undo) (warning string, err error) {
	g := p.branch.Goal
	plan, err := p.planRestore(g, undo.To, nil)
	switch {
	case wasDropped(err) || !p.keepsBest():
		return "", nil
	case err != nil:
		undo.Withheld = text.Line(err.Error(), maxQuoted)
	case plan.before.Fingerprint != g.CurrentCheckpoint().Fingerprint:
		undo.Withheld = "files were still changing"
	case plan.effectsOn(g).HeadMoved:
		undo.Withheld = "HEAD has moved since the best round"
	default:
		return p.writeUndo(undo, plan)
	}
	return "", p.record(goal.UndoOffered{Undo: undo})
}

// writeUndo needs no checkpoint of its own to be undone, because the round's holds the same files.
func (p *plugin) writeUndo(undo goal.Undo, plan restorePlan) (warning string, err error) {
	begin := plan.beginning()
	begin.Undo = undo.Why
	if err := p.record(begin); err != nil {
		return "", err
	}
	files := p.workspaceOf(p.branch.Goal.Dir)
	warning, err = runJob(p, newWritingJob(), func(ctx context.Context) (string, error) {
		left, err := files.Restore(ctx, plan.Restoration)
		return view.NotUndone(left) + view.NoLongerIgnored(files.NoLongerIgnored(ctx, plan.Restoration)), err
	})
	if err == nil {
		err = p.record(goal.Restored{To: undo.To, Done: true, Undo: undo.Why})
	}
	if err == nil {
		p.hasUndone = true
		return warning, p.watchEditsFrom(plan.target.Fingerprint)
	}
	// No round may begin on files that are half restored.
	if p.loop != nil {
		p.loop.Halt()
	}
	return view.RestoreFailed(undo.To, undo.From, err), nil
}
