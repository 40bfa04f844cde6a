// What an audit leaves behind: its verdict, its reasons, its place in the history and its count against the rounds.
package goal_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	. "pi-goal/goal"
	"pi-goal/goal/ruling"
	"pi-goal/goal/suites"
	"pi-goal/internal/hashes"
	"pi-goal/internal/testrun"
	"pi-goal/view"
)

func TestAnAuditHasTheEvaluatorsVerdictUnlessCodeObjects(t *testing.T) {
	for met, want := range map[ruling.Met]ruling.Verdict{ruling.Yes: ruling.Pass, ruling.No: ruling.Fail, ruling.Unknown: ruling.Inconclusive} {
		assert.Equal(t, want, Audited{RulingResult: RulingResult{Ruling: ruled(met)}}.Judge())
	}
	assert.Equal(t, ruling.Fail, Audited{}.Judge())
	assert.Equal(t, ruling.Fail, Audited{Faults: faults("red"), RulingResult: RulingResult{Ruling: ruled(ruling.Yes)}}.Judge())
	assert.Equal(t, ruling.Fail, Audited{RulingResult: RulingResult{Ruling: ruled(ruling.Yes), Denied: faults("void")[0]}}.Judge())
	assert.Empty(t, Audited{RulingResult: RulingResult{Error: "500"}}.Judge())
}

func TestTheReasonsNameAllButAYes(t *testing.T) {
	ruled := &ruling.Ruling{
		Summary:  "Not yet.",
		Findings: []ruling.Finding{{ID: "F1", Text: "A test is skipped."}, {ID: "F2", Text: "A mock is new."}},
		Points: []ruling.Point{
			{ID: "R1", Met: ruling.Yes, Reason: "fine"},
			{ID: "R2", Met: ruling.No, Reason: "sum(0) throws", Traced: true},
			{ID: "F1", Met: ruling.No, Reason: "it hides the bug"},
			{ID: "F2", Met: ruling.Unknown, Reason: "unclear"},
		},
	}
	const traced = "R2: sum(0) throws (traced through the code, and not run)"
	audit := Audited{RulingResult: RulingResult{Ruling: ruled}}
	assert.Equal(t, []string{traced, "F1: it hides the bug (A test is skipped.)", "F2 cannot be told: unclear (A mock is new.)"}, view.UnmetInWords(audit.Unmet()))
	assert.Equal(t, []string{
		traced,
		"A test is skipped.\n  That is not harmless: it hides the bug",
		"A mock is new.\n  Whether that is harmless cannot be told: unclear",
	}, view.Objections(ruled))

	byCode := Audited{Faults: faults("It is red.\nSee the output."), RulingResult: RulingResult{Denied: faults("No more audits.")[0]}}
	assert.Equal(t, "It is red.", view.FaultForUser(byCode.Faults[0]))
	assert.Equal(t, []string{"It is red.\nSee the output.", "No more audits."}, view.UnmetInWords(byCode.Unmet()))
}

func TestTheHistoryLeavesOutRepeatsAndErrors(t *testing.T) {
	red := Audited{Faults: faults("red")}
	reused := failOn("f")
	reused.Reused = true
	s := begin(t, nil)
	s.then(red, red, failOn("f"), reused, failOn("f"), Audited{RulingResult: RulingResult{Error: "500"}})
	assert.Equal(t, ruling.Fail, s.Audits.Last.Verdict, "the last verdict stays in view")
	s.stop()
	s.resume()
	s.then(reused)
	byCode, refused := Unmet{Faults: faults("red")}, Unmet{Doubts: []ruling.Doubt{{ID: "R1", Met: ruling.No, Reason: "because"}}}
	assert.Equal(t, []Outcome{{1, ruling.Fail, byCode}, {1, ruling.Fail, refused}, {1, ruling.Fail, refused}, {2, ruling.Fail, refused}}, s.Audits.History)
	s.then(s.Next(Ending{}))
	s.stoppedWith(StopUnmet, "R1: because")
}

