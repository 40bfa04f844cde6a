package screen

import (
	"fmt"

	"pi-goal/goal"
	"pi-goal/goal/ruling"
	"pi-goal/internal/text"
	"pi-goal/view"
)

// This file tells the user what --keep-best has undone.

// undoCard says what --keep-best has done about the round that has just ended.
func undoCard(g *goal.Goal) Card {
	undo := *g.Values.Undo
	var body page
	if undo.Withheld.Exists() {
		body.Field("Why not", view.ObstacleInWords(undo.Withheld))
		body.someFiles("Files", undo.Files.Left)
		body.Field("Undo it", "/goal restore "+undo.To)
		return Card{Tone: warning, Title: fmt.Sprintf("Round %d was not undone, although %s", undo.Round, view.FlawInWords(undo.Why)), Body: body.Text(), Print: printWhole}
	}
	// No later card tells of this round's audit, because its files are gone.
	if g.Audits.OfRound(undo.Round).Verdict == ruling.Fail && !g.Audits.WorkerAsked {
		body.firstFailure(view.RedRuns(g, *g.Audits.Last))
	}
	body.someFiles("Undone", undo.Files.Undone)
	body.someFiles("Left", undo.Files.Left)
	if undo.Files.InHead {
		body.Field("Git", "HEAD still holds the discarded try. No commit was changed.")
	}
	body.Field("Kept", "to bring it back: /goal restore "+undo.From)
	extent := "undone"
	if undo.Files.Left.Count > 0 {
		extent = "partly undone"
	}
	return Card{Tone: warning, Title: fmt.Sprintf("↶ Round %d was %s, because %s", undo.Round, extent, view.FlawInWords(undo.Why)), Body: body.Text(), Print: printWhole}
}

// someFiles writes a field, unless the list is empty.
func (p *page) someFiles(label string, files text.Shortened[string]) {
	if files.Count > 0 {
		p.Field(label, view.ListOfFiles(files))
	}
}

// NotUndone names the files that were left as they are when a round was undone.
// The text is empty if there are none, and otherwise ends with a newline.
func NotUndone(left []string) string {
	if len(left) == 0 {
		return ""
	}
	return withExceptions("The round was not undone in every file.", left) + "\n"
}
