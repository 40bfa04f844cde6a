package goal

import (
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

// A Stall describes the worker's last replies.
type Stall struct {
	// Cycle is the number of replies that keep repeating. It is zero if none do, or if every call is refused.
	Cycle int
	// Tool is that of the last call. Refusal says why the host did not run that call, and is empty if it did.
	Tool, Refusal string
}

// IsStuck reports whether the worker repeats itself, or has all its calls refused.
func (r *StallDetector) IsStuck() bool { return r.refusedReplies >= maxRepeats || r.cycle() > 0 }

// Stall describes the last replies, whether or not the worker is stuck.
func (r *StallDetector) Stall() Stall {
	stall := Stall{Tool: text.Line(r.tool, maxID), Refusal: text.Line(r.lastRefusal, maxRefusal)}
	if r.refusedReplies < maxRepeats {
		stall.Cycle = r.cycle()
	}
	return stall
}

// cycle returns the length of the shortest cycle of replies that has come round too often, or else zero.
func (r *StallDetector) cycle() int {
	for i, echoes := range r.echoes {
		if length := i + 1; echoes >= length*(maxRepeats-1) {
			return length
		}
	}
	return 0
}
