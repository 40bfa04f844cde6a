package view

import (
	"fmt"
	"maps"
	"slices"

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
	// Changed lists the files that differ from the baseline, unless Unlisted says that the baseline is lost.
	Changed  []ChangedFile
	Unlisted bool
	// SinceAudit lists the files that differ from those with which the goal was verified, as far as they are known.
	SinceAudit []string
	// Commits gives the short ID and the subject of each commit that was made since the baseline. Only a report has it.
	Commits []string
	// Foreign says that something other than this branch's runs has changed the files since its latest checkpoint.
	Foreign bool
}

// A ChangedFile is one that was added, changed or removed.
type ChangedFile struct {
	Path string
	Kind workspace.ChangeKind
}

// FilesOf returns the files with the given changes. The caller sets the other fields if it knows them.
func FilesOf(changes []workspace.Change) *Files {
	files := new(Files)
	for _, change := range changes {
		files.Changed = append(files.Changed, ChangedFile{Path: change.Path, Kind: change.Kind()})
	}
	return files
}

var changeMarks = map[workspace.ChangeKind]string{workspace.Added: " (new)", workspace.Removed: " (removed)"}

// OwnChanges returns the changed files, without those that only other people's commits have changed.
// The last audit found out which those are, so they are left out only while the files are as it saw them.
func OwnChanges(g *goal.Goal, files *Files) []ChangedFile {
	last := g.Audits.Last
	if last == nil || last.Proof.Arrived == nil {
		return files.Changed
	}
	if changedSinceAudit := files.Fingerprint != "" && files.Fingerprint != last.Fingerprint; changedSinceAudit {
		return files.Changed
	}
	isByOthers := func(file ChangedFile) bool { return slices.Contains(last.Proof.Arrived.Files, file.Path) }
	return slices.DeleteFunc(slices.Clone(files.Changed), isByOthers)
}

// FileNames names changed files, each with a mark unless it was only edited.
func FileNames(changed []ChangedFile) []string {
	listed, crowded := WithoutCrowdedFolders(changed)
	var names []string
	for _, file := range listed {
		names = append(names, text.Line(file.Path, MaxTitle)+changeMarks[file.Kind])
	}
	return append(names, crowded.Names()...)
}

// PathNames is [FileNames] for paths alone.
func PathNames(paths []string) []string {
	changed := make([]ChangedFile, len(paths))
	for i, path := range paths {
		changed[i] = ChangedFile{Path: path, Kind: workspace.Changed}
	}
	return FileNames(changed)
}

// FolderCounts holds a number of files for each folder.
type FolderCounts map[string]int

// WithoutCrowdedFolders splits changed files into those to name and those only to count.
// A folder of installed or built files, such as node_modules, is counted if it has more than a few changes.
func WithoutCrowdedFolders(changed []ChangedFile) (listed []ChangedFile, crowded FolderCounts) {
	crowded = FolderCounts{}
	for _, file := range changed {
		crowded[project.OutputFolderOf(file.Path)]++
	}
	maps.DeleteFunc(crowded, func(folder string, count int) bool { return folder == "" || count <= FewItems })
	listed = slices.DeleteFunc(slices.Clone(changed), func(file ChangedFile) bool { return crowded[project.OutputFolderOf(file.Path)] > 0 })
	return listed, crowded
}

// Names gives each folder with its count, in alphabetical order.
func (c FolderCounts) Names() []string {
	var names []string
	for _, folder := range slices.Sorted(maps.Keys(c)) {
		names = append(names, fmt.Sprintf("%s (%d files)", text.Line(folder, MaxTitle), c[folder]))
	}
	return names
}

// HasChangedSincePass reports whether a verified goal's files are known to differ from the audited ones. files may be nil.
func HasChangedSincePass(g *goal.Goal, files *Files) bool {
	return files != nil && g.StandingOn(files.Fingerprint) == goal.FilesChanged
}

// ManyNames lists the first names on one line, and counts the others.
func ManyNames(names []string) string {
	return text.Line(text.List(names, ", ", ManyItems), MaxParagraph)
}
