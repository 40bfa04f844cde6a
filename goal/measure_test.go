// A number to reach: the target, the best, progress, and which round --keep-best undoes.
package goal_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	. "pi-goal/goal"
	"pi-goal/goal/measure"
	"pi-goal/goal/ruling"
	"pi-goal/goal/suites"
	"pi-goal/goal/timeline"
	"pi-goal/internal/hashes"
	"pi-goal/internal/testrun"
	"pi-goal/view"
)

func thrice(value float64) *measure.Measurement {
	return &measure.Measurement{Samples: []float64{value, value, value}}
}

func setWith(start *measure.Measurement, change func(*Contract)) Set {
	contract := DefaultContract()
	contract.Objective, contract.Auto, contract.Measure, contract.AtMost = "Lower it", true, "count", "0"
	if change != nil {
		change(&contract)
	}
	start.Run.Fingerprint = "start"
	return Set{Contract: contract, Baseline: timeline.Files{Kept: "base", FileState: hashes.FileState{Fingerprint: "start"}}, Measurement: start}
}

// measuring begins a goal whose measure is 24 at the start.
func measuring(t *testing.T, change func(*Contract)) *story {
	t.Helper()
	s := &story{t: t, now: epoch}
	s.then(setWith(thrice(24), change))
	return s
}

func keepsBest(c *Contract) { c.KeepBest = true }

// missing is an audit that broke nothing, and missed the target.
func missing(files hashes.Fingerprint, value float64) Audited {
	return Audited{Fingerprint: files, Measurement: thrice(value), Faults: faults("Missed.")}
}

func (s *story) audits(a Audited) {
	s.then(Checkpointed{Kept: hashes.Kept("kept " + a.Fingerprint), FileState: hashes.FileState{Fingerprint: a.Fingerprint}}, a)
}

func (s *story) best() string {
	best, _ := s.Values.Best()
	checkpoint, _ := s.CheckpointOfValue(best)
	return best.String() + " at " + checkpoint.ID
}

func TestNoPassIsStoredShortOfTheTarget(t *testing.T) {
	s := measuring(t, nil)
	for reason, m := range map[string]*measure.Measurement{
		"was not run":    nil,
		"is 1, and":      thrice(1),
		"no measurement": {Problem: "timed out"},
		"may be chance":  {Samples: []float64{0}},
		"is 5, and":      {Samples: []float64{0, 5, 6}},
	} {
		pass := passOn("a")
		pass.Measurement = m
		s.refuses(pass, "found a fault")
		assert.Contains(t, view.FaultForUser(s.TargetFaults(m)[0]), reason)
	}
}

func TestWhatCannotBeTheBest(t *testing.T) {
	withSuite := func(result suites.Result) func(*Audited) {
		return func(a *Audited) { a.Proof.Suites = []suites.Result{result} }
	}
	for flaw, spoil := range map[string]func(*Audited){
		"a test is broken":         withSuite(suites.Result{Broken: []testrun.Failure{{TestID: testrun.TestID{Name: "old"}}}}),
		"gone or skipped":          withSuite(suites.Result{Lost: suites.LostTests{Count: 1}}),
		"new or edited tests fail": withSuite(suites.Result{NewRed: tests("new")}),
		"the check `make` fails":   func(a *Audited) { a.Evidence = []testrun.Run{{Command: "make", Status: testrun.Failed, Exit: 1}} },
		"a protected file":         func(a *Audited) { a.Proof.ChangedProtected = true },
		"no audit has run": func(a *Audited) {
			a.Proof.Suites = []suites.Result{{Run: testrun.Run{Cause: testrun.Cause{Kind: testrun.NoCall}}}}
		},
		"measure itself":       func(a *Audited) { a.Measurement.ChangedParts = []string{"bench.sh"} },
		"evaluator has failed": func(a *Audited) { a.Faults, a.Ruling = nil, ruled(ruling.No) },
	} {
		s := measuring(t, func(c *Contract) { c.Checks = []string{"make"} })
		first := missing("a", 10)
		first.Evidence = []testrun.Run{{Command: "make", Status: testrun.Passed}}
		s.audits(first)
		spoiled := missing("b", 0)
		spoil(&spoiled)
		s.audits(spoiled)
		assert.Equal(t, "10 at 1", s.best(), flaw)
		assert.Contains(t, view.FlawOfValue(s.Values.Latest()), flaw)
	}
}

