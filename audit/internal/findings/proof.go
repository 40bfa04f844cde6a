package findings

import (
	"strings"

	"pi-goal/goal"
	"pi-goal/internal/text"
)

// Proof looks at what the suites and the trials showed, short of a regression.
func (s *Scanner) Proof(p goal.Proof) {
	for _, result := range p.Suites {
		if result.NotRun == "" {
			s.suite(result)
		}
	}
	for _, command := range p.NoCall {
		s.note(notCalled, "%s", quote(command))
	}
	if c := p.OriginalTests; c.IsRed() {
		s.note(originalFails, "%s", describe(c))
	}
	s.othersArrived = p.Arrived != nil
	s.originalTestsPass = p.OriginalTests != nil && p.OriginalTests.Conclusion == goal.StillPass
	if c := p.OriginalCode; c != nil && c.Conclusion == goal.StillPass {
		s.note(indistinct, "%s passes on the original code too, as is right for a refactoring", quote(c.Command))
	}
}

func (s *Scanner) suite(result goal.SuiteResult) {
	command := quote(result.Run.Command)
	if result.Run.Passed() {
		run := result.Run
		// Lost tests have a finding of their own.
		run.NoTests = false
		s.Evidence(run)
	}
	if result.ByWorker {
		s.WorkerCheck(result.Run.Command)
	}
	if result.Lost.Count > 0 {
		s.note(lostPasses, "%s in %s", lostTests(result.Lost), command)
	}
	if len(result.Run.ChangedCode) > 0 {
		s.Unsettled(result.Run.Command, result.Run.ChangedCode)
	}
	if len(result.Flaky) > 0 {
		s.note(flaky, "in %s, %s", command, testNames(result.Flaky))
	}
	if len(result.NewRed) > 0 {
		s.note(newRed, "%s", testNames(result.NewRed))
	}
	if len(result.OldRed) > 0 {
		s.note(oldRed, "%s", testNames(result.OldRed))
	}
	if result.Incomparable != "" {
		s.note(incomparable, "%s %s, and %s. Failing: %s", command, result.Run.Result(), result.Incomparable, testNames(goal.Titles(result.Run.Tests.Failing())))
	}
}

func lostTests(l goal.LostTests) string {
	if len(l.Names) == 0 {
		return text.Count(l.Count, "test")
	}
	return text.Count(l.Count, "test") + " (" + testNames(l.Names) + ")"
}

func describe(c *goal.Comparison) string {
	if len(c.Failures) == 0 {
		return quote(c.Command) + " fails with them"
	}
	return testNames(goal.Titles(c.Failures))
}

func testNames(titles []string) string {
	if len(titles) == 0 {
		return "no test is named"
	}
	quoted := make([]string, len(titles))
	for i, title := range titles {
		quoted[i] = "`" + strings.ReplaceAll(name(title), "`", "'") + "`"
	}
	return text.List(quoted, ", ", maxCases)
}
