package goal

import (
	"fmt"
	"slices"
	"strings"

	"pi-goal/internal/text"
)

const (
	maxRepeats = 10
	maxRefusal = 300 // characters
	slowCall   = 30  // seconds; such a call is waiting for something, not spinning
)

// A Call is one finished tool call of the worker.
type Call struct {
	Tool    string  `json:"tool"`
	Digest  string  `json:"digest"` // of its name, arguments and result
	Time    Seconds `json:"seconds"`
	Refusal string  `json:"refusal,omitempty"` // why the host did not run it
}

// A Rut detects a stall within one run: tool calls that repeat with the same
// results, or that are all refused. The zero value is ready.
type Rut struct {
	reply, refused    streak
	tool, lastRefusal string
}

type streak struct {
	key string
	n   int
}

// add extends the streak, or starts another; an empty key is never a repeat.
func (s *streak) add(key string) {
	if key == "" || key != s.key {
		*s = streak{key: key}
	}
	if key != "" {
		s.n++
	}
}

// Observe takes in the tool calls of one model reply.
func (r *Rut) Observe(calls []Call) {
	var digests []string
	for _, call := range calls {
		if call.Time >= slowCall {
			call.Digest = ""
		}
		digests = append(digests, call.Digest)
		r.tool = call.Tool
		r.lastRefusal = call.Refusal
	}
	if len(calls) == 0 {
		return
	}
	// Copies of a call within one reply are one try: the model has seen no result yet.
	digests = slices.Compact(digests)
	if slices.Contains(digests, "") {
		digests = nil
	}
	r.reply.add(strings.Join(digests, " "))
	if slices.ContainsFunc(calls, func(c Call) bool { return c.Refusal == "" }) {
		r.refused.add("")
	} else {
		r.refused.add("refused")
	}
}

// Stuck says what is repeating, or is empty.
func (r *Rut) Stuck() string {
	switch {
	case r.refused.n >= maxRepeats:
		return "For ten replies in a row no tool call was allowed to run. " + r.refusal()
	case r.reply.n >= maxRepeats:
		return fmt.Sprintf("The same %s call gave the same result ten times in a row.", text.Line(r.tool, maxID))
	}
	return ""
}

func (r *Rut) refusal() string {
	if r.lastRefusal == "" {
		return ""
	}
	return fmt.Sprintf("The last %s call was refused: %s", text.Line(r.tool, maxID), text.Line(r.lastRefusal, maxRefusal))
}
