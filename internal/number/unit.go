package number

import (
	"regexp"
	"strings"
)

// This file compares the units of two numbers, because a tool may print 1.2s in one run and 900ms in the next.

// seconds gives the length of each unit of time, without the s of a plural.
var seconds = map[string]float64{
	"ns": 1e-9, "us": 1e-6, "µs": 1e-6, "μs": 1e-6, "ms": 1e-3, "s": 1,
	"nsec": 1e-9, "usec": 1e-6, "msec": 1e-3, "sec": 1,
	"nanosecond": 1e-9, "microsecond": 1e-6, "millisecond": 1e-3, "second": 1, "min": 60, "minute": 60, "h": 3600, "hour": 3600,
}

// sizes matches the units of size, rate and count. They are never converted, because a prefix means 1,000 to some tools and 1,024 to others.
var sizes = regexp.MustCompile(`(?i)^([kmgt]|[kmgt]?i?(b|bit|byte|bps?|hz|flop)|[kmgt](op|req))$`)

// singular removes the s of a plural, but not from a short symbol such as ms or bps.
func singular(unit string) string {
	if len(unit) > len("bps") {
		return strings.TrimSuffix(unit, "s")
	}
	return unit
}

// NanosecondsPerOp is the unit of Go's benchmarks. It is converted to no other, so that a test run's length is never mistaken for it.
const NanosecondsPerOp = "ns/op"

// IsTime reports whether a unit is one of time.
func IsTime(unit string) bool { return seconds[singular(unit)] > 0 || unit == NanosecondsPerOp }

// In returns the number in another unit. ok is false if the two units differ, and are not both of time.
// A word that is no known unit, such as "warnings", changes nothing.
func (q Quantity) In(unit string) (value float64, ok bool) {
	from, to := singular(q.Unit), singular(unit)
	switch {
	case from == to:
		return q.Value, true
	case seconds[from] > 0 && seconds[to] > 0:
		return Times(q.Value, seconds[from]/seconds[to]), true
	}
	isKnown := func(unit string) bool { return IsTime(unit) || sizes.MatchString(unit) }
	return q.Value, !isKnown(from) && !isKnown(to)
}
