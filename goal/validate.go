package goal

import (
	"fmt"
	"slices"
	"strings"
	"unicode"

	"pi-goal/internal/text"
)

// This file finds the faults of a plan.

// ownFaults names the faults that show without looking at the graph.
func (e Planned) ownFaults(g *Goal) []string {
	var faults []string
	listed := make(map[string]bool, len(e.Tasks))
	for i, spec := range e.Tasks {
		if spec.ID == "" {
			faults = append(faults, fmt.Sprintf("task number %d has no id", i+1))
			continue
		}
		if listed[spec.ID] {
			faults = append(faults, fmt.Sprintf("the id %s is used twice", spec.ID))
		}
		listed[spec.ID] = true
		faults = append(faults, spec.faults()...)
	}
	for _, id := range e.Removed {
		if listed[id] {
			faults = append(faults, id+" is both planned and removed")
		} else if _, ok := g.position[id]; !ok {
			faults = append(faults, fmt.Sprintf("%q cannot be removed: it does not exist", id))
		}
	}
	return faults
}

func (s Spec) faults() []string {
	var faults []string
	name := text.Head(s.ID, maxID)
	if strings.ContainsFunc(s.ID, func(r rune) bool { return unicode.IsSpace(r) || !unicode.IsGraphic(r) }) {
		faults = append(faults, fmt.Sprintf("the id %q holds a space or a control character", name))
	}
	if strings.EqualFold(s.ID, noDependencies) {
		faults = append(faults, `"none" cannot be an id: in depends_on it means no dependencies`)
	}
	if s.Check == "" && s.Review == "" {
		faults = append(faults, name+" has neither a check nor a review, so nothing could prove it done")
	}
	for _, err := range []error{
		checkLength("the id", s.ID, maxID), checkLength("the title", s.Title, maxText),
		checkLength("the check", s.Check, maxText), checkLength("the review", s.Review, maxText),
	} {
		if err != nil {
			faults = append(faults, name+": "+err.Error())
		}
	}
	return faults
}

func optionalFaults(tasks []*Spec) []string {
	optional := map[string]bool{}
	for _, task := range tasks {
		if task.Optional {
			optional[task.ID] = true
		}
	}
	var faults []string
	for _, task := range tasks {
		for _, id := range task.DependsOn {
			if !task.Optional && optional[id] {
				faults = append(faults, fmt.Sprintf("%s is required but depends on %s, which is optional", task.ID, id))
			}
		}
	}
	return faults
}

// needsValidation reports whether the graph must be validated again. Sparing
// that where an edit plainly keeps it valid keeps the replay of a long session linear.
func (e Planned) needsValidation(g *Goal) bool {
	if len(e.Removed) > 0 {
		return true
	}
	var rewired []Spec
	for _, spec := range e.Tasks {
		i, exists := g.position[spec.ID]
		if !exists || g.Tasks[i].Optional != spec.Optional {
			return true
		}
		if !slices.Equal(g.Tasks[i].DependsOn, spec.DependsOn) {
			rewired = append(rewired, spec)
		}
	}
	if slices.ContainsFunc(rewired, g.hasUnfitDependency) {
		return true
	}
	// Where every task depends only on earlier ones, there is no cycle.
	if g.forwardEdges == 0 && g.countForwardEdges(rewired...) == 0 {
		return false
	}
	// Several new edges can close a cycle together, which a search of the old graph would miss.
	return len(rewired) > 1 || slices.ContainsFunc(rewired, g.closesCycle)
}

func (g *Goal) hasUnfitDependency(spec Spec) bool {
	listed := map[string]bool{spec.ID: true}
	for _, id := range spec.DependsOn {
		i, exists := g.position[id]
		if !exists || listed[id] || (g.Tasks[i].Optional && !spec.Optional) {
			return true
		}
		listed[id] = true
	}
	return false
}

func (g *Goal) countForwardEdges(specs ...Spec) int {
	count := 0
	for _, spec := range specs {
		for _, id := range spec.DependsOn {
			if g.position[id] > g.position[spec.ID] {
				count++
			}
		}
	}
	return count
}

// closesCycle reports whether one of spec's dependencies depends on spec's task in turn.
func (g *Goal) closesCycle(spec Spec) bool {
	visited := make([]bool, len(g.Tasks))
	waiting := slices.Clone(spec.DependsOn)
	for len(waiting) > 0 {
		id := waiting[len(waiting)-1]
		waiting = waiting[:len(waiting)-1]
		if id == spec.ID {
			return true
		}
		if i := g.position[id]; !visited[i] {
			visited[i] = true
			waiting = append(waiting, g.Tasks[i].DependsOn...)
		}
	}
	return false
}

// onlyAdds reports whether e leaves every existing task alone.
func (e Planned) onlyAdds(g *Goal) bool {
	return len(e.Removed) == 0 && !slices.ContainsFunc(e.Tasks, func(spec Spec) bool {
		_, exists := g.position[spec.ID]
		return exists
	})
}

// affected returns the part of the proposed graph where a fault could lie, and
// the size of the whole. No old task depends on a new one, so where e only adds,
// that part is the new tasks and, without their own edges, the old ones they name.
func (e Planned) affected(g *Goal) (tasks []*Spec, count int) {
	if !e.onlyAdds(g) {
		tasks = e.over(g)
		return tasks, len(tasks)
	}
	tasks = e.over(new(Goal))
	count = len(g.Tasks) + len(tasks)
	named := map[string]bool{}
	for _, spec := range e.Tasks {
		for _, id := range spec.DependsOn {
			if i, old := g.position[id]; old && !named[id] {
				named[id] = true
				tasks = append(tasks, &Spec{ID: id, Optional: g.Tasks[i].Optional})
			}
		}
	}
	return tasks, count
}
