package goal

import (
	"slices"

	"pi-goal/internal/hashes"
	"pi-goal/internal/testrun"
)

// This file says which checks an audit must run.

// WorkerChecks lists the checks of the done required tasks, and the one that the worker offers. It leaves out repeats, and the user's own checks.
func (g *Goal) WorkerChecks() []string {
	isListed := map[string]bool{"": true}
	for _, command := range g.Checks {
		isListed[command] = true
	}
	var commands []string
	for _, command := range append(g.Tasks.PassedChecks(), g.Worker.Offer) {
		if !isListed[command] {
			isListed[command] = true
			commands = append(commands, command)
		}
	}
	return commands
}

// MaxRuns is how often one audit runs a check or a suite while source keeps changing under it.
const MaxRuns = 2

// NextCheck returns the check that an audit must run next, if there is one. Ask again after each run.
// files identifies the files as they are now, and ran holds this audit's runs so far.
//
// The worker's checks come first, and are left out if they have passed on these very files. The user's always run.
// A check that has passed runs once more if source or tests have changed since it began.
func (g *Goal) NextCheck(files hashes.Exact, ran []testrun.Run) (command string, isDue bool) {
	runs := make(map[string]int, len(ran))
	failed := map[string]bool{}
	for _, run := range ran {
		runs[run.Command]++
		failed[run.Command] = !run.Passed()
	}
	checks := slices.Concat(g.WorkerChecks(), g.Checks)
	for _, command := range checks {
		last, _ := g.Evidence.Latest(command)
		stillHolds := !g.IsUserCheck(command) && last.Passed() && last.IsOn(files)
		if runs[command] == 0 && !stillHolds {
			return command, true
		}
	}
	if !slices.ContainsFunc(ran, func(run testrun.Run) bool { return len(run.ChangedCode) > 0 }) {
		return "", false
	}
	for _, command := range checks {
		if runs[command] < MaxRuns && !failed[command] && len(ChangedSince(command, ran)) > 0 {
			return command, true
		}
	}
	return "", false
}

// ChangedSince lists the source and tests that changed during or after the last run of command, as far as the runs of one audit show.
func ChangedSince(command string, ran []testrun.Run) []string {
	var changed []string
	for _, run := range slices.Backward(ran) {
		changed = append(changed, run.ChangedCode...)
		if run.Command == command {
			break
		}
	}
	slices.Sort(changed)
	return slices.Compact(changed)
}
