package goal

import (
	"cmp"
	"slices"
	"strings"
	"time"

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
	if err := g.mustBeAtWork(); err != nil {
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
	Tasks   []Spec
	Removed []string
}

func (e Planned) check(g *Goal) error {
	if err := g.mustBeAtWork(); err != nil {
		return err
	}
	if len(e.Tasks)+len(e.Removed) == 0 {
		return Refusal("plan needs tasks to add or update, or ids to remove.")
	}
	if len(e.Tasks) > maxTasks {
		return tooManyTasks(len(e.Tasks))
	}
	proposed := e.over(g)
	if len(proposed) > maxTasks {
		return tooManyTasks(len(proposed))
	}
	faults := slices.Concat(e.ownFaults(g), graph.Faults(nodes(proposed)), optionalFaults(proposed))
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
	return refuse("The plan would hold %d tasks; the limit is %s.", n, text.Grouped(maxTasks))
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
		} else {
			g.position[spec.ID] = len(g.Tasks)
			g.Tasks = append(g.Tasks, Task{rulings: e.inheritedRulings(g, spec)})
		}
		task := g.task(spec.ID)
		if !task.sameContract(spec) {
			task.doneIn = nil
		}
		task.Spec = spec
	}
	e.removeTasks(g)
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

// inheritedRulings returns the rulings on a removed task with the same review as
// spec, because planning a task anew must not buy its review more tries.
func (e Planned) inheritedRulings(g *Goal, spec Spec) rulingHistory {
	for _, id := range slices.Backward(e.Removed) {
		if removed := g.task(id); removed.Review == spec.Review {
			return removed.rulings
		}
	}
	return g.removedRulings[spec.Review]
}

func (e Planned) removeTasks(g *Goal) {
	if len(e.Removed) == 0 {
		return
	}
	for _, id := range slices.Sorted(slices.Values(e.Removed)) {
		task := g.task(id)
		g.removedRulings[task.Review] = task.rulings
	}
	removed := e.removedSet()
	g.Tasks = slices.DeleteFunc(g.Tasks, func(t Task) bool { return removed[t.ID] })
	clear(g.position)
	for i, task := range g.Tasks {
		g.position[task.ID] = i
	}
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
