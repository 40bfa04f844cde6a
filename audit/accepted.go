package audit

import (
	"context"
	"slices"

	"pi-goal/audit/internal/findings"
	"pi-goal/internal/workspace"
)

// fromOthers returns the files that came with others' commits since the goal was set.
func (a *Auditor) fromOthers(ctx context.Context) workspace.Versions {
	if a.Repository == nil {
		return nil
	}
	// Under --since the baseline is older than the goal, and the commits between the two are the work.
	return a.Repository.FromOthers(ctx, a.Goal.Timeline.Start().Commit)
}

// accepted is what the user accepted with --rebaseline: the protected files as
// they were then, and the files that others' commits had brought by then. The
// worker's own changes to other files are not among them. The zero value is nothing.
type accepted struct {
	files     Workspace
	base      *workspace.Baseline
	protected []glob
	others    workspace.Versions
}

func (a *Auditor) loadAccepted(ctx context.Context) accepted {
	if a.Goal.Amendments.Rebaselines == 0 {
		return accepted{}
	}
	base, err := a.Workspace.Load(ctx, a.Goal.Amendments.Guard)
	if err != nil {
		return accepted{}
	}
	return accepted{files: a.Workspace, base: &base, protected: globsOf(a.Workspace, a.Goal.Protect), others: a.fromOthers(ctx)}
}

// rebase returns a change as it is since the user accepted its file, and whether any is left of it.
func (x accepted) rebase(ctx context.Context, file findings.File) (_ findings.File, differs bool) {
	isProtected := slices.ContainsFunc(x.protected, func(g glob) bool { return g.covers(file.Path) })
	if x.base == nil || (!isProtected && !x.others.Touches(file.Path)) {
		return file, true
	}
	version, _ := x.base.Find(file.Path)
	content := file.After
	if version != file.New {
		content = keptContent(ctx, x.files, version)
	}
	if !isProtected && !x.others.Has(file.Path, version, content) {
		return file, true
	}
	file.Old = version
	file.Before = content
	return file, file.Old != file.New
}

// keptContent returns a file as the store keeps it, or nil if it cannot be had.
func keptContent(ctx context.Context, files Workspace, file workspace.File) (content []byte) {
	_ = files.ReadKept(ctx, []workspace.File{file}, func(_ int, kept []byte) error {
		content = kept
		return nil
	})
	return content
}
