package audit

import (
	"slices"

	"pi-goal/goal"
	"pi-goal/internal/project"
)

// MayStayUntracked reports whether a commit can lack an audited file that git does
// not track, and still be the verified work. That holds only if the file is no part of the work.
func MayStayUntracked(g *goal.Goal, path string, isAsAtStart bool) bool {
	looksLikeWork := project.AffectsTests(path) || project.IsProse(path)
	if isAsAtStart {
		// Under --since, what was untracked at the start was audited as new.
		return g.Since == "" || !looksLikeWork
	}
	// The worker may have run the check first, and so made its output. But a formatter also writes the worker's own files.
	isChecksOutput := slices.Contains(g.Written(), path) && !looksLikeWork
	return isChecksOutput || g.CreatedByCheck(path)
}
