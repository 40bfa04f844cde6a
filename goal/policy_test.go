// When a goal goes on, waits or stops, and when a ruling is had again.
package goal_test

import (
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	. "pi-goal/goal"
	"pi-goal/goal/ruling"
	"pi-goal/goal/task"
	"pi-goal/internal/hashes"
	"pi-goal/internal/testrun"
)

func TestTheFirstReasonThatAppliesWins(t *testing.T) {
	type cause struct {
		reason Reason
		bring  func(*story, *Ending)
	}
	causes := []cause{
		{StopBudget, func(s *story, _ *Ending) { s.Charge(100, 0, s.now) }},
		{StopAborted, func(_ *story, e *Ending) { e.Aborted = true }},
		{StopInterrupted, func(_ *story, e *Ending) { e.Mode = Interrupted }},
		{StopProvider, func(_ *story, e *Ending) { e.ProviderError = "500" }},
		{StopAuditError, func(s *story, _ *Ending) {
			s.then(Audited{RulingResult: RulingResult{Error: "garbage"}}, HandedOver{Note: "Help"})
		}},
		{StopInconclusive, func(s *story, _ *Ending) {
			s.then(Audited{RulingResult: RulingResult{Ruling: ruled(ruling.Unknown)}}, HandedOver{Note: "Help"})
		}},
		{StopBlocked, func(s *story, _ *Ending) { s.then(HandedOver{Note: "Help"}) }},
		{StopStalled, func(_ *story, e *Ending) {
			for range 10 {
				e.Stall.Observe([]Call{{Digest: "same"}})
			}
		}},
		{StopMaxRounds, func(s *story, _ *Ending) {
			contract := s.Contract
			contract.MaxRounds = 1
			s.then(Edited{Contract: contract})
		}},
		{StopUnmet, func(*story, *Ending) {}},
	}
	for i, first := range causes {
		s := begin(t, func(c *Contract) { c.Budget.Tokens = 100 })
		ending := Ending{Now: s.now}
		for _, later := range slices.Backward(causes[i:]) {
			later.bring(s, &ending)
		}
		assert.Equal(t, first.reason, reasonOf(s.Next(ending)))
		if ending.Mode != Interrupted {
			ending.Mode = Automatic
		}
		_, continues := s.Next(ending).(Started)
		assert.Equal(t, first.reason == StopUnmet, continues, first.reason)
	}
}

func TestWhatCountsAsProgress(t *testing.T) {
	for name, c := range map[string]struct {
		third    func(*story) hashes.FileState
		progress bool
	}{
		"nothing":               {func(*story) hashes.FileState { return hashes.FileState{Fingerprint: "start"} }, false},
		"files that are unseen": {func(*story) hashes.FileState { return hashes.FileState{} }, false},
		"planning":              {func(s *story) hashes.FileState { s.plan(planned("b")); s.do(Claim{}); return hashes.FileState{} }, false},
		"new files":             {func(*story) hashes.FileState { return hashes.FileState{Fingerprint: "new"} }, true},
		"a commit":              {func(*story) hashes.FileState { return hashes.FileState{Fingerprint: "start", Commit: "c1"} }, true},
		"a done task":           {func(s *story) hashes.FileState { s.then(verified("a", 0)); return hashes.FileState{} }, true},
		"a check turns green": {func(s *story) hashes.FileState {
			s.then(Audited{Evidence: []testrun.Run{{Command: "make", Status: testrun.Failed, Exit: 1}}}, Audited{Evidence: []testrun.Run{{Command: "make", Status: testrun.Passed}}})
			return hashes.FileState{}
		}, true},
	} {
		s := begin(t, nil)
		s.plan(planned("a"))
		s.end("start")
		s.end("start")
		event := s.Next(Ending{Mode: Automatic, FileState: c.third(s)})
		assert.Equal(t, !c.progress, reasonOf(event) == StopStalled, name)
	}
}

