package goal

import (
	"slices"
	"time"

	"pi-goal/internal/graph"
	"pi-goal/internal/text"
)

// TaskState is where a task stands.
type TaskState string

// The states of a task. Pending and ready follow from its dependencies.
const (
	TaskPending TaskState = "pending"
	TaskReady   TaskState = "ready"
	TaskActive  TaskState = "active"
	TaskBlocked TaskState = "blocked"
	TaskDone    TaskState = "done"
	TaskFailed  TaskState = "failed"
)

// A Spec is a task as planned. Check and Review are its contract.
type Spec struct {
	ID        string
	Title     string
	DependsOn []string
	Check     string
	Review    string
	Optional  bool
}

func (s Spec) sameContract(other Spec) bool {
	return s.Check == other.Check && s.Review == other.Review
}

// A Task is a Spec with what has become of it.
type Task struct {
	Spec
	Note string // the worker's latest

	mark    TaskState     // empty until the task is worked on
	rulings rulingHistory // on its review
	kept    *Checkpoint   // the files with which it was last done
	doneIn  []span        // since it was last done under its present contract; shared by clones, so never changed in place
}

// Ruling returns the evaluator's latest ruling on the task's review, if any.
func (t Task) Ruling() *Ruling { return t.rulings.last }

// Task finds a task by ID.
func (g *Goal) Task(id string) (Task, error) {
	if i, ok := g.position[id]; ok {
		return g.Tasks[i], nil
	}
	if len(g.Tasks) == 0 {
		return Task{}, refuse("There is no task %q: the plan is empty. Add tasks with plan, or call audit when the work is finished.", text.Head(id, maxID))
	}
	return Task{}, refuse("There is no task %q. The tasks are %s.", text.Head(id, maxID), text.List(IDs(g.Tasks), ", ", maxListedIDs))
}

func (g *Goal) task(id string) *Task { return &g.Tasks[g.position[id]] }

// IDs lists the IDs of tasks.
func IDs(tasks []Task) []string {
	ids := make([]string, len(tasks))
	for i, task := range tasks {
		ids[i] = task.ID
	}
	return ids
}

// StateOf returns the state of one of g's tasks.
func (g *Goal) StateOf(t Task) TaskState {
	switch {
	case t.mark != "" && t.mark != TaskActive:
		return t.mark
	case slices.ContainsFunc(t.DependsOn, g.isUnfinished):
		return TaskPending
	case t.mark == TaskActive:
		return TaskActive
	}
	return TaskReady
}

func (g *Goal) isUnfinished(id string) bool { return g.task(id).mark != TaskDone }

// WaitsFor lists t's unfinished dependencies.
func (g *Goal) WaitsFor(t Task) []string {
	return slices.DeleteFunc(slices.Clone(t.DependsOn), func(id string) bool { return !g.isUnfinished(id) })
}

func (g *Goal) filter(keep func(Task) bool) []Task {
	var tasks []Task
	for _, task := range g.Tasks {
		if keep(task) {
			tasks = append(tasks, task)
		}
	}
	return tasks
}

// InState lists the tasks in any of the given states, in plan order.
func (g *Goal) InState(states ...TaskState) []Task {
	return g.filter(func(t Task) bool { return slices.Contains(states, g.StateOf(t)) })
}

// Open lists the required tasks that are not done.
func (g *Goal) Open() []Task { return g.filter(Task.open) }

// HasOpen reports whether [Goal.Open] would list any.
func (g *Goal) HasOpen() bool { return slices.ContainsFunc(g.Tasks, Task.open) }

func (t Task) open() bool { return !t.Optional && t.mark != TaskDone }

func (t Task) isDoneAndRequired() bool { return !t.Optional && t.mark == TaskDone }

// Deadlock lists the failed and blocked tasks in the way, when required work
// remains and none of it is ready or active.
func (g *Goal) Deadlock() []Task {
	var stuck []Task
	for _, task := range g.Tasks {
		if !task.open() {
			continue
		}
		switch g.StateOf(task) {
		case TaskReady, TaskActive:
			return nil
		case TaskBlocked, TaskFailed:
			stuck = append(stuck, task)
		case TaskPending, TaskDone:
		}
	}
	return stuck
}

// InDependencyOrder lists the tasks, each after those it depends on.
func (g *Goal) InDependencyOrder() []Task {
	ordered := make([]Task, 0, len(g.Tasks))
	for _, i := range graph.Order(nodes(g.specs())) {
		ordered = append(ordered, g.Tasks[i])
	}
	return ordered
}

