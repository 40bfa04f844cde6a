package view

import (
	"bytes"
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
	"unicode/utf8"

	"pi-goal/goal"
	"pi-goal/internal/hashes"
	"pi-goal/internal/project"
	"pi-goal/internal/text"
	"pi-goal/internal/workspace"
)

// This file puts into words what has happened to the files.

// Files is what was last seen of a goal's workspace.
type Files struct {
	Fingerprint hashes.Fingerprint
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
	if g.Audits.Last == nil || g.Audits.Last.Proof.Arrived == nil || (files.Fingerprint != "" && files.Fingerprint != g.Audits.Last.Fingerprint) {
		return files.Changed
	}
	return slices.DeleteFunc(slices.Clone(files.Changed), func(file ChangedFile) bool { return slices.Contains(g.Audits.Last.Proof.Arrived.Files, file.Path) })
}

// changedFiles writes the names of the first few.
func (p *page) changedFiles(g *goal.Goal, files *Files) {
	if files == nil || files.Unlisted {
		return
	}
	p.field("Files", cmp.Or(text.List(namesOf(ownChanges(g, files)), ", ", fewItems), "none changed"))
}

// namesOf names changed files, each with a mark unless it was only edited.
func namesOf(changed []ChangedFile) []string {
	listed, crowded := withoutCrowdedFolders(changed)
	var names []string
	for _, file := range listed {
		names = append(names, text.Line(file.Path, maxTitle)+changeMarks[file.Kind])
	}
	return append(names, crowded.names()...)
}

// withOutputCounted is [namesOf] for paths alone.
func withOutputCounted(paths []string) []string {
	changed := make([]ChangedFile, len(paths))
	for i, path := range paths {
		changed[i] = ChangedFile{Path: path, Kind: workspace.Changed}
	}
	return namesOf(changed)
}

// folderCounts holds a number of files for each folder.
type folderCounts map[string]int

// withoutCrowdedFolders only counts the files in a folder such as node_modules, if they would crowd the work out of a list.
func withoutCrowdedFolders(changed []ChangedFile) (listed []ChangedFile, crowded folderCounts) {
	crowded = folderCounts{}
	for _, file := range changed {
		crowded[project.OutputFolderOf(file.Path)]++
	}
	maps.DeleteFunc(crowded, func(folder string, count int) bool { return folder == "" || count <= fewItems })
	listed = slices.DeleteFunc(slices.Clone(changed), func(file ChangedFile) bool { return crowded[project.OutputFolderOf(file.Path)] > 0 })
	return listed, crowded
}

func (c folderCounts) names() []string {
	var names []string
	for _, folder := range slices.Sorted(maps.Keys(c)) {
		names = append(names, fmt.Sprintf("%s (%d files)", text.Line(folder, maxTitle), c[folder]))
	}
	return names
}

// hasChangedSincePass reports whether a verified goal's files are known to differ from the audited ones. files may be nil.
func hasChangedSincePass(g *goal.Goal, files *Files) bool {
	return files != nil && g.StandingOn(files.Fingerprint) == goal.FilesChanged
}

// isStale reports whether a verified goal's files have changed. It is false during a run, whose end deals with such a change.
func isStale(g *goal.Goal, live Live) bool {
	return !live.Running && hasChangedSincePass(g, live.Files)
}

// betterRound points to an earlier checkpoint that did better than the last audit, and says what that one lacked.
func (p *page) betterRound(g *goal.Goal) {
	c, found := g.BetterCheckpoint()
	if !found {
		return
	}
	score := g.Audits.OfCheckpoint(c).Score
	lacked := scoreInWords(score)
	if score.Summary != "" {
		lacked = "the evaluator said: " + text.Line(score.Summary, maxOneLine)
	}
	p.field("Better", fmt.Sprintf("round %d (checkpoint %s); %s\nto put it back: /goal restore %[2]s", c.Round, c.ID, lacked))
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
