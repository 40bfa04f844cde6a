package goal

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

// This file holds exported names that earlier releases used, and that nothing here calls any more.

const (
	// wholeRun is the name under which a run is flaky when no test can be named.
	wholeRun   = "the run as a whole"
	noTestRuns = "no test runs with it, either now or on the original code"
)

// commandNotFound is the shell's exit code for that.
const commandNotFound = 127

// failuresOf lists the failures of a red run. One that printed no results crashed as a whole.
func failuresOf(e Evidence) []TestFailure {
	if failures := e.Tests.Failing(); len(failures) > 0 || e.Tests.IsKnown() {
		return failures
	}
	return []TestFailure{{}}
}

// JudgeRerun takes in the second run of a suite that was red. It reports
// whether anything failed both times, which must then be judged against the baseline.
//
// Deprecated: An audit no longer judges by this.
func (r *SuiteResult) JudgeRerun(second Evidence) (staysRed bool) {
	first := r.Run
	r.Run = second
	if second.Passed() {
		r.Flaky = Titles(first.Tests.Failing())
		if len(r.Flaky) == 0 {
			r.Flaky = []string{wholeRun}
		}
		return false
	}
	if second.Tests == nil || first.Tests == nil {
		return true
	}
	both, onlySecond := splitBy(second.Tests.Failures, first.Tests.Failures)
	_, onlyFirst := splitBy(first.Tests.Failures, second.Tests.Failures)
	r.Flaky = Titles(slices.Concat(onlyFirst, onlySecond))
	return len(both) > 0 || len(r.Flaky) == 0
}

// JudgeRed compares a run that is red with the same command's trial on the baseline.
//
// Deprecated: An audit no longer judges by this.
func (r *SuiteResult) JudgeRed(baseline Trial) {
	failures := slices.DeleteFunc(slices.Clone(failuresOf(r.Run)), func(f TestFailure) bool { return slices.Contains(r.Flaky, f.Title()) })
	ranBefore := baseline.Tests.RanTests() || (baseline.Passed() && !baseline.Tests.IsKnown())
	allAreNew := len(failures) > 0 && !slices.ContainsFunc(failures, func(f TestFailure) bool { return !f.IsNew })
	lacksProgram := r.Run.Exit == commandNotFound
	switch {
	case allAreNew:
		r.NewRed = Titles(failures)
		return
	case lacksProgram && baseline.Unknown() != "", lacksProgram && !r.Run.Tests.RanTests() && !ranBefore:
		r.NotRun = "a program that it needs is not installed"
		return
	case baseline.Unknown() != "":
		r.Incomparable = "the original code could not be tested: " + baseline.Unknown()
		return
	case !r.Run.Tests.RanTests() && !ranBefore:
		r.NotRun = noTestRuns
		return
	case len(failures) == 0 || (r.Run.Tests != nil && r.Run.Tests.Unexplained):
		r.Incomparable = "it failed for more than the tests that it names"
	}
	old, fresh := splitBy(failures, baseline.Tests.Failing())
	for _, failure := range old {
		if failure.IsCrash() {
			r.Incomparable = "a build error or a crash was there before too, and may hide others"
		} else {
			r.OldRed = append(r.OldRed, failure.Title())
		}
	}
	for _, failure := range fresh {
		switch {
		case failure.IsNew:
			r.NewRed = append(r.NewRed, failure.Title())
		case r.passedBefore(failure, baseline, len(old) > 0):
			r.Broken = append(r.Broken, failure)
		default:
			r.Incomparable = "the run on the original code does not show how these tests ended there"
		}
	}
}

// passedBefore reports whether the baseline's trial shows that what fails now did not fail there.
func (r *SuiteResult) passedBefore(failure TestFailure, baseline Trial, sharesFailures bool) bool {
	if baseline.Passed() {
		return true
	}
	before := baseline.Tests
	if baseline.TimedOut || !before.RanTests() || !before.IsKnown() || before.Unexplained || before.StoppedEarly {
		return false
	}
	// With its failures mended, a chain such as `a && b` reaches tests that it never ran before.
	getsFurther := !sharesFailures && r.Run.Tests != nil && r.Run.Tests.Summaries > before.Summaries
	return !getsFurther && !before.crashedIn(failure.Scope)
}