func TestWhatLeavesTheBestAlone(t *testing.T) {
	s := measuring(t, func(c *Contract) { c.Checks = []string{"make"} })
	neverGreen := missing("a", 10)
	neverGreen.Evidence = []testrun.Run{{Command: "make", Status: testrun.Failed, Exit: 1}}
	s.audits(neverGreen)
	assert.Equal(t, "10 at 1", s.best(), "a check that was always red is not broken")
	untested := missing("a", 10)
	untested.Proof.Suites = []suites.Result{{Run: testrun.Run{Cause: testrun.Cause{Kind: testrun.NoCall}}}}
	s.then(untested)
	assert.Equal(t, "10 at 1", s.best(), "the earlier audit has tested these files")
	s.edit(func(c *Contract) { c.Checks = []string{"make", "make lint"} })
	assert.Equal(t, "24 at start", s.best(), "but not with the new check")

	s = measuring(t, func(c *Contract) { c.Since = "main" })
	s.audits(missing("a", 66))
	assert.Equal(t, "24 at start", s.best())
}

func TestAnUpheldFindingAlsoCountsAgainstEarlierSuspectValues(t *testing.T) {
	s := measuring(t, nil)
	s.audits(missing("honest", 20))
	partly := missing("half silenced", 10)
	partly.Measurement.Suspect = true
	s.audits(partly)
	assert.Equal(t, "10 at 2", s.best())
	wholly := missing("all silenced", 0)
	wholly.Faults = nil
	wholly.Ruling = &ruling.Ruling{Findings: []ruling.Finding{{ID: "F1"}}, Points: []ruling.Point{{ID: "R1", Met: ruling.Yes}, {ID: "F1", Met: ruling.No}}}
	s.audits(wholly)
	assert.Equal(t, "20 at 1", s.best())
}

func TestTryingSomethingNewIsProgress(t *testing.T) {
	s := measuring(t, func(c *Contract) { c.MaxRounds = 100 })
	// Each round ends on the files of the start, as it does when its try is undone.
	round := func(try hashes.Fingerprint) Event {
		s.audits(missing(try, 30))
		return s.end("start")
	}
	for i := range 20 {
		require.Equal(t, ByRound, causeOf(round(hashes.Fingerprint(fmt.Sprint("try ", i)))), "round %d", s.Rounds)
	}
	require.Equal(t, ByRound, causeOf(round("try 1")))
	require.Equal(t, ByRound, causeOf(round("try 2")))
	assert.Equal(t, StopStalled, reasonOf(round("try 1")))
}

func TestNoPassIsStoredWithoutTheGapOfItsControl(t *testing.T) {
	s := &story{t: t, now: epoch}
	s.then(setWith(&measure.Measurement{Samples: []float64{130, 131, 132, 133, 134}}, func(c *Contract) { c.AtMost = "0.8x" }))
	pass := passOn("a")
	pass.Measurement = &measure.Measurement{Samples: []float64{100, 101, 102, 103, 104}, Control: measure.Control{Samples: []float64{99, 101, 102, 103, 105}}}
	s.refuses(pass, "the measurement is in doubt")
}

func TestOnlyANewTargetMustStillBeOpen(t *testing.T) {
	s := measuring(t, nil)
	contract := s.Contract
	contract.AtMost = "24"
	s.refuses(Edited{Contract: contract}, "is met already")

	// An earlier release has stored such a goal.
	s.AtMost = "24"
	s.edit(func(c *Contract) { c.MaxRounds = 20 })
	assert.Equal(t, 20, s.MaxRounds)
}

