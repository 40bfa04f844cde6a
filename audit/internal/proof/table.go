package proof

import (
	"cmp"
	"fmt"
	"slices"

	"pi-goal/goal"
	"pi-goal/internal/testrun"
	"pi-goal/internal/text"
)

// A Reason names the row of the table that a suite's runs have met.
type Reason string

// The reasons, in the table's order.
const (
	TestsLost     Reason = "tests lost"
	Green         Reason = "green"
	Flaky         Reason = "flaky"
	TestBroken    Reason = "test broken"
	CommandBroken Reason = "command broken"
	NewCrash      Reason = "new crash"
	Hangs         Reason = "hangs"
	KnownFailures Reason = "known failures"
	InDoubt       Reason = "in doubt"
	NoOriginal    Reason = "no original"
	NotRun        Reason = "not run"
)

// An Outcome is what a suite's runs prove. The caller fills in which suite and which run the result is of.
type Outcome struct {
	Reason Reason
	goal.SuiteResult
}

type row struct {
	reason  Reason
	applies bool
	result  func() goal.SuiteResult
}

// table holds the rules for a suite. The first row that applies gives the outcome.
func table(a *assessment) []row {
	retrial := a.retrial()
	regressions := a.regressions(retrial)
	namesTest := slices.ContainsFunc(regressions, func(f testrun.Failure) bool { return !f.IsCrash() })
	green := a.now.isGreen()
	red := a.now.isRed()
	_, wasQuick := a.wasQuick()
	fail := func() goal.SuiteResult { return a.failure(regressions) }

	return []row{
		{TestsLost, green && a.lostIn(a.now, !a.testsTouched()).Count > 0, a.evidenceWithLosses},
		{Green, green && !a.now.ranNoTest() && len(a.flaky) == 0, a.evidence},
		{Flaky, green && len(a.flaky) > 0, a.evidence},
		{TestBroken, namesTest, fail},
		{CommandBroken, a.brokeCommand(retrial), fail},
		{NewCrash, hasCrash(regressions), fail},
		{Hangs, a.now.TimedOut && wasQuick && !a.acceptsWholeRun(), a.hang},
		{KnownFailures, red && a.whyInDoubt(retrial) == "", func() goal.SuiteResult { return a.knownFailures(retrial) }},
		{InDoubt, red && (a.hasOriginal() || a.isOld()), func() goal.SuiteResult { return a.doubt(retrial, a.whyInDoubt(retrial)) }},
		{NoOriginal, red, a.noOriginal},
		{NotRun, true, a.notRun},
	}
}

func (a *assessment) outcome(rows []row) Outcome {
	for _, row := range rows {
		if !row.applies {
			continue
		}
		result := row.result()
		_, result.CountedBefore = a.fullest()
		result.Flaky = testrun.Titles(a.flaky)
		if a.now.Outdated && len(result.Broken) == 0 {
			result.Gap = cmp.Or(result.Gap, a.sentence("Files changed during or after the last run of `%s`, so it has not run on them as they are."))
		}
		return Outcome{Reason: row.reason, SuiteResult: result}
	}
	return Outcome{}
}

// sentence fills in the command, and then the other arguments.
func (a *assessment) sentence(format string, args ...any) string {
	const maxCommand = 200
	return fmt.Sprintf(format, append([]any{text.Line(a.Command, maxCommand)}, args...)...)
}

func (a *assessment) evidence() goal.SuiteResult {
	hasCounterpart := slices.ContainsFunc(a.originals, func(o original) bool { return o.ended() && !o.lacksProgram() })
	isCounted := a.now.passedCount() > 0 && !a.now.isUnexplained()
	return goal.SuiteResult{Uncompared: !isCounted || !hasCounterpart}
}

func (a *assessment) evidenceWithLosses() goal.SuiteResult {
	result := a.evidence()
	result.Lost = a.lostIn(a.now, !a.testsTouched())
	result.Lost.Unedited = result.Lost.Count > 0 && !a.TestsEdited
	switch {
	case result.Lost.Unedited:
		result.Gap = a.sentence("`%s` no longer runs %s that passed before the goal, though no test was edited.", text.Count(result.Lost.Count, "test"))
	case result.Lost.Count > 0 && !a.now.Tests.RanTests():
		result.Gap = a.sentence("`%s` ran tests before the goal, and now counts none.")
	}
	return result
}