// JudgeTimeout compares a run that timed out with the baseline's trial. limit is the time that both had.
//
// Deprecated: An audit no longer judges by this.
func (r *SuiteResult) JudgeTimeout(baseline Trial, limit Seconds) {
	const margin = 3
	finished := baseline.Unknown() == "" && !baseline.TimedOut && (baseline.Passed() || baseline.Tests.RanTests())
	if !finished || baseline.Time*margin >= limit {
		r.NotRun = fmt.Sprintf("it takes more than %s; --check-timeout gives it longer", limit)
		return
	}
	r.Broken = []TestFailure{{Message: fmt.Sprintf("It did not finish in %s. On the original code it takes %s.", limit, baseline.Time)}}
}

// JudgeEmpty compares a green run in which no test ran with the baseline's trial.
//
// Deprecated: An audit no longer judges by this.
func (r *SuiteResult) JudgeEmpty(baseline Trial) {
	if baseline.Unknown() == "" && !baseline.Tests.RanTests() {
		r.NotRun = noTestRuns
	}
}

// Confirm drops the regressions that do not show in a copy of the current
// files, because then the copy and not the code may explain the baseline's result.
//
// Deprecated: An audit no longer judges by this.
func (r *SuiteResult) Confirm(control Trial) {
	confirmed, _ := splitBy(r.Broken, failuresOf(Evidence{Tests: control.Tests}))
	if control.Passed() || control.NotMade != "" {
		confirmed = nil
	}
	if len(confirmed) == 0 {
		r.Incomparable = "what fails here does not fail in a copy of the same files, so no copy can be trusted"
	}
	r.Broken = confirmed
}

// FailsAsBefore reports whether every failure of a red check is a test that failed on the baseline too.
//
// Deprecated: An audit no longer judges by this.
func FailsAsBefore(check Evidence, baseline Trial) bool {
	result := SuiteResult{Run: check}
	result.JudgeRed(baseline)
	return len(result.OldRed) > 0 && len(result.OldRed) == len(check.Tests.Failing()) && result.Incomparable == ""
}

// Compare finds what fails in a trial and not in place. A red result must then be confirmed.
//
// Deprecated: An audit no longer judges by this.
func Compare(trial Trial, inPlace Evidence) Comparison {
	c := Comparison{Command: trial.Command, Conclusion: NotComparable, Why: trial.Unknown()}
	if c.Why != "" {
		return c
	}
	_, c.Failures = splitBy(trial.Tests.Failing(), inPlace.Tests.Failing())
	isExplained := len(trial.Tests.Failing()) > 0 && !trial.Tests.Unexplained
	switch {
	case trial.Passed(), isExplained && len(c.Failures) == 0 && !trial.TimedOut:
		return Comparison{Command: trial.Command, Conclusion: StillPass}
	case slices.ContainsFunc(c.Failures, func(f TestFailure) bool { return !f.IsCrash() }):
		c.Conclusion = Fails
	case len(c.Failures) == 0 && !inPlace.Passed():
		c.Why = "it fails both here and in the copy, and the failures cannot be compared"
	case trial.Tests.RanTests() && !trial.TimedOut:
		c.Conclusion = Fails
	default:
		c.Conclusion = DoesNotRun
	}
	return c
}

// Confirm returns a red comparison less what fails in the control too, which is the copy's own fault.
//
// Deprecated: An audit no longer judges by this.
func (c Comparison) Confirm(control Trial) Comparison {
	if control.Passed() && control.Unknown() == "" {
		return c
	}
	_, rest := splitBy(c.Failures, control.Tests.Failing())
	controlIsExplained := len(control.Tests.Failing()) > 0 && !control.Tests.Unexplained && !control.TimedOut
	if control.Unknown() == "" && controlIsExplained && len(rest) > 0 {
		c.Failures = rest
		return c
	}
	return Comparison{Command: c.Command, Conclusion: NotComparable, Why: cmp.Or(control.Unknown(), "it fails in a copy of the current files too")}
}

