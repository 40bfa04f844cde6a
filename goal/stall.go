package goal

import (
	"fmt"
	"slices"
	"strings"

	"pi-goal/internal/text"
)

const (
	maxRepeats   = 10
	longestCycle = 4   // replies
	maxRefusal   = 300 // characters
)

// A call that takes slowCall is waiting for something, and not spinning. So is one that
// sleeps for at least shortestSleep, until such calls have taken maxSleep in all.
const (
	slowCall      Seconds = 30
	shortestSleep Seconds = 0.5
	maxSleep      Seconds = 30 * 60
)

// A Call is one finished tool call of the worker.
type Call struct {
	Tool    string
	Digest  string // of its name, its arguments, and its result without timings
	Time    Seconds
	Refusal string // why the host did not run it
	Sleeps  bool   // its command has a sleep in it
}

// A StallDetector notices a stall within one run: a cycle of replies whose tool calls give
// the same results each time, or calls that are all refused. The zero value is ready.
type StallDetector struct {
	// recent holds the digests of the last replies, the latest first. An empty one repeats nothing.
	recent [longestCycle]string
	// echoes[i] counts the replies in a row that were like the one i+1 before them.
	echoes            [longestCycle]int
	refusedReplies    int // in a row
	slept             Seconds
	tool, lastRefusal string
}

// Observe takes in the tool calls of one model reply.
func (r *StallDetector) Observe(calls []Call) {
	if len(calls) == 0 {
		return
	}
	digest := r.digestOf(calls)
	for i, earlier := range r.recent {
		r.echoes[i]++
		if digest == "" || digest != earlier {
			r.echoes[i] = 0
		}
	}
	copy(r.recent[1:], r.recent[:])
	r.recent[0] = digest

	r.tool = calls[len(calls)-1].Tool
	r.lastRefusal = calls[len(calls)-1].Refusal
	r.refusedReplies++
	if slices.ContainsFunc(calls, func(c Call) bool { return c.Refusal == "" }) {
		r.refusedReplies = 0
	}
}

// digestOf sums up a reply's calls. It is empty if one of them was waiting.
func (r *StallDetector) digestOf(calls []Call) string {
	var digests []string
	for _, call := range calls {
		sleeps := call.Sleeps && call.Time >= shortestSleep
		if sleeps {
			r.slept += call.Time
		}
		isWaiting := call.Time >= slowCall || (sleeps && r.slept <= maxSleep)
		if isWaiting || call.Digest == "" {
			return ""
		}
		digests = append(digests, call.Digest)
	}
	// Copies of a call within one reply are one try: the model has seen no result yet.
	return strings.Join(slices.Compact(digests), " ")
}

// Stuck says what is repeating, or is empty.
func (r *StallDetector) Stuck() string {
	if r.refusedReplies >= maxRepeats {
		return "For ten replies in a row no tool call was allowed to run. " + r.refusal()
	}
	for i, echoes := range r.echoes {
		length := i + 1
		switch {
		case echoes < length*(maxRepeats-1):
		case length == 1:
			return fmt.Sprintf("The same %s call gave the same result ten times in a row.", text.Line(r.tool, maxID))
		default:
			return fmt.Sprintf("The same %d replies came round ten times in a row, and their tool calls gave the same results.", length)
		}
	}
	return ""
}

func (r *StallDetector) refusal() string {
	if r.lastRefusal == "" {
		return ""
	}
	return fmt.Sprintf("The last %s call was refused: %s", text.Line(r.tool, maxID), text.Line(r.lastRefusal, maxRefusal))
}
