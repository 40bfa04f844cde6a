package screen_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"pi-goal/goal"
	"pi-goal/goal/measure"
	"pi-goal/goal/ruling"
	"pi-goal/goal/suites"
	"pi-goal/internal/hashes"
	"pi-goal/internal/testrun"
	"pi-goal/internal/text"
	"pi-goal/internal/workspace"
	"pi-goal/view"
	"pi-goal/view/internal/given"
	"pi-goal/view/screen"
)

// lastCard returns the card of the last of the events.
func lastCard(t *testing.T, files *view.Files, events ...goal.Event) screen.Card {
	t.Helper()
	return screen.CardOf(given.Goal(t, goal.Contract{}, events...), events[len(events)-1], files)
}

func TestAFailedAuditGivesItsReasonsWholeAndOnce(t *testing.T) {
	reason := strings.Repeat("It fails. ", 390) + "The end."
	failed := given.Ruled(ruling.No, reason)
	asked := failed
	asked.InToolCall = true
	round := goal.Started{Cause: goal.ByRound}

	assert.Contains(t, lastCard(t, nil, asked).Body, reason)
	assert.False(t, screen.HasCard(failed), "the stop or the round that follows has the card")
	assert.Contains(t, lastCard(t, nil, failed, round).Body, reason)
	assert.Empty(t, lastCard(t, nil, asked, failed, round).Body, "the worker's own audit has said it")
	status := screen.Status(given.Goal(t, goal.Contract{}, failed, goal.Stopped{Stop: goal.Stop{Reason: goal.StopUnmet, Detail: reason}}), screen.Live{})
	assert.Equal(t, 1, strings.Count(status, "The end."))
}

func TestRoundsAfterAResumeAreCountedAgainstTheLimitThatWasSet(t *testing.T) {
	card := lastCard(t, nil, given.Stopped(goal.StopUnmet), goal.Started{Cause: goal.ByResume}, goal.Started{Cause: goal.ByRound})
	assert.Equal(t, "● Round 3 (2 of 10 since the resume)", card.Title)
}

func TestAnEditShowsWhatItChangedAndWhatItDropped(t *testing.T) {
	contract := given.Goal(t, goal.Contract{}).Contract
	contract.Checks = []string{"npm test"}
	contract.Require = []string{"none of the API changes"}
	first := goal.Edited{Contract: contract}
	contract.Require = nil
	contract.Checks = []string{"npm run lint"}
	contract.Budget.Tokens = 5000
	contract.CheckTimeout = 1800
	second := goal.Edited{Contract: contract}

	card := screen.EditCard(given.Goal(t, goal.Contract{}, first), given.Goal(t, goal.Contract{}, first, second), second)
	assert.Equal(t, "Check      npm run lint\nTimeout    30m for each command\nBudget     5,000 tokens\n"+
		"No longer  Require: none of the API changes\nNo longer  Check: npm test", card.Body)
}

func TestTheEndingShowsAnOutputThatNoCardHasShown(t *testing.T) {
	failed := func(files, output string, inToolCall bool) goal.Audited {
		run := testrun.Run{Command: "make", Exit: 1, Output: output}
		return given.Audit(goal.Audited{Evidence: []testrun.Run{run}, Faults: given.Faults("It is red."), Fingerprint: hashes.Fingerprint(files), InToolCall: inToolCall})
	}
	asked := failed("a", "first error", true)
	stop := given.Stopped(goal.StopUnmet)
	assert.NotContains(t, lastCard(t, nil, asked, failed("a", "first error", false), stop).Body, "first error")
	assert.Contains(t, lastCard(t, nil, asked, failed("b", "second error", false), stop).Body, "second error")
	assert.Contains(t, lastCard(t, nil, asked, goal.Requested{}, failed("a", "first error", false), stop).Body, "first error")
}

func TestOnlyEventsThatTellTheUserSomethingHaveACard(t *testing.T) {
	worse := measure.Flaw{Kind: measure.FlawWorse}
	for _, event := range []goal.Event{
		goal.Set{}, goal.Audited{InToolCall: true}, goal.Audited{NeedsWorker: true}, goal.Audited{Verdict: ruling.Pass}, goal.Restored{Done: true, Undo: worse},
		goal.Checkpointed{Problem: "full"}, chain(3, 0)[0], goal.Started{Cause: goal.ByRetry}, goal.Started{Cause: goal.ByAnswer},
	} {
		assert.True(t, screen.HasCard(event), "%#v", event)
	}
	for _, event := range []goal.Event{
		goal.Claimed{}, goal.Restored{Done: true}, goal.Restored{Undo: worse}, goal.Checkpointed{}, chain(2, 0)[0], goal.Started{Cause: goal.ByChat},
	} {
		assert.False(t, screen.HasCard(event), "%#v", event)
	}
}

