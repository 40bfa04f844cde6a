package goal

import (
	"maps"
	"slices"

	"pi-goal/internal/testrun"
)

// This file says what a goal hands on to the next, so that its damage does not pass for old failures there.

// Leftovers are what a goal hands on.
type Leftovers struct {
	// Broken lists the tests that it has broken, and is not seen to have mended.
	Broken SuiteTests
	Work   UnprovenWork
}

// UnprovenWork is what an unfinished goal has changed, and later goals too until one sees the tests finish. The zero value is none.
type UnprovenWork struct {
	// Before and After are the IDs under which the files were kept.
	Before string
	After  string
	// IsCutOff says that the work may have gone on since After.
	IsCutOff bool
	// IsAsLeft says that a goal was set on the files as the work left them.
	IsAsLeft bool
	// IsInBaseline says that the original files of that goal hold the work. Under --since they may not.
	IsInBaseline bool
	// Suites lists those of the unfinished goal.
	Suites []Suite
	// Runs holds the runs before the work. They show what it has broken, as long as nobody else has changed the files.
	Runs []testrun.Run
	// OldRed lists the only failures that count as old, if the original files hold the work.
	OldRed []testrun.Failure
}

// Exists reports whether there is such work.
func (w UnprovenWork) Exists() bool { return w.Before != "" }

// Exist reports whether the goal that has inherited l must run the tests, even if it changes nothing.
func (l Leftovers) Exist() bool { return len(l.Broken) > 0 || l.Work.IsAsLeft }

// Leftovers returns what the goal hands on. g may be nil.
func (g *Goal) Leftovers() Leftovers {
	if g == nil || g.hasPassedProjectsTests() {
		return Leftovers{}
	}
	return Leftovers{Broken: g.stillBroken(), Work: g.unprovenWork()}
}

// hasPassedProjectsTests reports whether the goal was verified, with no gap, on the project's own tests. Those speak for every suite.
func (g *Goal) hasPassedProjectsTests() bool {
	if g.Unfinished() || len(g.Gaps()) > 0 || !g.FindsSuites() {
		return false
	}
	ranAsCheck := slices.ContainsFunc(g.found, func(s Suite) bool { return s.InCheck })
	return ranAsCheck || slices.ContainsFunc(g.Audit.Proof.Suites, func(r SuiteResult) bool { return r.Run.Finished() })
}

// hasSettled reports whether the goal is complete, and has either run all suites of the work or had its gaps accepted.
func (g *Goal) hasSettled(work UnprovenWork) bool {
	if g.Unfinished() {
		return false
	}
	hasNotFinished := func(s Suite) bool {
		return !slices.ContainsFunc(s.Candidates, func(command string) bool { return g.suiteResults[command].Run.Finished() })
	}
	return len(g.Gaps()) > 0 || (len(work.Suites) > 0 && !slices.ContainsFunc(work.Suites, hasNotFinished))
}

// unprovenWork adds the goal's own work to what it has inherited.
func (g *Goal) unprovenWork() UnprovenWork {
	work := g.Inherited.Work
	start, current := g.Checkpoints[0], g.CurrentCheckpoint()
	isCutOff := g.Unfinished() && (g.Run != "" || slices.Contains(g.cutOffRounds, g.Rounds))
	hasWorked := !g.AuditOnly && (isCutOff || current.Fingerprint != start.Fingerprint)
	if !work.Exists() && hasWorked && g.Unfinished() {
		work = UnprovenWork{Before: start.Kept, Suites: g.givenSuites()}
	}
	if !work.Exists() || g.hasSettled(work) {
		return UnprovenWork{}
	}
	if hasWorked {
		work.After = current.Kept
		work.IsCutOff = isCutOff || current.Problem != ""
	}
	switch {
	case len(g.AcceptedRed) > 0:
		// The user has excused tests that passed in those runs.
		work.Runs = nil
	case hasWorked && len(work.Runs) == 0:
		work.Runs = g.originalRuns()
	}
	work.OldRed = g.oldRed()
	return work
}

// givenSuites lists the suites of the user and of the project, also those in whose place a check runs.
func (g *Goal) givenSuites() []Suite {
	inChecks := slices.DeleteFunc(slices.Clone(g.found), func(s Suite) bool { return !s.InCheck })
	return slices.Concat(g.SuitesWith(g.found), inChecks)
}

// originalRuns lists the runs on the original files: those in place, and then those in the copy.
func (g *Goal) originalRuns() []testrun.Run {
	inCopy := map[string]testrun.Run{}
	for key, trial := range g.trials {
		if key.place == testrun.OnBaseline {
			inCopy[key.command] = trial
		}
	}
	runs := slices.Clone(g.runsBefore)
	for _, command := range slices.Sorted(maps.Keys(inCopy)) {
		runs = append(runs, inCopy[command])
	}
	return runs
}

// stillBroken lists the tests that this goal or an earlier one has broken, unless they are seen to be mended or are accepted.
func (g *Goal) stillBroken() (broken SuiteTests) {
	sources := []SuiteTests{g.Inherited.Broken}
	if !g.AuditOnly {
		sources = append(sources, g.everBroken)
	}
	for _, source := range sources {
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
	known := g.Inherited.Work.OldRed
	for _, before := range g.runsBefore {
		if !g.Inherited.Work.Exists() && !before.Doubt.Exists() {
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
