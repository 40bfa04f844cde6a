package goal

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"
	"unicode"

	"pi-goal/internal/graph"
	"pi-goal/internal/text"
)

// noDependencies, alone in a draft's DependsOn, clears a task's dependencies.
const noDependencies = "none"

// A Draft adds a task or updates one. In an update an empty field keeps its value.
type Draft struct {
	ID, Title     string
	DependsOn     []string
	Check, Review string
	Optional      *bool
}

// Plan adds, updates and removes tasks, all or nothing.
type Plan struct {
	Tasks  []Draft
	Remove []string
}

func (c Plan) decide(g *Goal) (Event, error) {
	if err := g.mustBeActive(); err != nil {
		return nil, err
	}
	event := Planned{Removed: c.Remove}
	for _, draft := range c.Tasks {
		var old Spec
		if i, ok := g.position[draft.ID]; ok {
			old = g.Tasks[i].Spec
		}
		event.Tasks = append(event.Tasks, draft.over(old))
	}
	return event, nil
}

// over returns the spec that results from laying d over old, which is zero for a new task.
func (d Draft) over(old Spec) Spec {
	spec := Spec{
		ID: d.ID, Title: cmp.Or(d.Title, old.Title), DependsOn: old.DependsOn,
		Check: cmp.Or(d.Check, old.Check), Review: cmp.Or(d.Review, old.Review), Optional: old.Optional,
	}
	if len(d.DependsOn) == 1 && strings.EqualFold(d.DependsOn[0], noDependencies) {
		spec.DependsOn = nil
	} else if len(d.DependsOn) > 0 {
		spec.DependsOn = d.DependsOn
	}
	if d.Optional != nil {
		spec.Optional = *d.Optional
	}
	return spec
}

// Planned holds the added and updated tasks, and only those.
type Planned struct {
	Tasks   []Spec   `json:"tasks,omitempty"`
	Removed []string `json:"removed,omitempty"`
}

func (e Planned) check(g *Goal) error {
	if err := g.mustBeActive(); err != nil {
		return err
	}
	if len(e.Tasks)+len(e.Removed) == 0 {
		return Refusal("plan needs tasks to add or update, or ids to remove.")
	}
	if len(e.Tasks) > maxTasks {
		return tooManyTasks(len(e.Tasks))
	}
	faults := e.ownFaults(g)
	if e.reshapes(g) {
		proposed, count := e.affected(g)
		if count > maxTasks {
			return tooManyTasks(count)
		}
		faults = slices.Concat(faults, graph.Faults(nodes(proposed)), optionalFaults(proposed))
	}
	if len(faults) == 0 {
		return nil
	}
	const maxFaults, maxFaultLength = 100, 1000
	for i, fault := range faults {
		faults[i] = text.Head(fault, maxFaultLength)
	}
	return refuse("The plan was refused and nothing changed. Fix these and send it again:\n- %s", text.List(faults, "\n- ", maxFaults))
}

func tooManyTasks(n int) error {
	return refuse("The plan would hold %d tasks; the limit is %s.", n, grouped(maxTasks))
}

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

// reshapes reports whether the graph must be validated again. Skipping that
// for a new title or contract keeps the replay of a long session linear.
func (e Planned) reshapes(g *Goal) bool {
	return len(e.Removed) > 0 || slices.ContainsFunc(e.Tasks, func(spec Spec) bool {
		i, ok := g.position[spec.ID]
		return !ok || g.Tasks[i].Optional != spec.Optional || !slices.Equal(g.Tasks[i].DependsOn, spec.DependsOn)
	})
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

// over returns the specs that g would have after e.
func (e Planned) over(g *Goal) []*Spec {
	specs := g.specs()
	added := map[string]bool{}
	for i, spec := range e.Tasks {
		if at, ok := g.position[spec.ID]; ok {
			specs[at] = &e.Tasks[i]
		} else if spec.ID != "" && !added[spec.ID] {
			added[spec.ID] = true
			specs = append(specs, &e.Tasks[i])
		}
	}
	removed := e.removedSet()
	return slices.DeleteFunc(specs, func(s *Spec) bool { return removed[s.ID] })
}

func (e Planned) removedSet() map[string]bool {
	removed := make(map[string]bool, len(e.Removed))
	for _, id := range e.Removed {
		removed[id] = true
	}
	return removed
}

func (e Planned) apply(g *Goal, _ time.Time) {
	before := make(map[string]Spec, len(e.Tasks))
	for _, spec := range e.Tasks {
		if i, ok := g.position[spec.ID]; ok {
			before[spec.ID] = g.Tasks[i].Spec
		}
	}
	if len(e.Removed) > 0 {
		// Planning a task anew must not buy its review more tries.
		for _, id := range e.Removed {
			g.removedRulings[g.task(id).Review] = g.task(id).rulings
		}
		removed := e.removedSet()
		g.Tasks = slices.DeleteFunc(g.Tasks, func(t Task) bool { return removed[t.ID] })
		clear(g.position)
		for i, task := range g.Tasks {
			g.position[task.ID] = i
		}
	}
	for _, spec := range e.Tasks {
		if _, exists := g.position[spec.ID]; !exists {
			g.position[spec.ID] = len(g.Tasks)
			g.Tasks = append(g.Tasks, Task{rulings: g.removedRulings[spec.Review]})
		}
		g.task(spec.ID).Spec = spec
	}
	// Reopening one task can make another's new dependency unfinished.
	for again := true; again; {
		again = false
		for _, spec := range e.Tasks {
			if task := g.task(spec.ID); g.reopens(*task, before[spec.ID]) {
				task.mark = ""
				task.Note = ""
				again = true
			}
		}
	}
	g.tasksChanged()
}

// reopens reports whether an update from old undoes what became of t.
func (g *Goal) reopens(t Task, old Spec) bool {
	switch t.mark {
	case TaskDone:
		return !t.sameContract(old) ||
			slices.ContainsFunc(t.DependsOn, func(id string) bool { return g.isUnfinished(id) && !slices.Contains(old.DependsOn, id) })
	case TaskFailed, TaskBlocked:
		return !t.sameContract(old) || !slices.Equal(t.DependsOn, old.DependsOn)
	default:
		return false
	}
}
