package goal

// This file decides when --fresh empties the worker's context.

// fullContext is the size from which a finished task empties the context, in tokens.
// Below it, a worker that reads much again after each reset pays more than it saves.
// In a trial, 30,000 made that case 1.43 times as costly as a plain prompt, and 40,000 broke even.
const fullContext = 40_000

// ContextSize is how full the worker's context is, in tokens. Each figure is zero if it is not known.
type ContextSize struct {
	Tokens int
	Window int
}

// StartsFresh reports whether the run that an event opens begins with an empty context.
// The context is kept for the user's reply, which makes no sense without the question before it.
// It is also kept after a provider's error, so that the worker can go on where it was cut short.
func (c Contract) StartsFresh(e Started) bool {
	return c.FreshContext && !c.AuditOnly && (e.Cause == ByResume || (e.Cause == ByRound && e.Wait == 0))
}

// A ContextAction is what --fresh does about the worker's context before the next request.
type ContextAction int

// The actions.
const (
	KeepContext ContextAction = iota
	AskForTask                // tell the worker to finish a task, so that the context can be emptied
	EmptyContext
)

// contextState is what a [Loop] knows of the worker's present context.
type contextState struct {
	isCompacted bool
	// firstTokens is the first size that was reported after the compaction. It is zero without one.
	firstTokens     int
	hasFinishedTask bool // since the last size was reported
	wasAskedForTask bool
}

// Compacted records that the worker's context has been emptied, or summarised by the host.
func (l *Loop) Compacted() { l.context = contextState{isCompacted: true} }

// ObserveContext records the context's size after a reply. The caller must carry out the action that it returns.
func (l *Loop) ObserveContext(g *Goal, size ContextSize) ContextAction {
	if size.Tokens == 0 || !g.worksWithFreshContext() {
		return KeepContext
	}
	c := &l.context
	hasFinishedTask := c.hasFinishedTask
	c.hasFinishedTask = false
	if c.isCompacted && c.firstTokens == 0 {
		c.firstTokens = size.Tokens
	}
	isFull := size.Tokens > fullContext || (size.Window > 0 && size.Tokens > size.Window/2)
	// A long recap or a long last reply can fill a context from its start. Emptying that again would save nothing.
	hasDoubled := size.Tokens >= 2*c.firstTokens
	switch {
	case !isFull || !hasDoubled:
		return KeepContext
	case hasFinishedTask:
		return EmptyContext
	case c.wasAskedForTask:
		return KeepContext
	}
	c.wasAskedForTask = true
	return AskForTask
}

// worksWithFreshContext reports whether --fresh is on, and the run under way is one in which the worker should finish tasks.
func (g *Goal) worksWithFreshContext() bool {
	if !g.IsActive() || !g.FreshContext {
		return false
	}
	isOnlyForAudit := g.AuditOnly || g.Run == ByAudit || g.Run == ByCall
	waitsForUser := g.Draft || g.Worker.Handover != ""
	return g.Run.isOwn() && !isOnlyForAudit && !waitsForUser
}
