package goal

// This file holds the rules of --audit-only, under which the worker is to change nothing.

// A review is the one audit that follows each of the user's commands under --audit-only.
type review struct {
	work string // the files that it is of; empty until it has looked at them
	over bool
}

// after returns the review once an audit has been recorded.
func (r review) after(g *Goal, e Audited) review {
	if r.work == "" {
		r.work = g.Work(e.Fingerprint)
	}
	r.over = r.over || !e.NeedsWorker
	return r
}

// AuditsAtStart reports whether the run that has just opened begins with its audit.
// The worker is then asked only if that audit needs a tool call.
func (g *Goal) AuditsAtStart() bool {
	return g.IsActive() && g.AuditOnly && (g.Run == BySetting || g.Run == ByResume)
}

// reviewIsOver reports whether the run has nothing left to do under --audit-only.
func (g *Goal) reviewIsOver() bool {
	return g.AuditOnly && g.review.over && (g.Run.isOwn() || g.PassedInRun())
}

// reviewFault says that the files are no longer those that were to be audited, or is empty.
func (g *Goal) reviewFault(fingerprint string) string {
	if !g.AuditOnly || g.review.work == "" || fingerprint == "" || g.Work(fingerprint) == g.review.work {
		return ""
	}
	return "The result is void: --audit-only judges the files as they were, and they have changed since."
}
