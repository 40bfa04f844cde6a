package audit

import (
	"context"
	"slices"

	"pi-goal/goal"
	"pi-goal/goal/suites"
	"pi-goal/internal/project"
	"pi-goal/internal/workspace"
)

// This file decides which of an earlier goal's broken tests and unproven changes carry over to a new goal.

// Inherit returns the part of an earlier goal's leftovers that applies to a new goal. now holds the current files, and base is
// the new goal's baseline.
// The caller must have stored both.
// Unproven work carries over only while at least one of its changes that a test could notice has not been reverted.
func Inherit(ctx context.Context, files Workspace, left suites.Leftovers, base, now workspace.Baseline) suites.Leftovers {
	work := left.Work
	if !work.Exists() {
		return left
	}
	before, errBefore := files.Load(ctx, work.Before)
	after, errAfter := files.Load(ctx, work.After)
	work.IsAsLeft = errAfter == nil && len(noticeableChanges(after, now)) == 0
	if !work.IsAsLeft {
		work.Runs = nil
	}
	if work.IsCutOff || errAfter != nil {
		// It is not known where the earlier work ended, so every change up to now counts as part of it.
		after = now
		work.After = now.ID
		work.IsAsLeft = true
		work.IsCutOff = false
	}
	changes := noticeableChanges(before, after)
	holdsWork := func(state workspace.Baseline) bool {
		return errBefore != nil || slices.ContainsFunc(changes, func(change workspace.Change) bool {
			file, _ := state.Find(change.Path)
			return file != change.Old
		})
	}
	work.IsInBaseline = holdsWork(base)
	if !work.IsInBaseline && !holdsWork(now) {
		work = suites.UnprovenWork{}
	}
	left.Work = work
	return left
}

// noticeableChanges lists the changes that a test could notice. A file of an unknown kind may be a setting or a template, so it counts.
func noticeableChanges(from, to workspace.Baseline) []workspace.Change {
	return slices.DeleteFunc(workspace.Compare(from.Unpinned(), to.Unpinned()), func(change workspace.Change) bool {
		name := change.Path
		isInert := project.IsProse(name) || project.IsDiary(name) || project.IsLitter(name) || goal.IsLog(name)
		return isInert && !project.AffectsTests(name)
	})
}
