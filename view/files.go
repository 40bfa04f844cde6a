package view

import (
	"bytes"
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"pi-goal/goal"
	"pi-goal/internal/text"
	"pi-goal/internal/workspace"
)

// This file puts into words what has happened to the files.

// Files is what was last seen of a goal's workspace.
type Files struct {
	Fingerprint string
	// Changed lists the files that differ from the baseline, unless Unlisted says that it is lost.
	Changed  []ChangedFile
	Unlisted bool
	// SinceAudit lists the files that differ from those with which the goal was verified, as far as they are known.
	SinceAudit []string
	// Foreign says that the files have changed since the branch's latest checkpoint, and not in one of its runs.
	Foreign bool
}

// A ChangedFile is one that was added, changed or removed.
type ChangedFile struct {
	Path string
	Kind workspace.ChangeKind
}

// FilesOf prepares changes for a card or a report.
func FilesOf(changes []workspace.Change) *Files {
	files := new(Files)
	for _, change := range changes {
		files.Changed = append(files.Changed, ChangedFile{Path: change.Path, Kind: change.Kind()})
	}
	return files
}

var changeMarks = map[workspace.ChangeKind]string{workspace.Added: " (new)", workspace.Removed: " (removed)"}

// ownChanges leaves out the files that the last audit found to be just as others' commits left them.
func ownChanges(g *goal.Goal, files *Files) []ChangedFile {
	if g.Audit == nil || g.Audit.Proof.Arrived == nil || (files.Fingerprint != "" && files.Fingerprint != g.Audit.Fingerprint) {
		return files.Changed
	}
	return slices.DeleteFunc(slices.Clone(files.Changed), func(file ChangedFile) bool { return slices.Contains(g.Audit.Proof.Arrived.Files, file.Path) })
}

// changedFiles writes the names of the first few.
func (p *page) changedFiles(g *goal.Goal, files *Files) {
	if files == nil || files.Unlisted {
		return
	}
	var names []string
	for _, file := range ownChanges(g, files) {
		names = append(names, text.Line(file.Path, maxTitle)+changeMarks[file.Kind])
	}
	if len(names) == 0 {
		p.field("Files", "none changed")
		return
	}
	p.field("Files", text.List(names, ", ", fewItems))
}

// isStale reports whether a verified goal's files are known to differ from the audited ones.
func isStale(g *goal.Goal, live Live) bool {
	return live.Files != nil && !live.Running && g.StandingOn(live.Files.Fingerprint) == goal.FilesChanged
}

// filesNotice says how the files differ from what the goal's record describes, and what to type. Both may be empty.
func filesNotice(g *goal.Goal, live Live) (notice, next string) {
	switch {
	case g.Restoring != "" && live.Doing == "":
		return "A restore was cut off, so only some files are restored. Nothing is lost.", "/goal restore " + RestoreArguments(g.Restoring, g.RestoringPaths) + " finishes it"
	case isStale(g, live):
		next = "/goal audit judges the files as they are"
		if audited, kept := g.CheckpointOf(g.Audit.Fingerprint); kept {
			next += "\nor /goal restore " + audited.ID + " for the verified ones"
		}
		if len(live.Files.SinceAudit) > 0 {
			return "Changed since the audit: " + text.Line(text.List(live.Files.SinceAudit, ", ", fewItems), maxOneLine), next
		}
		return "The files have changed since the audit.", next
	case live.Files != nil && live.Files.Foreign && !live.Running:
		return "The files are not as this branch left them.", "/goal restore " + g.CurrentCheckpoint().ID + " puts back its last checkpoint"
	}
	return "", ""
}

// betterRound points to an earlier checkpoint that did better than the last audit, and says what that one lacked.
func (p *page) betterRound(g *goal.Goal) {
	c, found := g.BetterCheckpoint()
	if !found {
		return
	}
	lacked := scoreInWords(c.Score)
	if c.Score.Summary != "" {
		lacked = "the evaluator said: " + text.Line(c.Score.Summary, maxOneLine)
	}
	p.field("Better", fmt.Sprintf("round %d (checkpoint %s); %s\n/goal restore %[2]s puts it back", c.Round, c.ID, lacked))
}

// A DiffStart is the part of a patch that the terminal shows. The zero value is ready to be written to.
type DiffStart struct {
	lines []string
	more  int
}

// Write takes in whole lines of the patch. It keeps only the first ones, and only the start of a long one.
func (d *DiffStart) Write(patch []byte) (int, error) {
	const maxLines = 400
	for line := range bytes.Lines(patch) {
		switch {
		case bytes.HasPrefix(line, []byte("index ")):
		case len(d.lines) == maxLines:
			d.more++
		default:
			start := line[:min(len(line), utf8.UTFMax*maxParagraph)]
			d.lines = append(d.lines, text.Head(text.Plain(strings.TrimRight(string(start), "\r\n")), maxParagraph))
		}
	}
	return len(patch), nil
}

// Text returns what is shown. leftOut names the files that the patch lacks.
func (d *DiffStart) Text(leftOut []string) string {
	shown := cmp.Or(strings.Join(d.lines, "\n"), whyNoDiff(leftOut))
	if d.more > 0 {
		shown += fmt.Sprintf("\n… and %d more lines; pi-goal diff prints them all.", d.more)
	}
	if len(leftOut) > 0 {
		shown += "\nLeft out, as too large, unreadable, private or lost from the cache: " + text.Plain(text.List(leftOut, ", ", someItems))
	}
	return shown
}

func whyNoDiff(leftOut []string) string {
	if len(leftOut) > 0 {
		return "No change can be shown."
	}
	return "No file has changed since the goal was set."
}
