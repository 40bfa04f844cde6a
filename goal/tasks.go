package goal

import (
	"time"

	"pi-goal/goal/ruling"
	"pi-goal/goal/task"
	"pi-goal/goal/timeline"
	"pi-goal/internal/refusal"
	"pi-goal/internal/testrun"
)

// This file holds the events that change the worker's tasks.

// Plan adds, updates and removes tasks. Either all of it happens, or none.
type Plan struct {
	Tasks  []task.Patch
	Remove []string
}

func (c Plan) decide(g *Goal) (Event, error) {
	if err := g.mustBeAtWork(); err != nil {
		return nil, err
	}
	return Planned(g.Tasks.EditFor(c.Tasks, c.Remove)), nil
}

// Planned is a change to the plan.
type Planned task.Edit

func (e Planned) check(g *Goal) error {
	if err := g.mustBeAtWork(); err != nil {
		return err
	}
	return g.Tasks.Check(task.Edit(e))
}

func (e Planned) apply(g *Goal, _ time.Time) {
	var removed []task.Task
	for _, id := range e.Removed {
		t, _ := g.Tasks.Lookup(id)
		removed = append(removed, t)
		g.Timeline.RecordTaskRemoved(id)
	}
	for _, spec := range e.Tasks {
		old, exists := g.Tasks.Lookup(spec.ID)
		if !exists {
			g.Rulings.addTask(spec, removed)
		}
		if !old.HasSameContract(spec) {
			g.Timeline.RecordTaskChanged(spec.ID)
		}
	}
	g.Rulings.removeTasks(removed)
	g.Tasks.Apply(task.Edit(e))
	g.tasksChanged()
}

// tasksChanged records that the worker has gone on with the work, so that earlier rulings no longer stand.
func (g *Goal) tasksChanged() {
	g.Rulings.outdate()
	g.round = roundState{changedGoal: true, progressed: g.round.progressed, hadPass: g.round.hadPass}
}

// Workable finds a task that may be claimed or checked now.
func (g *Goal) Workable(id string) (task.Task, error) {
	if err := g.mustBeAtWork(); err != nil {
		return task.Task{}, err
	}
	return g.Tasks.FindWorkable(id)
}

// Claim asks for a task. Without an ID, it asks for the first one that is ready.
type Claim struct{ ID string }

func (c Claim) decide(g *Goal) (Event, error) {
	if err := g.mustBeAtWork(); err != nil || c.ID != "" {
		return Claimed(c), err
	}
	if ready := g.Tasks.InState(task.Ready); len(ready) > 0 {
		return Claimed{ready[0].ID}, nil
	}
	return nil, refusal.Error("No task is ready.")
}

// Claimed makes a task active.
type Claimed struct{ ID string }

func (e Claimed) check(g *Goal) error {
	_, err := g.Workable(e.ID)
	return err
}

func (e Claimed) apply(g *Goal, _ time.Time) {
	g.Tasks.Mark(e.ID, task.Active)
	g.tasksChanged()
}

// Shelved marks a task as failed or blocked.
type Shelved struct {
	ID    string
	State task.State
	Note  string
}

func (e Shelved) decide(*Goal) (Event, error) { return e, nil }

func (e Shelved) check(g *Goal) error {
	if err := g.mustBeAtWork(); err != nil {
		return err
	}
	if _, err := g.Tasks.FindUnfinished(e.ID); err != nil {
		return err
	}
	if e.State != task.Failed && e.State != task.Blocked {
		return refusal.Errorf("A task cannot be shelved as %q.", e.State)
	}
	return requireNote(e.Note)
}

func (e Shelved) apply(g *Goal, _ time.Time) {
	shelved, _ := g.Tasks.Lookup(e.ID)
	g.Tasks.Mark(e.ID, e.State)
	g.Tasks.SetNote(e.ID, e.Note)
	g.Tasks.RememberFailure(shelved.Spec)
	g.tasksChanged()
}

// TaskChecked is an attempt to finish a task, which may have failed.
type TaskChecked struct {
	// Outcome is what [TaskChecked.Judge] gave when the attempt was made.
	Outcome TaskOutcome
	ID      string
	Note    string
	// Evidence is the run of the task's check. It is nil if the task has none.
	Evidence *testrun.Run
	// Files is nil if the task is not done, or its files could not be kept.
	Files *timeline.Files
	RulingResult
}

// A TaskOutcome is how an attempt to finish a task has ended. Its values are stored.
type TaskOutcome string

// The outcomes.
const (
	Finished     TaskOutcome = "done"
	CheckFailed  TaskOutcome = "check_failed"
	ReviewFailed TaskOutcome = "review_failed"
	NotRuled     TaskOutcome = "not_ruled" // the evaluator has given no ruling on the review
)

// Judge works out the outcome for a task. Only evidence that meets both its check and its review finishes it.
func (e TaskChecked) Judge(spec task.Spec) TaskOutcome {
	checkPassed := e.Evidence != nil && e.Evidence.Passed()
	reviewPassed := e.Ruling.Covers(ruling.OfReview(spec.Review)) && e.Passed()
	switch {
	case spec.Check != "" && !checkPassed:
		return CheckFailed
	case spec.Review == "" || reviewPassed:
		return Finished
	case e.Ruling == nil:
		return NotRuled
	}
	return ReviewFailed
}

func (e TaskChecked) check(g *Goal) error {
	checked, err := g.Workable(e.ID)
	switch {
	case err != nil:
		return err
	case e.Evidence != nil && e.Evidence.Command != checked.Check:
		return refusal.Errorf("The evidence for %s is of another command than its check.", e.ID)
	case e.Outcome != e.Judge(checked.Spec):
		return refusal.Errorf("The outcome %q does not follow from the evidence for %s.", e.Outcome, e.ID)
	}
	return CheckNote(e.Note)
}

func (e TaskChecked) apply(g *Goal, _ time.Time) {
	g.tasksChanged()
	checked, _ := g.Tasks.Lookup(e.ID)
	g.Tasks.Mark(e.ID, task.Active)
	g.Tasks.SetNote(e.ID, e.Note)
	if e.Evidence != nil {
		g.RecordCheck(*e.Evidence)
	}
	e.Ruling = e.Ruling.Completed(ruling.OfReview(checked.Review), nil)
	g.recordRulingResult(e.ID, e.RulingResult, "")
	switch e.Outcome {
	case Finished:
		g.Tasks.Mark(e.ID, task.Done)
		g.Tasks.ForgetFailure(checked.Spec)
		g.Timeline.RecordTaskDone(e.ID, e.Files, g.Rounds)
		g.reach(milestone{taskDone, e.ID})
	case CheckFailed, ReviewFailed:
		g.Tasks.RememberFailure(checked.Spec)
	case NotRuled:
	}
}

// DroppedContracts lists the checks and reviews that have failed, and that nothing requires any more.
func (g *Goal) DroppedContracts() []task.Dropped {
	return g.Tasks.Dropped(func(check string) bool { return check == g.Worker.Offer || g.IsUserCheck(check) })
}

// CheckNote refuses a note of the worker's that is too long.
func CheckNote(note string) error { return refusal.IfTooLong("note", note, refusal.MaxText) }

func requireNote(note string) error {
	if note == "" {
		return refusal.Error("note is missing. Say what went wrong or what you need.")
	}
	return CheckNote(note)
}
