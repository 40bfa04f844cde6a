package goal

import (
	"fmt"
	"slices"
	"strings"

	"pi-goal/internal/testrun"
	"pi-goal/internal/text"
)

// The values of --suite that are not commands.
const (
	SuiteAuto = "auto" // the project's own tests
	SuiteNone = "none"
)

// A Suite is tests that must not get worse.
type Suite struct {
	// Candidates are the commands that may run them, the most likely first. The first also identifies the suite.
	Candidates []string `json:"candidates"`
	// ReachesOut is the word, such as "docker", for which a found suite is shown and not run.
	ReachesOut string `json:"reachesOut,omitempty"`
	// Typed says that the user gave the command. A found one is the repository's code, not the user's word.
	Typed bool `json:"-"`
	// ByWorker says that the worker named the command.
	ByWorker bool `json:"-"`
	// NotInstalled says that the program of no candidate was there when the suite was found.
	NotInstalled bool `json:"notInstalled,omitempty"`
}

// Author returns where the suite's command came from.
func (s Suite) Author() Author {
	switch {
	case s.Typed:
		return ByUser
	case s.ByWorker:
		return ByWorker
	}
	return ByProject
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
			isTyped := func(s Suite) bool {
				return slices.ContainsFunc(s.Candidates, func(command string) bool { return slices.Contains(c.Suite, command) })
			}
			suites = append(suites, slices.DeleteFunc(slices.Clone(found), isTyped)...)
		default:
			suites = append(suites, Suite{Candidates: []string{command}, Typed: true})
		}
	}
	return suites
}

// Suites lists the goal's suites. The worker's come last.
func (g *Goal) Suites() []Suite {
	suites := g.SuitesWith(g.found)
	if g.ForbidsSuites() {
		return suites
	}
	for _, command := range g.workerSuites {
		if !slices.ContainsFunc(suites, func(s Suite) bool { return g.CommandOf(s) == command }) {
			suites = append(suites, Suite{Candidates: []string{command}, ByWorker: true})
		}
	}
	return suites
}

// ForbidsSuites reports whether the user has said that no suite is to run.
func (c Contract) ForbidsSuites() bool { return slices.Equal(c.Suite, []string{SuiteNone}) }

// CommandOf returns the command that runs a suite, as far as that is known.
func (g *Goal) CommandOf(s Suite) string {
	if chosen := g.suiteResults[s.Candidates[0]].Chosen; chosen != "" {
		return chosen
	}
	for _, command := range s.Candidates {
		if slices.ContainsFunc(g.RunsBefore(command), func(b RunBefore) bool { return b.Run.Tests.RanTests() }) {
			return command
		}
	}
	return s.Candidates[0]
}

// SuiteResult returns the latest result of a suite.
func (g *Goal) SuiteResult(s Suite) (SuiteResult, bool) {
	result, ok := g.suiteResults[s.Candidates[0]]
	return result, ok
}

// checkSuites refuses a contract that asks to keep tests which nothing would run.
func (c Contract) checkSuites(found []Suite) error {
	if err := checkCandidates(found); err != nil {
		return err
	}
	runnable := slices.ContainsFunc(c.SuitesWith(found), func(s Suite) bool { return s.ReachesOut == "" })
	if c.KeepTests && !runnable && len(c.Checks) == 0 {
		return Refusal(`--keep-tests needs a command that runs the tests, and none was given or found. Add --suite "COMMAND".`)
	}
	return nil
}

func checkCandidates(suites []Suite) error {
	if slices.ContainsFunc(suites, func(s Suite) bool { return len(s.Candidates) == 0 }) {
		return Refusal("A suite has no command.")
	}
	return nil
}

// A RunKey says what a result is of. The result may be reused only where the key is the same.
type RunKey struct {
	Command string `json:"command"`
	Author  Author `json:"author"`
	// Files is the fingerprint of every file, those that change by themselves included. For the original files it is the baseline's ID.
	Files string `json:"files"`
}

