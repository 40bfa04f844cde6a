package audit

import (
	"path"
	"slices"
	"sync"

	"pi-goal/goal"
	"pi-goal/internal/workspace"
)

// This file decides which files change by themselves.

// Volatile returns a function that reports whether a file changes by itself, as a log does, and so is left out of fingerprints.
// A file that is protected, or that the objective names, is never volatile.
func Volatile(w Workspace, v goal.Volatility) func(path string) bool {
	ignored := globsOf(w, v.Ignore)
	protected := globsOf(w, v.Protect)
	named := sync.OnceValue(func() []mention { return mentions(w, v.Objective) })
	return func(file string) bool {
		if !v.Logs.Covers(file) && !anyCovers(ignored, file) {
			return false
		}
		isNamed := slices.ContainsFunc(named(), func(m mention) bool { return m.path == file || m.typed == path.Base(file) })
		return !isNamed && !anyCovers(protected, file)
	}
}

// withoutVolatile returns the paths that count towards the fingerprint.
func (a *Auditor) withoutVolatile(paths []string) []string {
	return slices.DeleteFunc(paths, Volatile(a.Workspace, a.Goal.Volatility()))
}

// volatileChanges lists the changed files that are left out of fingerprints.
func (a *Auditor) volatileChanges(changes *changeSet) []string {
	isVolatile := Volatile(a.Workspace, a.Goal.Volatility())
	return slices.DeleteFunc(workspace.Paths(changes.list), func(file string) bool { return !isVolatile(file) })
}