func TestOnlyAPaidAuditCountsAgainstTheRounds(t *testing.T) {
	for name, c := range map[string]struct {
		result RulingResult
		counts bool
	}{
		"a ruling":          {RulingResult{Ruling: ruled(ruling.No)}, true},
		"a void pass":       {RulingResult{Void: true, Denied: faults("void")[0]}, true},
		"no valid verdict":  {RulingResult{Error: "garbage"}, true},
		"an outage":         {RulingResult{Error: "500", Outage: true}, false},
		"a reused ruling":   {RulingResult{Ruling: ruled(ruling.No), Reused: true}, false},
		"a failure by code": {RulingResult{}, false},
	} {
		s := begin(t, func(c *Contract) { c.MaxRounds = 1 })
		s.then(Audited{RulingResult: c.result})
		_, ask := s.CachedRuling(RulingRequest{Fingerprint: "new"})
		assert.Equal(t, c.counts, !ask, name)
	}
}

func TestTheUsersAuditStaysFreeWhileItWaitsForTheWorker(t *testing.T) {
	s := begin(t, func(c *Contract) { c.MaxRounds = 1 })
	s.then(Requested{}, Audited{NeedsWorker: true}, failOn("f"))
	_, ask := s.CachedRuling(RulingRequest{Fingerprint: "new"})
	assert.True(t, ask)
}

func TestTheSameFilesGetThreeRefusalsUntilTheUserSpeaks(t *testing.T) {
	for files, denied := range map[string]string{"f": "these same files", "": "Without a fingerprint"} {
		s := begin(t, nil)
		refuse := func(tools, messages int) RulingResult {
			result, ask := s.CachedRuling(RulingRequest{Fingerprint: hashes.Fingerprint(files), Tools: tools, Messages: messages})
			if ask {
				result.Ruling = ruled(ruling.No)
			}
			s.then(Audited{RulingResult: result})
			return result
		}
		for messages := range 2 {
			for tools := range 3 {
				assert.Empty(t, refuse(tools, messages).Denied)
			}
			assert.Contains(t, view.FaultForUser(refuse(3, messages).Denied), denied)
		}
	}
}

func TestAnEvaluatorThatFailedIsTriedAgainOnlyInANewRun(t *testing.T) {
	s := begin(t, nil)
	request := RulingRequest{Fingerprint: "f"}
	result, _ := s.CachedRuling(request)
	result.Error = "garbage"
	s.then(Audited{RulingResult: result})
	again, ask := s.CachedRuling(request)
	assert.False(t, ask)
	assert.Equal(t, "garbage", again.Error)
	assert.True(t, again.Reused)
	s.then(Started{Cause: ByRetry, Wait: 3})
	_, ask = s.CachedRuling(request)
	assert.True(t, ask)
}

func TestARulingKeepsTheEvidenceThatItSaw(t *testing.T) {
	s := begin(t, func(c *Contract) { c.Checks = []string{"make"} })
	s.then(Offered{Check: "mine", Answer: "42"}, Offered{}, TestedBefore{Runs: []testrun.Run{{Command: "suite", Output: "before"}}})
	assert.Equal(t, []string{"mine", "42"}, []string{s.Worker.Offer, s.Worker.Answer})
	audit := failOn("f")
	audit.Evidence = []testrun.Run{{Command: "mine", Status: testrun.Passed, Output: "own"}, {Command: "make", Status: testrun.Passed, Output: "made", Fingerprint: "f"}}
	s.then(audit)
	assert.Equal(t, []ruling.Exhibit{
		{Author: testrun.ByUser, Command: "make", Result: "exited 0", Fingerprint: "f", Output: "made"},
		{Author: testrun.ByWorker, Command: "mine", Result: "exited 0", Output: "own"},
	}, s.Audits.Last.Ruling.Exhibits)

	audit.Ruling = ruled(ruling.No)
	audit.Ruling.Criteria = s.Requirements()
	audit.Ruling.Exhibits = []ruling.Exhibit{{Command: "suite", Before: true}, {Command: "suite", Suite: "suite"}, {Command: "suite", Trial: testrun.OnBaseline}}
	audit.Proof.Suites = []suites.Result{{Suite: "suite", Run: testrun.Run{Output: "now"}}}
	audit.Proof.Trials = []testrun.Run{{Place: testrun.OnBaseline, Status: testrun.Passed, Command: "suite", Output: "copy"}, {Place: testrun.OnBaseline, Command: "suite"}}
	s.then(audit)
	for i, want := range []string{"before", "now", "copy"} {
		assert.Equal(t, want, s.Rulings.Last(WholeGoal).Exhibits[i].Output)
	}
}

