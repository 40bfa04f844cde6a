package findings

import (
	"strings"

	"pi-goal/goal"
	"pi-goal/internal/testrun"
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
		s.noteTests(originalFails, testrun.Titles(c.Failures))
		if len(c.Failures) == 0 {
			s.note(originalFails, "%s fails with them", quote(c.Command))
		}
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
		s.note(flaky, "in %s, %s", command, testName(result.Flaky[0]))
		s.noteTests(flaky, result.Flaky[1:])
	}
	s.noteTests(newRed, result.NewRed)
	s.noteTests(oldRed, result.OldRed)
	if result.Incomparable != "" {
		s.note(incomparable, "%s %s, and %s", command, result.Run.Result(), result.Incomparable)
		s.noteTests(incomparable, testrun.Titles(result.Run.Tests.Failing()))
	}
}

func lostTests(l goal.LostTests) string {
	if len(l.Names) == 0 {
		return text.Count(l.Count, "test")
	}
	names := make([]string, len(l.Names))
	for i, title := range l.Names {
		names[i] = testName(title)
	}
	return text.Count(l.Count, "test") + " (" + strings.Join(names, ", ") + ")"
}

// noteTests makes a case of each test, so that the evaluator can get them all.
func (s *Scanner) noteTests(k kind, titles []string) {
	for _, title := range titles {
		s.note(k, "%s", testName(title))
	}
}

func testName(title string) string { return "`" + strings.ReplaceAll(name(title), "`", "'") + "`" }
