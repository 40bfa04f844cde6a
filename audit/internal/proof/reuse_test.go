package proof

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"pi-goal/goal/suites"
	"pi-goal/internal/testrun"
)

func TestAResultStandsOnlyForItsOwnFilesAndAuthor(t *testing.T) {
	const found = testrun.ByProject
	ranWith := func(status testrun.Status) testrun.Run {
		return testrun.Run{Author: found, Status: status, Fingerprint: "files"}
	}
	green := suites.Result{Run: ranWith(testrun.Passed)}
	notRun := suites.Result{Run: ranWith(testrun.NotRun), Gap: &suites.Gap{Kind: suites.GapNotRun}}
	broken := suites.Result{Run: ranWith(testrun.Failed), Broken: []testrun.Failure{{}}}
	for name, c := range map[string]struct {
		last   suites.Result
		now    Moment
		stands bool
	}{
		"green, after other tools":      {green, Moment{Author: found, Files: "files", Activity: 1, WorkerAsks: true}, true},
		"green, on other files":         {green, Moment{Author: found, Files: "other"}, false},
		"green, of another author":      {green, Moment{Author: testrun.ByUser, Files: "files"}, false},
		"without a fingerprint":         {suites.Result{}, Moment{}, false},
		"not run, and nothing happened": {notRun, Moment{Author: found, Files: "files", WorkerAsks: true}, true},
		"not run, after other tools":    {notRun, Moment{Author: found, Files: "files", Activity: 1}, false},
		"broken, as the run ends":       {broken, Moment{Author: found, Files: "files"}, true},
		"broken, and the worker asks":   {broken, Moment{Author: found, Files: "files", WorkerAsks: true}, false},
	} {
		assert.Equal(t, c.stands, c.now.ResultStands(c.last), name)
	}
	later := Moment{Author: found, Files: "files", Activity: 1}
	trial := ranWith(testrun.Failed)
	assert.False(t, later.TrialStands(trial))
	trial.Tests = &testrun.Report{Ran: true}
	assert.True(t, later.TrialStands(trial))
}
