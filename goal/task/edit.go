package task

import (
	"cmp"
	"slices"
	"strings"
)

// This file changes the plan.

// noDependencies, alone in a patch's DependsOn, clears a task's dependencies.
const noDependencies = "none"

// A Patch adds a task or updates one. In an update, an empty field keeps its value.
type Patch struct {
	ID, Title     string
	DependsOn     []string
	Check, Review string
	Optional      *bool
}

// An Edit adds, updates and removes tasks. Tasks holds the whole spec of each task that is added or updated.
type Edit struct {
	Tasks   []Spec
	Removed []string
}

// EditFor returns the edit that applies the given patches, and removes the tasks with the given IDs.
func (g *Graph) EditFor(patches []Patch, remove []string) Edit {
	edit := Edit{Removed: remove}
	for _, patch := range patches {
		old, _ := g.Lookup(patch.ID)
		edit.Tasks = append(edit.Tasks, patch.applyTo(old.Spec))
	}
	return edit
}

// applyTo returns the patched spec. old is zero for a new task.
func (p Patch) applyTo(old Spec) Spec {
	spec := Spec{
		ID:        p.ID,
		Title:     cmp.Or(p.Title, old.Title),
		DependsOn: old.DependsOn,
		Check:     cmp.Or(p.Check, old.Check),
		Review:    cmp.Or(p.Review, old.Review),
		Optional:  old.Optional,
	}
	if len(p.DependsOn) == 1 && strings.EqualFold(p.DependsOn[0], noDependencies) {
		spec.DependsOn = nil
	} else if len(p.DependsOn) > 0 {
		spec.DependsOn = p.DependsOn
	}
	if p.Optional != nil {
		spec.Optional = *p.Optional
	}
	return spec
}

// specsAfter returns the specs that the graph would have after an edit.
func (g *Graph) specsAfter(e Edit) []*Spec {
	specs := g.specs()
	added := map[string]bool{}
	for i, spec := range e.Tasks {
		if at, exists := g.position[spec.ID]; exists {
			specs[at] = &e.Tasks[i]
		} else if spec.ID != "" && !added[spec.ID] {
			added[spec.ID] = true
			specs = append(specs, &e.Tasks[i])
		}
	}
	removed := e.removedSet()
	return slices.DeleteFunc(specs, func(s *Spec) bool { return removed[s.ID] })
}

func (e Edit) removedSet() map[string]bool {
	removed := make(map[string]bool, len(e.Removed))
	for _, id := range e.Removed {
		removed[id] = true
	}
	return removed
}

// Apply makes an edit, which must have passed [Graph.CheckStructure]. It opens each task again whose proof the edit has outdated.
func (g *Graph) Apply(e Edit) {
	if g.position == nil {
		g.position = map[string]int{}
	}
	before := make(map[string]Spec, len(e.Tasks))
	for _, spec := range e.Tasks {
		if old, exists := g.Lookup(spec.ID); exists {
			before[spec.ID] = old.Spec
		} else {
			g.position[spec.ID] = len(g.tasks)
			g.tasks = append(g.tasks, Task{})
		}
		g.at(spec.ID).Spec = spec
	}
	g.remove(e.removedSet())
	// Opening one task again can make another's new dependency unfinished.
	for again := true; again; {
		again = false
		for _, spec := range e.Tasks {
			if t := g.at(spec.ID); g.isOutdated(*t, before[spec.ID]) {
				*t = Task{Spec: t.Spec}
				again = true
			}
		}
	}
}

func (g *Graph) remove(isRemoved map[string]bool) {
	if len(isRemoved) == 0 {
		return
	}
	g.tasks = slices.DeleteFunc(g.tasks, func(t Task) bool { return isRemoved[t.ID] })
	clear(g.position)
	for i, t := range g.tasks {
		g.position[t.ID] = i
	}
}

// isOutdated reports whether the state of t no longer holds, now that its spec has been updated from old.
func (g *Graph) isOutdated(t Task, old Spec) bool {
	switch t.mark {
	case Done:
		isNewAndUnfinished := func(id string) bool { return g.isUnfinished(id) && !slices.Contains(old.DependsOn, id) }
		return !t.HasSameContract(old) || slices.ContainsFunc(t.DependsOn, isNewAndUnfinished)
	case Failed, Blocked:
		return !t.HasSameContract(old) || !slices.Equal(t.DependsOn, old.DependsOn)
	default:
		return false
	}
}
