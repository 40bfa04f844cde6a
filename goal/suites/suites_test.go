// What a log remembers of the tests, and what it passes on to the next goal.
package suites_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"pi-goal/goal/suites"
	"pi-goal/internal/testrun"
)

const npm = "npm test"

func tests(names ...string) (ids []testrun.TestID) {
	for _, name := range names {
		ids = append(ids, testrun.TestID{Name: name})
	}
	return ids
}

// breaking is the proof of a suite that has run to its end, and in which the given tests are broken.
func breaking(names ...string) suites.Proof {
	result := suites.Result{Suite: npm, Run: testrun.Run{Command: npm, Status: testrun.Passed}}
	for _, test := range tests(names...) {
		result.Broken = append(result.Broken, testrun.Failure{TestID: test})
	}
	return suites.Proof{Suites: []suites.Result{result}}
}

func newLog() *suites.Log { return new(suites.NewLog(nil, suites.Leftovers{})) }

func TestAnAcceptedGapCoversNoOtherDoubt(t *testing.T) {
	unknownPast := suites.Gap{Kind: suites.GapUnknownPast, Command: npm, Tests: tests("adds", "sums")}
	proof := suites.Proof{Gaps: []suites.Gap{unknownPast, {Kind: suites.GapLost, Command: npm, Count: 2}}}
	log := newLog()
	assert.Empty(t, log.AcceptGaps(proof).OpenGaps())
	assert.Len(t, proof.OpenGaps(), 2, "the stored proof stays as it was")
	for name, c := range map[string]struct {
		gap        suites.Gap
		isAccepted bool
	}{
		"the same":        {unknownPast, true},
		"fewer tests":     {suites.Gap{Kind: suites.GapUnknownPast, Command: npm, Tests: tests("adds")}, true},
		"another test":    {suites.Gap{Kind: suites.GapUnknownPast, Command: npm, Tests: tests("adds", "parses")}, false},
		"another suite":   {suites.Gap{Kind: suites.GapUnknownPast, Command: "pytest", Tests: tests("adds")}, false},
		"another kind":    {suites.Gap{Kind: suites.GapStoppedEarly, Command: npm}, false},
		"more lost tests": {suites.Gap{Kind: suites.GapLost, Command: npm, Count: 3}, false},
	} {
		assert.Equal(t, c.isAccepted, log.HasAccepted(c.gap), name)
	}
}

func TestWhichGapsAnotherCommandCouldClose(t *testing.T) {
	for cause, want := range map[testrun.CauseKind]bool{testrun.Blocked: true, testrun.Unsafe: false, testrun.NoCall: false} {
		assert.Equal(t, want, suites.Gap{Kind: suites.GapNotRun, Cause: testrun.Cause{Kind: cause}}.NeedsCommand(), cause)
	}
	assert.True(t, suites.Gap{Kind: suites.GapUnreadable}.NeedsCommand())
	assert.False(t, suites.Gap{Kind: suites.GapLost}.NeedsCommand())
}

func TestASuitesCommandIsTheCandidateThatLastShowedTests(t *testing.T) {
	suite := suites.Suite{Candidates: []string{npm, "make test"}}
	ranTests := testrun.Run{Command: "make test", Tests: &testrun.Report{Ran: true}}
	tooLate := ranTests
	tooLate.Outdated = true
	log := newLog()
	log.RecordRunBefore(tooLate)
	assert.Equal(t, npm, log.CommandOf(suite))
	log.RecordRunBefore(ranTests)
	assert.Equal(t, "make test", log.CommandOf(suite))
	log.RecordProof(breaking())
	assert.Equal(t, npm, log.CommandOf(suite))
}

func TestATrialThatWasNotMadeLeavesTheEarlierOne(t *testing.T) {
	made := testrun.Run{Command: npm, Place: testrun.OnBaseline, Status: testrun.Failed}
	log := newLog()
	log.RecordProof(suites.Proof{Trials: []testrun.Run{made, {Command: npm, Place: testrun.OnBaseline}}})
	last, _ := log.LastTrial(testrun.OnBaseline, npm)
	assert.Equal(t, made, last)
}

func TestANewBaselineForgetsWhatWasSeenOfTheOldOne(t *testing.T) {
	log := suites.NewLog(nil, suites.Leftovers{Broken: suites.Tests{npm: tests("adds")}})
	log.RecordRunBefore(testrun.Run{Command: npm})
	log.RecordPass(breaking())
	assert.True(t, log.VerifiedRun(npm).Passed())

	log.ForgetBaseline()
	assert.False(t, log.HasRunsBefore())
	assert.False(t, log.Inherited.Exist())
	assert.Zero(t, log.VerifiedRun(npm))
}

func TestABrokenTestIsPassedOnUntilItIsMendedOrAccepted(t *testing.T) {
	log := newLog()
	log.RecordProof(breaking("adds", "sums"))
	log.RecordProof(breaking("sums"))
	assert.Equal(t, tests("adds", "sums"), log.EverBroken())
	assert.Equal(t, suites.Tests{npm: tests("sums")}, log.Leftovers(suites.GoalEnd{}).Broken)
	assert.Empty(t, log.Leftovers(suites.GoalEnd{IsAuditOnly: true}).Broken)

	log.AcceptedRed = log.AcceptedRed.WithRedOf(breaking("sums"))
	assert.Empty(t, log.Leftovers(suites.GoalEnd{}).Broken)
}

func TestUnprovenWorkIsPassedOnUntilACompleteGoalHasRunItsSuites(t *testing.T) {
	before := testrun.Run{Command: npm, Status: testrun.Passed}
	own := suites.UnprovenWork{Before: "base", After: "worked", Suites: []suites.Suite{{Candidates: []string{npm}}}}
	first := newLog()
	first.RecordRunBefore(before)
	left := first.Leftovers(suites.GoalEnd{OwnWork: &own})
	own.Runs = []testrun.Run{before}
	assert.Equal(t, own, left.Work)

	second := suites.NewLog(nil, left)
	assert.Equal(t, left, second.Leftovers(suites.GoalEnd{IsComplete: true}))
	second.RecordProof(breaking())
	assert.Equal(t, left, second.Leftovers(suites.GoalEnd{}))
	assert.Zero(t, second.Leftovers(suites.GoalEnd{IsComplete: true}))
}