// A SuiteResult is what one suite's runs on the worker's files come to, beside those on the original files.
type SuiteResult struct {
	Suite    string `json:"suite"`              // its first candidate
	Typed    bool   `json:"typed,omitempty"`    // see [Suite]
	ByWorker bool   `json:"byWorker,omitempty"` // see [Suite]
	Chosen   string `json:"chosen,omitempty"`   // the candidate that is known to run tests
	// Run is the last run in place. It is zero if there was none.
	Run Evidence `json:"run,omitzero"`
	Key RunKey   `json:"key,omitzero"`
	// Activity is that of [Goal.Activity] at the time.
	Activity int `json:"activity,omitempty"`
	// Covers lists the first candidates of the other suites whose tests the run took in.
	Covers []string `json:"covers,omitempty"`

	// Broken is the regressions. Any of them fails the audit.
	Broken []testrun.Failure `json:"broken,omitempty"`
	// NoOriginal says why no run on the original files could be made. Broken then holds all that fails.
	NoOriginal string `json:"noOriginal,omitempty"`

	// Each of the next five raises a finding.
	NewRed       []string  `json:"newRed,omitempty"`       // red tests that are new, edited or renamed
	Flaky        []string  `json:"flaky,omitempty"`        // tests that were red in only one of two runs
	OldRed       []string  `json:"oldRed,omitempty"`       // tests that were red on the baseline too
	Incomparable string    `json:"incomparable,omitempty"` // why a red run cannot be set beside the baseline's
	Lost         LostTests `json:"lost,omitzero"`

	// NotRun says why the suite counts as not run.
	NotRun string `json:"notRun,omitempty"`
	// Gap says what the runs have not proven, or is empty.
	Gap string `json:"gap,omitempty"`
	// Uncompared says that the tests were not counted both before and now, so nobody may say that none is broken.
	Uncompared bool `json:"uncompared,omitempty"`
	// CountedBefore says that the command ran tests on the original files too.
	CountedBefore bool `json:"countedBefore,omitempty"`
}

// LostTests are tests that passed before the goal, and are now gone or skipped.
type LostTests struct {
	Count int      `json:"count"`
	Names []string `json:"names,omitempty"` // the first few, if the runner names them
	// Unedited says that no test was edited, so the new code itself keeps them from running.
	Unedited bool `json:"unedited,omitempty"`
}

// String counts the tests, and names those that it can.
func (l LostTests) String() string {
	if len(l.Names) == 0 {
		return text.Count(l.Count, "test")
	}
	return fmt.Sprintf("%s, such as %s", text.Count(l.Count, "test"), text.Line(strings.Join(l.Names, "; "), maxTitles))
}

// fault describes the suite's regressions, or is empty.
func (r SuiteResult) fault() string {
	command := text.Line(r.Run.Command, maxQuotedCommand)
	switch {
	case len(r.Broken) == 0:
		return ""
	case r.Run.TimedOut:
		return fmt.Sprintf("The tests (`%s`) now hang. %s", command, r.Broken[0].Message)
	case r.NoOriginal != "":
		return fmt.Sprintf("Tests fail, and nothing shows that they did before the goal: %s (`%s`). The original code could not be tested: %s.",
			listTitles(r.Broken), command, r.NoOriginal)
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
	// ChangedProtected says that a protected file has changed, or that those files cannot be compared.
	ChangedProtected bool `json:"changedProtected,omitempty"`
	// Gaps holds a sentence for each thing that was not proven.
	Gaps []string `json:"gaps,omitempty"`
	// Found replaces the project's own suites, unless it is nil.
	Found []Suite `json:"found,omitzero"`
	// AsksForCommand says that the worker is asked for a command, because no suite ran a test.
	AsksForCommand bool `json:"asksForCommand,omitempty"`
	// Arrived is nil unless others' commits have changed files since the baseline.
	Arrived *Arrival `json:"arrived,omitempty"`
}

// An Arrival is the commits of others that came during the goal, as by a pull.
type Arrival struct {
	// Commit is the latest of them, which would serve as a new baseline.
	Commit string `json:"commit"`
	// Files lists the first of the changed files that are just as those commits left them.
	Files []string `json:"files,omitempty"`
}

// ProofFaults lists what in a proof keeps the goal from passing.
func (c Contract) ProofFaults(p Proof) []string {
	var faults []string
	for _, suite := range p.Suites {
		if fault := suite.fault(); fault != "" {
			faults = append(faults, fault)
		}
		if c.KeepTests && suite.Lost.Unedited {
			faults = append(faults, "The original tests must still pass (--keep-tests), and on the new code some no longer run: "+suite.Lost.String()+".")
		}
	}
	if fault := c.keptTestsFault(p.OriginalTests); fault != "" {
		faults = append(faults, fault)
	}
	return faults
}

// recordProof keeps the results that later audits may reuse.
func (g *Goal) recordProof(p Proof) {
	if p.Found != nil {
		g.found = p.Found
	}
	g.awaitsCommand = p.AsksForCommand
	g.askedForCommand = g.askedForCommand || p.AsksForCommand
	for _, trial := range p.Trials {
		g.RecordTrial(trial)
	}
	for _, result := range p.Suites {
		g.recordSuite(result)
	}
}

// recordSuite keeps a suite's latest result.
func (g *Goal) recordSuite(result SuiteResult) {
	g.suiteResults[result.Suite] = result
	g.RecordWrites(result.Run)
}
