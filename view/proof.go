package view

import (
	"fmt"
	"slices"
	"strings"

	"pi-goal/goal"
	"pi-goal/internal/text"
)

// This file puts into words what was learned by running tests.

// suites writes which tests an audit will run, and how to change that.
func (p *page) suites(g *goal.Goal) {
	const change = "found in the project; to change it: /goal edit --suite CMD"
	tests := func(which, advice string) {
		// A complete goal cannot be edited, and one that is only audited may be complete at once.
		if g.Unfinished() && !g.AuditOnly && advice != "" {
			which += "\n" + advice
		}
		p.field("Tests", which)
	}
	for _, suite := range g.Suites() {
		command := g.CommandOf(suite)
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
	if g.FindsSuites() && len(g.Suites()) == 0 {
		tests(noTestsFound, "to name them: /goal edit --suite CMD")
	}
	if len(g.Suite) == 0 && len(g.Checks) > 0 {
		tests("only those that the checks run", "to add the project's own: /goal edit --suite auto")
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
			commands = append(commands, g.CommandOf(suite))
		}
	}
	return commands
}

// proofTerms tells the worker of the measure and the suites. Their commands may be long, and every request carries this.
func (p *page) proofTerms(g *goal.Goal) {
	p.measureTerms(g)
	// The commands that an older release found may be parts of a script. The next audit looks for the suites again.
	if commands := namedSuites(g); len(commands) > 0 && !g.Legacy {
		p.line("The audit also runs the project's tests, and fails if you break one: %s", text.Line(strings.Join(commands, "; "), maxTitle))
	} else if g.FindsSuites() || len(commands) > 0 {
		p.line("The audit also runs the project's tests, and fails if you break one.")
	}
	if g.AwaitsStart() {
		p.line("Call start before you change any file or run any command. It shows which tests are red already.")
	}
}

// proven says in a line or two what an audit has shown by running tests. It is empty if no file changed.
func proven(g *goal.Goal, a goal.Audited) string { return strings.Join(partsOfProof(g, a), "; ") }

// provenBesideGaps is [proven] for a place that shows the gaps, which say themselves that no test was run.
func provenBesideGaps(g *goal.Goal, a goal.Audited) string {
	repeatsGap := func(part string) bool {
		return len(a.Proof.Gaps) > 0 && strings.HasPrefix(part, testsNotRun) && !strings.HasSuffix(part, inChecks)
	}
	return strings.Join(slices.DeleteFunc(partsOfProof(g, a), repeatsGap), "; ")
}

// partsOfProof has one part on the suites or the checks, and one on each trial.
func partsOfProof(g *goal.Goal, a goal.Audited) []string {
	if a.Proof.Unchanged || a.Ruling == nil {
		return nil
	}
	parts := []string{suitesProof(g, a)}
	switch c := a.Proof.OriginalTests; {
	case c == nil:
	case c.Conclusion == goal.StillPass && slices.ContainsFunc(a.Proof.Suites, func(r goal.SuiteResult) bool { return len(r.OldRed) > 0 || r.Incomparable != "" }):
		parts = append(parts, "no more of the original tests fail on the new code")
	case c.Conclusion == goal.StillPass:
		parts = append(parts, "the original tests pass on the new code")
	case c.IsRed():
		parts = append(parts, "some original tests fail on the new code")
	}
	switch c := a.Proof.OriginalCode; {
	case c == nil:
	case c.Conclusion == goal.Fails:
		parts = append(parts, "the tests fail on the original code")
	case c.Conclusion == goal.DoesNotRun:
		parts = append(parts, "the tests do not build or run on the original code")
	case c.Conclusion == goal.StillPass:
		parts = append(parts, "no test tells the new code from the old")
	}
	return parts
}

// A suitesTotal adds up the results of the suites that ran.
type suitesTotal struct {
	passed, failing, failedBefore, lost int
	ran                                 bool
	inDoubt                             bool // a red run could not be compared
	uncompared                          bool // tests were not counted both before and now
	notRun                              []string
}

