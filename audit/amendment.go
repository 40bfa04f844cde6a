package audit

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"

	"pi-goal/goal"
	"pi-goal/internal/checklist"
	"pi-goal/internal/workspace"
)

// This file reads a goal's plans again, after they or the objective have changed.

// visibleFiles returns the current files, without those that the evaluator may not see, and the new path of each moved plan.
func visibleFiles(ctx context.Context, w Workspace, g *goal.Goal) (_ workspace.Snapshot, moved map[string]string) {
	a := &Auditor{Goal: g, Workspace: w}
	changes := a.compare(ctx, a.scanFiles(ctx))
	return workspace.Snapshot{Files: changes.now.Without(changes.isPrivate)}, changes.movedPlans(ctx)
}

// ChecklistAfterRewording returns the plan items for a new objective of g.
// A plan that both objectives name keeps its items and is not read again, because the worker may have changed the file.
func ChecklistAfterRewording(ctx context.Context, w Workspace, g *goal.Goal, objective string) Checklist {
	now, moved := visibleFiles(ctx, w, g)
	candidates := slices.Clone(now.Files)
	for _, item := range g.Items {
		candidates = append(candidates, workspace.File{Path: item.File})
	}
	named := mentionsAmong(w, objective, candidates)
	kept := slices.DeleteFunc(slices.Clone(g.Items), func(item goal.Item) bool {
		return !slices.ContainsFunc(named, func(m mention) bool { return m.covers(item.File) || m.covers(moved[item.File]) })
	})
	list := ReadChecklist(w, objective, now)
	added := slices.DeleteFunc(list.Items, func(item goal.Item) bool {
		return slices.ContainsFunc(kept, func(old goal.Item) bool { return item.File == old.File || item.File == moved[old.File] })
	})
	list.Items = slices.Concat(kept, added)
	return list
}

func hasItemOf(items []goal.Item, file string) bool {
	return slices.ContainsFunc(items, func(item goal.Item) bool { return item.File == file })
}

// ChangedPlans describes how a goal's plans differ from the versions that the user agreed to.
// Ticking a box or moving a plan does not count as a change.
type ChangedPlans struct {
	// Checklist is what the plans ask for now.
	Checklist
	Changes []checklist.Change
}

// CompareWithAgreedPlans reads the plans of g as they are now, and compares them with the agreed versions.
// A new document in a named folder counts as a plan only if isUsers returns true for it, so that the worker's notes do not
// become requirements.
func CompareWithAgreedPlans(ctx context.Context, w Workspace, g *goal.Goal, isUsers func(path string) bool) ChangedPlans {
	mayNamePlan := slices.ContainsFunc(mentions(w, g.Objective), func(m mention) bool { return m.isSpec || m.mayBeFolder })
	if !mayNamePlan && len(g.Items) == 0 {
		// Most goals have no plan. Returning early saves each resume a scan and the loading of three baselines.
		return ChangedPlans{}
	}
	agreed, err := w.Load(ctx, g.AgreedPlans())
	if err != nil {
		// The next audit will report that the baseline is lost.
		return ChangedPlans{}
	}
	start, _ := w.Load(ctx, g.Timeline.Start().Kept)
	now, moved := visibleFiles(ctx, w, g)
	newPaths := slices.Collect(maps.Values(moved))
	now.Files = now.Without(func(file workspace.File) bool {
		isNew := !start.Holds(file.Path) && !hasItemOf(g.Items, file.Path) && !slices.Contains(newPaths, file.Path)
		return isNew && !isUsers(file.Path)
	})
	var found ChangedPlans
	for _, m := range mentionsOf(w, g, workspace.Snapshot{Files: slices.Concat(now.Files, agreed.Files)}) {
		if slices.Contains(newPaths, m.path) {
			// A moved plan is listed under its old path too, and is read there.
			continue
		}
		agreedPath := m.path
		m.path = cmp.Or(moved[m.path], m.path)
		file, _ := agreed.Find(agreedPath)
		before := keptContent(ctx, w, file)
		isNewPlan := !file.Exists() && !m.hasItems
		wasDone := doneWhenAgreed(g.Items, agreedPath, before)
		// A box that was ticked after the user agreed is only the worker's claim, so its item remains a requirement.
		found.add(w, m, now, func(ticked goal.Item) bool { return isNewPlan || wasDone(ticked) })
		if !isComparable(w, m, agreed, now) || workspace.PlaceholderReason(before) != "" {
			continue
		}
		// A plan that was deleted reads as empty, so all of its lines count as removed.
		after, _ := readStart(m.absolute(w), int64(len(before))+checklist.MaxSize)
		if change, differs := checklist.Compare(agreedPath, before, after); differs {
			change.Path = m.path
			change.IsIgnored = agreed.IsPinned(m.path)
			found.Changes = append(found.Changes, change)
		}
	}
	return found
}

// isComparable reports whether m names a plan that exists in the workspace, or a deleted one that had items.
func isComparable(w Workspace, m mention, agreed workspace.Baseline, now workspace.Snapshot) bool {
	isNamedAndIgnored := m.explicit && agreed.IsPinned(m.path)
	isThere := now.Holds(m.path) || isNamedAndIgnored
	isPlan := m.hasItems || (m.isSpec && isThere)
	return isPlan && !m.isOutside() && !w.IsFolder(m.path)
}

// doneWhenAgreed returns a function that reports whether an item was done in the agreed version of a file, and is not required.
// Headings are compared only between items with the same text, so that renaming a heading does not reopen the items under it.
func doneWhenAgreed(required []goal.Item, file string, agreed []byte) func(goal.Item) bool {
	plan, _ := checklist.Read(file, agreed)
	doneUnder := map[string][]string{}
	for _, item := range plan.Items {
		if item.Done {
			doneUnder[item.Text] = append(doneUnder[item.Text], item.Heading)
		}
	}
	return func(item goal.Item) bool {
		for _, other := range required {
			if other.File != file || other.Text != item.Text {
				continue
			}
			// An older session has only the nearest heading of an item.
			if strings.HasSuffix(item.Heading, other.Heading) || !slices.Contains(doneUnder[item.Text], item.Heading) {
				return false
			}
		}
		return len(doneUnder[item.Text]) > 0
	}
}