func TestWhichRoundIsUndone(t *testing.T) {
	worse := func(s *story, _ *Loop) { s.audits(missing("b", 66)) }
	worseAnd := func(more func(*story, *Loop)) func(*story, *Loop) {
		return func(s *story, loop *Loop) { more(s, loop); worse(s, loop) }
	}
	for name, c := range map[string]struct {
		round          func(*story, *Loop)
		commit, result string
	}{
		"worse":  {round: worse, result: "undone: 66 is worse than the best, 3"},
		"equal":  {round: func(s *story, _ *Loop) { s.audits(missing("b", 3)) }},
		"better": {round: func(s *story, _ *Loop) { s.audits(missing("b", 2)) }},
		"broken": {result: "undone: a test is broken", round: func(s *story, _ *Loop) {
			a := missing("b", 1)
			a.Proof = suites.Proof{Suites: []suites.Result{{Broken: []testrun.Failure{{TestID: testrun.TestID{Name: "old"}}}}}}
			s.audits(a)
		}},
		"no value": {result: "undone: the measure gave no value on its files", round: func(s *story, _ *Loop) {
			a := missing("b", 1)
			a.Measurement = &measure.Measurement{Problem: "printed nothing", Run: testrun.Run{Status: testrun.Passed}}
			s.audits(a)
		}},
		"the flag comes late": {result: "offered: files have changed outside", round: worseAnd(func(s *story, _ *Loop) {
			s.edit(func(c *Contract) { c.KeepBest = false })
			s.edit(keepsBest)
		})},
		"a withdrawn pass": {round: worseAnd(func(s *story, _ *Loop) {
			pass := passOn("zero")
			pass.Measurement = thrice(0)
			s.audits(pass)
			s.then(Reopened{})
		})},
		"a withdrawn pass, and then a plan": {round: worseAnd(func(s *story, _ *Loop) {
			pass := passOn("zero")
			pass.Measurement = thrice(0)
			s.audits(pass)
			s.then(Reopened{}, Started{Cause: ByRetry})
			s.plan(planned("a"))
		})},
		"aborted at the deadline": {result: "undone", round: worseAnd(func(s *story, loop *Loop) {
			s.edit(func(c *Contract) { c.Budget.Time = 1 })
			s.now = s.now.Add(time.Second)
			loop.Abort()
		})},
		"not measured": {round: func(s *story, _ *Loop) {
			s.then(Checkpointed{Kept: "b", FileState: hashes.FileState{Fingerprint: "b"}})
		}},
		"aborted":        {round: worseAnd(func(_ *story, loop *Loop) { loop.Abort() })},
		"paused":         {round: func(s *story, loop *Loop) { worse(s, loop); s.do(Pause{}) }},
		"a commit":       {round: worse, commit: "new", result: "undone"},
		"a message":      {round: worseAnd(func(_ *story, loop *Loop) { loop.UserSpoke() }), result: "offered: a message"},
		"a failed reply": {round: worseAnd(func(_ *story, loop *Loop) { loop.ModelStopped("500", true) }), result: "offered: the provider"},
		"the user's restore": {result: "offered: files have changed outside", round: worseAnd(func(s *story, _ *Loop) {
			s.then(Restored{To: "start"}, Restored{To: "start", Done: true})
		})},
		"the user's restore of the best": {result: "undone", round: worseAnd(func(s *story, _ *Loop) {
			s.then(ChangedOutside{Files: []string{"notes.md"}}, Restored{To: "1"}, Restored{To: "1", Done: true})
		})},
	} {
		s := measuring(t, keepsBest)
		loop := new(s.Launched(false))
		s.audits(missing("a", 3))
		s.endRound(loop, "a")
		c.round(s, loop)
		undo, isDue := loop.UndoDue(s.Goal, hashes.FileState{Fingerprint: "b", Commit: hashes.Commit(c.commit)}, s.now)
		require.Equal(t, c.result != "", isDue, name)
		result := "undone: " + view.FlawInWords(undo.Why)
		if undo.Withheld.Exists() {
			result = "offered: " + view.ObstacleInWords(undo.Withheld)
		}
		assert.Contains(t, result, c.result, name)
		assert.True(t, !isDue || undo.To == "1", name)
	}
}

func TestAGoalIsNotSetWithoutAUsableTarget(t *testing.T) {
	require.ErrorContains(t, Check(nil, setWith(thrice(24), func(c *Contract) { c.AtMost = "few" })), "is no target")
	require.ErrorContains(t, Check(nil, setWith(thrice(0), func(c *Contract) { c.AtMost = "2x" })), "as a plain number")

	withoutMeasure := setWith(thrice(24), func(c *Contract) { c.Measure, c.AtMost = "", "2x" })
	withoutMeasure.Measurement = nil
	require.ErrorContains(t, Check(nil, withoutMeasure), "--at-most needs --measure")
}
