package proof

import (
	"maps"
	"regexp"
	"slices"
	"strings"

	"pi-goal/goal/suites"
	"pi-goal/internal/testrun"
)

// This file compares a run with an earlier one. Each function takes time linear in the number of tests.

// A result is how a test that fails now ended in one earlier run.
type result int

const (
	unseen       result = iota // the earlier run does not show it
	absent                     // the test did not exist
	sameFailure                // it failed with the same message
	otherFailure               // it failed with another message
	passed                     // for a crash: tests passed that now do not run
)

// A counterpart is a failure's result in an earlier run, with the message that it had there.
type counterpart struct {
	result  result
	message string
}

// A tally counts things that may occur more than once, as tests that share a name do.
type tally[K comparable] map[K]int

// take uses up one count of key, and reports whether there was one.
func (t tally[K]) take(key K) bool {
	if t[key] == 0 {
		return false
	}
	t[key]--
	return true
}

func testsOf(failures []testrun.Failure) tally[testrun.TestID] {
	tests := tally[testrun.TestID]{}
	for _, failure := range failures {
		tests[failure.TestID]++
	}
	return tests
}

// without returns the failures whose tests do not fail in others too.
func without(failures, others []testrun.Failure) []testrun.Failure {
	left := testsOf(others)
	return slices.DeleteFunc(slices.Clone(failures), func(f testrun.Failure) bool { return left.take(f.TestID) })
}

// An indexedRun is a run with its passed tests ready to be looked up.
type indexedRun struct {
	testrun.Run
	counts      testrun.Report // zero if the output shows no test
	passes      tally[testrun.TestID]
	passedNames tally[string]
	// passedGroups holds the names of the tests and groups that enclose a passed test. A runner reports those only if they fail by themselves.
	passedGroups map[string]bool
	// namesEveryPass says that every test that passed is named.
	namesEveryPass bool
}

func indexed(run testrun.Run) indexedRun {
	r := indexedRun{Run: run, passes: tally[testrun.TestID]{}, passedNames: tally[string]{}, passedGroups: map[string]bool{}}
	if !run.Tests.IsKnown() {
		return r
	}
	r.counts = *run.Tests
	named := 0
	for scope, names := range run.Tests.Passing {
		for _, name := range names {
			r.passes[testrun.TestID{Scope: scope, Name: name}]++
			r.passedNames[name]++
			addGroupsOf(name, r.passedGroups)
			named++
		}
	}
	isCounted := r.executed() > 0 || !run.Tests.RanTests()
	r.namesEveryPass = isCounted && named >= r.counts.Passed && r.passedNames[""] == 0
	return r
}

func addGroupsOf(name string, groups map[string]bool) {
	for end := strings.LastIndex(name, testrun.NameSeparator); end >= 0; end = strings.LastIndex(name[:end], testrun.NameSeparator) {
		groups[name[:end]] = true
	}
}

func (r indexedRun) executed() int { return r.counts.Passed + r.counts.Failed }

// A pair is a run and one that came before it.
type pair struct {
	before, after indexedRun
	work          Work
}

func pairOf(before, after testrun.Run, work Work) pair {
	before.Tests, after.Tests = testrun.Aligned(before.Tests, after.Tests)
	return pair{before: indexed(before), after: indexed(after), work: work}
}

