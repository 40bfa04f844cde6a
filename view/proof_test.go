package view_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"pi-goal/goal"
	"pi-goal/goal/ruling"
	"pi-goal/goal/suites"
	"pi-goal/internal/testrun"
	"pi-goal/view"
	"pi-goal/view/internal/given"
)

func TestTheProofClaimsOnlyWhatTheTestsHaveShown(t *testing.T) {
	green := suites.Result{Run: given.Green("make", 3)}
	red := suites.Result{Run: given.Red("make", "a", "b")}
	ids := testrun.IDs(given.Failures("a", "b"))
	linter := testrun.Run{Command: "lint", Status: testrun.Passed, Author: testrun.ByWorker}
	silent := testrun.Run{Command: "make", Status: testrun.Passed}
	gaps := []suites.Gap{{Kind: suites.GapLost}}
	of := func(results ...suites.Result) suites.Proof { return suites.Proof{Suites: results} }
	trials := func(result suites.Result, onTests, onCode suites.Conclusion) suites.Proof {
		proof := of(result)
		proof.OriginalTests = &suites.Comparison{Conclusion: onTests}
		proof.OriginalCode = &suites.Comparison{Conclusion: onCode}
		return proof
	}
	for _, c := range []struct {
		contract goal.Contract
		proof    suites.Proof
		want     string
	}{
		{proof: suites.Proof{Unchanged: true}, want: ""},
		{proof: of(green, green), want: "6 tests pass, none broken"},
		{proof: of(suites.Result{Run: silent}), want: "the test command passes, none broken"},
		{proof: of(suites.Result{Run: green.Run, Uncompared: true}, green), want: "6 tests pass"},
		{proof: of(suites.Result{Run: green.Run, Gap: &gaps[0]}), want: "3 tests pass"},
		{proof: of(suites.Result{Run: green.Run, Lost: suites.LostTests{Count: 1}}), want: "3 tests pass, 1 gone or skipped since the start"},
		{proof: of(suites.Result{Run: red.Run, OldRed: ids[:1], Changed: []suites.ChangedFailure{{TestID: ids[1]}}}), want: "1 test passes, none broken, 2 already failing before the goal"},
		{proof: of(suites.Result{Run: red.Run, StandIns: []string{"other"}}, green), want: "3 tests pass, none broken"},
		{proof: of(suites.Result{Run: testrun.Run{Status: testrun.Failed}}), want: "the test command fails"},
		{proof: suites.Proof{Suites: []suites.Result{{Run: silent}}, Gaps: gaps}, want: "no test was seen to pass"},
		{proof: suites.Proof{Suites: []suites.Result{green}, Gaps: gaps}, want: "3 tests pass"},
		{proof: trials(green, suites.StillPass, suites.Fails), want: "3 tests pass, none broken; the original tests pass on the new code; the new tests would have caught the old behaviour"},
		{proof: trials(green, suites.Fails, suites.DoesNotRun), want: "3 tests pass; some original tests fail on the new code; the new tests need the new code in order to build or run"},
		{proof: trials(red, suites.StillPass, suites.StillPass),
			want: "1 test passes, none broken, 2 failing; the original tests that passed before still pass; the tests also pass without the change"},
		{proof: of(suites.Result{Run: linter}), want: "no test ran, because none was found"},
		{proof: of(suites.Result{Run: testrun.Run{Command: "make", Cause: testrun.Cause{Kind: testrun.NoProgram}}}), want: "no test ran with `make`, because a program that it needs is not installed"},
		{proof: suites.Proof{Gaps: gaps}, want: "no test ran"},
		{proof: suites.Proof{OnlyProse: true}, want: "no test ran, and only prose has changed"},
		{contract: goal.Contract{Suite: []string{goal.SuiteNone}}, want: "no test ran, because of --suite none"},
		{contract: goal.Contract{Suite: []string{"lint"}}, want: "no test ran"},
		{contract: goal.Contract{Checks: []string{"lint"}}, proof: of(green), want: "3 tests pass, none broken; every check passes"},
		{contract: goal.Contract{Checks: []string{"make"}}, proof: of(green), want: "3 tests pass, none broken"},
		{contract: goal.Contract{AuditOnly: true, Checks: []string{"true"}}, want: "the checks pass; no other test ran, because --audit-only with a check runs only the checks"},
	} {
		audit := given.Ruled(ruling.Yes, "")
		audit.Proof = c.proof
		for _, check := range c.contract.Checks {
			audit.Ruling.Exhibits = append(audit.Ruling.Exhibits, ruling.Exhibit{Author: testrun.ByUser, Command: check})
		}
		assert.Equal(t, c.want, view.ProofInWords(given.Goal(t, c.contract), audit))
	}
}

func TestACheckThatWasAddedAfterTheAuditIsNotSaidToPass(t *testing.T) {
	g := given.Goal(t, goal.Contract{}, given.Ruled(ruling.No, "Wrong."))
	g.Checks = []string{"false"}
	assert.Equal(t, "no test ran, because none was found", view.ProofInWords(g, *g.Audits.Last))
}

