// Package task holds the worker's plan: a graph of tasks, each with a check or a review that proves it done.
package task

// The limits of a plan.
const (
	// MaxCount is the most tasks that a plan may hold.
	MaxCount = 2_000
	maxID    = 64 // characters
)

// State is where a task stands. Its values are stored.
type State string

// The states of a task. Pending and Ready follow from its dependencies.
const (
	Pending State = "pending"
	Ready   State = "ready"
	Active  State = "active"
	Blocked State = "blocked"
	Done    State = "done"
	Failed  State = "failed"
)

// A Spec is a task as the worker has planned it. Check and Review together are called its contract.
type Spec struct {
	ID        string
	Title     string
	DependsOn []string
	Check     string // a command that must exit 0
	Review    string // a criterion for the evaluator
	Optional  bool
}

// HasSameContract reports whether two specs are proven in the same way.
func (s Spec) HasSameContract(other Spec) bool {
	return s.Check == other.Check && s.Review == other.Review
}

// A Task is a Spec with what has become of it. [Graph.StateOf] gives its state.
type Task struct {
	Spec
	Note string // the worker's latest

	mark State // empty until the task is worked on
}

// IsDone reports whether the task has been proven done.
func (t Task) IsDone() bool { return t.mark == Done }

// IsUnstarted reports whether nothing has happened to the task since it was planned or last opened again.
func (t Task) IsUnstarted() bool { return t.mark == "" }

func (t Task) isOpen() bool { return !t.Optional && !t.IsDone() }

func (t Task) isDoneAndRequired() bool { return !t.Optional && t.IsDone() }

// IDs lists the IDs of tasks.
func IDs(tasks []Task) []string {
	ids := make([]string, len(tasks))
	for i, t := range tasks {
		ids[i] = t.ID
	}
	return ids
}

// A Summary is how one task stood at some moment.
type Summary struct {
	ID    string
	State State
	Note  string // the start of the worker's note, on one line
}
