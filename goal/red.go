package goal

import (
	"maps"
	"slices"

	"pi-goal/internal/testrun"
)

// This file remembers which red tests are the fault of the work, and which the user has excused.

// SuiteTests lists tests under the first candidate of their suite. Clones of a goal share it, so it is never changed in place.
type SuiteTests map[string][]testrun.TestID

// with returns s with the given tests of a suite too.
func (s SuiteTests) with(suite string, tests []testrun.TestID) SuiteTests {
	if len(tests) == 0 {
		return s
	}
	all := SuiteTests{}
	maps.Copy(all, s)
	all[suite] = withNew(s[suite], tests)
	return all
}

// All lists the tests of every suite, in a fixed order.
func (s SuiteTests) All() []testrun.TestID {
	var all []testrun.TestID
	for _, suite := range slices.Sorted(maps.Keys(s)) {
		all = append(all, s[suite]...)
	}
	return all
}

// redTests adds to known what failed in the suites at the last audit.
func (g *Goal) redTests(known SuiteTests) SuiteTests {
	if g.Audit == nil {
		return known
	}
	for _, result := range g.Audit.Proof.Suites {
		known = known.with(result.Suite, testrun.IDs(slices.Concat(result.Broken, result.Run.Tests.Failing())))
	}
	return known
}

// MayAcceptRed refuses --accept-red if it would accept nothing. Replay does not ask, since an older release may have counted otherwise.
func (g *Goal) MayAcceptRed() error {
	if len(g.redTests(nil)) == 0 {
		return Refusal("--accept-red accepts the tests that were red in a suite at the last audit, and there were none. It does not cover a --check.")
	}
	return nil
}

// EverBroken lists the tests that any audit of the goal has found broken, whether or not they have been mended since.
func (g *Goal) EverBroken() []testrun.TestID { return g.everBroken.All() }

// VerifiedRun returns a suite's run at the last audit that the goal passed. It is zero if there was none.
func (g *Goal) VerifiedRun(suite string) testrun.Run {
	if i := slices.IndexFunc(g.verifiedSuites, func(r SuiteResult) bool { return r.Suite == suite }); i >= 0 {
		return g.verifiedSuites[i].Run
	}
	return testrun.Run{}
}
