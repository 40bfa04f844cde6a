// Package given builds goals for the tests of the view packages.
package given

import (
	"cmp"
	"fmt"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"pi-goal/goal"
	"pi-goal/goal/measure"
	"pi-goal/goal/ruling"
	"pi-goal/goal/timeline"
	"pi-goal/internal/hashes"
	"pi-goal/internal/testrun"
)

// Goal sets a goal and applies the events to it. Unless the contract says otherwise, the objective is "Fix it", with at most 10 rounds.
func Goal(tb testing.TB, contract goal.Contract, events ...goal.Event) *goal.Goal {
	tb.Helper()
	return After(tb, goal.Set{Contract: contract}, events...)
}

// After is [Goal] for a goal that is set with more than a contract. The files at the start have the fingerprint "start".
func After(tb testing.TB, set goal.Set, events ...goal.Event) *goal.Goal {
	tb.Helper()
	set.Objective = cmp.Or(set.Objective, "Fix it")
	set.MaxRounds = cmp.Or(set.MaxRounds, 10)
	set.CheckTimeout = cmp.Or(set.CheckTimeout, goal.DefaultContract().CheckTimeout)
	set.Baseline = timeline.Files(Checkpoint("start", 0))
	var g *goal.Goal
	for _, event := range append([]goal.Event{set}, events...) {
		var err error
		g, err = goal.Apply(g, event, time.Time{})
		require.NoError(tb, err)
	}
	return g
}

// Values returns a goal whose measure, "size", must be at most 0. It has the first value at the start, and each other in a round.
// Round n leaves the files "fn", which are kept as checkpoint n. Only the start has been audited.
func Values(tb testing.TB, start float64, later ...float64) *goal.Goal {
	tb.Helper()
	var events []goal.Event
	for i, value := range later {
		if i > 0 {
			events = append(events, goal.Started{Cause: goal.ByRound})
		}
		files := hashes.Fingerprint(fmt.Sprint("f", i+1))
		events = append(events, goal.Measured{Measurement: Measurement(value, files)}, Checkpoint(files, 1))
	}
	contract := goal.Contract{Terms: measure.Terms{Measure: "size", AtMost: "0"}, MaxRounds: 200}
	return After(tb, goal.Set{Contract: contract, Measurement: new(Measurement(start, "start"))}, events...)
}

// Measurement returns three runs that agree.
func Measurement(value float64, files hashes.Fingerprint) measure.Measurement {
	run := testrun.Run{Command: "size", Status: testrun.Passed, Fingerprint: files}
	return measure.Measurement{Samples: []float64{value, value, value}, Run: run}
}

// Checkpoint keeps files of which so many have changed.
func Checkpoint(files hashes.Fingerprint, changed int) goal.Checkpointed {
	return goal.Checkpointed{Kept: hashes.Kept(files), FileState: hashes.FileState{Fingerprint: files}, Changed: changed}
}

// Audit returns the audit with its verdict.
func Audit(a goal.Audited) goal.Audited {
	a.Verdict = a.Judge()
	return a
}

// Ruled returns an audit in which the evaluator has ruled on the objective, with the summary "It prints NaN%.".
func Ruled(met ruling.Met, reason string) goal.Audited {
	answer := &ruling.Ruling{Model: "p/m", Summary: "It prints NaN%.", Points: []ruling.Point{{ID: "R1", Met: met, Reason: reason}}}
	return Audit(goal.Audited{RulingResult: goal.RulingResult{Ruling: answer}})
}

// Faults returns one fault, which is shown as the given words.
func Faults(words string) []goal.Fault {
	return []goal.Fault{{Kind: goal.FaultRecorded, Detail: words}}
}

// Stopped returns a stop that is shown as "The detail.".
func Stopped(reason goal.Reason) goal.Stopped {
	return goal.Stopped{Stop: goal.Stop{Reason: reason, Detail: "The detail."}}
}

// Green returns a run in which so many tests have passed.
func Green(command string, passed int) testrun.Run {
	return testrun.Run{Command: command, Status: testrun.Passed, Tests: &testrun.Report{Runner: testrun.TAP, Ran: true, Passed: passed}}
}

// Red returns a run in which one test has passed and the named ones have failed. It printed "raw output".
func Red(command string, failing ...string) testrun.Run {
	run := Green(command, 1)
	run.Status = testrun.Failed
	run.Exit = 1
	run.Output = "raw output"
	run.Tests.Failed = len(failing)
	run.Tests.Failures = Failures(failing...)
	return run
}

// Failures gives each of the named tests the message "NAME is wrong".
func Failures(names ...string) []testrun.Failure {
	var failures []testrun.Failure
	for _, name := range names {
		failures = append(failures, testrun.Failure{TestID: testrun.TestID{Name: name}, Message: name + " is wrong"})
	}
	return failures
}
