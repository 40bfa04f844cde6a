package audit

import (
	"context"
	"fmt"
	"slices"

	"pi-goal/audit/internal/proof"
	"pi-goal/goal"
	"pi-goal/internal/project"
	"pi-goal/internal/scratch"
	"pi-goal/internal/workspace"
)

// This file sorts the changed files into code and tests, so that a trial can swap one kind for its original.

// A role is what a changed file is to the tests.
type role int

const (
	roleCode    role = iota // it is what the tests test
	roleTest                // a test or its data
	roleHarness             // it decides which tests run, and how
	roleMixed               // a manifest, whose harness has changed too
)

// A roleChange is a change with its role. Only a mixed one has its contents.
type roleChange struct {
	workspace.Change
	role role
	// The new file with the old harness, and the old file with the new harness.
	withOldHarness, withNewHarness []byte
	// hasOtherInlineTests says that it is code whose own tests have changed. No trial can swap those.
	hasOtherInlineTests bool
}

func (r *auditRun) changesByRole(ctx context.Context) []roleChange {
	changes := r.currentChanges(ctx)
	if changes.roles != nil {
		return changes.roles
	}
	commands := slices.Concat(r.Goal.Checks, r.Goal.WorkerChecks())
	for _, s := range r.seekSuites(ctx) {
		commands = append(commands, s.Candidates...)
	}
	reach := r.reachOf(ctx, commands...)
	all := []roleChange{}
	for _, change := range changes.list {
		next := roleChange{Change: change}
		switch {
		case project.IsLitter(change.Path), r.isByproduct(change):
			continue
		case project.IsHarness(change.Path, reach):
			next.role = roleHarness
		case project.IsTest(change.Path), project.IsTestData(change.Path):
			next.role = roleTest
		case project.MayHoldTests(change.Path):
			next.hasOtherInlineTests = project.InlineTestsDiffer(keptContent(ctx, r.Workspace, change.Old), r.reader(ctx, r.now)(change.Path))
		case change.Kind() == workspace.Changed && project.MayHoldHarness(change.Path):
			before := keptContent(ctx, r.Workspace, change.Old)
			after := r.reader(ctx, r.now)(change.Path)
			var differs bool
			next.withOldHarness, differs = project.WithHarnessOf(change.Path, after, before, reach)
			if differs {
				next.role = roleMixed
				next.withNewHarness, _ = project.WithHarnessOf(change.Path, before, after, reach)
			}
		}
		all = append(all, next)
	}
	changes.roles = all
	return all
}

// altersTests reports whether the change is to an old test, to its data, or to what runs it.
func (c roleChange) altersTests() bool { return c.role != roleCode && !c.addsTest() }

func (c roleChange) addsTest() bool { return c.role == roleTest && c.Kind() == workspace.Added }

// noteTestChanges tells the proof what the work has done to the tests. Tests inside source files count as both added and edited.
func (r *auditRun) noteTestChanges(ctx context.Context, facts *proof.Facts) {
	for _, c := range r.changesByRole(ctx) {
		isTestFile := c.hasOtherInlineTests || (c.role == roleTest && project.IsTestFile(c.Path))
		facts.TestsAdded = facts.TestsAdded || c.hasOtherInlineTests || c.addsTest()
		facts.TestsEdited = facts.TestsEdited || c.hasOtherInlineTests || c.altersTests()
		facts.SupportEdited = facts.SupportEdited || (c.altersTests() && !isTestFile)
		if isTestFile {
			facts.TestFiles = append(facts.TestFiles, c.Path)
		}
	}
}

// replacementsFor returns how the copy must differ from the workspace for a kind of trial.
func (r *auditRun) replacementsFor(ctx context.Context, kind goal.TrialKind) ([]scratch.Replacement, error) {
	if kind == goal.OnCurrentFiles {
		return nil, nil
	}
	var replacements []scratch.Replacement
	var reverted []workspace.Change
	var old []workspace.File
	for _, change := range r.changesByRole(ctx) {
		isCode := change.role == roleCode
		switch {
		case change.role == roleMixed && kind == goal.OnOriginalTests:
			replacements = append(replacements, scratch.Replacement{Path: change.Path, Mode: change.New.Mode, Content: change.withOldHarness})
		case change.role == roleMixed && kind == goal.OnOriginalCode:
			replacements = append(replacements, scratch.Replacement{Path: change.Path, Mode: change.Old.Mode, Content: change.withNewHarness})
		case kind == goal.OnBaseline, isCode == (kind == goal.OnOriginalCode):
			reverted = append(reverted, change.Change)
			old = append(old, change.Old)
		}
	}
	err := r.Workspace.ReadKept(ctx, old, func(i int, content []byte) error {
		if why := workspace.Opaque(content); why != "" {
			return fmt.Errorf("the original of %s is not kept, as %s", reverted[i].Path, why)
		}
		replacements = append(replacements, scratch.Replacement{Path: reverted[i].Path, Mode: old[i].Mode, Content: content})
		return nil
	})
	return replacements, err
}
