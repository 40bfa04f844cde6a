package audit

import (
	"context"
	"os"
	"path"
	"path/filepath"
	"slices"
	"time"

	"pi-goal/internal/project"
	"pi-goal/internal/workspace"
)

// This file finds code that a check uses but that the audit cannot see.

// unseenPaths lists the code that a command uses but that the audit cannot see, because it is ignored or outside the workspace.
// Installed and built files are left out, since every check uses those. began is when the command last started.
func (r *auditRun) unseenPaths(ctx context.Context, command string, began time.Time) []string {
	reach := r.trace(ctx, command)
	var unseen []string
	for i, named := range slices.Concat(reach.Folders, reach.Operands) {
		absolute, err := filepath.EvalSymlinks(r.absolutePathOf(named))
		if err != nil {
			continue
		}
		name := workspace.FromRoot(r.Workspace, absolute)
		isListed := workspace.UnderAny(name, unseen)
		isWorkingFolder := i < len(reach.Folders)
		if isListed || r.now.Holds(name) || !isProjectCode(absolute, name, isWorkingFolder) {
			continue
		}
		// A file may be build output even if this run did not write it, because a build skips what is up to date.
		mayBeBuilt := reach.Builds && !isWorkingFolder && filepath.IsLocal(name)
		if !mayBeBuilt && !isWrittenSince(absolute, began) {
			unseen = append(unseen, name)
		}
	}
	return unseen
}

// isWrittenSince reports whether a file, or all the source directly in a folder, has been written since began.
func isWrittenSince(absolute string, began time.Time) bool {
	names := []string{absolute}
	if entries, err := os.ReadDir(absolute); err == nil {
		names = nil
		for _, entry := range entries {
			if project.IsSource(entry.Name()) {
				names = append(names, filepath.Join(absolute, entry.Name()))
			}
		}
	}
	return len(names) > 0 && !slices.ContainsFunc(names, func(name string) bool {
		info, err := os.Stat(name)
		return err != nil || isOlderThan(info, began)
	})
}

// isProjectCode reports whether a path that is not in the scan looks like a copy of the project, or like a part of it.
func isProjectCode(absolute, name string, isWorkingFolder bool) bool {
	entries, err := os.ReadDir(absolute)
	if err != nil {
		return project.IsSource(name) && !project.IsOutputFolder(path.Dir(name))
	}
	holds := func(wanted func(name string) bool) bool {
		return slices.ContainsFunc(entries, func(entry os.DirEntry) bool { return wanted(entry.Name()) })
	}
	if holds(func(name string) bool { return name == ".git" }) {
		return true
	}
	isTemporary := absolute == workspace.RealPath(os.TempDir()) || absolute == workspace.RealPath("/tmp")
	if project.IsOutputFolder(name) || isTemporary || absolute == filepath.Dir(absolute) {
		return false
	}
	return (isWorkingFolder && len(entries) > 0) || holds(project.AffectsTests)
}
