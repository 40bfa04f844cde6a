package store

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	"pi-goal/internal/hashes"
	"pi-goal/internal/workspace"
)

// A RestorePlan is a restore that is ready to begin: all that it will overwrite or remove is in the store.
type RestorePlan struct {
	// Before is the workspace as it was found. Restoring it undoes the restore.
	Before workspace.Baseline
	// Changes lead from Before to the checkpoint.
	Changes []workspace.Change
	// Left describes each file that differs and will not be touched.
	Left []string
	// LeftPaths lists the files that Left describes.
	LeftPaths []string
	// NestedHeadMoved says that the restore changes files of a nested repository whose HEAD has moved since the checkpoint.
	NestedHeadMoved bool

	permissions workspace.Permissions // as they were at the checkpoint
}

// PlanRestore keeps the files as they are, and works out how to put back the kept commit id. It changes no file.
func (s *Store) PlanRestore(ctx context.Context, id hashes.Kept) (RestorePlan, error) {
	target, err := s.loadAsStored(ctx, id)
	if err != nil {
		return RestorePlan{}, errors.New("that checkpoint is no longer in pi-goal's cache")
	}
	plan := RestorePlan{permissions: target.Permissions}
	if plan.Before, err = s.Keep(ctx, nil); err != nil {
		return RestorePlan{}, fmt.Errorf("the files cannot first be kept: %w", err)
	}
	since, err := s.changesFrom(ctx, target, plan.Before.Files)
	if err != nil {
		return RestorePlan{}, err
	}
	since = append(since, withOtherPermissions(target.WithoutPins(), plan.Before)...)
	reasons, err := s.reasonsToLeave(ctx, since)
	err = cmp.Or(err, s.leaveIgnored(ctx, target, since, reasons))
	for _, change := range since {
		if why := reasons[change.Path]; why != "" {
			plan.Left = append(plan.Left, change.Path+" ("+why+")")
			plan.LeftPaths = append(plan.LeftPaths, change.Path)
		} else {
			plan.Changes = append(plan.Changes, workspace.Change{Path: change.Path, Old: change.New, New: change.Old})
		}
	}
	for dir, commit := range plan.Before.Nested {
		kept := cmp.Or(target.Nested[dir], target.Absent[dir])
		isChanged := slices.ContainsFunc(plan.Changes, func(c workspace.Change) bool { return workspace.Under(c.Path, dir) })
		if isChanged && kept != commit {
			plan.NestedHeadMoved = true
		}
	}
	return plan, err
}

// Only narrows the restore to the files at or under the given paths.
func (r RestorePlan) Only(paths []string) RestorePlan {
	paths = r.withOtherSpellings(paths)
	r.Changes = slices.DeleteFunc(slices.Clone(r.Changes), func(c workspace.Change) bool { return !workspace.UnderAny(c.Path, paths) })
	var left, leftPaths []string
	for i, path := range r.LeftPaths {
		if workspace.UnderAny(path, paths) {
			left = append(left, r.Left[i])
			leftPaths = append(leftPaths, path)
		}
	}
	r.Left = left
	r.LeftPaths = leftPaths
	return r
}

// Without drops the matching changes from the restore, and returns their paths.
// If a file was renamed to another letter case, both names are dropped together. Otherwise the restore could remove it and not bring it back.
func (r RestorePlan) Without(matches func(workspace.Change) bool) (rest RestorePlan, paths []string) {
	identity := func(change workspace.Change) string {
		if change.Kind() == workspace.Changed {
			return "changed " + change.Path
		}
		return "renamed " + strings.ToLower(change.Path)
	}
	isLeft := map[string]bool{}
	for _, change := range r.Changes {
		if matches(change) {
			isLeft[identity(change)] = true
		}
	}
	rest = r
	rest.Changes = nil
	for _, change := range r.Changes {
		if isLeft[identity(change)] {
			paths = append(paths, change.Path)
		} else {
			rest.Changes = append(rest.Changes, change)
		}
	}
	return rest, paths
}

// withOtherPermissions lists the files that differ only in their permissions.
func withOtherPermissions(before, after workspace.Baseline) []workspace.Change {
	var changes []workspace.Change
	for _, file := range before.Files {
		kept := before.Permissions.Of(file)
		current, _ := after.Find(file.Path)
		if current == file && kept != 0 && kept != after.Permissions.Of(file) {
			changes = append(changes, workspace.Change{Path: file.Path, Old: file, New: file})
		}
	}
	return changes
}

// reasonsToLeave says, by path, why a file that has changed since the checkpoint must not be touched.
func (s *Store) reasonsToLeave(ctx context.Context, since []workspace.Change) (map[string]string, error) {
	reasons := map[string]string{}
	isVolatile := s.IsVolatile()
	whyInUse := s.inUseReasons(ctx)
	for _, change := range since {
		switch inUse := whyInUse(change.Path); {
		case isVolatile(change.Path):
			reasons[change.Path] = "it changes by itself"
		case s.isLiveDatabase(change.Path):
			reasons[change.Path] = "it belongs to a database that seems to be in use"
		case inUse != "":
			reasons[change.Path] = inUse
		case change.IsPrivateAddition():
			reasons[change.Path] = "it is a moved or copied ignored file"
		}
	}
	versions := versionsOf(since)
	return reasons, s.ReadKept(ctx, versions, func(i int, content []byte) error {
		if why := workspace.PlaceholderReason(content); why != "" {
			reasons[versions[i].Path] = why
		}
		return nil
	})
}

// leaveIgnored adds to reasons the files that have become ignored since the checkpoint, because the store has no copy of their present content.
// It also adds each changed .gitignore that hides a new file. That file may be private, and the evaluator can read whatever is not ignored.
func (s *Store) leaveIgnored(ctx context.Context, target workspace.Baseline, since []workspace.Change, reasons map[string]string) error {
	ignoreFiles := slices.DeleteFunc(workspace.Paths(since), func(name string) bool { return !workspace.IsIgnoreFile(name) })
	if len(ignoreFiles) == 0 {
		return nil
	}
	hidden, err := s.Hidden(ctx, target, func(string) bool { return true })
	// A tool's cache often has a .gitignore that hides its whole folder, and no restore touches that.
	var selfIgnored []string
	for _, name := range hidden {
		if workspace.IsIgnoreFile(name) && path.Dir(name) != "." {
			selfIgnored = append(selfIgnored, path.Dir(name))
		}
	}
	for _, name := range hidden {
		if target.Holds(name) {
			reasons[name] = "it is ignored now"
			continue
		}
		for _, rules := range ignoreFiles {
			if workspace.Under(name, path.Dir(rules)) && !workspace.UnderAny(name, selfIgnored) {
				reasons[rules] = cmp.Or(reasons[rules], "without it, "+name+" would no longer be ignored")
			}
		}
	}
	return err
}