func TestEachCardHasItsTitle(t *testing.T) {
	g := given.Goal(t, goal.Contract{})
	for want, event := range map[string]goal.Event{
		"accent ● Proposal accepted":                                                                    goal.Accepted{},
		"accent ● Goal resumed":                                                                         goal.Started{Cause: goal.ByResume},
		"accent ● The goal goes on with your reply, for one round":                                      goal.Started{Cause: goal.ByAnswer},
		"warning ◔ The provider failed; trying again in 1s":                                             goal.Started{Cause: goal.ByRetry, Wait: 1},
		"warning ● Files changed after the audit, so the goal is open again":                            goal.Reopened{},
		"warning The files of round 1 could not be kept, so they cannot be restored later: full.":       goal.Checkpointed{Problem: "full"},
		"error ✗ No verdict":                                                                            goal.Audited{},
		"error ✗ Audit failed":                                                                          given.Ruled(ruling.No, ""),
		"warning ? Audit inconclusive":                                                                  given.Ruled(ruling.Unknown, ""),
		"muted ? The evaluator has passed the work, but some proof is missing":                          withGap(suites.Gap{Kind: suites.GapLost}),
		"muted Some tests have not been run, so the worker is asked for a command that runs them.":      goal.Audited{Verdict: ruling.Fail, Proof: suites.Proof{AsksForCommand: true}},
		"muted The worker is asked to call for the audit, so that the tests run under its permissions.": goal.Audited{Verdict: ruling.Fail, NeedsWorker: true},
	} {
		card := screen.CardOf(g, event, nil)
		assert.Equal(t, want, string(card.Tone)+" "+card.Title)
	}
}

func TestTheFirstCardShowsEveryTermThatIsSet(t *testing.T) {
	set := goal.Set{
		Contract: goal.Contract{
			Require: []string{"It adds"}, Items: []goal.Item{{Text: "a", File: "plan.md"}, {Text: "b", File: "plan.md"}}, Checks: []string{"lint"},
			Suite: []string{"unit", goal.SuiteAuto}, Protect: []string{"a", "b"}, Ignore: []string{"*.db"}, Auditor: "p/m",
			KeepTests: true, FailFirst: true, Auto: true, Retry: 60, Steer: true, FreshContext: true, Budget: goal.Spend{Tokens: 5, Cost: 1},
		},
		Found:       []suites.Suite{{Candidates: []string{"e2e"}, ReachesOut: "docker"}, {Candidates: []string{"tox"}, NotInstalled: true}, {Candidates: []string{"make"}}},
		Uncommitted: 1,
	}
	assert.Equal(t, `Require    It adds
Plan       2 open items in plan.md; the evaluator rules on each
Check      lint
Tests      unit (what passes now must still pass)
Tests      e2e is not run, because it uses docker
           to run it: /goal edit --suite "unit" --suite "auto" --suite "e2e"
Tests      tox needs a program that is not installed
           found in the project; to change it: /goal edit --suite CMD
Tests      make (what passes now must still pass)
           found in the project; to change it: /goal edit --suite CMD
New tests  are also run on the original code, to see that they fail there
Old tests  must pass on the new code as they were at the start
Protect    a, b
Ignore     *.db
Evaluator  p/m
Work       goes on until the audit passes, for at most 10 rounds
Retry      a provider's errors are waited out for up to 1m
Steer      your messages do not end --auto
Fresh      the worker's context is emptied as it fills, and between rounds
Budget     5 tokens · $1.00
Note       1 file had uncommitted changes, which are not part of the work
           to audit them too: /goal edit --since HEAD`, screen.CardOf(given.After(t, set), set, nil).Body)
}

func TestTheFirstCardSaysWhatIsNotSet(t *testing.T) {
	const evaluator = "\nEvaluator  the worker's model, in a conversation of its own\n"
	const noCheck = "Check      none, unless the worker offers one"
	body := func(set goal.Set) string { return screen.CardOf(given.After(t, set), set, nil).Body }
	assert.Equal(t, "Tests      none found yet; each audit looks again, near the changed files\n           to name them: /goal edit --suite CMD\n"+
		"Copy       nothing is run in a copy of the project\n"+noCheck+evaluator+"Work       goes on until the audit passes, for at most 10 rounds\nBudget     none; --cost, --tokens or --time sets one",
		body(goal.Set{Contract: goal.Contract{Auto: true, NoTrials: true}}))
	assert.Equal(t, noCheck+evaluator+"Work       ends when the worker stops, even if the audit has failed\n           --auto would send the worker back until the audit passes\n"+
		"Draft      the worker first proposes what done means, and changes nothing", body(goal.Set{Contract: goal.Contract{Draft: true, Suite: []string{goal.SuiteNone}}}))
	assert.Equal(t, "Check      lint\nTests      only those that the checks run"+evaluator+"Work       one audit of the files as they are, and no more\n"+
		"Note       2 files had uncommitted changes, which are not part of the work\n           to audit them as changes, set the goal with --since HEAD",
		body(goal.Set{Contract: goal.Contract{AuditOnly: true, Checks: []string{"lint"}}, Uncommitted: 2}))
}

