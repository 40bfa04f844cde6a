package goal

import (
	"cmp"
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

// Leftovers are what a goal that was never verified hands on, so that its damage does not pass for old failures in the next goal.
type Leftovers struct {
	// Broken lists the tests that it has broken, and is not seen to have mended.
	Broken SuiteTests `json:"broken,omitempty"`
	// Runs holds the suites' runs before its work. They show what it has broken since its last audit, or without one.
	Runs []testrun.Run `json:"runs,omitempty"`
	// Original is the fingerprint of the files before an unfinished goal changed them, or is empty.
	// While it is set, a failure is old only if OldRed lists it.
	Original string            `json:"original,omitempty"`
	OldRed   []testrun.Failure `json:"oldRed,omitempty"`
	// Fingerprint is that of the files as it left them, if the tests must be run on those.
	Fingerprint string `json:"fingerprint,omitempty"`
	// isCutOff says that nobody saw how it left the files.
	isCutOff bool
}

// Exist reports whether there is anything that the next goal must see to be in order.
func (l Leftovers) Exist() bool { return len(l.Broken)+len(l.Runs) > 0 || l.Fingerprint != "" }

// On returns what applies to a goal that is set on the given files. Once others have changed those, the earlier runs no longer show whose fault a failure is.
func (l Leftovers) On(fingerprint string) Leftovers {
	switch {
	case fingerprint == "" || fingerprint == l.Original:
		return Leftovers{Broken: l.Broken}
	case fingerprint == l.Fingerprint:
	case l.isCutOff:
		l.Runs = nil
		l.Fingerprint = fingerprint
	default:
		l.Runs = nil
		l.Fingerprint = ""
	}
	l.isCutOff = false
	return l
}

// Leftovers returns what the goal hands on. A complete goal does so only if it has not seen the tests run to their end. g may be nil.
func (g *Goal) Leftovers() (left Leftovers) {
	if g == nil || (g.State == Complete && g.hasSeenTestsFinish()) {
		return Leftovers{}
	}
	files := g.CurrentCheckpoint().Fingerprint
	hasChanged := files != g.Baseline.Fingerprint
	isAccepted := g.State == Complete && len(g.Gaps()) > 0
	switch {
	case isAccepted, len(g.AcceptedRed) > 0:
		// The user has accepted these files, or tests that are red in them.
	case len(g.Inherited.Runs) > 0:
		left.Runs = g.Inherited.Runs
	case hasChanged:
		left.Runs = g.runsBefore
	}
	left.isCutOff = g.Unfinished() && (g.Run != "" || slices.Contains(g.cutOffRounds, g.Rounds))
	isUnproven := left.isCutOff || (g.Unfinished() && (hasChanged || g.Inherited.Fingerprint != ""))
	if isUnproven || (g.Inherited.Original != "" && !isAccepted) {
		left.Original = cmp.Or(g.Inherited.Original, g.Baseline.Fingerprint)
		left.OldRed = g.oldRed()
	}
	if isUnproven || len(left.Runs) > 0 {
		left.Fingerprint = files
	}
	left.Broken = g.stillBroken()
	return left
}

// stillBroken lists the tests that this goal or an earlier one has broken, unless they are seen to be mended or are accepted.
func (g *Goal) stillBroken() (broken SuiteTests) {
	for _, source := range []SuiteTests{g.Inherited.Broken, g.everBroken} {
		for suite, tests := range source {
			last := g.suiteResults[suite]
			stillFailing := testrun.IDs(slices.Concat(last.Broken, last.Run.Failures()))
			broken = broken.with(suite, slices.DeleteFunc(slices.Clone(tests), func(test testrun.TestID) bool {
				isMended := last.Run.Finished() && !slices.Contains(stillFailing, test)
				return isMended || slices.Contains(g.AcceptedRed[suite], test)
			}))
		}
	}
	return broken
}

// oldRed lists the failures that are known to be older than any unfinished work, and those that the user has accepted.
func (g *Goal) oldRed() []testrun.Failure {
	known := g.Inherited.OldRed
	for _, before := range g.runsBefore {
		if g.Inherited.Original == "" && !before.Doubt.Exists() {
			known = withGists(known, before.Failures())
		}
	}
	if g.Audit == nil {
		return known
	}
	for _, result := range g.Audit.Proof.Suites {
		old := slices.Concat(result.OldRed, g.AcceptedRed[result.Suite])
		isOther := func(failure testrun.Failure) bool { return !slices.Contains(old, failure.TestID) }
		known = withGists(known, slices.DeleteFunc(slices.Clone(result.Run.Failures()), isOther))
	}
	return known
}

// withGists adds to known the failures of one run that it lacks. Those that look alike are counted.
func withGists(known, failures []testrun.Failure) []testrun.Failure {
	unmatched := slices.Clone(known)
	for _, failure := range failures {
		if i := slices.Index(unmatched, failure.WithOnlyGist()); i >= 0 {
			unmatched = slices.Delete(unmatched, i, i+1)
		} else {
			known = append(slices.Clip(known), failure.WithOnlyGist())
		}
	}
	return known
}

func (g *Goal) hasSeenTestsFinish() bool {
	ranAsCheck := g.FindsSuites() && slices.ContainsFunc(g.found, func(s Suite) bool { return s.InCheck })
	ranAsSuite := slices.ContainsFunc(g.Audit.Proof.Suites, func(r SuiteResult) bool { return r.Run.Finished() })
	return len(g.Gaps()) == 0 && (ranAsCheck || ranAsSuite)
}

// VerifiedRun returns a suite's run at the last audit that the goal passed. It is zero if there was none.
func (g *Goal) VerifiedRun(suite string) testrun.Run {
	if i := slices.IndexFunc(g.verifiedSuites, func(r SuiteResult) bool { return r.Suite == suite }); i >= 0 {
		return g.verifiedSuites[i].Run
	}
	return testrun.Run{}
}
