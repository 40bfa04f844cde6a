// Checkpoints follow the rounds, also where a round changed nothing or began on restored files.
package goal_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	. "pi-goal/goal"
	"pi-goal/goal/ruling"
	"pi-goal/goal/suites"
	"pi-goal/goal/timeline"
	"pi-goal/internal/hashes"
	"pi-goal/internal/testrun"
	"pi-goal/view"
)

func goalWithCheckpoints(t *testing.T, events ...Event) *Goal {
	t.Helper()
	contract := DefaultContract()
	contract.Objective = "Fix it"
	var g *Goal
	for _, event := range append([]Event{Set{Contract: contract, Baseline: timeline.Files{Kept: "00"}}}, events...) {
		var err error
		g, err = Apply(g, event, time.Time{})
		require.NoError(t, err)
	}
	return g
}

var (
	kept    = Checkpointed{Kept: "01"}
	stopped = Stopped{Stop{Reason: StopUnmet}}
	resumed = Started{Cause: ByResume}
	next    = Started{Cause: ByRound}
)

func TestARoundNamesTheFilesThatItLeft(t *testing.T) {
	g := goalWithCheckpoints(t,
		next, kept, kept, // Round 1 changes nothing, and round 2 leaves checkpoints 1 and 2.
		next, kept, stopped,
		kept, Restored{To: "1"}, Restored{To: "1", Done: true},
		resumed, // Round 4 changes nothing.
	)
	for round, want := range map[string]string{"round 1": "start", "round 2": "2", "round 3": "3", "round 4": "1"} {
		found, err := g.Checkpoint(round)
		require.NoError(t, err)
		assert.Equal(t, want, found.ID, round)
	}
	for _, round := range []string{"round 0", "round 5"} {
		_, err := g.Checkpoint(round)
		require.ErrorContains(t, err, "4 rounds")
	}
}

func TestARestoreThatWasCutOffIsForgottenOnceTheWorkGoesOn(t *testing.T) {
	cutOff := []Event{stopped, kept, Restored{To: "start"}}
	assert.Equal(t, "start", goalWithCheckpoints(t, cutOff...).Timeline.Restoring.To)
	assert.Empty(t, goalWithCheckpoints(t, append(cutOff, resumed)...).Timeline.Restoring.To)
}

func TestFilesThatWereNotKeptCannotBeRestored(t *testing.T) {
	g := goalWithCheckpoints(t, CutOff{}, resumed, kept, CutOff{}, resumed, Checkpointed{Problem: "the disk is full"})
	for id, reason := range map[string]string{"round 1": "cut off", "round 3": "the disk is full", "2": "the disk is full", "3": "The latest is 2"} {
		_, err := g.Checkpoint(id)
		require.ErrorContains(t, err, reason)
	}
	from, to, err := g.DiffRange("round 2")
	require.NoError(t, err)
	assert.Equal(t, []hashes.Kept{"00", "01"}, []hashes.Kept{from, to})
}

// round plays a round that leaves the given files with the given audit.
func (s *story) round(files hashes.Fingerprint, audit Audited) {
	audit.Fingerprint = files
	s.then(audit, Checkpointed{Kept: hashes.Kept(files), FileState: hashes.FileState{Fingerprint: files}})
	if _, hasStopped := s.end(files).(Stopped); hasStopped {
		s.resume()
	}
}