func TestAStallNeedsTenQuickIdenticalReplies(t *testing.T) {
	stuckAfter := func(calls ...Call) bool {
		var detector StallDetector
		for _, call := range calls {
			detector.Observe([]Call{call})
		}
		return detector.IsStuck()
	}
	same, slow := Call{Digest: "same", Time: 29}, Call{Digest: "same", Time: 30}
	nine := slices.Repeat([]Call{same}, 9)
	assert.False(t, stuckAfter(nine...))
	assert.True(t, stuckAfter(append(nine, same)...))
	assert.False(t, stuckAfter(slices.Concat(nine, []Call{{Digest: "other"}}, nine)...))
	assert.False(t, stuckAfter(slices.Repeat([]Call{slow}, 50)...))
}

func TestRetryWaitsGrowUntilTheirTimeIsUp(t *testing.T) {
	s := begin(t, func(c *Contract) { c.Retry = 1000 })
	var waits []Seconds
	for {
		event := s.Next(Ending{Mode: Automatic, ProviderError: "429", Now: s.now})
		s.then(event)
		retry, ok := event.(Started)
		if !ok {
			break
		}
		waits, s.now = append(waits, retry.Wait), s.now.Add(retry.Wait.Duration())
	}
	assert.Equal(t, []Seconds{3, 6, 12, 24, 48, 96, 192, 300, 300, 19}, waits)
	assert.Equal(t, StopProvider, s.Stop.Reason)
	assert.Equal(t, 1, s.Rounds)
	assert.Zero(t, s.Account.Spent.Time, "waiting is not work")
}

func TestAProviderThatKeepsFailingMidwayDoesNotGetPastTheRounds(t *testing.T) {
	s := begin(t, func(c *Contract) { c.Retry, c.MaxRounds = 1000, 2 })
	for _, files := range []string{"one", "two"} {
		s.then(s.Next(Ending{Mode: Automatic, ProviderError: "500", Replied: true, FileState: hashes.FileState{Fingerprint: hashes.Fingerprint(files)}}))
	}
	assert.Equal(t, StopProvider, s.Stop.Reason)
}

func TestTimeCountsOnlyWhileARunIsGoing(t *testing.T) {
	s := begin(t, nil)
	s.now = s.now.Add(10 * time.Second)
	s.then(s.Next(Ending{Now: s.now}))
	s.now = s.now.Add(time.Hour)
	s.do(Resume{Contract: s.Contract})
	s.Charge(1, 0, s.now.Add(5*time.Second))
	s.now = s.now.Add(time.Hour)
	s.then(CutOff{})
	assert.Equal(t, 15*time.Second, s.SpentAt(s.now).Time.Duration())
}

func TestARulingStandsUntilSomethingChanges(t *testing.T) {
	request := RulingRequest{Fingerprint: "f"}
	for name, c := range map[string]struct {
		change func(*story, *RulingRequest)
		ask    bool
	}{
		"nothing":                {func(*story, *RulingRequest) {}, false},
		"a new round":            {func(s *story, _ *RulingRequest) { s.end("f") }, false},
		"the files":              {func(_ *story, m *RulingRequest) { m.Fingerprint = "g" }, true},
		"the answer":             {func(_ *story, m *RulingRequest) { m.Claim = "other" }, true},
		"another tool":           {func(_ *story, m *RulingRequest) { m.Tools++ }, true},
		"a message":              {func(_ *story, m *RulingRequest) { m.Messages++ }, true},
		"the tasks":              {func(s *story, _ *RulingRequest) { s.plan(planned("a")) }, true},
		"the contract":           {func(s *story, _ *RulingRequest) { s.then(Edited{Contract: s.Contract}) }, true},
		"a user's audit":         {func(s *story, _ *RulingRequest) { s.then(Requested{}) }, true},
		"a resume and a message": {func(s *story, m *RulingRequest) { s.stop(); s.resume(); m.Messages++ }, true},
		"a new suite":            {func(s *story, _ *RulingRequest) { s.then(TestedBefore{Added: []string{"lint"}}) }, true},
		"a new check":            {func(s *story, _ *RulingRequest) { s.then(Offered{Check: "mine"}) }, true},
		"a resume":               {func(s *story, _ *RulingRequest) { s.do(Pause{}); s.do(Resume{Contract: s.Contract}) }, true},
	} {
		s, m := begin(t, nil), request
		result, _ := s.CachedRuling(m)
		result.Ruling = ruled(ruling.No)
		s.then(Audited{RulingResult: result})
		c.change(s, &m)
		again, ask := s.CachedRuling(m)
		assert.Equal(t, c.ask, ask, name)
		assert.Equal(t, !c.ask, again.Reused, name)
		assert.Equal(t, !c.ask, again.Ruling != nil, name)
	}
}