func TestTheTestsOfSeveralChecksAreNotAddedUp(t *testing.T) {
	audit := given.Ruled(ruling.Yes, "")
	audit.Evidence = []testrun.Run{given.Green("all", 7), given.Green("unit", 4)}
	g := given.Goal(t, goal.Contract{Checks: []string{"all", "unit"}}, audit)
	assert.Equal(t, "7 tests pass in the checks", view.ProofInWords(g, *g.Audits.Last))
}

func TestARedRunIsShownOnlyIfTheAuditHoldsItAgainstTheWork(t *testing.T) {
	redSuite := []suites.Result{{Run: given.Red("suite", "old")}}
	original := &suites.Comparison{Command: "original", Conclusion: suites.Fails}
	finding := func(about ruling.FindingSource, met ruling.Met) *ruling.Ruling {
		return &ruling.Ruling{Findings: []ruling.Finding{{ID: "F1", About: about}}, Points: []ruling.Point{{ID: "F1", Met: met}}}
	}
	withGap := func(kind suites.GapKind, command string) suites.Proof {
		return suites.Proof{Suites: redSuite, Gaps: []suites.Gap{{Kind: kind, Command: command}}}
	}
	both := suites.Proof{Suites: redSuite, OriginalTests: original}
	for name, c := range map[string]struct {
		proof     suites.Proof
		ruling    *ruling.Ruling
		keepTests bool
		want      []string
	}{
		"nobody objects":          {proof: both},
		"ruled harmless":          {proof: both, ruling: finding(ruling.AboutSuite, ruling.Yes)},
		"upheld":                  {proof: both, ruling: finding(ruling.AboutSuite, ruling.No), want: []string{"suite"}},
		"undecided":               {proof: both, ruling: finding(ruling.AboutOriginalTests, ruling.Unknown), want: []string{"original"}},
		"the tests must be kept":  {proof: both, keepTests: true, want: []string{"original"}},
		"its past is unknown":     {proof: withGap(suites.GapUnknownPast, "suite"), want: []string{"suite"}},
		"another suite's gap":     {proof: withGap(suites.GapUnknownPast, "other")},
		"it only needs a command": {proof: withGap(suites.GapUnreadable, "suite")},
	} {
		g := given.Goal(t, goal.Contract{KeepTests: c.keepTests, Suite: []string{"suite"}})
		var commands []string
		for _, run := range view.RedRuns(g, goal.Audited{Proof: c.proof, RulingResult: goal.RulingResult{Ruling: c.ruling}}) {
			commands = append(commands, run.Command)
			assert.Equal(t, run.Command == "original", run.IsOriginalTests, name)
		}
		assert.Equal(t, c.want, commands, name)
	}
}

func TestAListOfFailuresGivesMostOfTheFirstMessage(t *testing.T) {
	run := view.RedRun{Failures: given.Failures("a", "b", "c", "d")}
	run.Failures[0].Message = "1\n2\n3"
	run.Failures[1].Message = "1\n2\n3"
	run.Failures[2].Message = ""
	assert.Equal(t, "a\n  1\n  2\nb\n  1\nc\n… and 1 more", run.FailureList(3, 2, 1))
	assert.NotContains(t, run.FailureList(4, 2, 1), "more")
}

func TestAScoreCountsRedTestsBeforeGreenOnes(t *testing.T) {
	for want, score := range map[string]goal.Score{
		"no audit":                                   {},
		"fail, 1 test failing":                       {Verdict: ruling.Fail, Failing: 1, Passing: 4},
		"failed by the evaluator":                    {Verdict: ruling.Fail, Ruled: true},
		"pass, 1 test passing (and 1 known to fail)": {Verdict: ruling.Pass, Ruled: true, Passing: 1, FailedBefore: 1},
	} {
		assert.Equal(t, want, view.ScoreInWords(score))
	}
}

func TestARunBeforeTheWorkSaysHowItEnded(t *testing.T) {
	for want, run := range map[string]testrun.Run{
		"it did not finish within the time limit": {Status: testrun.TimedOut, Cause: testrun.Cause{Kind: testrun.TooSlow}},
		"1 passed, but it fails as a whole":       given.Red("make"),
		"1 passed, 1 failed":                      given.Red("make", "a"),
		"2 passed":                                given.Green("make", 2),
		"it fails, and no test was seen to pass":  {Status: testrun.Failed},
		"it passes":                               {Status: testrun.Passed},
	} {
		assert.Equal(t, want, view.ResultBeforeWork(run))
	}
}

func TestATestThatTheUserLetsFailIsNotSaidToHaveFailedBefore(t *testing.T) {
	ids := testrun.IDs(given.Failures("a"))
	audit := given.Ruled(ruling.Yes, "")
	audit.Proof.Suites = []suites.Result{{Suite: "make", Run: given.Red("make", "a"), OldRed: ids}}
	g := given.Goal(t, goal.Contract{})
	g.Tests.AcceptedRed = suites.Tests{"make": ids}
	assert.Equal(t, "1 test passes, 1 failing", view.ProofInWords(g, audit))
}
