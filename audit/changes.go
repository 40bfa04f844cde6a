package audit

import (
	"context"
	"slices"

	"pi-goal/audit/evaluator"
	"pi-goal/audit/internal/findings"
	"pi-goal/audit/internal/proof"
	"pi-goal/internal/hashes"
	"pi-goal/internal/project"
	"pi-goal/internal/secret"
	"pi-goal/internal/workspace"
)

// This file compares the workspace with the goal's baseline.

// A changeSet is the comparison of the current workspace with the goal's baseline.
type changeSet struct {
	files  Workspace
	masker *secret.Masker
	now    scan
	base   workspace.Baseline
	agreed workspace.Baseline // the plans as the user agreed to them; the same as base unless they were amended
	// list holds every file that differs. To get only the worker's work, leave out what runs have written ([auditRun.isByproduct]),
	// what changes by itself ([Auditor.withoutVolatile]), and what came with other people's commits ([auditRun.arrivalOf]).
	list    []workspace.Change
	named   []mention // the files that the objective names and that may be read
	problem string    // why the workspace cannot be compared with the baseline; empty if it can

	// The remaining fields are caches. Each is nil until it is first needed.
	moves         map[string]string
	roles         []roleChange
	work          *proof.Work
	tests         project.Tests
	arrival       *arrival
	projectSuites []suite
	hadTests      map[string]bool // by folder
}

// compare lists the changes since the baseline.
func (a *Auditor) compare(ctx context.Context, now scan) *changeSet {
	c := &changeSet{files: a.Workspace, masker: a.Masker, now: now, problem: now.problem}
	if c.problem != "" {
		return c
	}
	cause := a.Goal.Origin.Baseline.Problem
	if cause == "" {
		if err := c.load(ctx, a.Goal.Origin.Baseline.Kept); err != nil {
			cause = err.Error()
		}
	}
	if cause != "" {
		c.problem = "There is no baseline to compare with: " + cause + "."
		return c
	}
	c.agreed = c.base
	if a.Goal.Amendments.Plans != "" {
		// If the amended version cannot be loaded, the amendment is judged like any other change to a plan.
		if amended, err := a.Workspace.Load(ctx, a.Goal.Amendments.Plans); err == nil {
			c.agreed = amended
		}
	}
	for _, m := range mentionsOf(a.Workspace, a.Goal, c.agreed.Snapshot) {
		isKept := c.sourceOf(m).Has(m.path)
		isOldOrVisible := c.base.Has(m.path) || c.isVisible(m.path)
		staysIgnored := c.base.IsPinned(m.path) && !m.explicit
		if isKept && isOldOrVisible && !staysIgnored {
			c.named = append(c.named, m)
		}
	}
	return c
}

// sourceOf returns the baseline from which a named file is read: the agreed one for a plan, and the original one for any other file.
func (c *changeSet) sourceOf(m mention) workspace.Baseline {
	if m.isSpec {
		return c.agreed
	}
	return c.base
}

// rebaseOnAgreedPlan makes a change to a plan relative to the version that the user last agreed to, even if the plan has moved since.
// differs is false if the plan still is that version, and for the old path of a moved plan.
func (c *changeSet) rebaseOnAgreedPlan(ctx context.Context, file findings.File) (_ findings.File, differs bool) {
	agreedPath := file.Path
	for from, to := range c.movedPlans(ctx) {
		switch file.Path {
		case from:
			return file, false
		case to:
			agreedPath = from
		}
	}
	isAsInBase := c.agreed.ID == c.base.ID && agreedPath == file.Path
	if isAsInBase || !slices.Contains(c.specifications(), agreedPath) {
		return file, true
	}
	file.Old, _ = c.agreed.Find(agreedPath)
	file.Before = keptContent(ctx, c.files, file.Old)
	return file, file.Old != file.New
}

func (c *changeSet) load(ctx context.Context, baselineID hashes.Kept) (err error) {
	c.base, err = c.files.Load(ctx, baselineID)
	if err != nil {
		return err
	}
	c.list, err = c.files.Since(ctx, c.base, c.now.Snapshot, nil)
	return err
}

// specifications lists the named files that say what to do.
func (c *changeSet) specifications() []string {
	var paths []string
	for _, m := range c.named {
		if m.isSpec {
			paths = append(paths, m.path)
		}
	}
	return paths
}

// readNamed returns the text files that the objective names, as they were at the start or when the user last amended them.
func (c *changeSet) readNamed(ctx context.Context) []evaluator.NamedFile {
	var named []evaluator.NamedFile
	for _, m := range c.named {
		file, _ := c.sourceOf(m).Find(m.path)
		// A source file that the work has changed is left out, because the diff already shows it.
		if current, _ := c.now.Find(m.path); current != file && !m.explicit && project.IsSource(m.path) {
			continue
		}
		if content, err := asText(m.path, maskedContent(c.masker, m.path, keptContent(ctx, c.files, file))); err == nil {
			named = append(named, evaluator.NamedFile{Path: m.path, Text: content})
		}
	}
	return named
}

// currentChanges compares the files as they are now with the baseline.
func (r *auditRun) currentChanges(ctx context.Context) *changeSet {
	if r.changes == nil || r.changes.now.exact != r.now.exact {
		r.changes = r.compare(ctx, r.now)
	}
	return r.changes
}

// isByproduct reports whether a change is only a new report, log or cache that a run has left.
func (r *auditRun) isByproduct(change workspace.Change) bool {
	isLeftByRun := r.Goal.Evidence.WasCreatedByCheck(change.Path) || project.IsLitter(change.Path) || r.Goal.Origin.Logs.Covers(change.Path)
	return isLeftByRun && !project.AffectsTests(change.Path)
}

// hasChanges reports whether a file may differ from the baseline in a way that a test could notice.
func (r *auditRun) hasChanges(ctx context.Context) bool {
	changes := r.currentChanges(ctx)
	return changes.problem != "" || slices.ContainsFunc(changes.list, func(c workspace.Change) bool { return !r.isByproduct(c) })
}

// changedCode lists the changed files that a test could notice, other than documentation.
func (r *auditRun) changedCode(ctx context.Context) (paths []string) {
	for _, change := range r.currentChanges(ctx).list {
		if !project.IsProse(change.Path) && !r.isByproduct(change) {
			paths = append(paths, change.Path)
		}
	}
	return paths
}

func (r *auditRun) changesOnlyProse(ctx context.Context) bool {
	changes := r.currentChanges(ctx)
	isKnown := changes.problem == "" && !r.Goal.Tests.Inherited.Exist()
	return isKnown && r.hasChanges(ctx) && len(r.changedCode(ctx)) == 0
}

// hasOriginalFile reports whether the baseline holds any of paths.
func (r *auditRun) hasOriginalFile(ctx context.Context, paths []string) bool {
	return slices.ContainsFunc(paths, func(path string) bool { return r.currentChanges(ctx).base.Holds(path) })
}
