// The words and figures that the goal gives to its readers.
package goal_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	. "pi-goal/goal"
	"pi-goal/internal/testrun"
)

func TestTimesAreRoundedForReading(t *testing.T) {
	for seconds, want := range map[Seconds]string{0.26: "300ms", 1.4: "1s", 120: "2m", 125: "2m5s", 3600: "1h"} {
		assert.Equal(t, want, seconds.String())
	}
}

func TestFailuresAreNamedOnce(t *testing.T) {
	failures := []testrun.Failure{{TestID: testrun.TestID{Scope: "x", Name: "a"}}, {TestID: testrun.TestID{Name: "b"}}, {TestID: testrun.TestID{Scope: "x", Name: "a"}}, {TestID: testrun.TestID{Scope: "y"}}}
	assert.Equal(t, []string{"x > a", "b", "y (as a whole)"}, testrun.Titles(failures))
}

func TestCountsNameOnlyWhatThereWas(t *testing.T) {
	assert.Equal(t, "1,200 passed, 1 skipped", (&testrun.Report{Passed: 1200, Skipped: 1}).Counts())
	assert.Empty(t, (*testrun.Report)(nil).Counts())
}
