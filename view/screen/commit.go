package screen

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"pi-goal/goal"
	"pi-goal/internal/refusal"
	"pi-goal/internal/text"
	"pi-goal/view"
)

// This file tells the user what /goal commit does, and what it has come to.

func commitRequestedCard(e goal.CommitRequested) Card {
	var body page
	if e.Hint != "" {
		body.Field("Hint", e.Hint)
	}
	if e.Shared.Count > 0 {
		body.Field("Note", "These may also hold changes of yours, and are committed whole: "+view.ListOfFiles(e.Shared))
	}
	return Card{Tone: accent, Title: "● The worker is asked to commit the goal's files", Body: body.Text(), Print: printWhole}
}

func commitCard(g *goal.Goal, files *view.Files) Card {
	card := Card{Tone: success, Title: "✓ " + commitInWords(*g.Commits.Last), Body: commitDetails(g, files), Print: printNothing}
	if !g.Commits.Last.IsSuccess() {
		card.Tone = failure
		card.Title = "✗ " + commitInWords(*g.Commits.Last)
	}
	return card
}

// CommitOutcome is what /goal commit prints as it ends, if there is no terminal. files is nil if they are not known.
func CommitOutcome(g *goal.Goal, files *view.Files) string {
	return strings.TrimLeft(commitDetails(g, files)+"\n"+commitInWords(*g.Commits.Last)+".", "\n")
}

func commitInWords(e goal.CommitChecked) string {
	switch {
	case e.Problem != "":
		return "Commit not verified: " + e.Problem
	case e.Differing.Count > 0:
		return "Commit not verified: HEAD does not hold the goal's files as they were audited"
	case e.Unlisted.Count > 0:
		return fmt.Sprintf("Commit not verified: %.8s holds more than the goal's files", e.Head)
	case e.Undecided.Count > 0:
		return "Commit not verified: HEAD lacks files that may be a part of the work"
	}
	return fmt.Sprintf("Goal committed: %.8s holds its %s as audited", e.Head, text.Count(e.Files, "file"))
}

func commitDetails(g *goal.Goal, files *view.Files) string {
	var p page
	e := *g.Commits.Last
	if e.Differing.Count > 0 {
		p.Field("Differs", view.ListOfFiles(e.Differing))
	}
	if e.Undecided.Count > 0 {
		p.Field("Left out", view.ListOfFiles(e.Undecided)+"\n(the worker was not seen to change them, and there is nobody to ask whose they are)\n"+
			"commit them yourself, or type this in Pi's terminal: /goal commit")
	}
	if e.Unlisted.Count > 0 {
		p.Field("Caution", "These have been committed too, so look before you push: "+view.ListOfFiles(e.Unlisted))
	}
	if e.Uncommitted.Count > 0 {
		p.Field("Left out", view.ListOfFiles(e.Uncommitted)+"\nThe worker was not asked to commit them. The audit ran with them, so commit them yourself if the work needs them.")
	}
	if e.Disturbed.Count > 0 {
		restore := "\nto put one back: /goal restore " + g.Timeline.Current().ID + " PATH"
		p.Field("Caution", "These have changed during the run: "+view.ListOfFiles(e.Disturbed)+restore)
	}
	isDiffering := func(name string) bool { return slices.Contains(e.Differing.First, name) }
	switch {
	case files != nil && slices.ContainsFunc(files.SinceAudit, isDiffering):
		p.Field("Why", "Files have changed since the audit, as they do when a hook reformats them.")
		p.Field("Next", "to verify them as they are: /goal audit\nand then: /goal commit")
	case e.Differing.Count > 0:
		p.Field("Next", "to try again: "+withRaisedBudgets(g, "/goal commit"))
	}
	return p.Text()
}

// The title and the answers of [CommitOutsideQuestion].
const (
	CommitOutsideTitle = "Commit these files too?"
	LeaveOutsideOut    = "Leave them out"
	CommitOutsideToo   = "Commit them too"
)

// CommitOutsideQuestion asks about the files that may not be the worker's. list is the path of a file that names them all.
func CommitOutsideQuestion(files []string, list string) string {
	names := view.PathNames(files)
	shown := view.ManyNames(names)
	if shown != strings.Join(names, ", ") {
		shown += "\nThe whole list is in " + text.Plain(list)
	}
	return shown + "\nThey were audited with the work, but the worker was not seen to change them. They may come from your edits or from the chat."
}

// ChangedBeforeCommit refuses to commit files that are no longer the audited ones.
func ChangedBeforeCommit(g *goal.Goal, changed []string) refusal.Error {
	names := text.Line(text.List(changed, ", ", view.FewItems), view.MaxSentence)
	return refusal.Error("Nothing was committed, because these have changed since the audit: " + names + "\nNext: " + afterChange(g))
}

// NoBudgetToCommit refuses a commit under a budget that is spent.
func NoBudgetToCommit(use goal.BudgetUse) refusal.Error {
	return refusal.Error("The goal's budget is spent, and a commit needs the worker.\nTo raise it: /goal commit" + raisedBudgets(use))
}

// IndexIsLocked refuses a commit that git would refuse.
func IndexIsLocked(lock string) refusal.Error {
	return refusal.Error("Nothing was committed, because git is at work or was stopped while it was. If no git is running, remove " + text.Plain(lock) + " and try again.")
}

// StagedVersionsSaved says where each staged version is kept that a commit replaces. The text is empty without any, and otherwise ends with a newline.
func StagedVersionsSaved(copies map[string]string) string {
	var lines strings.Builder
	for _, name := range slices.Sorted(maps.Keys(copies)) {
		fmt.Fprintf(&lines, "The commit replaces another version of %s that was staged. That is saved as %s\n", text.Line(name, view.MaxOneLine), text.Plain(copies[name]))
	}
	return lines.String()
}
