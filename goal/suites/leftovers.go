package suites

import (
	"maps"
	"slices"

	"pi-goal/internal/hashes"
	"pi-goal/internal/testrun"
)

// This file says what a goal passes on to the next, so that the tests which it broke do not count as old failures there.

// Leftovers are what a goal passes on to the next goal of its project.
type Leftovers struct {
	// Broken lists the tests that it has broken, and is not seen to have mended.
	Broken Tests
	Work   UnprovenWork
}

// UnprovenWork is the changes of an unfinished goal. Later goals add theirs, until one of them sees the tests finish. The zero value is none.
type UnprovenWork struct {
	// Before and After are the IDs under which the files were kept.
	Before, After hashes.Kept
	// IsCutOff says that the work may have gone on since After.
	IsCutOff bool
	// IsAsLeft says that the files were still as the work left them when a later goal was set.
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

// Exist reports whether the goal that inherits these leftovers must run the tests, even if it changes no file.
func (l Leftovers) Exist() bool { return len(l.Broken) > 0 || l.Work.IsAsLeft }

// A GoalEnd is how a goal stands as it is left behind.
type GoalEnd struct {
	IsComplete bool
	// IsAuditOnly says that the goal has only judged the files, so that it has broken nothing.
	IsAuditOnly bool
	// FindsSuites says that the goal runs the project's own tests.
	FindsSuites bool
	// Proof is that of the last audit. It is zero if there was none.
	Proof Proof
	// OwnWork is the goal's changes, with the suites that the user or the project gives. It is nil if the goal has changed no file.
	OwnWork *UnprovenWork
}

// Leftovers returns what a goal passes on, including what it has inherited and has not settled.
func (l *Log) Leftovers(end GoalEnd) Leftovers {
	if l.hasPassedProjectsTests(end) {
		return Leftovers{}
	}
	return Leftovers{Broken: l.stillBroken(end), Work: l.unprovenWork(end)}
}

// hasPassedProjectsTests reports whether the goal was verified, with no gap, on the project's own tests. That settles every suite.
func (l *Log) hasPassedProjectsTests(end GoalEnd) bool {
	if !end.IsComplete || len(end.Proof.Gaps) > 0 || !end.FindsSuites {
		return false
	}
	ranAsCheck := slices.ContainsFunc(l.Found, func(s Suite) bool { return s.InCheck })
	return ranAsCheck || slices.ContainsFunc(end.Proof.Suites, func(r Result) bool { return r.Run.Finished() })
}

// hasSettled reports whether the goal is complete, and has either run all suites of the work or had its gaps accepted.
func (l *Log) hasSettled(end GoalEnd, work UnprovenWork) bool {
	hasNotFinished := func(s Suite) bool {
		return !slices.ContainsFunc(s.Candidates, func(command string) bool { return l.results[command].Run.Finished() })
	}
	hasRunAll := len(work.Suites) > 0 && !slices.ContainsFunc(work.Suites, hasNotFinished)
	return end.IsComplete && (len(end.Proof.Gaps) > 0 || hasRunAll)
}

// unprovenWork adds the goal's own work to what it has inherited.
func (l *Log) unprovenWork(end GoalEnd) UnprovenWork {
	work, own := l.Inherited.Work, end.OwnWork
	if !work.Exists() && own != nil && !end.IsComplete {
		work = UnprovenWork{Before: own.Before, Suites: own.Suites}
	}
	if !work.Exists() || l.hasSettled(end, work) {
		return UnprovenWork{}
	}
	if own != nil {
		work.After = own.After
		work.IsCutOff = own.IsCutOff
	}
	switch {
	case len(l.AcceptedRed) > 0:
		// The user has excused tests that passed in those runs.
		work.Runs = nil
	case own != nil && len(work.Runs) == 0:
		work.Runs = l.originalRuns()
	}
	work.OldRed = l.oldRed(end.Proof)
	return work
}

// originalRuns lists the runs on the original files: those in place, and then those in the copy.
func (l *Log) originalRuns() []testrun.Run {
	inCopy := map[string]testrun.Run{}
	for key, trial := range l.trials {
		if key.place == testrun.OnBaseline {
			inCopy[key.command] = trial
		}
	}
	runs := slices.Clone(l.runsBefore)
	for _, command := range slices.Sorted(maps.Keys(inCopy)) {
		runs = append(runs, inCopy[command])
	}
	return runs
}

// stillBroken lists the tests that this goal or an earlier one has broken, unless they are seen to be mended or are accepted.
func (l *Log) stillBroken(end GoalEnd) (broken Tests) {
	sources := []Tests{l.Inherited.Broken}
	if !end.IsAuditOnly {
		sources = append(sources, l.everBroken)
	}
	for _, source := range sources {
		for suite, tests := range source {
			last := l.results[suite]
			stillFailing := testrun.IDs(slices.Concat(last.Broken, last.Run.Failures()))
			broken = broken.with(suite, slices.DeleteFunc(slices.Clone(tests), func(test testrun.TestID) bool {
				isMended := last.Run.Finished() && !slices.Contains(stillFailing, test)
				return isMended || slices.Contains(l.AcceptedRed[suite], test)
			}))
		}
	}
	return broken
}

// oldRed lists the failures that are known to be older than any unfinished work, and those that the user has accepted.
func (l *Log) oldRed(last Proof) []testrun.Failure {
	known := l.Inherited.Work.OldRed
	for _, before := range l.runsBefore {
		if !l.Inherited.Work.Exists() && !before.Doubt.Exists() {
			known = withFailures(known, before.Failures())
		}
	}
	for _, result := range last.Suites {
		old := slices.Concat(result.OldRed, l.AcceptedRed[result.Suite])
		isOther := func(failure testrun.Failure) bool { return !slices.Contains(old, failure.TestID) }
		known = withFailures(known, slices.DeleteFunc(slices.Clone(result.Run.Failures()), isOther))
	}
	return known
}

// withFailures adds to known the failures of one run that it lacks, without their messages. A failure that the run has twice is kept twice.
func withFailures(known, failures []testrun.Failure) []testrun.Failure {
	unmatched := slices.Clone(known)
	for _, failure := range failures {
		if i := slices.Index(unmatched, failure.WithoutMessage()); i >= 0 {
			unmatched = slices.Delete(unmatched, i, i+1)
		} else {
			known = append(slices.Clip(known), failure.WithoutMessage())
		}
	}
	return known
}