// crashedIn reports whether a build error or a crash hides how the tests of a scope would have ended.
func (t *TestResults) crashedIn(scope string) bool {
	return slices.ContainsFunc(t.Failing(), func(f TestFailure) bool {
		// unittest names a module that does not load by its last part only.
		covers := f.Scope == "" || scope == "" || f.Scope == scope || strings.Contains("."+scope+".", "."+f.Scope+".")
		return f.IsCrash() && covers
	})
}

// splitBy parts failures into those that others has too, and the rest. Tests may share a name, so each counts once.
func splitBy(failures, others []TestFailure) (shared, rest []TestFailure) {
	left := map[string]int{}
	for _, other := range others {
		left[other.Title()]++
	}
	for _, failure := range failures {
		if left[failure.Title()] > 0 {
			left[failure.Title()]--
			shared = append(shared, failure)
		} else {
			rest = append(rest, failure)
		}
	}
	return shared, rest
}

// Trial returns an earlier trial that still holds for the worker's files. One on the baseline always does.
//
// Deprecated: Use [Goal.LastTrial], and compare its key.
func (g *Goal) Trial(kind TrialKind, command, fingerprint string) (Trial, bool) {
	trial, ok := g.trials[trialKey{kind, command}]
	return trial, ok && (kind == OnBaseline || trial.Work == g.ProgressKey(fingerprint))
}

// TimeoutOf returns how long a suite may run.
//
// Deprecated: Every command has [Contract.CheckTimeout].
func (c Contract) TimeoutOf(Suite) Seconds {
	return c.CheckTimeout
}

// Earlier names of types.
type (
	// Rut is a [StallDetector].
	//
	// Deprecated: Use that name.
	Rut = StallDetector
	// Matter is a [RulingRequest].
	//
	// Deprecated: Use that name.
	Matter = RulingRequest
	// Meanwhile is a [DuringRuling].
	//
	// Deprecated: Use that name.
	Meanwhile = DuringRuling
	// Retreat is a [DroppedContract].
	//
	// Deprecated: Use that name.
	Retreat = DroppedContract
)

// Precedent is an earlier name.
//
// Deprecated: Use [Goal.CachedRuling].
func (g *Goal) Precedent(m RulingRequest) (h RulingResult, ask bool) { return g.CachedRuling(m) }

// Uphold is an earlier name.
//
// Deprecated: Use [RulingResult.VoidIfChanged].
func (h RulingResult) Uphold(task string, m DuringRuling) RulingResult {
	return h.VoidIfChanged(task, m)
}

// Witness is an earlier name.
//
// Deprecated: Use [Goal.RecordEvidence].
func (g *Goal) Witness(e Evidence) { g.RecordEvidence(e) }

// WitnessTrial is an earlier name.
//
// Deprecated: Use [Goal.RecordTrial].
func (g *Goal) WitnessTrial(t Trial) { g.RecordTrial(t) }

// WitnessSuite takes in a suite's result ahead of its event.
//
// Deprecated: Apply an [Audited] event.
func (g *Goal) WitnessSuite(result SuiteResult) { g.recordSuite(result) }

// Work is an earlier name.
//
// Deprecated: Use [Goal.ProgressKey].
func (g *Goal) Work(fingerprint string) string { return g.ProgressKey(fingerprint) }

// Fresh reports whether command passed on exactly these files.
//
// Deprecated: Use [Goal.NextCheck].
func (g *Goal) Fresh(command, fingerprint string) bool { return g.passedOn(command, fingerprint) }

// Retreats is an earlier name.
//
// Deprecated: Use [Goal.DroppedContracts].
func (g *Goal) Retreats() []DroppedContract { return g.DroppedContracts() }

// Adds is an earlier name.
//
// Deprecated: Use [Goal.IsWorthStoring].
func (g *Goal) Adds(closing Audited) bool { return g.IsWorthStoring(closing) }

// Outlived reports whether the files may differ from those that passed during a run.
//
// Deprecated: Use [Goal.StandingOn].
func (g *Goal) Outlived(now FileState) bool {
	return !g.PassStands(Observation{Fingerprint: now.Fingerprint})
}