func TestRoundsCapTheEvaluatorButNotTheUsersAudit(t *testing.T) {
	s := begin(t, func(c *Contract) { c.MaxRounds = 2 })
	isAsked := func(files string) bool {
		result, ask := s.CachedRuling(RulingRequest{Fingerprint: hashes.Fingerprint(files)})
		if ask {
			result.Ruling = ruled(ruling.No)
		}
		s.then(Audited{RulingResult: result})
		return ask
	}
	assert.Equal(t, []bool{true, true, false}, []bool{isAsked("a"), isAsked("b"), isAsked("c")})
	s.then(Requested{})
	assert.Equal(t, []bool{true, false}, []bool{isAsked("d"), isAsked("e")})
	assert.Equal(t, StopMaxRounds, reasonOf(s.end("e")))
}

func TestAHandOverOutlastsTaskUpdates(t *testing.T) {
	s := begin(t, nil)
	s.plan(planned("a"), planned("b"))
	s.then(HandedOver{Note: "Which database?"}, Shelved{ID: "a", State: task.Blocked, Note: "Asked"})
	s.end("new")
	s.stoppedWith(StopBlocked, "Which database?")
}

func TestWorkDuringTheEvaluatorsOutageUsesRounds(t *testing.T) {
	s := begin(t, func(c *Contract) { c.Retry, c.MaxRounds = 1000, 1 })
	for _, files := range []string{"one", "one", "one", "two"} {
		assert.Nil(t, s.Stop)
		s.then(Audited{RulingResult: RulingResult{Error: "500", Outage: true}})
		s.end(hashes.Fingerprint(files))
	}
	assert.Equal(t, StopAuditError, s.Stop.Reason)
}

func TestPlanningATaskAnewGetsItsReviewNoMoreTries(t *testing.T) {
	s := begin(t, nil)
	var asked []bool
	for i, id := range []string{"a", "a", "b", "c"} {
		s.plan(task.Patch{ID: id, Review: "Tidy"})
		result, ask := s.CachedRuling(RulingRequest{Task: id, Fingerprint: "f", Tools: i})
		result.Ruling, asked = ruled(ruling.No), append(asked, ask)
		s.then(TaskChecked{ID: id, RulingResult: result})
		s.do(Plan{Remove: []string{id}})
	}
	assert.Equal(t, []bool{true, true, true, false}, asked)
}

func TestReplacingATaskInOneCallKeepsTheRulingsOnItsReview(t *testing.T) {
	for review, wantsAsk := range map[string]bool{"Tidy": false, "Fast": true} {
		s := begin(t, nil)
		s.plan(task.Patch{ID: "a", Review: "Tidy"})
		result, _ := s.CachedRuling(RulingRequest{Task: "a", Fingerprint: "f"})
		result.Ruling = ruled(ruling.No)
		s.then(TaskChecked{ID: "a", RulingResult: result})
		s.do(Plan{Remove: []string{"a"}, Tasks: []task.Patch{{ID: "b", Review: review}}})
		_, ask := s.CachedRuling(RulingRequest{Task: "b", Fingerprint: "f"})
		assert.Equal(t, wantsAsk, ask, review)
	}
}

func TestSleepingIsWaitingForHalfAnHour(t *testing.T) {
	var detector StallDetector
	polls := 0
	for ; !detector.IsStuck() && polls < 1000; polls++ {
		detector.Observe([]Call{{Tool: "bash", Digest: "same", Time: 10, Sleeps: true}})
	}
	assert.Equal(t, 180+10, polls)
}
