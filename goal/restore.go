package goal

import (
	"cmp"
	"math"
	"slices"
	"strings"
	"time"
)

// This file holds what a restore does to a goal and its tasks.

// TaskPrefix begins the ID of the checkpoint that a task's done has kept.
const TaskPrefix = "task "

// A span is the moments between which the files held a task's work.
type span struct{ from, until int }

// stillDone ends the span of a task that no restore has undone.
const stillDone = math.MaxInt

func (t Task) wasDoneAt(moment int) bool {
	return slices.ContainsFunc(t.doneIn, func(s span) bool { return s.from <= moment && moment < s.until })
}

// keepTask notes the moment at which a task is done, and its files. Those are nil if they could not be kept.
func (g *Goal) keepTask(task *Task, files *Checkpointed) {
	moment := g.nextMoment()
	task.doneIn = []span{{moment, stillDone}}
	task.kept = nil
	if files != nil {
		task.kept = &Checkpoint{ID: TaskPrefix + task.ID, Checkpointed: *files, Round: g.Rounds, moment: moment}
		g.keptByTask = task.kept
	}
}

func (g *Goal) checkpointOfTask(id string) (Checkpoint, error) {
	i, exists := g.position[id]
	switch {
	case !exists:
		return Checkpoint{}, refuse("There is no task %.64q. /goal tasks lists them.", id)
	case g.Tasks[i].kept == nil:
		return Checkpoint{}, refuse("No files are kept for the task %s. They are kept when a task is done.", id)
	}
	return *g.Tasks[i].kept, nil
}

// IsOfTask reports whether a task's done has kept the checkpoint.
func (c Checkpoint) IsOfTask() bool { return strings.HasPrefix(c.ID, TaskPrefix) }

// LastKept returns the files as they were last seen and kept: the current checkpoint, or that of a task done since.
func (g *Goal) LastKept() Checkpoint {
	if g.keptByTask != nil {
		return *g.keptByTask
	}
	return g.CurrentCheckpoint()
}

// A DoneTask is a task with the files that it was done on. Those are zero if they were not kept.
type DoneTask struct {
	Spec
	Files Checkpointed
}

// DoneSince lists the tasks that are done now and were not at a checkpoint, in the order in which they were done.
func (g *Goal) DoneSince(c Checkpoint) []DoneTask {
	later := g.filter(func(t Task) bool { return t.mark == TaskDone && !t.wasDoneAt(c.moment) })
	slices.SortFunc(later, func(a, b Task) int { return cmp.Compare(a.doneIn[0].from, b.doneIn[0].from) })
	done := make([]DoneTask, len(later))
	for i, task := range later {
		done[i].Spec = task.Spec
		if task.kept != nil {
			done[i].Files = task.kept.Checkpointed
		}
	}
	return done
}

// Restored is stored before a restore writes its first file, and again with Done after its last.
type Restored struct {
	To   string
	Done bool
	// Paths holds the paths as the user typed them. It is empty for a restore of all files.
	Paths []string
	// Tasks holds the IDs of the tasks that the restore opens again.
	Tasks []string
	// Result is the files after a restore that has not made them those of a numbered checkpoint.
	Result *Checkpointed
	// Undo says what is wrong with the round, if the restore is by --keep-best and not by the user.
	Undo Flaw
	// UndoneFiles says what such a restore has undone and left. It is stored with Done.
	UndoneFiles UndoneFiles
}

func (e Restored) check(g *Goal) error {
	if g == nil {
		return Refusal("There is no goal whose files could be restored.")
	}
	target, err := g.Checkpoint(e.To)
	if err == nil && target.ID != e.To {
		return refuse("A restore is stored under its checkpoint's ID, and not as %q.", e.To)
	}
	for _, id := range e.Tasks {
		if i, exists := g.position[id]; !exists || g.Tasks[i].mark != TaskDone {
			return refuse("A restore opens the task %.64q, which is not done.", id)
		}
	}
	return err
}

func (e Restored) apply(g *Goal, at time.Time) {
	g.round.audited = nil
	// The user's restore is no part of the run that earned a pass, and so does not withdraw it.
	g.passedIn = ""
	g.keptByTask = nil
	if e.Done {
		e.finish(g, at)
		return
	}
	g.Restoring = e.To
	g.RestoringPaths = e.Paths
	if !e.Undo.Exists() {
		g.unwatchedAt = g.nextMoment()
		g.Checkpoints[len(g.Checkpoints)-1].BeforeRestoring = e.To
	}
	// A task that is undone was no progress.
	g.round.progressed = g.round.progressed && len(e.Tasks) == 0
	// The tasks are opened first, because a restore that is cut off has undone some of their work too.
	g.undoTasks(e.Tasks)
}

func (e Restored) finish(g *Goal, at time.Time) {
	target, _ := g.Checkpoint(e.To)
	isWhole := len(g.RestoringPaths) == 0
	if isWhole {
		g.redoTasks(target)
	}
	// What is said of an undo no longer holds once the user has restored other files.
	g.Undo = nil
	if e.Undo.Exists() {
		g.Checkpoints[g.current].UndoneTo = e.To
		g.Undo = &Undo{Round: g.Rounds, From: g.CurrentCheckpoint().ID, To: e.To, Why: e.Undo, Files: e.UndoneFiles}
	}
	g.Restoring = ""
	g.RestoringPaths = nil
	g.restoredSinceAudit = true
	if e.Result != nil {
		e.Result.apply(g, at)
		g.Checkpoints[g.current].AfterRestoring = e.To
	} else if isWhole && !target.IsOfTask() {
		g.current = slices.IndexFunc(g.Checkpoints, func(c Checkpoint) bool { return c.ID == e.To })
		g.seeFiles(target.Fingerprint)
	}
	if g.Stop != nil && (g.Stop.Reason == StopUnmet || g.Stop.Reason == StopMaxRounds) {
		g.Stop = &Stop{Reason: g.Stop.Reason, Kind: WhyRestored, Detail: e.To}
	}
}

func (g *Goal) undoTasks(ids []string) {
	for _, id := range ids {
		task := g.task(id)
		task.mark = ""
		task.doneIn = slices.Clone(task.doneIn)
		task.doneIn[len(task.doneIn)-1].until = g.nextMoment()
		g.revision++
		// Doing it again is progress again.
		delete(g.seen, "done "+id)
	}
}

// redoTasks marks as done the tasks that a restore had undone, if the files that are now back hold their work.
func (g *Goal) redoTasks(restored Checkpoint) {
	moment := g.nextMoment()
	for i := range g.Tasks {
		task := &g.Tasks[i]
		if task.mark == "" && task.wasDoneAt(restored.moment) && !task.wasDoneAt(moment) {
			task.mark = TaskDone
			task.doneIn = append(slices.Clip(task.doneIn), span{moment, stillDone})
			g.revision++
		}
	}
}

// AuditIsOfOtherFiles reports whether a restore has replaced the files that the last audit judged.
func (g *Goal) AuditIsOfOtherFiles() bool {
	return g.Audit != nil && g.restoredSinceAudit && g.Audit.Fingerprint != g.CurrentCheckpoint().Fingerprint
}