// counterparts gives the counterpart of each of the later run's failures. An earlier failure accounts for only one of them.
func (p pair) counterparts() []counterpart {
	failures := p.after.Failures()
	found := make([]counterpart, len(failures))
	if !p.before.Ended() {
		return found
	}
	red := map[testrun.TestID][]testrun.Failure{}
	for _, failure := range p.before.Failures() {
		red[failure.TestID] = append(red[failure.TestID], failure)
	}
	// If two earlier failures have the same test ID, the one with the same message is matched first.
	for _, wanted := range []result{sameFailure, otherFailure} {
		for i, failure := range failures {
			earlier := red[failure.TestID]
			at := slices.IndexFunc(earlier, func(old testrun.Failure) bool {
				return wanted == otherFailure || old.MessageHash() == failure.MessageHash()
			})
			if at >= 0 && found[i].result == unseen {
				found[i] = counterpart{result: wanted, message: earlier[at].Message}
				red[failure.TestID] = slices.Delete(earlier, at, at+1)
			}
		}
	}
	noLongerRed := map[string][]testrun.Failure{} // by name
	for _, failure := range without(p.before.Failures(), failures) {
		noLongerRed[failure.Name] = append(noLongerRed[failure.Name], failure)
	}
	crashes := slices.DeleteFunc(slices.Clone(p.before.Failures()), func(f testrun.Failure) bool { return !f.IsCrash() })
	for i, failure := range failures {
		switch {
		case failure.IsCrash():
			found[i].result = p.resultOfCrash(failure, found[i].result)
		case found[i].result == otherFailure && p.hadPassingDuplicate(failure.TestID):
			found[i].result = unseen
		case found[i].result == unseen:
			found[i].result = p.resultOfTest(failure, noLongerRed[failure.Name], crashes)
		}
	}
	return found
}

// hadPassingDuplicate reports whether the earlier run had a passing test that cannot be distinguished from the given one.
func (p pair) hadPassingDuplicate(test testrun.TestID) bool {
	return p.before.passes[test]+p.before.passes[testrun.TestID{Name: test.Name}] > 0
}

// resultOfTest returns the earlier result of a test that did not fail before under the same scope and name.
// namesakes are the tests of its name that failed before and do not now, and crashes are the earlier run's.
func (p pair) resultOfTest(failure testrun.Failure, namesakes, crashes []testrun.Failure) result {
	test := failure.TestID
	namesEveryPass := p.before.namesEveryPass && p.after.namesEveryPass
	// A renamed module changes every scope, so the name alone counts too.
	passesLessOften := p.before.passes[test] > p.after.passes[test] ||
		(p.after.namesEveryPass && p.before.passedNames[test.Name] > p.after.passedNames[test.Name])
	switch {
	case passesLessOften, p.hadPassingDuplicate(test) && !p.work.TouchesTests:
		return passed
	case len(namesakes) > 0:
		// The red test may have moved here. But it may also have been fixed, and another of its name broken.
		neverPasses := namesEveryPass && p.before.passedNames[test.Name]+p.after.passedNames[test.Name] == 0
		hasMoved := neverPasses && p.before.Finished() && namesakes[0].MessageHash() == failure.MessageHash()
		if hasMoved {
			return sameFailure
		}
		return unseen
	case p.before.passedGroups[test.Name] && p.work.originOf(test) != NewTest:
		return passed
	case namesEveryPass && p.wasReached(test, crashes) && p.before.passedNames[test.Name] == 0:
		// The name was not in the earlier run, but that does not prove the test new.
		// It may be an old hook, or a name that is generated from data.
		if p.work.originOf(test) == NewTest {
			return absent
		}
		return unseen
	}
	return p.resultByOrigin(test, p.wasReached(test, crashes))
}

// resultByOrigin infers a test's earlier result from whether the test is new.
// It is for runners that do not name each passing test.
func (p pair) resultByOrigin(test testrun.TestID, wasReached bool) result {
	origin := p.work.originOf(test)
	fewerPass := p.after.counts.Passed < p.before.counts.Passed && !p.work.RewritesTests
	switch {
	case origin == NewTest:
		return absent
	case !wasReached && p.before.passes[testrun.TestID{Scope: test.Scope}] == 0:
		return unseen
	case origin == OldTest, fewerPass:
		return passed
	}
	return unseen
}

// resultOfCrash returns the earlier result for a crash. same is the result of matching it with the earlier failures, or unseen
// if none matched.
func (p pair) resultOfCrash(crash testrun.Failure, same result) result {
	before, after := p.before.counts, p.after.counts
	// Tests that the work has removed make the counts fall too.
	countsAreComparable := !p.work.RewritesTests || p.after.executed() == 0
	fewerRan := p.after.executed() < p.before.executed()
	moreFailUnnamed := after.Unexplained && after.Failed > before.Failed
	_, scopeHadPasses := before.Passing[crash.Scope]
	switch {
	case countsAreComparable && after.Passed < before.Passed && (fewerRan || moreFailUnnamed):
		return passed
	case same != unseen:
		return same
	case crash.Scope != "" && scopeHadPasses:
		return passed
	case crash.Scope != "" && p.work.originOf(crash.TestID) == NewTest:
		return absent
	case p.before.IsGreen() && p.before.ShowsTests():
		return passed
	}
	return unseen
}

