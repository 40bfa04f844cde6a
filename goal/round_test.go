// What a round remembers, and what makes it forget.
package goal_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	. "pi-goal/goal"
	"pi-goal/goal/ruling"
	"pi-goal/goal/suites"
	"pi-goal/internal/hashes"
	"pi-goal/internal/testrun"
)

func TestAnEditOutdatesTheRoundsAudit(t *testing.T) {
	s := begin(t, func(c *Contract) { c.Auto = false })
	s.then(Audited{Fingerprint: "f", RulingResult: RulingResult{Ruling: ruled(ruling.Unknown)}})
	assert.True(t, s.AuditedInRound("f"))
	assert.False(t, s.AuditedInRound("other"))
	assert.Equal(t, StopInconclusive, reasonOf(s.Next(Ending{})))

	s.edit(func(c *Contract) { c.Objective = "Fix it, offline" })
	assert.False(t, s.AuditedInRound("f"))
	assert.Equal(t, StopUnmet, reasonOf(s.Next(Ending{})))
}

func TestTheSameProgressCountsOnce(t *testing.T) {
	s := begin(t, nil)
	var reasons []Reason
	for range 4 {
		s.plan(planned("a"))
		s.then(verified("a", 0))
		s.do(Plan{Remove: []string{"a"}})
		reasons = append(reasons, reasonOf(s.end("start")))
	}
	assert.Equal(t, []Reason{"", "", "", StopStalled}, reasons)
}

func TestARoundKeepsItsProgressAcrossARetryOrARequestForACall(t *testing.T) {
	for _, cause := range []Cause{ByRetry, ByCall} {
		s := begin(t, nil)
		s.end("start")
		s.end("start")
		s.then(Started{Cause: cause, FileState: hashes.FileState{Fingerprint: "new"}})
		assert.Equal(t, ByRound, causeOf(s.end("new")), cause)
	}
}

func TestOnlyTheWorkersOwnAuditAnswersARequestForACall(t *testing.T) {
	s := begin(t, nil)
	s.then(Audited{InToolCall: true}, Audited{NeedsWorker: true})
	assert.Equal(t, ByCall, causeOf(s.endRound(new(s.Launched(false)), "f")))
	s.then(Audited{NeedsWorker: true})
	assert.True(t, s.MayGoOnWithoutCall())

	s.stop()
	s.then(Started{Cause: ByAudit})
	assert.True(t, s.MayGoOnWithoutCall(), "the user's audit asks for the call too")
	s.stop()
	s.resume()
	assert.False(t, s.MayGoOnWithoutCall())
}

func TestAFailedContractIsNotDroppedIfTheAuditHoldsItOrHasSeenItPass(t *testing.T) {
	for name, c := range map[string]struct {
		then    Event
		dropped int
	}{
		"another check is offered": {Offered{Check: "other"}, 1},
		"it is offered":            {Offered{Check: "check a"}, 0},
		"it fails in an audit":     {Audited{Evidence: []testrun.Run{{Command: "check a", Status: testrun.Failed, Exit: 1}}}, 1},
		"it passes in an audit":    {Audited{Evidence: []testrun.Run{{Command: "check a", Status: testrun.Passed}}}, 0},
	} {
		s := begin(t, nil)
		s.plan(planned("a"))
		s.then(verified("a", 1))
		s.do(Plan{Remove: []string{"a"}})
		s.then(c.then)
		assert.Len(t, s.DroppedContracts(), c.dropped, name)
	}
}

func TestARoundsScoreCountsTheOriginalTestsOnlyIfTheyAreKept(t *testing.T) {
	audit := Audited{Proof: suites.Proof{OriginalTests: &suites.Comparison{Conclusion: suites.Fails, Failures: []testrun.Failure{{TestID: testrun.TestID{Name: "a"}}, {TestID: testrun.TestID{Name: "b"}}}}}}
	for keepTests, failing := range map[bool]int{true: 2, false: 0} {
		s := begin(t, func(c *Contract) { c.KeepTests, c.Suite = keepTests, []string{"make test"} })
		s.then(audit)
		assert.Equal(t, failing, s.Audits.OfRound(1).Failing)
		assert.Zero(t, s.Audits.OfRound(2))
	}
}

func TestWhatElseOutdatesTheRoundsAudit(t *testing.T) {
	for _, event := range []Event{TestedBefore{Added: []string{"lint"}}, Restored{To: "start"}} {
		s := begin(t, nil)
		s.then(failOn("f"), event)
		assert.False(t, s.AuditedInRound("f"), "%T", event)
	}
}

func TestAHandOverEndsWithTheNextAuditOrRun(t *testing.T) {
	for _, events := range [][]Event{{failOn("f")}, {stopped, resumed}} {
		s := begin(t, nil)
		s.then(HandedOver{Note: "Help"})
		s.then(events...)
		assert.Empty(t, s.Worker.Handover)
	}
}

func TestAnEvaluatorsBadAnswerIsNoOutageToWaitOut(t *testing.T) {
	for isOutage, want := range map[bool]Cause{true: ByRetry, false: ""} {
		s := begin(t, func(c *Contract) { c.Retry = 600 })
		s.then(Audited{RulingResult: RulingResult{Error: "It failed", Outage: isOutage}})
		assert.Equal(t, want, causeOf(s.end("f")))
	}
}

func TestAnOfferedCheckThatFailsIsMissedOnceItIsReplaced(t *testing.T) {
	for failed, dropped := range map[string]int{"mine": 1, "unrelated": 0} {
		s := begin(t, nil)
		s.then(Offered{Check: "mine"}, Audited{Evidence: []testrun.Run{{Command: failed, Status: testrun.Failed, Exit: 1}}}, Offered{Check: "easier"})
		assert.Len(t, s.DroppedContracts(), dropped, failed)
	}
}

func TestAnAuditThatWaitsForTheWorkerLeavesTheRoundsScore(t *testing.T) {
	s := begin(t, nil)
	audit := failOn("f")
	audit.Ruling.Summary = "Half done"
	s.then(audit, Audited{Fingerprint: "g", NeedsWorker: true})
	assert.Equal(t, Score{Verdict: ruling.Fail, Ruled: true, Summary: "Half done"}, s.Audits.OfRound(1))
}

func TestActivityGrowsWithEachCallMessageAndCommand(t *testing.T) {
	s := begin(t, nil)
	before := s.Activity(1, 1)
	assert.Greater(t, s.Activity(2, 1), before)
	assert.Greater(t, s.Activity(1, 2), before)
	s.edit(func(*Contract) {})
	assert.Greater(t, s.Activity(1, 1), before)
}

func TestTheLastRoundStillGetsItsRequestForACall(t *testing.T) {
	s := begin(t, func(c *Contract) { c.MaxRounds = 1 })
	s.then(Audited{NeedsWorker: true})
	assert.Equal(t, ByCall, causeOf(s.endRound(new(s.Launched(false)), "f")))
}
