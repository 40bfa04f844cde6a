package workspace

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
)

// A Restoration is a restore that is ready to begin: all that it will overwrite or remove is in the store.
type Restoration struct {
	// Before is the workspace as it was found. Restoring it undoes the restore.
	Before Baseline
	// Changes lead from Before to the checkpoint.
	Changes []Change
	// Left describes each file that differs and will not be touched.
	Left []string
	// NestedHeadMoved says that it changes files of a nested repository whose HEAD has moved since the checkpoint.
	NestedHeadMoved bool

	permissions permissions // the checkpoint's
}

// PlanRestore keeps the files as they are, and works out how to put back the kept commit id. It changes no file.
func (w *Workspace) PlanRestore(ctx context.Context, id string) (Restoration, error) {
	target, err := w.loadAsStored(ctx, id)
	if err != nil {
		return Restoration{}, errors.New("that checkpoint is no longer in pi-goal's cache")
	}
	plan := Restoration{permissions: target.Permissions}
	if plan.Before, err = w.Keep(ctx, nil); err != nil {
		return Restoration{}, fmt.Errorf("the files cannot first be kept: %w", err)
	}
	since, err := w.changesFrom(ctx, target, plan.Before.Snapshot)
	if err != nil {
		return Restoration{}, err
	}
	since = append(since, withOtherPermissions(target.withoutPins(), plan.Before)...)
	whyNot, err := w.reasonsToLeave(ctx, since)
	for _, change := range since {
		if why := whyNot[change.Path]; why != "" {
			plan.Left = append(plan.Left, change.Path+" ("+why+")")
		} else {
			plan.Changes = append(plan.Changes, Change{Path: change.Path, Old: change.New, New: change.Old})
		}
	}
	for dir, commit := range plan.Before.Nested {
		kept := cmp.Or(target.Nested[dir], target.Absent[dir])
		isChanged := slices.ContainsFunc(plan.Changes, func(c Change) bool { return Under(c.Path, dir) })
		if isChanged && kept != commit {
			plan.NestedHeadMoved = true
		}
	}
	return plan, err
}

// withOtherPermissions lists the files that differ only in their permissions.
func withOtherPermissions(before, after Baseline) []Change {
	var changes []Change
	for _, file := range before.Files {
		kept := before.Permissions.of(file)
		current, _ := after.Find(file.Path)
		if current == file && kept != 0 && kept != after.Permissions.of(file) {
			changes = append(changes, Change{Path: file.Path, Old: file, New: file})
		}
	}
	return changes
}

// reasonsToLeave says, by path, why a file that has changed since the checkpoint must not be touched.
func (w *Workspace) reasonsToLeave(ctx context.Context, since []Change) (map[string]string, error) {
	reasons := map[string]string{}
	isVolatile := w.volatileTest()
	for _, change := range since {
		switch {
		case isVolatile(change.Path):
			reasons[change.Path] = "it changes by itself"
		case change.isPrivateAddition():
			reasons[change.Path] = "it is a moved or copied ignored file"
		}
	}
	sides := sidesOf(since)
	return reasons, w.ReadKept(ctx, sides, func(i int, content []byte) error {
		if why := Opaque(content); why != "" {
			reasons[sides[i].Path] = why
		}
		return nil
	})
}

// NoLongerIgnored lists the files that a finished restore has brought into view, by putting back older ignore rules.
func (w *Workspace) NoLongerIgnored(ctx context.Context, done Restoration) []string {
	restored := Paths(done.Changes)
	if !slices.ContainsFunc(restored, isIgnoreFile) {
		return nil
	}
	// If the files cannot be scanned, then nothing can be shown to the evaluator either.
	now, _ := w.Scan(ctx)
	slices.Sort(restored)
	return Paths(slices.DeleteFunc(Compare(done.Before.Files, now.Files), func(c Change) bool {
		_, isRestored := slices.BinarySearch(restored, c.Path)
		return isRestored || c.Kind() != Added
	}))
}
