package proof

import (
	"cmp"
	"fmt"
	"slices"

	"pi-goal/goal"
	"pi-goal/goal/suites"
	"pi-goal/internal/testrun"
)

// A row is one rule for judging a suite.
// If it applies, its broken tests fail the audit, and its gap is reported unless that is zero.
type row struct {
	name    string
	applies bool
	broken  []testrun.Failure
	gap     suites.Gap
}

// table holds the rules for a suite. The first row that applies gives the result.
func table(a *assessment) []row {
	now := a.now
	red := now.IsRed()
	lost := a.lost()
	quick, wasQuick := a.quickOriginal()
	hangs := now.Status == testrun.TimedOut && wasQuick && !slices.Contains(a.Accepted, testrun.TestID{})
	noTests := now.WhyNoTests()
	inDoubt := a.testsWhere(a.isInDoubt)
	newRed := a.testsWhere(isNew)

	return []row{
		{name: "broken", applies: a.has(a.isBroken), broken: a.broken()},
		{name: "hangs", applies: hangs, broken: a.hang(quick)},
		{name: "lost", applies: lost.Unedited || (lost.Count > 0 && !now.Tests.RanTests()), gap: suites.Gap{Kind: suites.GapLost, Count: lost.Count}},
		{name: "no tests", applies: now.HadNoTests()},
		{name: "not run", applies: noTests.Exists(), gap: suites.Gap{Kind: suites.GapNotRun, Cause: noTests}},
		{name: "unsettled", applies: now.Outdated, gap: suites.Gap{Kind: suites.GapUnsettled}},
		{name: "unreadable", applies: red && (!now.Tests.IsKnown() || now.Tests.Unexplained), gap: suites.Gap{Kind: suites.GapUnreadable}},
		{name: "hidden exit", applies: now.Doubt.Kind == testrun.HiddenExit, gap: suites.Gap{Kind: suites.GapUnreadable, Cause: now.Doubt}},
		{name: "none passed", applies: red && !now.Tests.AnyPassed(), gap: suites.Gap{Kind: suites.GapNonePassed}},
		{name: "stopped early", applies: !now.Finished(), gap: suites.Gap{Kind: suites.GapStoppedEarly}},
		{name: "unknown past", applies: len(inDoubt) > 0, gap: suites.Gap{Kind: suites.GapUnknownPast, Tests: inDoubt, Cause: a.whyNoOriginal()}},
		{name: "renamed", applies: len(newRed) > 0 && (lost.Count > 0 || a.Work.RewritesTests), gap: suites.Gap{Kind: suites.GapMayBeRenamed, Tests: newRed}},
		{name: "no worse", applies: true},
	}
}

func isNew(f countedFailure) bool { return f.past == wasAbsent }

// resultBy builds a suite's result from the first row that applies, and adds the observations that do not depend on the row.
func (a *assessment) resultBy(rows []row) suites.Result {
	first := rows[slices.IndexFunc(rows, func(r row) bool { return r.applies })]
	result := suites.Result{
		Run:        a.now,
		Broken:     first.broken,
		NewRed:     a.testsWhere(isNew),
		Flaky:      a.testsWhere(a.isFlaky),
		OldRed:     a.testsWhere(func(f countedFailure) bool { return f.past == wasRed }),
		Uncompared: !a.isCompared(),
	}
	for _, failure := range a.where(func(f countedFailure) bool { return f.past == wasRedOtherwise }) {
		result.Changed = append(result.Changed, suites.ChangedFailure{TestID: failure.TestID, Before: failure.oldMessage, Now: failure.Message})
	}
	if len(first.broken) == 0 {
		result.Lost = a.lost()
	}
	if first.gap.Kind != "" {
		result.Gap = &first.gap
		result.Gap.Command = a.now.Command
	}
	return result
}

func (a *assessment) broken() (failures []testrun.Failure) {
	for _, failure := range a.where(a.isBroken) {
		failures = append(failures, failure.Failure)
	}
	return failures
}

func (a *assessment) hang(quick testrun.Run) []testrun.Failure {
	return []testrun.Failure{{Message: fmt.Sprintf("It did not finish in %s. On the original code it takes %s.", a.Limit, goal.Seconds(quick.Seconds))}}
}

// isCompared reports whether tests are counted now, and the command has a result on the original files too.
func (a *assessment) isCompared() bool {
	hasResult := func(run testrun.Run) bool { return run.Ended() && !run.Cause.Exists() }
	isCounted := a.now.Tests.RanTests() && a.now.Tests.Passed > 0 && !a.now.Tests.Unexplained
	return isCounted && slices.ContainsFunc(a.originals(), hasResult)
}

// whyNoOriginal says why no run has shown how the tests did before the work. It is zero if a run merely lacks a test's result.
func (a *assessment) whyNoOriginal() testrun.Cause {
	baseline, _ := a.firstIn(testrun.OnBaseline)
	why := cmp.Or(baseline.WhyNoTests(), a.doubtAboutCopy())
	if a.AfterUnfinished {
		return cmp.Or(why, testrun.Cause{Kind: testrun.UnfinishedGoal})
	}
	return why
}
