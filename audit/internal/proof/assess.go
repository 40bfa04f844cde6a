package proof

import (
	"slices"

	"pi-goal/goal"
	"pi-goal/internal/testrun"
)

// maxRuns is how often one audit runs a suite in place.
const maxRuns = 2

// An assessment is what the runs that have been made so far show. The table reads it.
type assessment struct {
	Facts
	now Run
	// flaky holds what failed in only one of two runs on the same files.
	flaky []testrun.Failure
	// unsteady says that each of two runs had failures that the other had not.
	unsteady bool
	// originals holds the runs on the original files, in place or in the copy.
	originals []original
	// failures holds what failed in every run on these files, by how it ended before.
	failures map[past][]testrun.Failure
}

// An original is a run on the original files.
type original struct {
	Run
	inCopy bool
}

func assess(f Facts) *assessment {
	a := &assessment{Facts: f}
	steady := a.takeRuns()
	for _, run := range f.Before {
		a.originals = append(a.originals, original{Run: run})
	}
	if f.has(goal.OnBaseline) {
		a.originals = append(a.originals, original{Run: a.baseline(), inCopy: true})
	}
	a.failures = a.byPast(a.now, steady, !f.testsTouched())
	return a
}

const copyIsUnlike = "the tests end differently in a copy of the same files, so no copy can be trusted"

// baseline returns the trial on the original files, with what the control says of it.
func (a *assessment) baseline() Run {
	run := a.Trials[goal.OnBaseline]
	control, hasControl := a.control()
	switch {
	case hasControl && a.runsOnlyInPlace(run) && a.runsOnlyInPlace(control):
		run.NotRun = "the tests do not run in a copy of the project"
	case run.Doubt == "" && a.copyDiffers():
		run.Doubt = copyIsUnlike
	}
	return run
}

// runsOnlyInPlace reports whether a trial has failed before any test, though tests run in place.
func (a *assessment) runsOnlyInPlace(trial Run) bool {
	return trial.isRed() && !trial.Tests.RanTests() && a.now.Tests.RanTests()
}

// currentRuns returns the runs on the files as they are. If the files never came to rest, the last run has to serve.
func (f Facts) currentRuns() []Run {
	current := slices.DeleteFunc(slices.Clone(f.Now), func(r Run) bool { return r.Outdated })
	if len(current) == 0 && len(f.Now) >= maxRuns {
		return f.Now[len(f.Now)-1:]
	}
	return current
}

// takeRuns chooses the run to judge, and returns the failures that were not flaky.
func (a *assessment) takeRuns() (steady []testrun.Failure) {
	runs := a.currentRuns()
	first := runs[0]
	a.now = runs[len(runs)-1]
	// A second run that was blocked or timed out says less than the first.
	if !a.now.ended() {
		a.now = first
	}
	onlyFirst := without(first.failures(), a.now.failures())
	onlySecond := without(a.now.failures(), first.failures())
	a.flaky = slices.Concat(onlyFirst, onlySecond)
	a.unsteady = len(onlyFirst) > 0 && len(onlySecond) > 0
	return without(a.now.failures(), onlySecond)
}

// byPast sorts the failures of a run by how they ended on the original files. A pass in any run there wins.
func (a *assessment) byPast(run Run, failures []testrun.Failure, sameTests bool) map[past][]testrun.Failure {
	best := make([]past, len(failures))
	confirmed := a.confirmedInCopy()
	for _, before := range a.originals {
		for i, past := range pairOf(before.Run, run, sameTests).pasts(failures) {
			counts := before.Doubt == ""
			if past == passed {
				counts = !before.inCopy || confirmed(failures[i])
			}
			if counts {
				best[i] = max(best[i], past)
			}
		}
	}
	accepted := setOf(a.AcceptedRed)
	sorted := map[past][]testrun.Failure{}
	for i, failure := range failures {
		if accepted[failure.Title()] {
			best[i] = wasRed
		}
		sorted[best[i]] = append(sorted[best[i]], failure)
	}
	return sorted
}

func setOf(titles []string) map[string]bool {
	set := make(map[string]bool, len(titles))
	for _, title := range titles {
		set[title] = true
	}
	return set
}

// control returns the run of the current files in the copy, if there is one.
func (a *assessment) control() (_ Run, ok bool) {
	run, isMade := a.Trials[goal.OnCurrentFiles]
	return run, isMade && run.NotRun == ""
}

// copyDiffers reports whether the current files are seen to end otherwise in the copy than in place.
func (a *assessment) copyDiffers() bool {
	control, ok := a.control()
	if !ok {
		return false
	}
	differing := slices.Concat(without(control.failures(), a.now.failures()), without(a.now.failures(), control.failures()))
	return !control.ended() || len(without(differing, a.flaky)) > 0
}

// confirmedInCopy returns a test of whether a pass in the copy says anything of a failure in place.
// It does not if the test fails only in place, and passes in a copy of the current files too.
func (a *assessment) confirmedInCopy() func(testrun.Failure) bool {
	control, ok := a.control()
	onlyInPlace := titlesOf(without(a.now.failures(), control.failures()))
	return func(failure testrun.Failure) bool {
		return !ok || !control.ReachedEnd() || onlyInPlace[failure.Title()] == 0
	}
}

// isOld reports whether all that fails is known to have failed before.
func (a *assessment) isOld() bool {
	return a.now.isRed() && len(a.failures[wasRed]) == len(a.now.failures())
}

// wasGreen reports whether the command passed as a whole on the original files.
func (a *assessment) wasGreen() bool {
	control, hasControl := a.control()
	failsOnlyInPlace := hasControl && control.isGreen()
	return slices.ContainsFunc(a.originals, func(o original) bool { return o.isGreen() && (!o.inCopy || !failsOnlyInPlace) })
}

// hasOriginal reports whether there is a run on the original files whose red results may be believed or weighed.
func (a *assessment) hasOriginal() bool {
	return slices.ContainsFunc(a.originals, func(o original) bool {
		if o.inCopy {
			return o.NotRun == "" && (!o.lacksProgram() || o.Tests.RanTests())
		}
		return o.Doubt == "" && (o.isRed() || o.ShowsTests())
	})
}

// fullest returns the run on the original files in which the most tests passed.
func (a *assessment) fullest() (fullest Run, ok bool) {
	for _, o := range a.originals {
		if o.Tests.RanTests() && (!ok || o.passedCount() > fullest.passedCount()) {
			fullest = o.Run
			ok = true
		}
	}
	return fullest, ok
}

// lostIn returns the tests that passed on the original files, and have no result in run.
func (a *assessment) lostIn(run Run, sameTests bool) goal.LostTests {
	before, ok := a.fullest()
	if !ok {
		return goal.LostTests{}
	}
	return pairOf(before, run, sameTests).lost()
}

// wasQuick reports whether the tests took under a third of the limit on the original files.
func (a *assessment) wasQuick() (time goal.Seconds, ok bool) {
	const margin = 3
	for _, o := range a.originals {
		if o.ended() && o.ShowsTests() && o.Time*margin < a.Limit {
			return o.Time, true
		}
	}
	return 0, false
}
