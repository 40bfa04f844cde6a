package proof

import (
	"slices"

	"pi-goal/goal"
	"pi-goal/internal/testrun"
)

// Gaps lists what an audit's runs have not proven. untested says why the goal has no suite, where that is itself a gap.
func Gaps(p goal.Proof, untested string) []string {
	if p.Unchanged {
		return nil
	}
	standsIn := workerStandsIn(p.Suites)
	var gaps []string
	if untested != "" && !standsIn {
		gaps = append(gaps, "The project's tests were not run: "+untested+".")
	}
	for _, result := range p.Suites {
		if result.Gap != "" && (!standsIn || !LacksCommand(result)) {
			gaps = append(gaps, result.Gap)
		}
	}
	for _, command := range slices.Compact(slices.Clone(p.NoCall)) {
		gaps = append(gaps, NotRunGap(command, "the worker made no tool call"))
	}
	if c := p.OriginalTests; c != nil && c.Conclusion == goal.NotComparable {
		gaps = append(gaps, "Tests were edited, and whether the original ones pass on the new code is not known: "+c.Why+".")
	}
	return gaps
}

// LacksCommand reports whether a suite that is not the worker's ran no test that could pass, for a reason that another command may cure.
func LacksCommand(result goal.SuiteResult) bool {
	tests := result.Run.Tests
	cannotLoad := !tests.RanTests() || (!tests.AnyPassed() && hasCrash(tests.Failures))
	ranNothing := result.NotRun != "" || (result.Incomparable != "" && cannotLoad)
	return ranNothing && !result.ByWorker && !result.Run.TimedOut
}

// workerStandsIn reports whether a command of the worker's has counted the tests that no other suite could run.
// It must have counted tests on the original files too, or a command for the new test alone would do.
func workerStandsIn(results []goal.SuiteResult) bool {
	alreadyRun := map[testrun.Name]bool{}
	for _, result := range results {
		if !result.ByWorker && result.Run.Tests.AnyPassed() {
			alreadyRun[result.Run.Tests.Runner] = true
		}
	}
	return slices.ContainsFunc(results, func(result goal.SuiteResult) bool {
		return result.ByWorker && result.CountedBefore && result.Run.Tests.RanTests() && !alreadyRun[result.Run.Tests.Runner]
	})
}
