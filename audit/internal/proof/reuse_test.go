// When an earlier result stands in for a run, and which gaps an audit has.
package proof

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"pi-goal/goal"
	"pi-goal/internal/testrun"
)

func TestAResultStandsOnlyForItsOwnKey(t *testing.T) {
	key := goal.RunKey{Command: "test", Author: goal.ByProject, Files: "files"}
	green := goal.SuiteResult{Key: key}
	notRun := goal.SuiteResult{Key: key, NotRun: "missing"}
	broken := goal.SuiteResult{Key: key, Run: goal.Evidence{Exit: 1}, Broken: []testrun.Failure{{}}}
	for name, c := range map[string]struct {
		last   goal.SuiteResult
		now    Moment
		stands bool
	}{
		"green, after other tools":      {green, Moment{Key: key, Activity: 1, WorkerAsks: true}, true},
		"green, on other files":         {green, Moment{Key: goal.RunKey{Command: "test", Author: goal.ByProject, Files: "other"}}, false},
		"green, of another author":      {green, Moment{Key: goal.RunKey{Command: "test", Author: goal.ByUser, Files: "files"}}, false},
		"green, without a fingerprint":  {goal.SuiteResult{}, Moment{}, false},
		"not run, and nothing happened": {notRun, Moment{Key: key, WorkerAsks: true}, true},
		"not run, after other tools":    {notRun, Moment{Key: key, Activity: 1}, false},
		"broken, as the run ends":       {broken, Moment{Key: key}, true},
		"broken, and the worker asks":   {broken, Moment{Key: key, WorkerAsks: true}, false},
	} {
		assert.Equal(t, c.stands, c.now.ResultStands(c.last), name)
	}
	later := Moment{Key: key, Activity: 1}
	assert.True(t, later.TrialStands(goal.Trial{Key: key, Exit: 1, Tests: &testrun.Report{Ran: true}}))
	assert.False(t, later.TrialStands(goal.Trial{Key: key, Exit: 127}))
}

func TestOnlyACommandThatCountsOldTestsClosesAGap(t *testing.T) {
	missing := goal.SuiteResult{NotRun: "missing", Gap: "not run"}
	counted := goal.Evidence{Tests: &testrun.Report{Runner: "jest", Ran: true, Passed: 2}}
	standIn := goal.SuiteResult{ByWorker: true, CountedBefore: true, Run: counted}
	for name, c := range map[string]struct {
		suites []goal.SuiteResult
		gaps   int
	}{
		"it counts tests":                {[]goal.SuiteResult{missing, standIn}, 0},
		"it is a linter":                 {[]goal.SuiteResult{missing, {ByWorker: true}}, 1},
		"it runs only a new test":        {[]goal.SuiteResult{missing, {ByWorker: true, Run: counted}}, 1},
		"it runs what another suite did": {[]goal.SuiteResult{missing, {Run: counted}, standIn}, 1},
		"the suite stopped early":        {[]goal.SuiteResult{{Incomparable: "stopped", Gap: "stopped", Run: counted}, standIn}, 1},
	} {
		assert.Len(t, Gaps(goal.Proof{Suites: c.suites}, ""), c.gaps, name)
	}
}
