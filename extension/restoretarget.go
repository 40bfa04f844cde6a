package extension

import (
	"context"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"pi-goal/extension/internal/slash"
	"pi-goal/goal"
	"pi-goal/goal/timeline"
	"pi-goal/internal/refusal"
	"pi-goal/internal/workspace"
)

// This file works out which files the user wants restored, and which tasks that undoes.

const asObjective = "To set a new goal with these words, write -- before them."

// disambiguate decides what a text such as "restore task a" is. It is a diff or a restore if all that it names exists.
// It is refused if it looks like one with a mistyped name, because a new goal would replace the one that the user wants to undo.
// Any other text is an objective.
func (p *plugin) disambiguate(command slash.Command) (slash.Command, error) {
	other := command.Alternative
	g := p.goalOfFiles()
	if other == nil || g == nil {
		return command, nil
	}
	target, err := g.Checkpoint(other.Argument)
	id, isOfTask := strings.CutPrefix(other.Argument, timeline.TaskPrefix)
	_, noSuchTask := g.Tasks.Find(id)
	switch {
	case isOfTask && len(other.Paths) == 0 && noSuchTask != nil:
		return command, refusal.Errorf("There is no task %.100q. /goal tasks lists them. %s", id, asObjective)
	case isOfTask && len(other.Paths) == 0:
		// If the task has no files, the command says so.
		return *other, nil
	case err != nil:
		return command, nil
	}
	files := p.workspaceOf(g.Origin.Dir)
	return whileUnchanged(p, func(ctx context.Context) (slash.Command, error) {
		// If the checkpoint is lost, the paths that exist now still make this a restore, which says so.
		kept, _ := files.Load(ctx, target.Kept)
		for i, name := range pathsIn(files, other.Paths) {
			_, err := os.Lstat(filepath.Join(files.Root(), name))
			isMissing := workspace.Under(name, "..") || (err != nil && !kept.Holds(name))
			typed := other.Paths[i]
			switch {
			case isMissing && strings.ContainsAny(typed, "./"):
				return command, refusal.Errorf("There is no file %.200q in the project or in that checkpoint. %s", typed, asObjective)
			case isMissing:
				return command, nil
			}
		}
		return *other, nil
	})
}

func pathsIn(files files, typed []string) []string {
	paths := make([]string, len(typed))
	for i, one := range typed {
		paths[i] = workspace.FromRoot(files, one)
	}
	return paths
}

// A restoreTarget is what the user wants back. It may be used outside the event loop.
type restoreTarget struct {
	timeline.Checkpoint
	paths     []string // as they were typed; empty for all files
	doneSince []goal.DoneTask
}

// tasksUndone lists the tasks whose work is undone if the given files are put back.
func (t restoreTarget) tasksUndone(ctx context.Context, files files, restored []string) []string {
	var undone []string
	previous := t.Files
	// Tasks that were done on the same files share their work, so this carries over from one to the next.
	undoesWork := false
	for _, task := range t.doneSince {
		isKept := task.Files.Kept != ""
		if isKept && task.Files.Fingerprint != previous.Fingerprint {
			undoesWork = len(t.paths) == 0 || differsInAny(ctx, files, previous, task.Files, restored)
			previous = task.Files
		}
		// The worker may have written a task's file ahead of an earlier task's done.
		namesFile := slices.ContainsFunc(restored, func(file string) bool { return strings.Contains(task.Check+"\n"+task.Review, path.Base(file)) })
		if !isKept || undoesWork || (namesFile && task.Files.Fingerprint != t.Fingerprint) {
			undone = append(undone, task.ID)
		}
	}
	return undone
}

// differsInAny reports whether any of paths differs between two checkpoints. If they cannot be compared, it says yes.
func differsInAny(ctx context.Context, files files, from, to timeline.Files, paths []string) bool {
	changes, err := files.Between(ctx, from.Kept, to.Kept)
	return err != nil || slices.ContainsFunc(changes, func(c workspace.Change) bool { return slices.Contains(paths, c.Path) })
}
