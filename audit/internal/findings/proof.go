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
	s.originalTestsPass = p.OriginalTests != nil && p.OriginalTests.Conclusion == goal.StillPass
	if c := p.OriginalCode; c != nil && c.Conclusion == goal.StillPass {
		s.note(indistinct, "%s passes on the original code too, as is right for a refactoring", quote(c.Command))
	}
}

func (s *Scanner) suite(result goal.SuiteResult) {
	command := quote(result.Run.Command)
	if result.Run.Passed() {
		s.Evidence(result.Run)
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
