package view

import (
	"fmt"
	"slices"
	"strings"

	"pi-goal/goal"
	"pi-goal/goal/suites"
	"pi-goal/internal/testrun"
	"pi-goal/internal/text"
)

// This file puts into words what was learned by running tests.

// ProofInWords says what an audit has shown by running tests. It is empty if no file changed, or the evaluator was not asked.
func ProofInWords(g *goal.Goal, a goal.Audited) string { return strings.Join(PartsOfProof(g, a), "; ") }

// PartsOfProof returns the clauses of [ProofInWords]: one on the suites or the checks, and one on each trial.
func PartsOfProof(g *goal.Goal, a goal.Audited) []string {
	if a.Proof.Unchanged || a.Ruling == nil {
		return nil
	}
	parts := []string{suitesProof(g, a)}
	hasRedSuite := slices.ContainsFunc(a.Proof.Suites, func(r suites.Result) bool { return r.Run.IsRed() })
	switch trial := a.Proof.OriginalTests; {
	case trial == nil:
	case trial.Conclusion == suites.StillPass && hasRedSuite:
		parts = append(parts, "the original tests that passed before still pass")
	case trial.Conclusion == suites.StillPass:
		parts = append(parts, "the original tests pass on the new code")
	case trial.IsRed():
		parts = append(parts, "some original tests fail on the new code")
	}
	switch trial := a.Proof.OriginalCode; {
	case trial == nil:
	case trial.Conclusion == suites.Fails:
		parts = append(parts, "the new tests would have caught the old behaviour")
	case trial.Conclusion == suites.DoesNotRun:
		parts = append(parts, "the new tests need the new code in order to build or run")
	case trial.Conclusion == suites.StillPass:
		parts = append(parts, "the tests also pass without the change")
	}
	return parts
}

// A suitesTotal adds up the results of the suites that ran tests.
type suitesTotal struct {
	passed, failing, failedBefore, lost int
	accepted                            int // failing tests that the user lets fail, and that may have passed before
	ran                                 bool
	uncompared                          bool // tests were not counted both before and now
}

func totalOf(results []suites.Result, accepted suites.Tests) (total suitesTotal) {
	for _, result := range results {
		run := result.Run
		// A linter that the worker has added says nothing of the tests.
		isLinter := run.Author == testrun.ByWorker && !run.Tests.RanTests()
		ranTests := run.Ended() && !run.WhyNoTests().Exists() && !isLinter
		// A suite with stand-ins is counted through their results.
		if !ranTests || len(result.StandIns) > 0 {
			continue
		}
		total.ran = true
		total.uncompared = total.uncompared || result.Uncompared || result.Gap != nil
		total.failing += len(run.Failures())
		total.failedBefore += len(result.OldRed) + len(result.Changed)
		for _, failure := range run.Failures() {
			if slices.Contains(accepted[result.Suite], failure.TestID) {
				total.accepted++
			}
		}
		total.lost += result.Lost.Count
		if run.Tests != nil {
			total.passed += run.Tests.Passed
		}
	}
	return total
}

// suitesProof sums up the suites' runs, or else the checks'.
func suitesProof(g *goal.Goal, a goal.Audited) string {
	total := totalOf(a.Proof.Suites, g.Tests.AcceptedRed)
	if !total.ran {
		return checksProof(g, a)
	}
	if total.failing > 0 && total.passed == 0 {
		return "the test command fails"
	}
	if total.passed == 0 && slices.ContainsFunc(a.Proof.Gaps, suites.Gap.IsOfTests) {
		return "no test was seen to pass"
	}
	proof := testsPass(total.passed)
	allWereCompared := !total.uncompared && total.lost == 0 && len(a.Proof.Gaps) == 0
	if allWereCompared && total.accepted == 0 && !a.Proof.OriginalTests.IsRed() {
		proof += ", none broken"
	}
	switch {
	case total.failing > 0 && total.failing == total.failedBefore && total.accepted == 0:
		proof += fmt.Sprintf(", %d already failing before the goal", total.failing)
	case total.failing > 0:
		proof += fmt.Sprintf(", %d failing", total.failing)
	}
	if total.lost > 0 {
		proof += fmt.Sprintf(", %d gone or skipped since the start", total.lost)
	}
	isFurtherCheck := func(check string) bool {
		return !slices.ContainsFunc(a.Proof.Suites, func(r suites.Result) bool { return r.Run.Command == check })
	}
	if slices.ContainsFunc(auditedChecks(a), isFurtherCheck) {
		proof += "; every check passes"
	}
	return proof
}

// auditedChecks lists the user's checks that the audit has run. The user may have given others since.
func auditedChecks(a goal.Audited) (commands []string) {
	for _, exhibit := range a.Ruling.Exhibits {
		isCheck := exhibit.Suite == "" && exhibit.Trial == "" && !exhibit.Before && !exhibit.Measure
		if isCheck && exhibit.Author == testrun.ByUser {
			commands = append(commands, exhibit.Command)
		}
	}
	return commands
}

func testsPass(count int) string {
	switch count {
	case 0:
		return "the test command passes"
	case 1:
		return "1 test passes"
	}
	return fmt.Sprintf("%d tests pass", count)
}

// checksProof says what the checks have shown, for an audit in which no suite ran a test.
func checksProof(g *goal.Goal, a goal.Audited) string {
	most := 0
	ranTests := false
	for _, exhibit := range a.Ruling.Exhibits {
		if run, _ := g.Evidence.Latest(exhibit.Command); run.Tests.RanTests() {
			// Checks may overlap, so their counts are not added up.
			most = max(most, run.Tests.Passed)
			ranTests = true
		}
	}
	switch {
	case ranTests:
		return testsPass(most) + " in the checks"
	case len(auditedChecks(a)) > 0:
		return "the checks pass; no other test ran" + whyNoTestRan(g, a)
	}
	return "no test ran" + whyNoTestRan(g, a)
}

// whyNoTestRan completes the sentence "no test ran". It is empty where a gap gives the reason.
func whyNoTestRan(g *goal.Goal, a goal.Audited) string {
	switch {
	case slices.ContainsFunc(a.Proof.Gaps, suites.Gap.IsOfTests):
		return ""
	case g.ForbidsSuites():
		return ", because of --suite none"
	case a.Proof.OnlyProse:
		return ", and only prose has changed"
	case len(g.SuiteValues()) == 0:
		return ", because --audit-only with a check runs only the checks"
	}
	for _, result := range a.Proof.Suites {
		if why := result.Run.WhyNoTests(); why.Exists() {
			return fmt.Sprintf(" with `%s`, because %s", text.Line(result.Run.Command, MaxTitle), CauseInWords(why))
		}
	}
	if !g.FindsSuites() {
		return ""
	}
	return ", because none was found"
}