// failure fails the audit. Where no regression can be named, all that newly fails stands for it.
func (a *assessment) failure(regressions []testrun.Failure) goal.SuiteResult {
	if len(regressions) == 0 {
		regressions = without(a.now.failures(), a.failures[wasRed])
	}
	if len(regressions) == 0 {
		regressions = []testrun.Failure{{}}
	}
	return goal.SuiteResult{Broken: regressions, OldRed: namedTitles(a.failures[wasRed])}
}

func (a *assessment) hang() goal.SuiteResult {
	took, _ := a.wasQuick()
	message := fmt.Sprintf("It did not finish in %s. On the original code it takes %s.", a.Limit, took)
	return goal.SuiteResult{Broken: []testrun.Failure{{Message: message}}}
}

// whyInDoubt says why a red run that shows no regression may still hide one, or is empty.
func (a *assessment) whyInDoubt(r retrial) string {
	baseline := a.baseline()
	unplaced := len(a.failures[unknown]) > 0 || (a.TestsEdited && len(a.failures[moved]) > 0 && len(r.broken) == 0)
	switch {
	case r.noWorse && slices.ContainsFunc(slices.Concat(a.failures[passed], a.failures[unknown]), a.isOutsideEditedTests):
		return "a change to a helper, to test data or to the harness may be the cause, and that may be product code"
	case r.noWorse && r.isWhole && !a.unsteady:
		return ""
	case !a.now.Tests.IsKnown() || a.now.isUnexplained() || len(a.now.Tests.Failing()) == 0:
		return "its output does not name all that failed"
	case hasCrash(a.now.failures()):
		return "a build error or a crash may hide other failures"
	case !a.now.ReachedEnd():
		return "it may have stopped at a failure, before the other tests"
	case a.unsteady:
		return "other tests fail in each run"
	case unplaced && baseline.Doubt != "":
		return baseline.Doubt
	case unplaced && a.copyDiffers():
		return copyIsUnlike
	case unplaced:
		return "no run on the original code shows how these tests ended there"
	}
	return ""
}

// sortRed fills in the failures that are known to be old or new.
func (a *assessment) sortRed(result goal.SuiteResult, r retrial) goal.SuiteResult {
	newRed := a.failures[absent]
	if r.noWorse {
		newRed = slices.Concat(newRed, a.failures[unknown], a.failures[passed])
	}
	result.NewRed = testrun.Titles(newRed)
	result.OldRed = namedTitles(slices.Concat(a.failures[wasRed], a.failures[moved]))
	return result
}

// namedTitles leaves out a crash of the whole run. It names no test, and nothing shows that it is the same crash as before.
func namedTitles(failures []testrun.Failure) []string {
	isWholeRun := func(f testrun.Failure) bool { return f.IsCrash() && f.Scope == "" }
	return testrun.Titles(slices.DeleteFunc(slices.Clone(failures), isWholeRun))
}

func (a *assessment) knownFailures(r retrial) goal.SuiteResult {
	if hasCrash(a.now.failures()) || !a.now.ReachedEnd() {
		// It is the trial of the original tests that has shown the old ones to be unharmed.
		return a.sortRed(goal.SuiteResult{Uncompared: true}, r)
	}
	return a.sortRed(a.evidenceWithLosses(), r)
}

func (a *assessment) doubt(r retrial, why string) goal.SuiteResult {
	result := a.sortRed(goal.SuiteResult{Incomparable: why, Uncompared: true}, r)
	result.Gap = a.sentence("`%s` fails, and whether the work broke a test is not known: %s.", why)
	return result
}

func (a *assessment) noOriginal() goal.SuiteResult {
	why := cmp.Or(a.baseline().WhyNotRun(a.Limit), "no run was made")
	if a.Lenient {
		return a.doubt(retrial{}, "the original code could not be tested ("+why+")")
	}
	result := a.failure(nil)
	result.NoOriginal = why
	return result
}

func (a *assessment) notRun() goal.SuiteResult {
	why := a.now.WhyNotRun(a.Limit)
	return goal.SuiteResult{NotRun: why, Gap: NotRunGap(a.Command, why)}
}

// NotRunGap says that a command's tests were not run.
func NotRunGap(command, why string) string {
	a := assessment{Facts: Facts{Command: command}}
	return a.sentence("The tests of `%s` were not run: %s.", why)
}