func (g *Goal) specs() []*Spec {
	specs := make([]*Spec, len(g.Tasks))
	for i := range g.Tasks {
		specs[i] = &g.Tasks[i].Spec
	}
	return specs
}

func nodes(tasks []*Spec) []graph.Node {
	all := make([]graph.Node, len(tasks))
	for i, task := range tasks {
		all[i] = graph.Node{ID: task.ID, Needs: task.DependsOn}
	}
	return all
}

// unfinishedTask finds a task that the worker may still change.
func (g *Goal) unfinishedTask(id string) (Task, error) {
	if err := g.mustBeAtWork(); err != nil {
		return Task{}, err
	}
	task, err := g.Task(id)
	if err == nil && task.mark == TaskDone {
		err = refuse("%s is already done. Changing its check or review with plan reopens it.", id)
	}
	return task, err
}

// Workable finds a task that may be claimed or verified now.
func (g *Goal) Workable(id string) (Task, error) {
	task, err := g.unfinishedTask(id)
	if err != nil {
		return Task{}, err
	}
	if waits := g.WaitsFor(task); len(waits) > 0 {
		return Task{}, refuse("%s waits for %s. Finish that first.", id, text.List(waits, ", ", maxListedIDs))
	}
	return task, nil
}

// tasksChanged notes that the worker is at work, so earlier rulings no longer stand.
func (g *Goal) tasksChanged() {
	g.revision++
	g.round = roundState{changedGoal: true, progressed: g.round.progressed, hadPass: g.round.hadPass}
}

// Claim asks for a task; without an ID, the first ready one in plan order.
type Claim struct{ ID string }

func (c Claim) decide(g *Goal) (Event, error) {
	if err := g.mustBeAtWork(); err != nil || c.ID != "" {
		return Claimed(c), err
	}
	for _, task := range g.Tasks {
		if g.StateOf(task) == TaskReady {
			return Claimed{task.ID}, nil
		}
	}
	return nil, Refusal("No task is ready.")
}

// Claimed makes a task active.
type Claimed struct {
	ID string
}

func (e Claimed) check(g *Goal) error {
	_, err := g.Workable(e.ID)
	return err
}

func (e Claimed) apply(g *Goal, _ time.Time) {
	g.task(e.ID).mark = TaskActive
	g.tasksChanged()
}

// Shelved marks a task failed or blocked.
type Shelved struct {
	ID    string
	State TaskState
	Note  string
}

func (e Shelved) decide(*Goal) (Event, error) { return e, nil }

func (e Shelved) check(g *Goal) error {
	if _, err := g.unfinishedTask(e.ID); err != nil {
		return err
	}
	if e.State != TaskFailed && e.State != TaskBlocked {
		return refuse("A task cannot be shelved as %q.", e.State)
	}
	return requireNote(e.Note)
}

func (e Shelved) apply(g *Goal, _ time.Time) {
	task := g.task(e.ID)
	task.mark = e.State
	task.Note = e.Note
	g.rememberFailure(task.Spec)
	g.tasksChanged()
}

// HandedOver is the worker's honest way out: it needs the user.
type HandedOver struct {
	Note string
}

func (e HandedOver) decide(*Goal) (Event, error) { return e, nil }

func (e HandedOver) check(g *Goal) error {
	if err := g.mustBeActive(); err != nil {
		return err
	}
	return requireNote(e.Note)
}

func (e HandedOver) apply(g *Goal, _ time.Time) {
	g.Handover = e.Note
	g.question = e.Note
	g.round.changedGoal = true
}

func requireNote(note string) error {
	if note == "" {
		return Refusal("note is missing. Say what went wrong or what you need.")
	}
	return CheckNote(note)
}

// CheckNote refuses a task's note that is past the limit.
func CheckNote(note string) error { return checkLength("note", note, maxText) }

// A TaskSummary is how one task stood at some moment.
type TaskSummary struct {
	ID    string
	State TaskState
	Note  string // the start of the worker's, on one line
}

// Summarize says how the first of the given tasks stand now.
func (g *Goal) Summarize(tasks []Task) text.Shortened[TaskSummary] {
	const maxSummarized, maxNote = 10, 200
	all := text.Shortened[TaskSummary]{Count: len(tasks)}
	for _, t := range tasks[:min(len(tasks), maxSummarized)] {
		all.First = append(all.First, TaskSummary{ID: t.ID, State: g.StateOf(t), Note: text.Line(t.Note, maxNote)})
	}
	return all
}
