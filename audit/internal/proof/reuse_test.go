package proof

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"pi-goal/goal/suites"
	"pi-goal/internal/testrun"
)

func TestAResultIsReusedOnlyForItsOwnFilesAndAuthor(t *testing.T) {
	const found = testrun.ByProject
	ranWith := func(status testrun.Status) testrun.Run {
		return testrun.Run{Author: found, Status: status, Fingerprint: "files"}
	}
	green := suites.Result{Run: ranWith(testrun.Passed)}
	notRun := suites.Result{Run: ranWith(testrun.NotRun), Gap: &suites.Gap{Kind: suites.GapNotRun}}
	broken := suites.Result{Run: ranWith(testrun.Failed), Broken: []testrun.Failure{{}}}
	for name, c := range map[string]struct {
		last     suites.Result
		now      Conditions
		canReuse bool
	}{
		"green, after other tools":      {green, Conditions{Author: found, Files: "files", Activity: 1, WorkerAsks: true}, true},
		"green, on other files":         {green, Conditions{Author: found, Files: "other"}, false},
		"green, of another author":      {green, Conditions{Author: testrun.ByUser, Files: "files"}, false},
		"without a fingerprint":         {suites.Result{}, Conditions{}, false},
		"not run, and nothing happened": {notRun, Conditions{Author: found, Files: "files", WorkerAsks: true}, true},
		"not run, after other tools":    {notRun, Conditions{Author: found, Files: "files", Activity: 1}, false},
		"broken, as the run ends":       {broken, Conditions{Author: found, Files: "files"}, true},
		"broken, and the worker asks":   {broken, Conditions{Author: found, Files: "files", WorkerAsks: true}, false},
	} {
		assert.Equal(t, c.canReuse, c.now.CanReuseResult(c.last), name)
	}
	later := Conditions{Author: found, Files: "files", Activity: 1}
	trial := ranWith(testrun.Failed)
	assert.False(t, later.CanReuseTrial(trial))
	trial.Tests = &testrun.Report{Ran: true}
	assert.True(t, later.CanReuseTrial(trial))
}
