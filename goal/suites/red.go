package suites

import (
	"maps"
	"slices"

	"pi-goal/internal/lists"
	"pi-goal/internal/testrun"
)

// This file remembers which red tests are the fault of the work, and which the user has excused.

// Tests lists tests under the first candidate of their suite. Clones of a goal share it, so it is replaced and never changed.
type Tests map[string][]testrun.TestID

// with returns t with the given tests of a suite too.
func (t Tests) with(suite string, tests []testrun.TestID) Tests {
	if len(tests) == 0 {
		return t
	}
	all := Tests{}
	maps.Copy(all, t)
	all[suite] = lists.Union(t[suite], tests)
	return all
}

// All lists the tests of every suite, in a fixed order.
func (t Tests) All() []testrun.TestID {
	var all []testrun.TestID
	for _, suite := range slices.Sorted(maps.Keys(t)) {
		all = append(all, t[suite]...)
	}
	return all
}

// WithRedOf returns t with the tests that failed in the suites of a proof.
func (t Tests) WithRedOf(p Proof) Tests {
	for _, result := range p.Suites {
		t = t.with(result.Suite, testrun.IDs(slices.Concat(result.Broken, result.Run.Tests.Failing())))
	}
	return t
}

// EverBroken lists the tests that any audit of the goal has found broken, whether or not they have been mended since.
func (l *Log) EverBroken() []testrun.TestID { return l.everBroken.All() }
