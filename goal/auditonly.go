package goal

// This file holds the rules of --audit-only, under which the worker is to change nothing.

// An onlyAudit is the one audit that follows each of the user's commands under --audit-only.
type onlyAudit struct {
	work string // the files that it is of; empty until it has looked at them
	over bool
}

// after returns the state once an audit has been recorded.
func (r onlyAudit) after(g *Goal, e Audited) onlyAudit {
	if r.work == "" {
		r.work = g.ProgressKey(e.Fingerprint)
	}
	r.over = r.over || !e.NeedsWorker
	return r
}

// AuditsAtStart reports whether the run that has just opened begins with its audit.
// The worker is then asked only if that audit needs a tool call.
func (g *Goal) AuditsAtStart() bool {
	return g.IsActive() && g.AuditOnly && (g.Run == BySetting || g.Run == ByResume)
}

// onlyAuditIsOver reports whether the run has nothing left to do under --audit-only.
func (g *Goal) onlyAuditIsOver() bool {
	return g.AuditOnly && g.onlyAudit.over && (g.Run.isOwn() || g.PassedInRun())
}

// isOtherThanAudited reports whether, under --audit-only, the files are no longer those that were to be audited.
func (g *Goal) isOtherThanAudited(fingerprint string) bool {
	canCompare := g.onlyAudit.work != "" && fingerprint != ""
	return g.AuditOnly && canCompare && g.ProgressKey(fingerprint) != g.onlyAudit.work
}
