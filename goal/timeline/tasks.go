package timeline

import (
	"cmp"
	"math"
	"slices"
	"strings"
)

// This file remembers when the files held each task's work, so that a restore can open the tasks that it undoes.

// TaskPrefix begins the ID of the checkpoint of the files with which a task was done.
const TaskPrefix = "task "

// IsOfTask reports whether the checkpoint holds the files with which a task was done.
func (c Checkpoint) IsOfTask() bool { return strings.HasPrefix(c.ID, TaskPrefix) }

type taskHistory struct {
	// kept is the checkpoint with which the task was last done. It is zero if those files could not be kept.
	kept Checkpoint
	// done lists the times during which the files held the task's work. Clones share it, so it is replaced and never changed.
	done []span
}

// A span includes the tick from, and not the tick until.
type span struct{ from, until tick }

// stillDone ends the span of a task that no restore has undone.
const stillDone tick = math.MaxInt

func (h taskHistory) wasDoneAt(at tick) bool {
	return slices.ContainsFunc(h.done, func(s span) bool { return s.from <= at && at < s.until })
}

// RecordTaskDone records the files with which a task is done. They are nil if they could not be kept.
func (t *Timeline) RecordTaskDone(id string, files *Files, round int) {
	now := t.nextTick()
	history := taskHistory{done: []span{{now, stillDone}}}
	if files != nil {
		history.kept = Checkpoint{ID: TaskPrefix + id, Files: *files, Round: round, taken: now}
		t.afterTask = &history.kept
	}
	t.tasks[id] = history
}

// RecordTaskChanged records that a task must be proven in another way, so that no earlier files count as holding its work.
func (t *Timeline) RecordTaskChanged(id string) {
	if history, exists := t.tasks[id]; exists {
		t.tasks[id] = taskHistory{kept: history.kept}
	}
}

// RecordTaskRemoved forgets a task, and its checkpoint.
func (t *Timeline) RecordTaskRemoved(id string) { delete(t.tasks, id) }

// UndoTask records that a restore takes away the work of a task, which must be done.
func (t *Timeline) UndoTask(id string) {
	history := t.tasks[id]
	history.done = slices.Clone(history.done)
	history.done[len(history.done)-1].until = t.nextTick()
	t.tasks[id] = history
}

// RedoTask reports whether restoring a checkpoint brings back the work of a task that an earlier restore has undone. If so, it records that.
func (t *Timeline) RedoTask(id string, restored Checkpoint) bool {
	history := t.tasks[id]
	if !history.wasDoneAt(restored.taken) || history.wasDoneAt(t.now) {
		return false
	}
	history.done = append(slices.Clip(history.done), span{t.nextTick(), stillDone})
	t.tasks[id] = history
	return true
}

// DoneSince returns those of the given tasks whose work a checkpoint lacks, in the order in which they were done. They must all be done now.
func (t *Timeline) DoneSince(c Checkpoint, ids []string) []string {
	later := slices.DeleteFunc(slices.Clone(ids), func(id string) bool { return t.tasks[id].wasDoneAt(c.taken) })
	slices.SortFunc(later, func(a, b string) int { return cmp.Compare(t.tasks[a].done[0].from, t.tasks[b].done[0].from) })
	return later
}
