package goal

import (
	"slices"

	"pi-goal/goal/suites"
	"pi-goal/internal/lists"
	"pi-goal/internal/refusal"
)

// This file says which suites a goal runs.

// The values of --suite that are not commands.
const (
	SuiteAuto = "auto" // the project's own tests
	SuiteNone = "none"
)

// SuiteValues returns the values of --suite. By default the project's own tests run. The exception is
// --audit-only with a check, where no worker is there to run them through the host's permission gates.
func (c Contract) SuiteValues() []string {
	runsOnlyChecks := c.AuditOnly && len(c.Checks) > 0
	if len(c.Suite) == 0 && !runsOnlyChecks {
		return []string{SuiteAuto}
	}
	return c.Suite
}

// FindsSuites reports whether the project's own tests are to be found and run.
func (c Contract) FindsSuites() bool { return slices.Contains(c.SuiteValues(), SuiteAuto) }

// ForbidsSuites reports whether the user has said that no suite is to run.
func (c Contract) ForbidsSuites() bool { return slices.Equal(c.Suite, []string{SuiteNone}) }

// SuitesWith lists the suites that the contract asks for, given those that were found in the project.
func (c Contract) SuitesWith(found []suites.Suite) []suites.Suite {
	isGivenByUser := func(s suites.Suite) bool {
		return s.InCheck || slices.ContainsFunc(s.Candidates, func(command string) bool { return slices.Contains(c.Suite, command) })
	}
	var all []suites.Suite
	for _, command := range c.SuiteValues() {
		switch command {
		case SuiteNone:
		case SuiteAuto:
			all = append(all, slices.DeleteFunc(slices.Clone(found), isGivenByUser)...)
		default:
			all = append(all, suites.Suite{Candidates: []string{command}, Typed: true})
		}
	}
	return all
}

// Suites lists the goal's suites. The worker's come last.
func (g *Goal) Suites() []suites.Suite {
	all := g.SuitesWith(g.Tests.Found)
	if g.ForbidsSuites() {
		return all
	}
	for _, command := range g.Tests.WorkerCommands {
		if !slices.ContainsFunc(all, func(s suites.Suite) bool { return g.Tests.CommandOf(s) == command }) {
			all = append(all, suites.Suite{Candidates: []string{command}, ByWorker: true})
		}
	}
	return all
}

func (g *Goal) addWorkerSuites(commands ...string) {
	if len(commands) > 0 {
		g.Tests.WorkerCommands = lists.Union(g.Tests.WorkerCommands, commands)
		g.Rulings.outdate()
		g.round.audited = nil
	}
}

// checkSuites refuses a contract that asks to keep tests which nothing would run.
func (c Contract) checkSuites(found []suites.Suite) error {
	if err := suites.Validate(found); err != nil {
		return err
	}
	canRun := slices.ContainsFunc(c.SuitesWith(found), func(s suites.Suite) bool { return s.ReachesOut == "" })
	if c.KeepTests && !canRun && len(c.Checks) == 0 {
		return refusal.Error(`--keep-tests needs a command that runs the tests, and none was given or found. Add --suite "COMMAND".`)
	}
	return nil
}
