package screen

import (
	"fmt"
	"strings"

	"pi-goal/goal/timeline"
	"pi-goal/internal/text"
	"pi-goal/view"
)

// This file puts a restore into words.

// RestoreEffects is what a restore would do.
type RestoreEffects struct {
	Written, Deleted []string
	// Outside lists those of the files that have changed outside the worker's runs.
	Outside   []string
	Tasks     []string // the IDs of those that it opens again
	HeadMoved bool
}

// Question asks whether to go ahead. It begins with what the user is most likely to miss.
func (e RestoreEffects) Question() string {
	var p page
	if len(e.Outside) > 0 {
		p.Line("This undoes changes that may be your own, as the worker was not seen to make them: %s.", someNames(e.Outside))
	}
	if len(e.Deleted) > 0 {
		p.Line("This deletes %s: %s.", text.Count(len(e.Deleted), "file"), someNames(e.Deleted))
	}
	if len(e.Written) > 0 {
		p.Line("This changes %s: %s.", text.Count(len(e.Written), "file"), someNames(e.Written))
	}
	if len(e.Tasks) > 0 {
		p.Line("This opens %s again: %s.", text.Count(len(e.Tasks), "task"), someNames(e.Tasks))
	}
	p.Line("The files as they are now are kept first, so it can be undone.")
	if e.HeadMoved {
		p.Line("HEAD has moved since that checkpoint. Commits stay as they are, so undoing them will show as uncommitted changes.")
	}
	return p.Text()
}

// RestoreArguments returns what to type after /goal restore.
func RestoreArguments(id string, paths []string) string {
	arguments := []string{id}
	for _, path := range paths {
		if strings.ContainsAny(path, " \t'") {
			path = `"` + path + `"`
		}
		arguments = append(arguments, text.Plain(path))
	}
	return strings.Join(arguments, " ")
}

// TasksOpened returns a line to append on the tasks that a restore has opened again. It is empty if there are none.
func TasksOpened(ids []string) string {
	if len(ids) == 0 {
		return ""
	}
	return "\nThese tasks are open again, because their work was undone: " + text.List(ids, ", ", view.ManyItems) + "."
}

// RestoreTitle is the title of the dialog that asks whether to restore a checkpoint.
func RestoreTitle(c timeline.Checkpoint) string {
	if c.IsOfTask() {
		return "Restore the files as they were " + view.WhenTaken(c) + "?"
	}
	return fmt.Sprintf("Restore checkpoint %s, the files as they were %s?", c.ID, view.WhenTaken(c))
}

// Restored tells the user of a restore that has had the given effects. undo is the checkpoint that was taken before it.
func Restored(to, undo string, effects RestoreEffects, left []string) string {
	var p page
	p.Line("Restored checkpoint %s. To undo this: /goal restore %s", to, undo)
	if len(effects.Written) > 0 {
		p.Field("Files", someNames(effects.Written))
	}
	if len(effects.Deleted) > 0 {
		p.Field("Deleted", view.ManyNames(effects.Deleted))
	}
	return withExceptions(p.Text(), left)
}

// LeftAlone returns lines to append on the files that were not restored because the user had not agreed to it. It is empty if there are none.
func LeftAlone(to string, names []string) string {
	if len(names) == 0 {
		return ""
	}
	left := "\nThese files were left as they are, because their changes may be your own: " + view.ManyNames(names) + "."
	return left + "\nTo restore one all the same, name it: /goal restore " + RestoreArguments(to, names[:1])
}

// NothingToRestore answers a restore that would change no file.
func NothingToRestore(to string, left []string) string {
	return withExceptions("There is nothing to restore: the files are those of checkpoint "+to+".", left)
}

// PathsAreAsKept answers a restore of some paths that would change none of them.
func PathsAreAsKept(to string, left []string) string {
	return withExceptions("There is nothing to restore: what you named is as it was at checkpoint "+to+".", left)
}

// withExceptions adds a row that names the files which were left as they are, if there are any.
func withExceptions(message string, left []string) string {
	var p page
	p.Line("%s", message)
	if len(left) > 0 {
		p.Field("Except", text.Plain(text.List(left, "\n", view.SomeItems)))
	}
	return p.Text()
}

// RestoreFailed tells the user of a restore that has written only some of its files.
func RestoreFailed(to, undo string, cause error) string {
	return fmt.Sprintf("The restore did not finish: %s.\nNothing is lost.\nTo finish it: /goal restore %s\nTo undo it: /goal restore %s",
		strings.TrimSuffix(text.Line(cause.Error(), view.MaxSentence), "."), to, undo)
}

// someNames is a shorter [view.ManyNames].
func someNames(names []string) string {
	return text.Line(text.List(names, ", ", view.SomeItems), view.MaxSentence)
}
