package goal

// Commands that are not the user's word run only inside one of the worker's
// tool calls. This file is the rule for an audit that needs one after the run has ended.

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
	case s >= callAsked:
		return s
	case e.NeedsWorker:
		return callNeeded
	}
	return callNotNeeded
}

// MayGoOnWithoutCall reports whether an audit may leave out a found suite or a
// trial, because the worker was asked for the call that they need and made none.
func (g *Goal) MayGoOnWithoutCall() bool { return g.call == callAsked && g.Run != "" }

// asksForCall reports whether the worker is to be asked for the call, instead of the run ending for the given reason.
func (g *Goal) asksForCall(e Ending, reason Reason) bool {
	workIsUnproven := reason == StopUnmet || reason == StopMaxRounds || reason == StopStalled
	return g.call == callNeeded && e.MayAsk && workIsUnproven && g.Run.isOwn() && !e.Stall.IsStuck()
}

// MayAskForCall reports whether the worker could still be asked for a tool call as the round ends.
func (g *Goal) MayAskForCall() bool { return g.call < callAsked && g.Run.isOwn() }
