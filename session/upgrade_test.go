// Entries of older formats that the recorded sessions do not have.
package session_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"pi-goal/goal"
	"pi-goal/internal/testrun"
	"pi-goal/session"
)

// afterOldAudit replays a goal whose failed audit has the given result of a suite, and then any further entry.
func afterOldAudit(t *testing.T, result string, more ...string) *goal.Goal {
	t.Helper()
	audited := ours(2, "audited", `{"faults":["The tests fail."],"proof":{"suites":[`+result+`]}}`)
	file := append([]string{header, entry("1", "", set), entry("2", "1", audited)}, more...)
	branch, err := session.Read(strings.NewReader(strings.Join(file, "\n")), "")
	require.NoError(t, err)
	require.NoError(t, branch.Damage)
	return branch.Goal
}

func TestAnOldRunThatTimedOutKeepsItsFailures(t *testing.T) {
	const result = `{"suite":"npm test","notRun":"it is slow","run":{"command":"npm test","timedOut":true,"tests":{"failures":[{"name":"adds"}]}}}`
	accepted := ours(3, "edited", `{"objective":"Fix it","rounds":10,"checkTimeout":600,"acceptRed":true}`)
	g := afterOldAudit(t, result, entry("3", "2", accepted))
	assert.Equal(t, []testrun.TestID{{Name: "adds"}}, g.Tests.AcceptedRed.All())
}

func TestOldFailuresWithoutAnOriginalAreNotPassedOn(t *testing.T) {
	const red = `{"suite":"npm test","run":{"command":"npm test","exit":1},"broken":[{"name":"adds"}]`
	assert.True(t, afterOldAudit(t, red+`}`).Leftovers().Exist())
	assert.False(t, afterOldAudit(t, red+`,"noOriginal":"no copy"}`).Leftovers().Exist())
}

func TestAnOldGoalThatWasOpenedForAGapSaysSo(t *testing.T) {
	g := afterOldAudit(t, `{"suite":"npm test"}`, entry("3", "2", ours(3, "outdated", `{"forGap":true}`)))
	assert.Equal(t, goal.WhyGapOpen, g.Stop.Kind)
}