// wasReached reports whether the earlier run got far enough to run the test that fails now. crashes holds the earlier run's crashes.
func (p pair) wasReached(test testrun.TestID, crashes []testrun.Failure) bool {
	if p.before.counts.Unexplained {
		return false
	}
	// Runs that stop at the first failure go through the same tests in the same order, so their counts show which got further.
	gotNoFurther := !p.work.TouchesTests && p.before.executed() > 0 && p.after.executed() <= p.before.executed()
	wasHidden := slices.ContainsFunc(crashes, func(crash testrun.Failure) bool {
		// unittest names a module that does not load by its last part only.
		return crash.Scope == "" || test.Scope == "" || strings.Contains("."+test.Scope+".", "."+crash.Scope+".")
	})
	return gotNoFurther || (p.before.Finished() && !wasHidden)
}

// lostNames lists, sorted, the tests that passed before and have no result now. It needs both runs to name their passes.
func (p pair) lostNames() []string {
	seen := maps.Clone(p.after.passedNames)
	for _, failure := range without(p.after.Failures(), p.before.Failures()) {
		seen[failure.Name]++
	}
	// A test that has gained subtests is reported only through them.
	isGroup := map[string]bool{}
	for name := range seen {
		addGroupsOf(name, isGroup)
	}
	var lost []string
	for name, count := range p.before.passedNames {
		if count > seen[name] && !isGroup[name] {
			lost = append(lost, slices.Repeat([]string{name}, count-seen[name])...)
		}
	}
	slices.Sort(lost)
	return lost
}

// hookName matches the names of setup and teardown hooks. A runner reports them like tests, but only when they fail.
var hookName = regexp.MustCompile(`" hook\b|\b(setUp|tearDown)(Class|Module)\b`)

// noLongerRed lists the names of the tests that failed before, and that are now named neither as passed nor as failed.
func (p pair) noLongerRed() (names []string) {
	hasResult := maps.Clone(p.after.passedGroups)
	for _, failure := range p.after.Failures() {
		hasResult[failure.Name] = true
		addGroupsOf(failure.Name, hasResult)
	}
	for _, failure := range p.before.Failures() {
		isTest := !failure.IsCrash() && !hookName.MatchString(failure.Name)
		if isTest && !hasResult[failure.Name] && p.after.passedNames[failure.Name] == 0 {
			names = append(names, failure.Name)
		}
	}
	return names
}

// lost returns the tests that passed or failed before, and that now do neither.
func (p pair) lost() suites.LostTests {
	const maxNames = 10
	before, after := p.before.counts, p.after.counts
	if before.Unexplained || after.Unexplained {
		return suites.LostTests{}
	}
	fewerRun := p.before.executed() - p.after.executed()
	moreSkipped := after.Skipped - before.Skipped
	if !p.before.namesEveryPass || !p.after.namesEveryPass {
		newlyFailing := max(after.Failed-before.Failed, 0)
		// Some runners count no passes, so only a skip tells a lost red test from a fixed one.
		return suites.LostTests{Count: max(before.Passed-after.Passed-newlyFailing, min(fewerRun, moreSkipped), 0)}
	}
	names := p.lostNames()
	// A red test may change its name as it is fixed, so the counts must show the loss too.
	if fewerRun > 0 || moreSkipped > 0 {
		names = append(names, p.noLongerRed()...)
	}
	if !p.work.RewritesTests && fewerRun <= 0 {
		// Some tests have a time, an address or a line number in their names, which differs between runs.
		names = slices.DeleteFunc(names, func(name string) bool { return strings.ContainsAny(name, "0123456789") })
	}
	return suites.LostTests{Count: len(names), Names: names[:min(len(names), maxNames)]}
}