func TestBrokenTestsAreCountedWhereTheFailingRowNamesThem(t *testing.T) {
	changed := func(change func(*goal.Audited)) goal.Audited {
		audit := broke("a", "b")
		change(&audit)
		return audit
	}
	const named = "Tests that worked before the goal now fail: a; b (`make`)."
	keptTests := goal.Contract{KeepTests: true, Suite: []string{"make"}}
	original := suites.Proof{OriginalTests: &suites.Comparison{Command: "make", Conclusion: suites.Fails, Failures: given.Failures("a")}}
	check := given.Red("lint", "a")
	for _, c := range []struct {
		audit goal.Audited
		want  string
	}{
		{broke("a", "b"), "Broke 2 tests that worked before the goal."},
		{changed(func(a *goal.Audited) { a.Proof.Arrived = &suites.Arrival{} }), "Now failing: 2 tests that worked before the goal."},
		{changed(func(a *goal.Audited) { a.Proof.Suites[0].Broken[0].Name = "" }), "Tests that worked before the goal now crash, or do not build or load."},
		{changed(func(a *goal.Audited) {
			a.Proof.Suites[0].Broken = []testrun.Failure{{TestID: testrun.TestID{Name: "a"}}}
		}), named},
		{changed(func(a *goal.Audited) { a.Evidence = []testrun.Run{check} }), named},
		{goal.Audited{Proof: original, Faults: keptTests.ProofFaults(original)}, "Broke 1 test that worked before the goal, and changed the tests to match (--keep-tests)."},
		{goal.Audited{Evidence: []testrun.Run{check}, Faults: []goal.Fault{{Kind: goal.FaultCheck, Run: check, Tests: text.Shorten(testrun.IDs(check.Failures()), 1)}}}, "The check `lint` exited 1."},
	} {
		card := screen.CardOf(given.Goal(t, keptTests), given.Audit(c.audit), nil)
		assert.Equal(t, []string{c.want}, rowsOf(card.Body, "Why"))
	}
}

func TestAFailedAuditShowsThreeTestsAndFoldsTheRawOutput(t *testing.T) {
	audit := broke("a", "b", "c", "d")
	audit.Evidence = []testrun.Run{given.Green("lint", 1)}
	card := lastCard(t, nil, audit)
	assert.Equal(t, []string{"a\n  a is wrong\nb\n  b is wrong\nc\n  c is wrong\n… and 1 more"}, rowsOf(card.Body, "Failing"))
	assert.Equal(t, "Check      lint exited 0\nOutput     raw output", card.More)
}

func TestAPassShowsAllThatTheUserShouldKnow(t *testing.T) {
	audit := withGap(suites.Gap{Kind: suites.GapNonePassed, Command: "make"})
	audit.Blind = "The baseline is lost."
	audit.Basis.Claim = "digest"
	audit.Ruling.Findings = []ruling.Finding{{ID: "F1", Text: "A test is gone."}}
	audit.Ruling.Points = append(audit.Ruling.Points, ruling.Point{ID: "R2", Met: ruling.Skip, Reason: "For a person."}, ruling.Point{ID: "F1", Met: ruling.Yes, Reason: "It moved."})
	audit.Ruling.Items = 1
	contract := goal.Contract{Items: []goal.Item{{Text: "Release", File: "plan.md"}}}
	g := given.Goal(t, contract, goal.Offered{Answer: "42"}, audit, given.Stopped(goal.StopInconclusive), goal.GapsAccepted{Fingerprint: "a"})

	assert.Equal(t, "✓ Goal verified, with missing proof accepted\nAccepted   `make` fails, and no test passes in it."+`
Answer     42
Proof      no test ran
Left out   R2 “Release”: For a person.
Flagged    A test is gone.
           The evaluator finds that harmless: It moved.
Caution    The baseline is lost.
Files      none changed
Spent      0 tokens · 0s · 1 round
Goal verified, with 1 accepted gap: It prints NaN%.`, screen.Outcome(g, &view.Files{}))
	assert.Equal(t, screen.Tone("warning"), screen.CardOf(g, goal.GapsAccepted{}, nil).Tone)
}

