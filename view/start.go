package view

import (
	"fmt"
	"slices"

	"pi-goal/goal"
	"pi-goal/goal/suites"
	"pi-goal/internal/testrun"
	"pi-goal/internal/text"
)

// This file puts into words what the worker's call of start has shown.

// RunsBeforeWork returns the runs that are worth telling of. Where one of several commands for a suite worked, the others are not.
func RunsBeforeWork(g *goal.Goal, e goal.TestedBefore) []testrun.Run {
	return slices.DeleteFunc(slices.Clone(e.Runs), func(before testrun.Run) bool {
		return slices.ContainsFunc(g.Suites(), func(s suites.Suite) bool {
			return slices.Contains(s.Candidates, before.Command) && g.Tests.CommandOf(s) != before.Command
		})
	})
}

// ResultBeforeWork says how one run ended.
func ResultBeforeWork(before testrun.Run) string {
	counts := before.Tests.Counts()
	switch {
	case before.WhyNoTests().Exists():
		return "not run, because " + CauseInWords(before.WhyNoTests())
	case counts != "" && before.IsRed() && before.Tests.Failed == 0:
		return counts + ", but it fails as a whole"
	case counts != "":
		return counts
	case before.IsRed():
		return "it fails, and counts no test"
	}
	return "it passes"
}

func RefusedCommand(refused testrun.Run) string {
	return fmt.Sprintf("`%s`: %s", text.Line(refused.Command, MaxOneLine), CauseInWords(refused.Cause))
}
