package goal

import (
	"slices"

	"pi-goal/internal/testrun"
)

// The values of --suite that are not commands.
const (
	SuiteAuto = "auto" // the project's own tests
	SuiteNone = "none"
)

// A Suite is tests that must not get worse.
type Suite struct {
	// Candidates are the commands that may run them, the most likely first. The first also identifies the suite.
	Candidates []string
	// ReachesOut is the word, such as "docker", for which a found suite is shown and not run.
	ReachesOut string
	// Typed says that the user gave the command. A found one is the repository's code, not the user's word.
	Typed bool
	// ByWorker says that the worker named the command.
	ByWorker bool
	// NotInstalled says that the program of no candidate was there when the suite was found.
	NotInstalled bool
	// InCheck says that one of the user's checks runs the same tests, so that its run stands for the suite's.
	InCheck bool
}

// Author returns where the suite's command came from.
func (s Suite) Author() testrun.Author {
	switch {
	case s.Typed:
		return testrun.ByUser
	case s.ByWorker:
		return testrun.ByWorker
	}
	return testrun.ByProject
}

// SuiteValues returns the values of --suite. By default the project's own tests run, except
// under --audit-only with a check, where no worker is there to run them through the host's gates.
func (c Contract) SuiteValues() []string {
	runsOnlyChecks := c.AuditOnly && len(c.Checks) > 0
	if len(c.Suite) == 0 && !runsOnlyChecks {
		return []string{SuiteAuto}
	}
	return c.Suite
}

// FindsSuites reports whether the project's own tests are to be found and run.
func (c Contract) FindsSuites() bool { return slices.Contains(c.SuiteValues(), SuiteAuto) }

// SuitesWith lists the suites of a goal for which the given ones were found.
func (c Contract) SuitesWith(found []Suite) []Suite {
	var suites []Suite
	for _, command := range c.SuiteValues() {
		switch command {
		case SuiteNone:
		case SuiteAuto:
			isUsers := func(s Suite) bool {
				return s.InCheck || slices.ContainsFunc(s.Candidates, func(command string) bool { return slices.Contains(c.Suite, command) })
			}
			suites = append(suites, slices.DeleteFunc(slices.Clone(found), isUsers)...)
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
	if last := g.suiteResults[s.Candidates[0]].Run; last.ShowsTests() {
		return last.Command
	}
	for _, command := range s.Candidates {
		if slices.ContainsFunc(g.RunsBefore(command), func(before testrun.Run) bool { return before.Tests.RanTests() }) {
			return command
		}
	}
	return s.Candidates[0]
}

// SuiteResult returns the latest result of the suite with the given first candidate. It is zero if there is none.
func (g *Goal) SuiteResult(suite string) SuiteResult { return g.suiteResults[suite] }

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

// FoundSuites lists the project's own suites as they were last found.
func (g *Goal) FoundSuites() []Suite { return g.found }
