// What an audit has not proven is said, unless a command of the worker's has proven it in its place.
package proof

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"pi-goal/goal"
	"pi-goal/internal/testrun"
)

func TestGaps(t *testing.T) {
	ran := func(runner, words string) goal.SuiteResult {
		var result goal.SuiteResult
		result.Run.Tests = parseRun(t, words).Tests
		result.Run.Tests.Runner = testrun.Name(runner)
		result.CountedBefore = true
		return result
	}
	with := func(result goal.SuiteResult, change func(*goal.SuiteResult)) goal.SuiteResult {
		change(&result)
		return result
	}
	inDoubt := func(r *goal.SuiteResult) { r.Incomparable, r.Gap = "why", "in doubt" }
	missing := goal.SuiteResult{NotRun: "why", Gap: "missing"}
	workers := with(ran("jest", "+a"), func(r *goal.SuiteResult) { r.ByWorker = true })
	slow := with(missing, func(r *goal.SuiteResult) { r.Run.TimedOut = true })
	workersMissing := with(missing, func(r *goal.SuiteResult) { r.ByWorker = true })
	onlyNewTests := with(workers, func(r *goal.SuiteResult) { r.CountedBefore = false })
	workersLinter := with(workers, func(r *goal.SuiteResult) { r.Run.Tests = nil })

	for name, c := range map[string]struct {
		suites []goal.SuiteResult
		want   []string
	}{
		"a suite could not run":                   {[]goal.SuiteResult{missing}, []string{"missing"}},
		"the worker's command stands in":          {[]goal.SuiteResult{missing, ran("go", "+a"), workers}, nil},
		"it repeats another suite's runner":       {[]goal.SuiteResult{missing, ran("jest", "+a"), workers}, []string{"missing"}},
		"it counted no test before the work":      {[]goal.SuiteResult{missing, onlyNewTests}, []string{"missing"}},
		"it counts no test":                       {[]goal.SuiteResult{missing, workersLinter}, []string{"missing"}},
		"it does not excuse a slow suite":         {[]goal.SuiteResult{slow, workers}, []string{"missing"}},
		"nor another of the worker's commands":    {[]goal.SuiteResult{workersMissing, workers}, []string{"missing"}},
		"it excuses a suite that cannot load":     {[]goal.SuiteResult{with(ran("jest", "-a !x"), inDoubt), workers}, nil},
		"but not one in which a test has passed":  {[]goal.SuiteResult{with(ran("go", "+a !x"), inDoubt), workers}, []string{"in doubt"}},
		"nor one whose tests all ran, and failed": {[]goal.SuiteResult{with(ran("go", "-a"), inDoubt), workers}, []string{"in doubt"}},
	} {
		assert.Equal(t, c.want, Gaps(goal.Proof{Suites: c.suites}, ""), name)
	}

	assert.Equal(t, []string{"The project's tests were not run: none was found."}, Gaps(goal.Proof{}, "none was found"))
	assert.Empty(t, Gaps(goal.Proof{Suites: []goal.SuiteResult{workers}}, "none was found"))
	assert.Empty(t, Gaps(goal.Proof{Unchanged: true}, "none was found"))
	assert.Equal(t, []string{"The tests of `make` were not run: the worker made no tool call."}, Gaps(goal.Proof{NoCall: []string{"make", "make"}}, ""))
	assert.Empty(t, Gaps(goal.Proof{OriginalTests: &goal.Comparison{Conclusion: goal.StillPass}}, ""))
	assert.Equal(t, []string{"Tests were edited, and whether the original ones pass on the new code is not known: it hangs."},
		Gaps(goal.Proof{OriginalTests: &goal.Comparison{Conclusion: goal.NotComparable, Why: "it hangs"}}, ""))
}
