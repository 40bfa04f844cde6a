package audit

import (
	"context"

	"pi-goal/audit/internal/findings"
	"pi-goal/goal/suites"
	"pi-goal/internal/workspace"
)

// This file tells the changes of other people's commits from those of the worker.

// An arrival is what other people's commits have changed since the baseline, for example through a pull.
// The zero value means that no such commit has arrived.
type arrival struct {
	commits workspace.Arrival
	summary *suites.Arrival
	// untouched holds the changed files that are still exactly as those commits left them.
	untouched map[string]bool
}

// arrivalOf looks for other people's commits. The result is cached until the files change.
func (r *auditRun) arrivalOf(ctx context.Context) arrival {
	changes := r.currentChanges(ctx)
	if changes.arrival != nil {
		return *changes.arrival
	}
	changes.arrival = &arrival{untouched: map[string]bool{}}
	if r.Repository == nil {
		return *changes.arrival
	}
	commits := r.Repository.Arrived(ctx, r.Goal.Origin.Baseline.Commit, r.Goal.Timeline.Start().Commit)
	for _, change := range changes.list {
		if !commits.Touches(change.Path) {
			continue
		}
		if changes.arrival.summary == nil {
			changes.arrival.commits = commits
			changes.arrival.summary = &suites.Arrival{Commit: commits.Latest}
		}
		if commits.Has(change.Path, change.New, r.reader(ctx)(change.Path)) {
			changes.arrival.add(change.Path)
		}
	}
	return *changes.arrival
}

func (a *arrival) add(path string) {
	const maxStored = 200
	a.untouched[path] = true
	if len(a.summary.Files) < maxStored {
		a.summary.Files = append(a.summary.Files, path)
	}
}

// rebase makes a change relative to the version of its file that other people's commits left. differs is false if the file
// still is that version.
func (a arrival) rebase(ctx context.Context, repository Repository, file findings.File) (_ findings.File, differs bool) {
	if !a.commits.Touches(file.Path) || a.untouched[file.Path] {
		return file, !a.untouched[file.Path]
	}
	content, exists := repository.ReadCommitted(ctx, a.commits.Latest, file.Path)
	if exists {
		file.Before = content
		file.Old = workspace.File{Path: file.Path, Mode: max(file.Old.Mode, file.New.Mode)}
	}
	return file, true
}
