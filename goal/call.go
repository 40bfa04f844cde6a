package goal

// A command that the user has not typed must pass the host's permission gates, which a host may offer only inside a tool call of the worker's.
// This file is the rule for an audit that needs such a call after the worker has ended its turn.

// A callState is how far the request for that call has got in the current round.
type callState int

const (
	callNotNeeded callState = iota
	callNeeded              // the round's closing audit could not go on without it
	callAsked               // the worker has been asked, which happens once
	callMade                // the worker has called audit since it was asked
)

// after returns the state once an audit has been recorded.
func (s callState) after(e Audited) callState {
	switch {
	case s == callAsked && e.InToolCall:
		return callMade
	case s == callAsked, s == callMade:
		return s
	case e.NeedsWorker:
		return callNeeded
	}
	return callNotNeeded
}

// afterStart returns the state once a run has started.
func (s callState) afterStart(cause Cause) callState {
	switch cause {
	case ByCall, ByAudit:
		return callAsked
	case ByRetry:
		return s
	default:
		return callNotNeeded
	}
}

// MayGoOnWithoutCall reports whether an audit may leave out a found suite or a trial, because the worker was asked for the call and made none.
func (g *Goal) MayGoOnWithoutCall() bool { return g.sinceResume.call == callAsked && g.Run != "" }

// MayAskForCall reports whether the worker could still be asked for a tool call as the round ends.
func (g *Goal) MayAskForCall() bool {
	call := g.sinceResume.call
	return (call == callNotNeeded || call == callNeeded) && g.Run.isOwn()
}

// asksForCall reports whether the worker is to be asked for the call, instead of the run ending for the given reason.
func (g *Goal) asksForCall(e Ending, reason Reason) bool {
	workIsUnproven := reason == StopUnmet || reason == StopMaxRounds || reason == StopStalled
	return g.sinceResume.call == callNeeded && e.MayAsk && workIsUnproven && g.Run.isOwn() && !e.Stall.IsStuck()
}
