// Package suites holds what a goal knows of the project's tests: which commands run them, how they ended before the work and after it, and what is left in doubt.
package suites

import (
	"slices"

	"pi-goal/internal/refusal"
	"pi-goal/internal/testrun"
)

// A Suite is tests that must not get worse.
type Suite struct {
	// Candidates are the commands that may run them, the most likely first. The first also identifies the suite.
	Candidates []string
	// ReachesOut is the word, such as "docker", for which a found suite is shown and not run.
	ReachesOut string
	// Typed says that the user gave the command. A found one is the repository's code, and so must pass the host's permission gates.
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

// Validate returns an error if any of the suites has no command.
func Validate(all []Suite) error {
	if slices.ContainsFunc(all, func(s Suite) bool { return len(s.Candidates) == 0 }) {
		return refusal.Error("A suite has no command.")
	}
	return nil
}
