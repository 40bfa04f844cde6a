package task

import (
	"maps"
	"slices"

	"pi-goal/internal/graph"
	"pi-goal/internal/refusal"
	"pi-goal/internal/text"
)

// A Graph holds the tasks of one goal. Every dependency names one of them, and there is no cycle. The zero value is an empty plan.
type Graph struct {
	tasks    []Task         // in the order in which they were planned
	position map[string]int // of each task in tasks, by ID
	// failed holds the required contracts that have failed, and have not passed since.
	failed []Spec
}

// maxListed is how many tasks a refusal names.
const maxListed = 20

// Clone returns a copy that later changes leave alone.
func (g *Graph) Clone() Graph {
	return Graph{tasks: slices.Clone(g.tasks), position: maps.Clone(g.position), failed: slices.Clone(g.failed)}
}

// All lists the tasks in the order in which they were planned. The caller must not change the list.
func (g *Graph) All() []Task { return g.tasks }

// Len counts the tasks.
func (g *Graph) Len() int { return len(g.tasks) }

// Lookup returns the task with the given ID.
func (g *Graph) Lookup(id string) (t Task, exists bool) {
	if i, exists := g.position[id]; exists {
		return g.tasks[i], true
	}
	return Task{}, false
}

// Find is [Graph.Lookup] with a refusal for the worker if there is no such task.
func (g *Graph) Find(id string) (Task, error) {
	if t, exists := g.Lookup(id); exists {
		return t, nil
	}
	if len(g.tasks) == 0 {
		return Task{}, refusal.Errorf("There is no task %q: the plan is empty. Add tasks with plan, or call audit when the work is finished.", text.Head(id, maxID))
	}
	return Task{}, refusal.Errorf("There is no task %q. The tasks are %s.", text.Head(id, maxID), text.List(IDs(g.tasks), ", ", maxListed))
}

// FindUnfinished is [Graph.Find] for a task that is not done.
func (g *Graph) FindUnfinished(id string) (Task, error) {
	t, err := g.Find(id)
	if err == nil && t.IsDone() {
		err = refusal.Errorf("%s is already done. Changing its check or review with plan reopens it.", id)
	}
	return t, err
}

// FindWorkable is [Graph.FindUnfinished] for a task whose dependencies are done.
func (g *Graph) FindWorkable(id string) (Task, error) {
	t, err := g.FindUnfinished(id)
	if err != nil {
		return Task{}, err
	}
	if waits := g.WaitsFor(t); len(waits) > 0 {
		return Task{}, refusal.Errorf("%s waits for %s. Finish that first.", id, text.List(waits, ", ", maxListed))
	}
	return t, nil
}

// at returns a pointer through which a task can be changed. The task must exist.
func (g *Graph) at(id string) *Task { return &g.tasks[g.position[id]] }

// StateOf returns the state of one of the graph's tasks.
func (g *Graph) StateOf(t Task) State {
	switch {
	case t.mark != "" && t.mark != Active:
		return t.mark
	case slices.ContainsFunc(t.DependsOn, g.isUnfinished):
		return Pending
	case t.mark == Active:
		return Active
	}
	return Ready
}

func (g *Graph) isUnfinished(id string) bool { return !g.at(id).IsDone() }

// WaitsFor lists the dependencies of t that are not done.
func (g *Graph) WaitsFor(t Task) []string {
	return slices.DeleteFunc(slices.Clone(t.DependsOn), func(id string) bool { return !g.isUnfinished(id) })
}

func (g *Graph) filter(keep func(Task) bool) []Task {
	var tasks []Task
	for _, t := range g.tasks {
		if keep(t) {
			tasks = append(tasks, t)
		}
	}
	return tasks
}

// InState lists the tasks that are in any of the given states.
func (g *Graph) InState(states ...State) []Task {
	return g.filter(func(t Task) bool { return slices.Contains(states, g.StateOf(t)) })
}

// Open lists the required tasks that are not done.
func (g *Graph) Open() []Task { return g.filter(Task.isOpen) }

// HasOpen reports whether [Graph.Open] would list any task.
func (g *Graph) HasOpen() bool { return slices.ContainsFunc(g.tasks, Task.isOpen) }

// ProvenBy lists the done required tasks whose check is command.
func (g *Graph) ProvenBy(command string) []Task {
	return g.filter(func(t Task) bool { return t.Check == command && t.isDoneAndRequired() })
}

// PassedChecks lists the check of each done required task. Several tasks may have the same one.
func (g *Graph) PassedChecks() []string {
	var commands []string
	for _, t := range g.tasks {
		if t.isDoneAndRequired() && t.Check != "" {
			commands = append(commands, t.Check)
		}
	}
	return commands
}

// Current returns the task that the worker is on, or else the one to take next. A required task comes before an optional one.
func (g *Graph) Current() (next Task, found bool) {
	for _, t := range g.tasks {
		state := g.StateOf(t)
		if state == Active {
			return t, true
		}
		isMoreUrgent := next.Optional && !t.Optional
		if state == Ready && (!found || isMoreUrgent) {
			next = t
			found = true
		}
	}
	return next, found
}

// Deadlock lists the required tasks that are failed or blocked, if no required task is ready or active.
func (g *Graph) Deadlock() []Task {
	var stuck []Task
	for _, t := range g.tasks {
		if !t.isOpen() {
			continue
		}
		switch g.StateOf(t) {
		case Ready, Active:
			return nil
		case Blocked, Failed:
			stuck = append(stuck, t)
		case Pending, Done:
		}
	}
	return stuck
}

// InDependencyOrder lists the tasks, each after those that it depends on.
func (g *Graph) InDependencyOrder() []Task {
	ordered := make([]Task, 0, len(g.tasks))
	for _, i := range graph.Order(nodes(g.specs())) {
		ordered = append(ordered, g.tasks[i])
	}
	return ordered
}

func (g *Graph) specs() []*Spec {
	specs := make([]*Spec, len(g.tasks))
	for i := range g.tasks {
		specs[i] = &g.tasks[i].Spec
	}
	return specs
}

func nodes(specs []*Spec) []graph.Node {
	all := make([]graph.Node, len(specs))
	for i, spec := range specs {
		all[i] = graph.Node{ID: spec.ID, Needs: spec.DependsOn}
	}
	return all
}

// Summarize says how the first few of the given tasks stand now.
func (g *Graph) Summarize(tasks []Task) text.Shortened[Summary] {
	const maxSummarized, maxNote = 10, 200
	all := text.Shortened[Summary]{Count: len(tasks)}
	for _, t := range tasks[:min(len(tasks), maxSummarized)] {
		all.First = append(all.First, Summary{ID: t.ID, State: g.StateOf(t), Note: text.Line(t.Note, maxNote)})
	}
	return all
}

// Mark gives a task a state other than Pending or Ready. The task must exist.
func (g *Graph) Mark(id string, state State) { g.at(id).mark = state }

// SetNote replaces the worker's note on a task, which must exist.
func (g *Graph) SetNote(id, note string) { g.at(id).Note = note }

// Reopen makes a task pending or ready again, and keeps its note. The task must exist.
func (g *Graph) Reopen(id string) { g.at(id).mark = "" }
