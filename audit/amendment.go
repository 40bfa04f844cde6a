package audit

import (
	"context"
	"slices"

	"pi-goal/goal"
	"pi-goal/internal/checklist"
	"pi-goal/internal/text"
	"pi-goal/internal/workspace"
)

// This file reads a goal's plans again, after they or the objective have changed.

// visibleFiles returns the current files, without those that the evaluator may not see.
func visibleFiles(ctx context.Context, w Workspace, g *goal.Goal) workspace.Snapshot {
	a := &Auditor{Goal: g, Workspace: w}
	changes := a.compare(ctx, a.scanFiles(ctx))
	return workspace.Snapshot{Files: slices.DeleteFunc(slices.Clone(changes.now.Files), changes.isPrivate)}
}

// ChecklistAfterRewording returns the plan items for a new objective of g.
// A plan that both objectives name keeps its items and is not read again, because the worker may have changed the file.
func ChecklistAfterRewording(ctx context.Context, w Workspace, g *goal.Goal, objective string) Checklist {
	now := visibleFiles(ctx, w, g)
	candidates := slices.Clone(now.Files)
	for _, item := range g.Items {
		candidates = append(candidates, workspace.File{Path: item.File})
	}
	named := mentionsAmong(w, objective, candidates)
	kept := slices.DeleteFunc(slices.Clone(g.Items), func(item goal.Item) bool {
		return !slices.ContainsFunc(named, func(m mention) bool { return m.covers(item.File) })
	})
	list := ReadChecklist(w, objective, now)
	added := slices.DeleteFunc(list.Items, func(item goal.Item) bool { return hasItemOf(kept, item.File) })
	list.Items = slices.Concat(kept, added)
	return list
}

func hasItemOf(items []goal.Item, file string) bool {
	return slices.ContainsFunc(items, func(item goal.Item) bool { return item.File == file })
}

// ChangedPlans describes how a goal's plans differ from the versions that the user agreed to.
// Ticking a box does not count as a change.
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
	now := visibleFiles(ctx, w, g)
	now.Files = slices.DeleteFunc(now.Files, func(file workspace.File) bool {
		isNew := !start.Holds(file.Path) && !hasItemOf(g.Items, file.Path)
		return isNew && !isUsers(file.Path)
	})
	var found ChangedPlans
	wasDone := map[goal.Item]bool{}
	for _, m := range plansOf(w, g, agreed, now) {
		file, _ := agreed.Find(m.path)
		before := keptContent(ctx, w, file)
		for _, item := range doneIn(m.path, before) {
			wasDone[item] = true
		}
		// A plan that was deleted reads as empty, so all of its lines count as removed.
		after, _ := readStart(m.absolute(w), int64(len(before))+checklist.MaxSize)
		if change, differs := checklist.Compare(m.path, before, after); differs && workspace.PlaceholderReason(before) == "" {
			change.IsIgnored = agreed.IsPinned(m.path)
			found.Changes = append(found.Changes, change)
		}
	}
	for _, item := range g.Items {
		delete(wasDone, goal.Item{File: item.File, Text: item.Text})
	}
	// A box that was ticked after the user agreed is only the worker's claim, so its item remains a requirement.
	found.Checklist = readChecklist(w, g.Objective, now, func(ticked goal.Item) bool {
		isOfNewPlan := !agreed.Holds(ticked.File) && !hasItemOf(g.Items, ticked.File)
		return isOfNewPlan || wasDone[goal.Item{File: ticked.File, Text: ticked.Text}]
	})
	return found
}

// plansOf lists the plans of g that exist in the workspace, and the deleted ones that had items.
func plansOf(w Workspace, g *goal.Goal, agreed workspace.Baseline, now workspace.Snapshot) []mention {
	candidates := workspace.Snapshot{Files: slices.Concat(now.Files, agreed.Files)}
	return slices.DeleteFunc(mentionsOf(w, g, candidates), func(m mention) bool {
		isNamedAndIgnored := m.explicit && agreed.IsPinned(m.path)
		isThere := now.Holds(m.path) || isNamedAndIgnored
		isPlan := hasItemOf(g.Items, m.path) || (m.isSpec && isThere)
		return !isPlan || m.isOutside() || w.IsFolder(m.path)
	})
}

// doneIn lists the ticked items of a file, without their headings.
func doneIn(file string, content []byte) []goal.Item {
	var done []goal.Item
	boxes, _ := boxesOf(content)
	for _, box := range boxes {
		if box.Done {
			done = append(done, goal.Item{File: file, Text: text.Line(box.Text, maxItem)})
		}
	}
	return done
}
