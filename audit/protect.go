package audit

import (
	"cmp"
	"context"
	"slices"

	"pi-goal/goal"
	"pi-goal/internal/project"
	"pi-goal/internal/text"
	"pi-goal/internal/workspace"
)

// This file checks that the protected files are unchanged.

// maxViolations is the most changed protected files that an audit reports one by one.
const maxViolations = 5

// violations returns a fault for each protected file that differs from its baseline.
// If they cannot be compared, it returns one fault that says why.
func (a *Auditor) violations(ctx context.Context, now scan) []goal.Fault {
	if len(a.Goal.Protect) == 0 {
		return nil
	}
	if now.problem != "" {
		return []goal.Fault{{Kind: goal.FaultProtectedUnknown, Detail: now.problem}}
	}
	changes, err := a.protectedChanges(ctx, now.Snapshot)
	if err != nil {
		return []goal.Fault{{Kind: goal.FaultProtectedUnknown, Detail: "The cause: " + err.Error() + "."}}
	}
	if len(changes) == 0 {
		return nil
	}
	// Sort by kind, so that the undo commands work in order: a new file or link may be in the place of a folder that must be restored.
	slices.SortStableFunc(changes, func(a, b workspace.Change) int { return cmp.Compare(a.Kind(), b.Kind()) })
	others := a.fromOthers(ctx)
	var faults []goal.Fault
	for _, change := range changes[:min(len(changes), maxViolations)] {
		protected := goal.ProtectedChange{
			Path:       change.Path,
			How:        string(change.Kind()),
			ByCheck:    slices.Contains(a.Goal.Evidence.Written, change.Path),
			FromOthers: others.Touches(change.Path),
		}
		if !protected.FromOthers {
			protected.UndoCommand = a.Workspace.RestoreCommand(ctx, change)
		}
		faults = append(faults, goal.Fault{Kind: goal.FaultProtected, Change: protected})
	}
	if more := len(changes) - maxViolations; more > 0 {
		faults = append(faults, goal.Fault{Kind: goal.FaultMoreProtected, Files: text.Shortened[string]{Count: more}})
	}
	return faults
}

func (a *Auditor) protectedChanges(ctx context.Context, now workspace.Snapshot) ([]workspace.Change, error) {
	base, err := a.Workspace.Load(ctx, a.Goal.Amendments.Guard)
	if err != nil {
		return nil, err
	}
	globs := globsOf(a.Workspace, a.Goal.Protect)
	unprotected := func(file string) bool {
		return project.IsLitter(file) || !anyCovers(globs, file)
	}
	hidden, err := a.Workspace.Hidden(ctx, base, func(folder string) bool {
		return slices.ContainsFunc(globs, func(g glob) bool { return workspace.Under(folder, g.stem) || workspace.Under(g.stem, folder) })
	})
	if err != nil {
		return nil, err
	}
	changes, err := a.Workspace.Since(ctx, base, now, slices.DeleteFunc(hidden, unprotected))
	return slices.DeleteFunc(changes, func(c workspace.Change) bool { return unprotected(c.Path) }), err
}

// checkFiles records a fault for each protected file that has changed, and for each check that has failed so far.
func (r *auditRun) checkFiles(ctx context.Context) error {
	now := r.observe(ctx, r.now)
	r.event.Proof.ChangedProtected = len(now.Violations) > 0
	found := r.Goal.FileFaults(now, r.event.Evidence)
	// This step runs more than once, so drop the faults that an earlier call recorded and this one has found again.
	others := slices.DeleteFunc(r.event.Faults, func(f goal.Fault) bool { return slices.ContainsFunc(found, f.Equal) })
	r.event.Faults = slices.Concat(found, others)
	return nil
}
