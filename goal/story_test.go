package goal_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	. "pi-goal/goal"
	"pi-goal/goal/ruling"
	"pi-goal/goal/task"
	"pi-goal/goal/timeline"
	"pi-goal/internal/hashes"
	"pi-goal/internal/testrun"
	"pi-goal/view"
)

var epoch = time.Date(2030, 1, 1, 0, 0, 0, 0, time.UTC)

// A story is a goal and its clock.
type story struct {
	*Goal
	t   *testing.T
	now time.Time
}

func begin(t *testing.T, change func(*Contract)) *story {
	t.Helper()
	contract := DefaultContract()
	contract.Objective, contract.Auto = "Fix it", true
	if change != nil {
		change(&contract)
	}
	s := &story{t: t, now: epoch}
	s.then(Set{Contract: contract, Baseline: timeline.Files{Kept: "base", FileState: hashes.FileState{Fingerprint: "start"}}})
	return s
}

func (s *story) then(events ...Event) {
	s.t.Helper()
	for _, event := range events {
		var err error
		s.Goal, err = Apply(s.Goal, judged(s.Goal, event), s.now)
		require.NoError(s.t, err)
	}
}

func (s *story) do(command Command) {
	s.t.Helper()
	event, err := Decide(s.Goal, command)
	require.NoError(s.t, err)
	s.then(event)
}

func (s *story) plan(patches ...task.Patch) { s.do(Plan{Tasks: patches}) }

func (s *story) states() map[string]task.State {
	states := map[string]task.State{}
	for _, one := range s.Tasks.All() {
		states[one.ID] = s.Tasks.StateOf(one)
	}
	return states
}

// end closes an automatic round on the given files.
func (s *story) end(fingerprint hashes.Fingerprint) Event {
	event := s.Next(Ending{Mode: Automatic, Now: s.now, FileState: hashes.FileState{Fingerprint: fingerprint}})
	s.then(event)
	return event
}

func planned(id string, dependsOn ...string) task.Patch {
	return task.Patch{ID: id, Check: "check " + id, DependsOn: dependsOn}
}

func verified(id string, exit int) TaskChecked {
	run := testrun.Run{Command: "check " + id, Status: testrun.Passed}
	if exit != 0 {
		run.Status, run.Exit = testrun.Failed, exit
	}
	return TaskChecked{ID: id, Evidence: &run}
}

func ruled(met ruling.Met) *ruling.Ruling {
	return &ruling.Ruling{Points: []ruling.Point{{ID: "R1", Met: met, Reason: "because"}}}
}

func reasonOf(event Event) Reason {
	stopped, _ := event.(Stopped)
	return stopped.Reason
}

// passOn is an audit that the evaluator passed, of the files with the given fingerprint.
func passOn(fingerprint hashes.Fingerprint) Audited {
	return Audited{Fingerprint: fingerprint, RulingResult: RulingResult{Ruling: ruled(ruling.Yes)}}
}

// failOn is an audit that the evaluator failed.
func failOn(fingerprint hashes.Fingerprint) Audited {
	return Audited{Fingerprint: fingerprint, RulingResult: RulingResult{Ruling: ruled(ruling.No)}}
}

func (s *story) edit(change func(*Contract)) {
	s.t.Helper()
	contract := s.Contract
	change(&contract)
	s.then(Edited{Contract: contract})
}

// stop closes the run as unmet, with no round after it.
func (s *story) stop() { s.then(Stopped{Stop{Reason: StopUnmet}}) }

func (s *story) resume() { s.do(Resume{Contract: s.Contract}) }

func (s *story) refuses(event Event, reason string) {
	s.t.Helper()
	require.ErrorContains(s.t, Check(s.Goal, judged(s.Goal, event)), reason)
}

// endRound closes the loop's round on the given files.
func (s *story) endRound(loop *Loop, fingerprint hashes.Fingerprint) Event {
	event := loop.Next(s.Goal, hashes.FileState{Fingerprint: fingerprint}, s.now)
	s.then(event)
	loop.Followed(event)
	return event
}

func causeOf(event Event) Cause {
	started, _ := event.(Started)
	return started.Cause
}

func tests(names ...string) (ids []testrun.TestID) {
	for _, name := range names {
		ids = append(ids, testrun.TestID{Name: name})
	}
	return ids
}

// judged gives an event the decision that an audit would have stored with it.
func judged(g *Goal, event Event) Event {
	switch e := event.(type) {
	case Audited:
		e.Verdict = e.Judge()
		return e
	case TaskChecked:
		checked, _ := g.Tasks.Find(e.ID)
		e.Outcome = e.Judge(checked.Spec)
		return e
	}
	return event
}

// faults returns one fault, which is shown as the given words.
func faults(words string) []Fault { return []Fault{{Kind: FaultRecorded, Detail: words}} }

// stoppedWith requires that the goal has stopped for a reason, and how that is worded.
func (s *story) stoppedWith(reason Reason, words string) {
	s.t.Helper()
	require.NotNil(s.t, s.Stop)
	require.Equal(s.t, reason, s.Stop.Reason)
	require.Equal(s.t, words, view.StopInFull(*s.Stop))
}
