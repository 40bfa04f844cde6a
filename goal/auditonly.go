package goal

import "pi-goal/internal/hashes"

// This file holds the rules of --audit-only, under which the worker is to change nothing.

// An onlyAudit is the one audit that follows each of the user's commands under --audit-only.
type onlyAudit struct {
	work   hashes.Fingerprint // the files that are audited; empty until the audit has looked at them
	isOver bool
}

// AuditsAtStart reports whether the run that has just opened begins with its audit. g may be nil.
// The worker is then asked only if that audit needs a tool call.
func (g *Goal) AuditsAtStart() bool {
	return g.IsActive() && g.AuditOnly && (g.Run == BySetting || g.Run == ByResume)
}

// onlyAuditIsOver reports whether the run has nothing left to do under --audit-only.
func (g *Goal) onlyAuditIsOver() bool {
	return g.AuditOnly && g.sinceResume.onlyAudit.isOver && (g.Run.isOwn() || g.PassedInRun())
}

// isOtherThanAudited reports whether, under --audit-only, the files are no longer those that were to be audited.
func (g *Goal) isOtherThanAudited(files hashes.Fingerprint) bool {
	audited := g.sinceResume.onlyAudit.work
	return g.AuditOnly && audited != "" && files != "" && g.Evidence.Lineage.Work(files) != audited
}
