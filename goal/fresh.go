package goal

// This file decides when --fresh empties the worker's context.

// fullContext is the size from which a finished task empties the context, in tokens.
const fullContext = 60_000

// ContextSize is how full the worker's context is, in tokens. Each figure is zero if it is not known.
type ContextSize struct {
	Tokens int
	Window int
}

// StartsFresh reports whether the run that an event opens begins with an empty context.
// A reply needs the question before it, and a round that a provider's error has cut short needs its own start.
func (c Contract) StartsFresh(e Started) bool {
	return c.FreshContext && !c.AuditOnly && (e.Cause == ByResume || (e.Cause == ByRound && e.Wait == 0))
}

// EmptiesAfterTask reports whether a context of this size is emptied after a reply whose last call has finished a task.
func (g *Goal) EmptiesAfterTask(size ContextSize) bool {
	isFull := size.Tokens > fullContext || (size.Window > 0 && size.Tokens > size.Window/2)
	return g.IsActive() && g.FreshContext && g.Run.isOwn() && isFull
}