func TestWhatAnEditDoesToTheLastAudit(t *testing.T) {
	for name, c := range map[string]struct {
		change  func(*Contract)
		applies bool
	}{
		"a limit":       {func(c *Contract) { c.MaxRounds = 20 }, true},
		"the objective": {func(c *Contract) { c.Objective = "Other" }, false},
		"a requirement": {func(c *Contract) { c.Require = []string{"Fast"} }, false},
		"a check":       {func(c *Contract) { c.Checks = []string{"make"} }, false},
		"a protection":  {func(c *Contract) { c.Protect = []string{"*.md"} }, false},
		"a suite":       {func(c *Contract) { c.Suite = []string{"make"} }, false},
	} {
		s := begin(t, nil)
		s.then(failOn("f"))
		s.edit(c.change)
		s.edit(func(*Contract) {})
		assert.Equal(t, c.applies, s.AuditApplies(), name)
		s.then(failOn("f"))
		assert.True(t, s.AuditApplies(), name)
	}
}

func TestAnEditRemembersWhatItLetGo(t *testing.T) {
	s := begin(t, func(c *Contract) { c.Checks = []string{"red", "green", "unrun", "kept"} })
	s.then(Audited{Evidence: []testrun.Run{{Command: "red", Status: testrun.Failed, Exit: 1}, {Command: "green", Status: testrun.Passed}}})
	s.edit(func(c *Contract) { c.Checks = []string{"kept"} })
	assert.Equal(t, []DroppedCheck{{Command: "red", Failed: true}, {Command: "green"}, {Command: "unrun"}}, s.Amendments.DroppedChecks)
	assert.Zero(t, s.Amendments.Rebaselines)
	s.then(Edited{Contract: s.Contract, Rebaseline: "later"})
	assert.Equal(t, []any{hashes.Kept("later"), 1, hashes.Kept("base")}, []any{s.Amendments.Guard, s.Amendments.Rebaselines, s.Origin.Baseline.Kept})
}

func TestAContractThatCannotWorkIsRefused(t *testing.T) {
	for reason, change := range map[string]func(*Contract){
		"objective is empty":    func(c *Contract) { c.Objective = " \n" },
		"more than zero":        func(c *Contract) { c.MaxRounds = 0 },
		"--check-timeout must":  func(c *Contract) { c.CheckTimeout = 0 },
		"Give only one":         func(c *Contract) { c.KeepTests, c.NoTrials = true, true },
		"needs a command":       func(c *Contract) { c.KeepTests = true },
		"the limit is 16,000":   func(c *Contract) { c.Objective = strings.Repeat("é", 16_001) },
		"--ignore value has 40": func(c *Contract) { c.Ignore = []string{strings.Repeat("x", 4001)} },
	} {
		contract := DefaultContract()
		contract.Objective = strings.Repeat("é", 16_000)
		require.NoError(t, Check(nil, Set{Contract: contract}))
		change(&contract)
		require.ErrorContains(t, Check(nil, Set{Contract: contract}), reason)
	}
}

func TestWhatACheckWritesIsNotTheWorkersProgress(t *testing.T) {
	s := begin(t, nil)
	for _, files := range [][2]string{{"start", "one"}, {"one", "two"}, {"two", "three"}} {
		wrote := testrun.Run{Command: "make", Status: testrun.Failed, Exit: 1, Before: hashes.Fingerprint(files[0]), Fingerprint: hashes.Fingerprint(files[1]), Wrote: []string{"out", "log"}, Created: []string{"out"}}
		s.then(Audited{Evidence: []testrun.Run{wrote}})
		s.end(hashes.Fingerprint(files[1]))
	}
	assert.Equal(t, StopStalled, s.Stop.Reason)
	assert.Equal(t, []string{"out", "log"}, s.Evidence.Written)
	assert.True(t, s.Evidence.WasCreatedByCheck("out"))
	assert.False(t, s.Evidence.WasCreatedByCheck("log"))

	s.then(Audited{Evidence: []testrun.Run{
		{Command: "make", Fingerprint: "three", Cause: testrun.Cause{Kind: testrun.Blocked, Detail: "blocked"}},
		{Command: "make", Fingerprint: "three", Status: testrun.Failed, Exit: 1, ChangedCode: []string{"a.js"}},
		{Command: "make", Fingerprint: "three", Status: testrun.TimedOut},
	}})
	assert.Equal(t, 4, s.Evidence.Failures("make", "three"), "three red runs and the time-out")
}
