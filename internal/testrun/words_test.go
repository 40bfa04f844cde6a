// How the tests of a report are named and counted for a reader.
package testrun_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"pi-goal/internal/testrun"
)

func TestFailuresAreNamedOnce(t *testing.T) {
	failures := []testrun.Failure{{TestID: testrun.TestID{Scope: "x", Name: "a"}}, {TestID: testrun.TestID{Name: "b"}}, {TestID: testrun.TestID{Scope: "x", Name: "a"}}, {TestID: testrun.TestID{Scope: "y"}}}
	assert.Equal(t, []string{"x > a", "b", "y (as a whole)"}, testrun.Titles(failures))
}

func TestCountsNameOnlyWhatThereWas(t *testing.T) {
	assert.Equal(t, "1,200 passed, 1 skipped", (&testrun.Report{Passed: 1200, Skipped: 1}).Counts())
	assert.Empty(t, (*testrun.Report)(nil).Counts())
}
