package audit

import (
	"context"
	"fmt"
	"slices"

	"pi-goal/internal/project"
	"pi-goal/internal/testrun"
	"pi-goal/internal/workspace"
	"pi-goal/internal/workspace/scratch"
)

// This file sorts the changed files into code and tests, so that a trial can swap one kind for its original.

// A role says how a changed file relates to the tests.
type role int

const (
	roleCode    role = iota // it is what the tests test
	roleTest                // a test or its data
	roleHarness             // it decides which tests run, and how
	roleMixed               // a manifest, such as package.json, whose test settings have changed
	roleInline              // a source file with inline tests that have changed
)

// A roleChange is a change with its role.
type roleChange struct {
	workspace.Change
	role role
	// These are for a file that holds both code and tests, or both code and test settings. withOldTests is the new file with the
	// old tests, and withNewTests is the old file with the new tests.
	// Both are nil if the two parts cannot be separated.
	withOldTests, withNewTests []byte
}

func (r *auditRun) changesByRole(ctx context.Context) []roleChange {
	changes := r.currentChanges(ctx)
	if changes.roles != nil {
		return changes.roles
	}
	commands := slices.Concat(r.Goal.Checks, r.Goal.WorkerChecks())
	for _, s := range r.listSuites(ctx) {
		commands = append(commands, s.Candidates...)
	}
	reach := r.reachOf(ctx, commands...)
	classified := []roleChange{}
	for _, change := range changes.list {
		next := roleChange{Change: change}
		switch {
		case r.isByproduct(change):
			continue
		case project.IsHarness(change.Path, reach):
			next.role = roleHarness
		case project.IsTest(change.Path), project.IsTestData(change.Path):
			next.role = roleTest
		case project.MayHoldTests(change.Path):
			next = withInlineTests(change, keptContent(ctx, r.Workspace, change.Old), r.reader(ctx)(change.Path))
		case change.Kind() == workspace.Changed && project.MayHoldHarness(change.Path):
			before := keptContent(ctx, r.Workspace, change.Old)
			after := r.reader(ctx)(change.Path)
			var differs bool
			next.withOldTests, differs = project.WithHarnessOf(change.Path, after, before, reach)
			if differs {
				next.role = roleMixed
				next.withNewTests, _ = project.WithHarnessOf(change.Path, before, after, reach)
			}
		}
		classified = append(classified, next)
	}
	changes.roles = classified
	return classified
}

// withInlineTests determines the role of a source file that may contain its own tests.
func withInlineTests(change workspace.Change, before, after []byte) roleChange {
	withOldTests, differs, canSeparate := project.WithInlineTestsOf(after, before)
	if !differs {
		return roleChange{Change: change}
	}
	next := roleChange{Change: change, role: roleInline}
	if canSeparate {
		next.withOldTests = withOldTests
		next.withNewTests, _, _ = project.WithInlineTestsOf(before, after)
	}
	return next
}

// altersTests reports whether the change is to an old test file, to its data, or to what runs it.
func (c roleChange) altersTests() bool {
	addsTests := c.Kind() == workspace.Added && (c.role == roleTest || c.role == roleInline)
	return c.role != roleCode && !addsTests
}

// isInseparable reports whether an existing source file has changed inline tests that cannot be separated from its code for a trial.
func (c roleChange) isInseparable() bool {
	return c.role == roleInline && c.withOldTests == nil && c.Kind() == workspace.Changed
}

// replacementsFor returns how the copy must differ from the workspace for a trial in a place.
func (r *auditRun) replacementsFor(ctx context.Context, place testrun.Place) ([]scratch.Replacement, error) {
	if place == testrun.OnCurrentFiles {
		return nil, nil
	}
	var replacements []scratch.Replacement
	var reverted []workspace.Change
	for _, change := range r.changesByRole(ctx) {
		hasBothParts := change.withOldTests != nil && change.role != roleCode
		isCode := change.role == roleCode || change.role == roleInline
		switch {
		case hasBothParts && place == testrun.OnOriginalTests:
			replacements = append(replacements, scratch.Replacement{Path: change.Path, Mode: change.New.Mode, Content: change.withOldTests})
		case hasBothParts && place == testrun.OnOriginalCode:
			replacements = append(replacements, scratch.Replacement{Path: change.Path, Mode: change.Old.Mode, Content: change.withNewTests})
		case place == testrun.OnBaseline, isCode == (place == testrun.OnOriginalCode):
			reverted = append(reverted, change.Change)
		}
	}
	originals, err := r.originalsOf(ctx, reverted)
	return append(replacements, originals...), err
}

// originalsOf returns the replacements that take the given changes back.
func (r *auditRun) originalsOf(ctx context.Context, reverted []workspace.Change) (replacements []scratch.Replacement, err error) {
	var old []workspace.File
	for _, change := range reverted {
		old = append(old, change.Old)
	}
	err = r.Workspace.ReadKept(ctx, old, func(i int, content []byte) error {
		if why := workspace.PlaceholderReason(content); why != "" {
			return fmt.Errorf("the original of %s is not kept, as %s", reverted[i].Path, why)
		}
		replacements = append(replacements, scratch.Replacement{Path: reverted[i].Path, Mode: old[i].Mode, Content: content})
		return nil
	})
	return replacements, err
}

// isCodeOrHarness reports whether a file's name suggests that it is source, a test, or a part of the test harness.
func isCodeOrHarness(path string) bool {
	return project.AffectsTests(path) || project.HarnessFile.MatchString(path) || project.MayHoldHarness(path)
}
