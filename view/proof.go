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

// suites writes which tests an audit will run, and how to change that.
func (p *page) suites(g *goal.Goal) {
	const change = "found in the project; to change it: /goal edit --suite CMD"
	withAdvice := func(which, advice string) string {
		// A complete goal cannot be edited, and one that is only audited may be complete at once.
		if g.Unfinished() && !g.AuditOnly && advice != "" {
			return which + "\n" + advice
		}
		return which
	}
	tests := func(which, advice string) { p.add(row{"Tests", withAdvice(which, advice), listItem}) }
	for _, suite := range g.Suites() {
		command := g.Tests.CommandOf(suite)
		switch {
		case suite.ReachesOut != "":
			tests(command+" is not run, as it names "+suite.ReachesOut, "to run it: /goal edit "+flagsToRun(g, suite))
		case suite.Typed:
			tests(command+" must not get worse", "")
		case suite.ByWorker:
			tests(command+" must not get worse (named by the worker)", "")
		case suite.NotInstalled:
			tests(command+" must not get worse, but its program is not installed", change)
		default:
			tests(command+" must not get worse", change)
		}
	}
	if g.FindsSuites() && len(g.Suites()) == 0 && len(g.Tests.Found) == 0 {
		const none = "none found yet; each audit looks again, near the changed files"
		p.add(row{"Tests", withAdvice(none, "to name them: /goal edit --suite CMD"), emptyList})
	}
	if len(g.SuiteValues()) == 0 {
		tests("only those that the checks run", "")
	}
	if g.Tests.Unsafe != "" {
		p.field("Unsafe", "no original test is run, because the worker says: "+text.Line(g.Tests.Unsafe, maxSentence))
	}
	if g.FailFirst {
		p.field("New tests", "are also run on the original code, to see that they fail there")
	}
	if g.KeepTests {
		p.field("Old tests", "must pass on the new code as they were at the start")
	}
	if g.NoTrials {
		p.field("Trials", "nothing is run in a copy")
	}
}

// namedSuites lists the commands of the suites that the worker is told of: those that it could run itself.
func namedSuites(g *goal.Goal) []string {
	var commands []string
	for _, suite := range g.Suites() {
		if suite.ReachesOut == "" && !suite.NotInstalled {
			commands = append(commands, g.Tests.CommandOf(suite))
		}
	}
	return commands
}

// proofTerms tells the worker of the measure and the suites. Their commands may be long, and every request carries this.
func (p *page) proofTerms(g *goal.Goal) {
	p.measureTerms(g)
	if commands := namedSuites(g); len(commands) > 0 {
		p.line("The audit also runs the project's tests, and fails if you break one: %s", text.Line(strings.Join(commands, "; "), maxTitle))
	} else if g.FindsSuites() {
		p.line("The audit also runs the project's tests, and fails if you break one.")
	}
	if inherited := g.Tests.Inherited.Broken.All(); len(inherited) > 0 {
		p.line("An earlier attempt broke these tests, and they must pass again: %s.", listOfTests(inherited))
	}
	if g.AwaitsStart() {
		p.line("Call start before you change any file or run any command, to see which tests are red already. If running them would do harm, say why in `unsafe`.")
	}
}

// proven says in a line or two what an audit has shown by running tests. It is empty if no file changed.
func proven(g *goal.Goal, a goal.Audited) string { return strings.Join(partsOfProof(g, a), "; ") }

// partsOfProof has one part on the suites or the checks, and one on each trial.
func partsOfProof(g *goal.Goal, a goal.Audited) []string {
	if a.Proof.Unchanged || a.Ruling == nil {
		return nil
	}
	parts := []string{suitesProof(g, a)}
	switch c := a.Proof.OriginalTests; {
	case c == nil:
	case c.Conclusion == suites.StillPass && slices.ContainsFunc(a.Proof.Suites, func(r suites.Result) bool { return r.Run.IsRed() }):
		parts = append(parts, "no more of the original tests fail on the new code")
	case c.Conclusion == suites.StillPass:
		parts = append(parts, "the original tests pass on the new code")
	case c.IsRed():
		parts = append(parts, "some original tests fail on the new code")
	}
	switch c := a.Proof.OriginalCode; {
	case c == nil:
	case c.Conclusion == suites.Fails:
		parts = append(parts, "the tests tell the new code from the old")
	case c.Conclusion == suites.DoesNotRun:
		parts = append(parts, "the tests do not build or run on the original code")
	case c.Conclusion == suites.StillPass:
		parts = append(parts, "no test tells the new code from the old")
	}
	return parts
}

// A suitesTotal adds up the results of the suites that ran tests.
type suitesTotal struct {
	passed, failing, failedBefore, lost int
	ran                                 bool
	uncompared                          bool // tests were not counted both before and now
}

func totalOf(results []suites.Result) (total suitesTotal) {
	for _, result := range results {
		run := result.Run
		// A linter that the worker has added says nothing of the tests.
		isLinter := run.Author == testrun.ByWorker && !run.Tests.RanTests()
		if !run.Ended() || run.WhyNoTests().Exists() || isLinter || len(result.StandIns) > 0 {
			continue
		}
		total.ran = true
		total.uncompared = total.uncompared || result.Uncompared || result.Gap != nil
		total.failing += len(run.Failures())
		total.failedBefore += len(result.OldRed) + len(result.Changed)
		total.lost += result.Lost.Count
		if run.Tests != nil {
			total.passed += run.Tests.Passed
		}
	}
	return total
}

// suitesProof sums up the suites' runs, or else the checks'.
func suitesProof(g *goal.Goal, a goal.Audited) string {
	total := totalOf(a.Proof.Suites)
	if !total.ran {
		return checksProof(g, a)
	}
	if total.failing > 0 && total.passed == 0 {
		return "the test command fails"
	}
	if total.passed == 0 && len(a.Proof.Gaps) > 0 {
		return "no test was seen to pass"
	}
	proof := testsPass(total.passed)
	if !total.uncompared && total.lost == 0 && len(a.Proof.Gaps) == 0 && !a.Proof.OriginalTests.IsRed() {
		proof += ", none broken"
	}
	switch {
	case total.failing > 0 && total.failing == total.failedBefore:
		proof += fmt.Sprintf(", %d already failing before the goal", total.failing)
	case total.failing > 0:
		proof += fmt.Sprintf(", %d failing", total.failing)
	}
	if total.lost > 0 {
		proof += fmt.Sprintf(", %d gone or skipped since the start", total.lost)
	}
	return proof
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

// checksProof is for an audit in which no suite ran a test.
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
	case len(g.Checks) > 0:
		return "the checks pass; no other test ran" + whyNoTestRan(g, a)
	}
	return "no test ran" + whyNoTestRan(g, a)
}

// whyNoTestRan completes the sentence "no test ran". It is empty where a gap gives the reason.
func whyNoTestRan(g *goal.Goal, a goal.Audited) string {
	switch {
	case len(a.Proof.Gaps) > 0:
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
			return fmt.Sprintf(" with `%s`, because %s", text.Line(result.Run.Command, maxTitle), CauseInWords(why))
		}
	}
	return ", because none was found"
}
