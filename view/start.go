package view

import (
	"slices"

	"pi-goal/goal"
	"pi-goal/goal/suites"
	"pi-goal/internal/testrun"
)

// This file puts into words what the worker's call of start has shown.

// RunsBeforeWork returns the runs that are worth showing. If several commands were tried for a suite, only the one that was chosen is shown.
func RunsBeforeWork(g *goal.Goal, e goal.TestedBefore) []testrun.Run {
	return slices.DeleteFunc(slices.Clone(e.Runs), func(run testrun.Run) bool {
		choseAnother := func(s suites.Suite) bool {
			return slices.Contains(s.Candidates, run.Command) && g.Tests.CommandOf(s) != run.Command
		}
		return slices.ContainsFunc(g.Suites(), choseAnother)
	})
}

// ResultBeforeWork says how a run of the tests before the work ended.
func ResultBeforeWork(before testrun.Run) string {
	counts := before.Tests.Counts()
	switch {
	case before.WhyNoTests().Kind == testrun.TooSlow:
		return CauseInWords(before.WhyNoTests())
	case before.WhyNoTests().Exists():
		return "not run, because " + CauseInWords(before.WhyNoTests())
	case counts != "" && before.IsRed() && before.Tests.Failed == 0:
		return counts + ", but it fails as a whole"
	case counts != "":
		return counts
	case before.IsRed():
		return "it fails, and no test was seen to pass"
	}
	return "it passes"
}

// RefusedCommand names a test command of the worker's that was not accepted, and says why.
func RefusedCommand(refused testrun.Run) string {
	return QuotedCommand(refused.Command) + ": " + CauseInWords(refused.Cause)
}
