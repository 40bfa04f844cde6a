package proof

import (
	"maps"
	"slices"
	"strings"

	"pi-goal/goal"
	"pi-goal/internal/testrun"
)

// This file sets a run beside one that came before it. Each function is linear in the number of tests.

// A past is how a failing test ended before. Where runs differ, the highest counts.
type past int

const (
	unknown past = iota
	absent       // the earlier run names all its tests, and this is none of them
	moved        // a test of this name was red in another file or package, and is not now
	wasRed
	passed // for a crash: tests passed that now do not run
)

// A tally counts names, since tests may share one.
type tally map[string]int

// take uses up one count of name, and reports whether there was one.
func (t tally) take(name string) bool {
	if t[name] == 0 {
		return false
	}
	t[name]--
	return true
}

func titlesOf(failures []testrun.Failure) tally {
	titles := tally{}
	for _, failure := range failures {
		titles[failure.Title()]++
	}
	return titles
}

func namesOf(failures []testrun.Failure) tally {
	names := tally{}
	for _, failure := range failures {
		names[failure.Name]++
	}
	return names
}

// without returns the failures that others does not have too.
func without(failures, others []testrun.Failure) []testrun.Failure {
	left := titlesOf(others)
	return slices.DeleteFunc(slices.Clone(failures), func(f testrun.Failure) bool { return left.take(f.Title()) })
}

// passes indexes the tests that a run names as passed.
type passes struct {
	tests  map[[2]string]bool // by scope and name
	scopes map[string]bool
	names  tally
	// areAll says that every test that passed is named.
	areAll bool
}

func passesOf(run Run) passes {
	p := passes{tests: map[[2]string]bool{}, scopes: map[string]bool{}, names: tally{}}
	if !run.Tests.IsKnown() {
		return p
	}
	named := 0
	for scope, names := range run.Tests.Passing {
		p.scopes[scope] = true
		for _, name := range names {
			p.tests[[2]string{scope, name}] = true
			p.names[name]++
			named++
		}
	}
	isCounted := run.executedCount() > 0 || !run.Tests.RanTests()
	p.areAll = isCounted && named >= run.passedCount() && p.names[""] == 0
	return p
}

// include reports whether the test is named, or its whole scope passed. A pass without a scope may be that of any test of its name.
func (p passes) include(test testrun.Failure) bool {
	return p.tests[[2]string{test.Scope, test.Name}] || p.tests[[2]string{test.Scope, ""}] || p.tests[[2]string{"", test.Name}]
}

// A pair is a run and one that came before it.
type pair struct {
	before, after             Run
	passedBefore, passedAfter passes
	// sameTests says that both ran the same test files.
	sameTests bool
}

func pairOf(before, after Run, sameTests bool) pair {
	return pair{before: before, after: after, passedBefore: passesOf(before), passedAfter: passesOf(after), sameTests: sameTests}
}

// pasts gives the past of each of failures, which are those of the later run.
func (p pair) pasts(failures []testrun.Failure) []past {
	redBefore := titlesOf(p.before.failures())
	noLongerRed := namesOf(without(p.before.failures(), p.after.failures()))
	// With every name known and none of them lost, a failure that is not among them is of another test.
	namesDecide := p.passedBefore.areAll && p.passedAfter.areAll && len(p.lostNames()) == 0
	crashes := slices.DeleteFunc(slices.Clone(p.before.failures()), func(f testrun.Failure) bool { return !f.IsCrash() })

	pasts := make([]past, len(failures))
	for i, failure := range failures {
		isOld := redBefore.take(failure.Title())
		switch {
		case failure.IsCrash():
			pasts[i] = p.pastOfCrash(failure, isOld)
		case isOld:
			pasts[i] = wasRed
		case p.passedBefore.include(failure), p.passesLessOften(failure.Name):
			pasts[i] = passed
		case noLongerRed[failure.Name] > 0 && p.passedBefore.names[failure.Name] > 0:
			// One test of this name was red and another passed. Either may be the one that has moved here.
			pasts[i] = unknown
		case (namesDecide || !p.sameTests) && noLongerRed.take(failure.Name):
			pasts[i] = moved
		case !p.wasReached(failure, crashes):
			pasts[i] = unknown
		case namesDecide:
			pasts[i] = absent
		case p.sameTests:
			pasts[i] = passed
		}
	}
	return pasts
}

// passesLessOften finds a test by its name alone. A renamed module changes every scope.
func (p pair) passesLessOften(name string) bool {
	return p.passedAfter.areAll && p.passedBefore.names[name] > p.passedAfter.names[name]
}

func (p pair) pastOfCrash(crash testrun.Failure, isOld bool) past {
	fewerRan := p.after.executedCount() < p.before.executedCount() && p.after.passedCount() < p.before.passedCount()
	moreFailUnnamed := p.after.isUnexplained() && p.after.failedCount() > p.before.failedCount() && p.after.passedCount() < p.before.passedCount()
	hidesPassedScope := !isOld && crash.Scope != "" && p.passedBefore.scopes[crash.Scope]
	switch {
	case fewerRan, moreFailUnnamed, hidesPassedScope:
		return passed
	case isOld:
		return wasRed
	}
	return unknown
}

// wasReached reports whether the earlier run got as far as the place of a test that fails now. crashes are that run's.
func (p pair) wasReached(failure testrun.Failure, crashes []testrun.Failure) bool {
	if p.before.isUnexplained() {
		return false
	}
	// Two runs that stop at a failure take the same tests in the same order.
	gotNoFurther := p.sameTests && p.before.executedCount() > 0 && p.after.executedCount() <= p.before.executedCount()
	wasHidden := slices.ContainsFunc(crashes, func(crash testrun.Failure) bool {
		// unittest names a module that does not load by its last part only.
		return crash.Scope == "" || failure.Scope == "" || strings.Contains("."+failure.Scope+".", "."+crash.Scope+".")
	})
	return gotNoFurther || (p.before.ReachedEnd() && !wasHidden)
}

// lostNames lists, sorted, the tests that passed before and have no result now. It needs both runs to name their passes.
func (p pair) lostNames() []string {
	seen := maps.Clone(p.passedAfter.names)
	for _, failure := range without(p.after.failures(), p.before.failures()) {
		seen[failure.Name]++
	}
	// A test that has gained subtests is reported only through them.
	isGroup := map[string]bool{}
	for name := range seen {
		for end := range len(name) {
			if strings.HasPrefix(name[end:], " > ") {
				isGroup[name[:end]] = true
			}
		}
	}
	var lost []string
	for name, count := range p.passedBefore.names {
		if count > seen[name] && !isGroup[name] {
			lost = append(lost, slices.Repeat([]string{name}, count-seen[name])...)
		}
	}
	slices.Sort(lost)
	return lost
}

// lost returns the tests that passed before, and that now neither pass nor fail.
func (p pair) lost() goal.LostTests {
	const maxNames = 10
	if p.before.isUnexplained() || p.after.isUnexplained() {
		return goal.LostTests{}
	}
	if p.passedBefore.areAll && p.passedAfter.areAll {
		names := p.lostNames()
		if p.sameTests && p.after.executedCount() >= p.before.executedCount() {
			// Some tests have a time or an address in their names, which differs in every run.
			names = slices.DeleteFunc(names, func(name string) bool { return strings.ContainsAny(name, "0123456789") })
		}
		return goal.LostTests{Count: len(names), Names: names[:min(len(names), maxNames)]}
	}
	newlyFailing := max(p.after.failedCount()-p.before.failedCount(), 0)
	return goal.LostTests{Count: max(p.before.passedCount()-p.after.passedCount()-newlyFailing, 0)}
}
