package audit

import (
	"slices"

	"pi-goal/goal"
	"pi-goal/internal/project"
)

// This file decides which audited files a commit may lack and still count as the verified work.

// mayStayUntracked reports whether a commit can lack an audited file that git does
// not track, and still be the verified work. That holds only if the file is no part of the work.
func mayStayUntracked(g *goal.Goal, path string, isAsAtStart bool) bool {
	looksLikeWork := project.AffectsTests(path) || project.IsProse(path)
	if isAsAtStart {
		// Compilers and test runners load such files automatically, so a commit without one may behave differently.
		isLoadedAutomatically := isCodeOrHarness(path)
		// Under --since, what was untracked at the start was audited as new.
		return !isLoadedAutomatically && (g.Since == "" || !looksLikeWork)
	}
	// A file that a check only rewrote may still be its output, because the worker may have run the check first.
	// That does not apply to code or prose, since a formatter rewrites the worker's own files too.
	isChecksOutput := slices.Contains(g.Evidence.Written, path) && !looksLikeWork
	return isChecksOutput || g.Evidence.WasCreatedByCheck(path)
}

// volatileInCommit is [Volatile] for the comparison of a commit with the audited files.
// A log file among the test data that no check wrote is a fixture. It is not volatile here, because the commit needs it.
func volatileInCommit(w Workspace, g *goal.Goal) func(path string) bool {
	isVolatile := Volatile(w, g.Volatility())
	isIgnored := Volatile(w, goal.Volatility{Contract: g.Contract})
	return func(path string) bool {
		if !isVolatile(path) {
			return false
		}
		isFixture := project.IsTestData(path) && !slices.Contains(g.Evidence.Written, path)
		return isIgnored(path) || !isFixture
	}
}
