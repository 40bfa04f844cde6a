package goal

import (
	"time"

	"pi-goal/goal/measure"
	"pi-goal/goal/task"
	"pi-goal/goal/timeline"
	"pi-goal/internal/refusal"
)

// This file holds what a restore does to a goal and its tasks.

// A DoneTask is a task with the files that it was done on. Those are zero if they were not kept.
type DoneTask struct {
	task.Spec
	Files timeline.Files
}

// DoneSince lists the tasks that are done now and were not at a checkpoint, in the order in which they were done.
func (g *Goal) DoneSince(c timeline.Checkpoint) []DoneTask {
	var done []DoneTask
	for _, id := range g.Timeline.DoneSince(c, task.IDs(g.Tasks.InState(task.Done))) {
		t, _ := g.Tasks.Lookup(id)
		kept, _ := g.Timeline.Lookup(timeline.TaskPrefix + id)
		done = append(done, DoneTask{Spec: t.Spec, Files: kept.Files})
	}
	return done
}

// Restored is stored before a restore writes its first file, and again with Done after its last.
type Restored struct {
	To   string // the ID of the checkpoint
	Done bool
	// Undo says what is wrong with the round, if the restore is by --keep-best and not by the user.
	Undo measure.Flaw

	// These are stored at the beginning.

	// Paths holds the paths as the user typed them. It is empty for a restore of all files.
	Paths []string
	// Tasks holds the IDs of the tasks that the restore opens again.
	Tasks []string

	// These are stored at the end.

	// Result is the files after a restore that has not made them those of a numbered checkpoint. Otherwise it is nil.
	Result *timeline.Files
	// UndoneFiles says what --keep-best has undone, and what it has left.
	UndoneFiles measure.UndoneFiles
}

// check refuses only what [Restored.apply] could not apply, so replay calls it too. Add no other rule here.
func (e Restored) check(g *Goal) error {
	if g == nil {
		return refusal.Error("There is no goal whose files could be restored.")
	}
	target, err := g.Checkpoint(e.To)
	if err == nil && target.ID != e.To {
		return refusal.Errorf("A restore is stored under its checkpoint's ID, and not as %q.", e.To)
	}
	for _, id := range e.Tasks {
		if t, _ := g.Tasks.Lookup(id); !t.IsDone() {
			return refusal.Errorf("A restore opens the task %.64q, which is not done.", id)
		}
	}
	return err
}

func (e Restored) apply(g *Goal, at time.Time) {
	g.round.audited = nil
	// The user's restore is no part of the run that earned a pass, and so does not withdraw it.
	g.Audits.passedIn = ""
	if e.Done {
		e.finish(g, at)
	} else {
		e.begin(g)
	}
}

// begin opens the tasks at once, because a restore that is cut off has undone some of their work too.
func (e Restored) begin(g *Goal) {
	g.Timeline.BeginRestore(timeline.Restore{To: e.To, Paths: e.Paths}, !e.Undo.Exists())
	for _, id := range e.Tasks {
		g.Tasks.Reopen(id)
		g.Timeline.UndoTask(id)
		g.Rulings.outdate()
		// A task that the user undoes was no progress, and doing it again will be. A try that --keep-best undoes was progress.
		g.round.progressed = g.round.progressed && e.Undo.Exists()
		delete(g.progress.reached, milestone{taskDone, id})
	}
}

func (e Restored) finish(g *Goal, at time.Time) {
	target, _ := g.Timeline.Lookup(e.To)
	if len(g.Timeline.Restoring.Paths) == 0 {
		g.redoTasks(target)
	}
	// What is said of an earlier undo no longer holds once other files have been restored.
	g.Values.Undo = nil
	if e.Undo.Exists() {
		g.Values.Undo = &measure.Undo{Round: g.Rounds, From: g.Timeline.Current().ID, To: e.To, Why: e.Undo, Files: e.UndoneFiles}
		g.Timeline.RecordUndone(e.To)
	}
	g.Audits.hasRestored = true
	g.Timeline.FinishRestore(target, e.Result, g.Rounds, g.Run.isOwn())
	if e.Result != nil {
		g.describeNewCheckpoint(at)
	}
	if g.Stop != nil && (g.Stop.Reason == StopUnmet || g.Stop.Reason == StopMaxRounds) {
		g.Stop = &Stop{Reason: g.Stop.Reason, Kind: WhyRestored, Detail: e.To}
	}
}

// redoTasks marks as done the tasks that an earlier restore had undone, if the files that are now back hold their work.
func (g *Goal) redoTasks(restored timeline.Checkpoint) {
	for _, t := range g.Tasks.All() {
		if t.IsUnstarted() && g.Timeline.RedoTask(t.ID, restored) {
			g.Tasks.Mark(t.ID, task.Done)
			g.Rulings.outdate()
		}
	}
}
