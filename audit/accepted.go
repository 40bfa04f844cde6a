package audit

import (
	"context"

	"pi-goal/audit/internal/findings"
	"pi-goal/internal/workspace"
)

// This file handles the changes that the user accepted with --rebaseline.

// fromOthers returns the file versions that other people's commits have brought since the goal was set.
func (a *Auditor) fromOthers(ctx context.Context) workspace.Versions {
	if a.Repository == nil {
		return nil
	}
	// Count from the start of the goal. With --since the baseline is older, and the commits in between are the work under audit.
	return a.Repository.FromOthers(ctx, a.Goal.Timeline.Start().Commit)
}

// acceptedFiles holds what the user accepted with --rebaseline: the protected files as they were then, and the files that other
// people's commits had brought by then.
// It does not include the worker's own changes to other files. In the zero value, nothing is accepted.
type acceptedFiles struct {
	files     Workspace
	base      *workspace.Baseline
	protected []glob
	others    workspace.Versions
}

func (a *Auditor) loadAccepted(ctx context.Context) acceptedFiles {
	if a.Goal.Amendments.Rebaselines == 0 {
		return acceptedFiles{}
	}
	base, err := a.Workspace.Load(ctx, a.Goal.Amendments.Guard)
	if err != nil {
		return acceptedFiles{}
	}
	return acceptedFiles{files: a.Workspace, base: &base, protected: globsOf(a.Workspace, a.Goal.Protect), others: a.fromOthers(ctx)}
}

// rebase makes a change relative to the version of its file that the user accepted. differs is false if the file still is that version.
func (a acceptedFiles) rebase(ctx context.Context, file findings.File) (_ findings.File, differs bool) {
	isProtected := anyCovers(a.protected, file.Path)
	if a.base == nil || (!isProtected && !a.others.Touches(file.Path)) {
		return file, true
	}
	version, _ := a.base.Find(file.Path)
	content := file.After
	if version != file.New {
		content = keptContent(ctx, a.files, version)
	}
	if !isProtected && !a.others.Has(file.Path, version, content) {
		return file, true
	}
	file.Old = version
	file.Before = content
	return file, file.Old != file.New
}
