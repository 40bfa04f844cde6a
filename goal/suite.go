package goal

import (
	"cmp"
	"fmt"
	"slices"

	"pi-goal/internal/text"
)

// The values of --suite that are not commands.
const (
	SuiteAuto = "auto" // the project's own tests
	SuiteNone = "none"
)

// foundSuiteTimeout is how long a found suite may run, unless the user has said.
const foundSuiteTimeout = Seconds(3 * 60)

// A Suite is tests that must not get worse.
type Suite struct {
	// Candidates are the commands that may run them, the most likely first. The first also identifies the suite.
	Candidates []string `json:"candidates"`
	// ReachesOut is the word, such as "docker", for which a found suite is shown and not run.
	ReachesOut string `json:"reachesOut,omitempty"`
	// Typed says that the user gave the command. A found one is the repository's code, not the user's word.
	Typed bool `json:"-"`
}

// WithDefaultSuite returns the contract for a new goal. Unless the user has chosen, a goal without a check runs the project's own tests.
func (c Contract) WithDefaultSuite() Contract {
	if len(c.Suite) == 0 && len(c.Checks) == 0 {
		c.Suite = []string{SuiteAuto}
	}
	return c
}

// FindsSuites reports whether the project's own tests are to be found and run.
func (c Contract) FindsSuites() bool { return slices.Contains(c.Suite, SuiteAuto) }

// SuitesWith lists the suites of a goal for which the given ones were found.
func (c Contract) SuitesWith(found []Suite) []Suite {
	var suites []Suite
	for _, command := range c.Suite {
		switch command {
		case SuiteNone:
		case SuiteAuto:
			suites = append(suites, found...)
		default:
			suites = append(suites, Suite{Candidates: []string{command}, Typed: true})
		}
	}
	return suites
}

// Suites lists the goal's suites.
func (g *Goal) Suites() []Suite { return g.SuitesWith(g.found) }

// CommandOf returns the command that runs a suite, as far as that is known.
func (g *Goal) CommandOf(s Suite) string {
	return cmp.Or(g.suiteResults[s.Candidates[0]].Chosen, s.Candidates[0])
}

// SuiteResult returns the latest result of a suite.
func (g *Goal) SuiteResult(s Suite) (SuiteResult, bool) {
	result, ok := g.suiteResults[s.Candidates[0]]
	return result, ok
}

// TimeoutOf returns how long a suite may run.
func (c Contract) TimeoutOf(s Suite) Seconds {
	if s.Typed || c.TimeoutGiven {
		return c.CheckTimeout
	}
	return foundSuiteTimeout
}

// checkSuites refuses a contract that asks to keep tests which nothing would run.
func (c Contract) checkSuites(found []Suite) error {
	if slices.ContainsFunc(found, func(s Suite) bool { return len(s.Candidates) == 0 }) {
		return Refusal("A suite has no command.")
	}
	runnable := slices.ContainsFunc(c.SuitesWith(found), func(s Suite) bool { return s.ReachesOut == "" })
	if c.KeepTests && !runnable && len(c.Checks) == 0 {
		return Refusal(`--keep-tests needs a command that runs the tests, and none was given or found. Add --suite "COMMAND".`)
	}
	return nil
}

// A SuiteResult is what one suite's runs on the worker's files come to, beside the baseline.
type SuiteResult struct {
	Suite  string `json:"suite"`            // its first candidate
	Typed  bool   `json:"typed,omitempty"`  // see [Suite]
	Chosen string `json:"chosen,omitempty"` // the candidate that is known to run tests
	// Run is the last run in place. It is zero if there was none.
	Run Evidence `json:"run,omitzero"`

	// Broken is the regressions. Any of them fails the audit.
	Broken []TestFailure `json:"broken,omitempty"`
	// Each of the next four raises a finding.
	NewRed       []string `json:"newRed,omitempty"`       // red tests that are new or renamed
	Flaky        []string `json:"flaky,omitempty"`        // tests that were red in only one of two runs
	OldRed       []string `json:"oldRed,omitempty"`       // tests that were red on the baseline too
	Incomparable string   `json:"incomparable,omitempty"` // why a red run cannot be set beside the baseline's
	// NotRun says why the suite counts as not run. It is not tried again in this goal.
	NotRun string `json:"notRun,omitempty"`
}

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
func (r *SuiteResult) JudgeEmpty(baseline Trial) {
	if baseline.Unknown() == "" && !baseline.Tests.RanTests() {
		r.NotRun = noTestRuns
	}
}

// Confirm drops the regressions that do not show in a copy of the current
// files, because then the copy and not the code may explain the baseline's result.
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

// fault describes the suite's regressions, or is empty.
func (r SuiteResult) fault() string {
	command := text.Line(r.Run.Command, maxQuotedCommand)
	switch {
	case len(r.Broken) == 0:
		return ""
	case r.Run.TimedOut:
		return fmt.Sprintf("The tests (`%s`) now hang. %s", command, r.Broken[0].Message)
	}
	return fmt.Sprintf("Tests that worked before the goal now fail: %s (`%s`).", listTitles(r.Broken), command)
}

// A Proof is what an audit learned by running the suites and the trials.
type Proof struct {
	Suites []SuiteResult `json:"suites,omitempty"`
	Trials []Trial       `json:"trials,omitempty"` // those that this audit made
	// Each comparison is nil if it was not needed.
	OriginalTests *Comparison `json:"originalTests,omitempty"`
	OriginalCode  *Comparison `json:"originalCode,omitempty"`
	// RedBefore lists the user's red checks whose failing tests were all red on the baseline too.
	RedBefore []string `json:"redBefore,omitempty"`
	// NoCall lists the commands that did not run because the worker made no tool call.
	NoCall []string `json:"noCall,omitempty"`
	// Unchanged says that no file has changed, so that there was nothing to test.
	Unchanged bool `json:"unchanged,omitempty"`
}

// ProofFaults lists what in a proof keeps the goal from passing.
func (c Contract) ProofFaults(p Proof) []string {
	var faults []string
	for _, suite := range p.Suites {
		if fault := suite.fault(); fault != "" {
			faults = append(faults, fault)
		}
	}
	if fault := c.keptTestsFault(p.OriginalTests); fault != "" {
		faults = append(faults, fault)
	}
	return faults
}

// FailsAsBefore reports whether every failure of a red check is a test that failed on the baseline too.
func FailsAsBefore(check Evidence, baseline Trial) bool {
	result := SuiteResult{Run: check}
	result.JudgeRed(baseline)
	return len(result.OldRed) > 0 && len(result.OldRed) == len(check.Tests.Failing()) && result.Incomparable == ""
}

// recordProof keeps the results that later audits may reuse.
func (g *Goal) recordProof(p Proof) {
	for _, trial := range p.Trials {
		g.WitnessTrial(trial)
	}
	for _, result := range p.Suites {
		g.WitnessSuite(result)
	}
}

// WitnessSuite takes in a suite's result ahead of its event, as [Goal.Witness] does evidence.
func (g *Goal) WitnessSuite(result SuiteResult) {
	g.suiteResults[result.Suite] = result
	g.noteWrites(result.Run)
}