func totalOf(results []goal.SuiteResult) (total suitesTotal) {
	for _, result := range results {
		if result.NotRun != "" {
			total.notRun = append(total.notRun, fmt.Sprintf("%s: %s", text.Line(result.Suite, maxTitle), result.NotRun))
			continue
		}
		// A linter that the worker has added says nothing of the tests.
		if result.ByWorker && !result.Run.Tests.RanTests() {
			continue
		}
		total.ran = total.ran || !result.Run.NoTests
		total.inDoubt = total.inDoubt || result.Incomparable != ""
		total.uncompared = total.uncompared || result.Uncompared
		total.failing += len(result.Run.Tests.Failing())
		if result.Run.IsRed() && len(result.Run.Tests.Failing()) == 0 {
			total.failing++
		}
		total.failedBefore += len(result.OldRed)
		total.lost += result.Lost.Count
		if result.Run.Tests != nil {
			total.passed += result.Run.Tests.Passed
		}
	}
	return total
}

// suitesProof sums up the suites' runs, or else the checks'.
func suitesProof(g *goal.Goal, a goal.Audited) string {
	total := totalOf(a.Proof.Suites)
	if !total.ran {
		return checksProof(g, a, total.notRun)
	}
	proof := testsPass(total.passed)
	originalTestsFail := a.Proof.OriginalTests.IsRed()
	if !total.uncompared && total.lost == 0 && len(a.Proof.Gaps) == 0 && !originalTestsFail {
		proof += ", none broken"
	}
	switch {
	case total.inDoubt && (total.passed == 0 || len(a.Proof.Gaps) == 0):
		proof = "the tests fail, and whether the work broke any is not known"
	case total.failing > 0 && total.passed == 0:
		proof = "the tests fail or do not build, though none that worked is shown to be broken (see the findings)"
	case total.failing > 0 && total.failing == total.failedBefore:
		proof += fmt.Sprintf(", %d already failing before the goal", total.failing)
	case total.failing > 0:
		proof += fmt.Sprintf(", %d failing (see the findings)", total.failing)
	}
	if total.lost > 0 {
		proof += fmt.Sprintf(", %d gone or skipped since the start", total.lost)
	}
	// An older audit has no gaps, which otherwise say this.
	if len(total.notRun) > 0 && len(a.Proof.Gaps) == 0 {
		proof += "; other tests were not run (" + strings.Join(total.notRun, "; ") + ")"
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

const (
	testsNotRun = "the project's tests were not run"
	inChecks    = " in the checks"
)

// checksProof is for an audit in which no suite ran. whyNot gives the suites' own reasons.
func checksProof(g *goal.Goal, a goal.Audited, whyNot []string) string {
	most := 0
	usersRanTests := false
	for _, exhibit := range a.Ruling.Exhibits {
		if evidence, _ := g.Evidence(exhibit.Command); evidence.Tests.RanTests() {
			// Checks may overlap, so their counts are not added up.
			most = max(most, evidence.Tests.Passed)
			usersRanTests = usersRanTests || exhibit.Author == goal.ByUser
		}
	}
	if len(a.Proof.NoCall) > 0 {
		whyNot = append(whyNot, "the worker made no tool call")
	}
	if g.FindsSuites() && len(g.Suites()) == 0 {
		whyNot = append(whyNot, "none were found")
	}
	if len(g.Checks) > 0 && len(whyNot) == 0 {
		if usersRanTests {
			return testsPass(most) + inChecks
		}
		return "the checks pass; no other tests were run"
	}
	proof := testsNotRun
	if len(whyNot) > 0 {
		proof += " (" + strings.Join(whyNot, "; ") + ")"
	}
	if most > 0 {
		proof += "; " + testsPass(most) + inChecks
	}
	return proof
}