func TestAnEarlierRoundIsOfferedOnlyIfItWasPlainlyBetter(t *testing.T) {
	tests := func(passing, failing int) Audited {
		results := &testrun.Report{Passed: passing, Failures: make([]testrun.Failure, failing)}
		return Audited{Evidence: []testrun.Run{{Command: "make", Status: testrun.Failed, Exit: 1, Tests: results}}}
	}
	twoUnmet := Audited{RulingResult: RulingResult{Ruling: &ruling.Ruling{Points: []ruling.Point{{Met: ruling.No}, {Met: ruling.No}}}}}
	for name, c := range map[string]struct {
		first, second Audited
		better        bool
	}{
		"more passed and fewer failed": {tests(9, 1), tests(5, 5), true},
		"only more passed":             {tests(9, 1), tests(5, 1), false},
		"only fewer failed":            {tests(5, 1), tests(5, 5), false},
		"it reached the evaluator":     {twoUnmet, tests(9, 1), true},
		"both were refused":            {failOn(""), twoUnmet, false},
		"it was not refused":           {Audited{RulingResult: RulingResult{Ruling: ruled(ruling.Unknown)}}, failOn(""), true},
		"no audit was left":            {failOn(""), Audited{RulingResult: RulingResult{Denied: Fault{Kind: FaultNoAuditsLeft}}}, false},
	} {
		s := begin(t, nil)
		s.round("one", c.first)
		s.round("two", c.second)
		best, found := s.BetterCheckpoint()
		require.Equal(t, c.better, found, name)
		if found {
			assert.Equal(t, "1", best.ID, name)
			s.stop()
			s.then(Restored{To: "1"}, Restored{To: "1", Done: true})
			_, found = s.BetterCheckpoint()
			assert.False(t, found, "it has been restored")
			assert.False(t, s.AuditApplies())
			assert.Contains(t, view.StopInFull(*s.Stop), "Checkpoint 1 has been restored")
		}
	}
}

func TestAScoreLeavesOutTheTestsThatWereRedBefore(t *testing.T) {
	s := begin(t, nil)
	run := testrun.Run{Tests: &testrun.Report{Passed: 7, Failures: make([]testrun.Failure, 3)}}
	s.round("one", Audited{Faults: faults("red"), Proof: suites.Proof{Suites: []suites.Result{{Run: run, OldRed: tests("old")}}}})
	want := Score{Verdict: ruling.Fail, Passing: 7, Failing: 2, FailedBefore: 1}
	assert.Equal(t, want, s.Audits.OfRound(1))
	assert.Zero(t, s.Audits.OfRound(2))

	s.then(passOn("one"), Checkpointed{Kept: "later", FileState: hashes.FileState{Fingerprint: "later"}})
	verified := s.Reported()
	assert.Equal(t, []any{"1", ruling.Pass, want}, []any{verified.ID, s.Audits.OfCheckpoint(verified).Score.Verdict, s.Audits.OfCheckpoint(verified).ScoreInRound})
}

func TestAnAuditIsOfOtherFilesOnlyUntilTheNextOne(t *testing.T) {
	s := begin(t, nil)
	s.then(Checkpointed{Kept: "01", FileState: hashes.FileState{Fingerprint: "one"}}, failOn("one"))
	s.stop()
	assert.False(t, s.AuditIsOfOtherFiles())
	s.then(Restored{To: "start"}, Restored{To: "start", Done: true})
	assert.True(t, s.AuditIsOfOtherFiles())
	s.resume()
	s.then(failOn("two"))
	assert.False(t, s.AuditIsOfOtherFiles())
}

func TestARestoreOutdatesOnlyAStopThatSpeaksOfTheFiles(t *testing.T) {
	for reason, isOutdated := range map[Reason]bool{StopUnmet: true, StopMaxRounds: true, StopBudget: false} {
		g := goalWithCheckpoints(t, kept, Stopped{Stop{Reason: reason, Detail: "Why"}}, Restored{To: "start"}, Restored{To: "start", Done: true})
		assert.Equal(t, reason, g.Stop.Reason)
		assert.Equal(t, isOutdated, view.StopInFull(*g.Stop) != "Why", reason)
	}
}

func TestAnOutsideChangeIsRememberedUntilItIsUndone(t *testing.T) {
	s := begin(t, nil)
	s.then(ChangedOutside{Files: []string{"PLAN.md"}})
	assert.True(t, s.Timeline.UndoesOutsideChange(s.Timeline.Start(), "PLAN.md"))
	s.then(Restored{To: "start"}, Restored{To: "start", Done: true})
	assert.False(t, s.Timeline.UndoesOutsideChange(s.Timeline.Start(), "PLAN.md"))
}
