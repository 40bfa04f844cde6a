package goal

import (
	"slices"
	"strings"

	"pi-goal/internal/text"
)

const (
	maxRepeats   = 10
	longestCycle = 4   // replies
	maxToolName  = 64  // characters
	maxRefusal   = 300 // characters
)

// A call that takes slowCall is waiting for something, and is not stuck. So is one that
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
	// repeats[i] counts the replies in a row that were like the one i+1 before them.
	repeats           [longestCycle]int
	refusedReplies    int // in a row
	slept             Seconds
	tool, lastRefusal string
}

// Observe records the tool calls of one model reply.
func (d *StallDetector) Observe(calls []Call) {
	if len(calls) == 0 {
		return
	}
	digest := d.digestOf(calls)
	for i, earlier := range d.recent {
		d.repeats[i]++
		if digest == "" || digest != earlier {
			d.repeats[i] = 0
		}
	}
	copy(d.recent[1:], d.recent[:])
	d.recent[0] = digest

	d.tool = calls[len(calls)-1].Tool
	d.lastRefusal = calls[len(calls)-1].Refusal
	d.refusedReplies++
	if slices.ContainsFunc(calls, func(c Call) bool { return c.Refusal == "" }) {
		d.refusedReplies = 0
	}
}

// digestOf sums up a reply's calls. It is empty if one of them was waiting.
func (d *StallDetector) digestOf(calls []Call) string {
	var digests []string
	for _, call := range calls {
		sleeps := call.Sleeps && call.Time >= shortestSleep
		if sleeps {
			d.slept += call.Time
		}
		isWaiting := call.Time >= slowCall || (sleeps && d.slept <= maxSleep)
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
func (d *StallDetector) IsStuck() bool { return d.refusedReplies >= maxRepeats || d.cycle() > 0 }

// Stall describes the last replies, whether or not the worker is stuck.
func (d *StallDetector) Stall() Stall {
	stall := Stall{Tool: text.Line(d.tool, maxToolName), Refusal: text.Line(d.lastRefusal, maxRefusal)}
	if d.refusedReplies < maxRepeats {
		stall.Cycle = d.cycle()
	}
	return stall
}

// cycle returns the length of the shortest cycle of replies that has repeated too often, or else zero.
func (d *StallDetector) cycle() int {
	for i, repeats := range d.repeats {
		if length := i + 1; repeats >= length*(maxRepeats-1) {
			return length
		}
	}
	return 0
}