func TestAHeadlessRunEndsWithALineForScripts(t *testing.T) {
	assert.Regexp(t, `\nGoal verified and complete: It prints NaN%\.$`, screen.Outcome(given.Goal(t, goal.Contract{}, given.Ruled(ruling.Yes, "")), nil))
	events := append(chain(2, 1), given.Checkpoint("a", 1), given.Stopped(goal.StopStalled))
	assert.Equal(t, `■ Goal not complete: the work has stalled
Why        The detail.
Proof      none: no audit has judged these files
Tasks      1/2 done; open: t2
Spent      0 tokens · 0s · 1 round
Next       remove the cause, then: /goal resume
           or give the worker a hint: /goal resume --hint TEXT
Goal not complete: stalled.`, screen.Outcome(given.Goal(t, goal.Contract{}, events...), &view.Files{Unlisted: true}))
}

func TestTheTestsBeforeTheWorkAreToldInTheTitle(t *testing.T) {
	found := goal.Set{Contract: goal.Contract{CheckTimeout: 10, Checks: []string{"check"}}, Found: []suites.Suite{{Candidates: []string{"make"}}}}
	ran := func(runs ...testrun.Run) goal.TestedBefore { return goal.TestedBefore{Runs: runs} }
	for _, c := range []struct {
		set         goal.Set
		event       goal.TestedBefore
		title, body string
	}{
		{found, ran(given.Red("make", "a"), given.Green("unit", 2)), "make: 1 passed, 1 failed · unit: 2 passed", "Failing    a"},
		{found, ran(testrun.Run{Command: "make", Status: testrun.TimedOut, Cause: testrun.Cause{Kind: testrun.TooSlow}}),
			"make: it did not finish within the time limit", "Next       to give the tests longer: /goal edit --check-timeout 30s"},
		{found, ran(testrun.Run{Command: "make", Status: testrun.Failed}), "make: it fails, and no test was seen to pass", "Next       to name a command that runs the tests: /goal edit --suite CMD"},
		{found, ran(testrun.Run{Command: "check", Status: testrun.Failed}), "check: it fails, and no test was seen to pass", ""},
		{found, goal.TestedBefore{Refused: []testrun.Run{{Command: "x", Cause: testrun.Cause{Kind: testrun.NoTests}}}}, "They have been run already", "Refused    the worker's command `x`: it runs no test"},
		{found, goal.TestedBefore{Unsafe: "They send mail."}, "None are run, because the worker says: They send mail.", ""},
		{found, goal.TestedBefore{TooLate: testrun.Cause{Kind: testrun.WorkBegun}}, "Left to the audit, which tests the original files in a copy, because files may have changed", ""},
		{goal.Set{}, ran(), "None were found", ""},
		{goal.Set{Contract: goal.Contract{Suite: []string{goal.SuiteNone}}}, ran(), "None are run, because the goal names none", ""},
	} {
		card := screen.CardOf(given.After(t, c.set), c.event, nil)
		assert.Equal(t, "Tests before the work · "+c.title, card.Title)
		assert.Equal(t, c.body, card.Body)
	}
}

func TestAnOutputThatIsOnTheCardIsNotFoldedAgain(t *testing.T) {
	checks := []testrun.Run{given.Red("first"), given.Red("second")}
	checks[1].Output = "other output"
	card := lastCard(t, nil, given.Audit(goal.Audited{Faults: given.Faults("Red."), Evidence: checks[:1]}))
	assert.Equal(t, []string{"raw output"}, rowsOf(card.Body, "Output"))
	assert.Empty(t, rowsOf(card.More, "Output"))
	card = lastCard(t, nil, given.Audit(goal.Audited{Faults: given.Faults("Red."), Evidence: checks}))
	assert.Equal(t, []string{"other output"}, rowsOf(card.More, "Output"))
}

func TestTheCardOfAPassNamesTheTestsThatTheUserLetStayRed(t *testing.T) {
	pass := given.Ruled(ruling.Yes, "Fine.")
	g := given.Goal(t, goal.Contract{}, pass)
	g.Tests.AcceptedRed = suites.Tests{"make": {{Name: "a"}}}
	card := screen.CardOf(g, pass, view.FilesOf([]workspace.Change{{Path: "a.go"}}))
	assert.Equal(t, []string{"You let these tests fail, whether or not they failed before the goal: a"}, rowsOf(card.Body, "Accepted"))
	assert.Regexp(t, `\nFiles      a\.go.*\nSpent .*\nNext `, card.Body)
	assert.Equal(t, "R1         yes: Fine.\nEvaluator  p/m", card.More)
}

func TestTheCardOfAStopSaysWhyAndWhatToType(t *testing.T) {
	events := append(chain(1, 1), given.Ruled(ruling.No, "Wrong."), given.Stopped(goal.StopUnmet))
	assert.Equal(t, screen.Card{Tone: "warning", Title: "■ Goal not complete: the audit failed", Print: "ending", More: "R1         no: Wrong.\nEvaluator  p/m", Body: `Why        The evaluator says: Wrong.
Tasks      1/1 done
Spent      0 tokens · 0s · 1 round
Next       /goal resume
           or go on until the audit passes: /goal resume --auto`}, lastCard(t, nil, events...))
}
