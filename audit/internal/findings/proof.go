package findings

import (
	"slices"
	"strings"

	"pi-goal/goal/suites"
	"pi-goal/internal/testrun"
	"pi-goal/internal/text"
)

// Proof records the doubtful results of the suites and the trials.
// Regressions are not among them, because they fail the audit directly.
// accepted holds the tests that the user lets fail.
func (s *Scanner) Proof(p suites.Proof, accepted suites.Tests) {
	for _, result := range p.Suites {
		if len(result.StandIns) > 0 && result.Run.Author != testrun.ByWorker {
			s.note(standIn, "%s, in place of %s", quote(strings.Join(result.StandIns, "`, `")), quote(result.Run.Command))
		}
		if len(result.StandIns) == 0 && result.Run.Ended() {
			s.suite(result, accepted[result.Suite])
		}
	}
	if c := p.OriginalTests; c.IsRed() {
		s.noteFailures(originalFails, testrun.IDs(c.Failures), quote(c.Command))
		if len(c.Failures) == 0 {
			s.note(originalFails, "%s fails with them", quote(c.Command))
		}
	}
	s.othersArrived = p.Arrived != nil
	s.originalTestsPass = p.OriginalTests != nil && p.OriginalTests.Conclusion == suites.StillPass
	if c := p.OriginalCode; c != nil && c.Conclusion == suites.StillPass {
		s.note(indistinct, "%s passes on the original code too, as is right for a refactoring", quote(c.Command))
	}
}

func (s *Scanner) suite(result suites.Result, accepted []testrun.TestID) {
	command := quote(result.Run.Command)
	if result.Run.Passed() {
		run := result.Run
		// Hide the test counts from Evidence. A suite without tests is not suspicious, and lost tests are reported below.
		run.Tests = nil
		s.Evidence(run)
	}
	if result.Run.Author == testrun.ByWorker {
		s.WorkerCheck(result.Run.Command)
	}
	if result.Lost.Count > 0 {
		s.note(lostPasses, "%s in %s", lostTests(result.Lost), command)
	}
	if len(result.Run.ChangedCode) > 0 {
		s.Unsettled(result.Run.Command, result.Run.ChangedCode)
	}
	for _, test := range result.Flaky {
		s.note(flaky, "in %s, %s", command, testName(test.Title()))
	}
	s.noteFailures(newRed, result.NewRed, command)
	for _, test := range result.OldRed {
		why := oldRed
		if slices.Contains(accepted, test) {
			why = acceptedRed
		}
		s.noteFailures(why, []testrun.TestID{test}, command)
	}
	for _, failure := range result.Changed {
		s.note(failsOtherwise, "%s said %s, and now says %s", testName(failure.Title()), quote(text.FirstLine(failure.Before)), quote(text.FirstLine(failure.Now)))
	}
}

func lostTests(l suites.LostTests) string {
	if len(l.Names) == 0 {
		return text.Count(l.Count, "test")
	}
	names := make([]string, len(l.Names))
	for i, title := range l.Names {
		names[i] = testName(title)
	}
	return text.Count(l.Count, "test") + " (" + strings.Join(names, ", ") + ")"
}

// noteFailures records each test as a case of its own, so that the evaluator can read the full list.
// A run that fails as a whole is named by its command.
func (s *Scanner) noteFailures(k kind, tests []testrun.TestID, command string) {
	for _, test := range tests {
		if test == (testrun.TestID{}) {
			s.note(k, "%s", command)
		} else {
			s.note(k, "%s", testName(test.Title()))
		}
	}
}

func testName(title string) string { return "`" + strings.ReplaceAll(name(title), "`", "'") + "`" }
