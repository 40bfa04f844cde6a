package goal

import (
	"maps"
	"slices"

	"pi-goal/internal/hashes"
	"pi-goal/internal/lists"
	"pi-goal/internal/testrun"
)

// This file remembers the runs of checks, and what pi-goal's own commands have written.

// Evidence holds what running the checks has shown.
type Evidence struct {
	// Lineage tells the worker's changes from what the checks, the suites and the measure have written.
	Lineage hashes.Lineage
	// Written lists the first of the files that those commands have written.
	Written []string

	created  []string               // those of Written that were not there before
	latest   map[string]testrun.Run // by command
	failures map[checkOnWork]int
	// hasPassed holds the checks that have passed while the goal had a measure. Only those can be broken by a round.
	hasPassed map[string]bool
}

// A checkOnWork is one command on one state of the worker's files.
type checkOnWork struct {
	command string
	work    hashes.Fingerprint
}

func newEvidence() Evidence {
	return Evidence{Lineage: hashes.Lineage{}, latest: map[string]testrun.Run{}, failures: map[checkOnWork]int{}, hasPassed: map[string]bool{}}
}

func (e *Evidence) clone() Evidence {
	c := *e
	c.Lineage = maps.Clone(e.Lineage)
	c.latest = maps.Clone(e.latest)
	c.failures = maps.Clone(e.failures)
	c.hasPassed = maps.Clone(e.hasPassed)
	return c
}

// Latest returns the latest run of a check.
func (e *Evidence) Latest(command string) (run testrun.Run, hasRun bool) {
	run, hasRun = e.latest[command]
	return run, hasRun
}

// Failures counts how often a check has failed on the worker's files with this fingerprint.
// A check that was blocked did not run, and so did not fail.
func (e *Evidence) Failures(command string, files hashes.Fingerprint) int {
	return e.failures[checkOnWork{command, e.Lineage.Work(files)}]
}

// WasCreatedByCheck reports whether one of pi-goal's commands, and not the worker, has created a file.
func (e *Evidence) WasCreatedByCheck(path string) bool { return slices.Contains(e.created, path) }

// RecordWrites remembers that what a command wrote is not the worker's work.
func (e *Evidence) RecordWrites(run testrun.Run) {
	const maxRemembered = 200
	add := func(list, paths []string) []string {
		if len(paths) == 0 {
			return list
		}
		list = lists.Union(list, paths)
		return list[:min(len(list), maxRemembered)]
	}
	e.Lineage.Add(run.Before, run.Fingerprint)
	e.Written = add(e.Written, run.Wrote)
	e.created = add(e.created, run.Created)
}

func ranAndFailed(run testrun.Run) bool { return !run.Passed() && run.Status != testrun.NotRun }

// forgetTimeouts keeps a check that only needed longer from being called flaky.
func (e *Evidence) forgetTimeouts() {
	maps.DeleteFunc(e.failures, func(key checkOnWork, _ int) bool { return e.latest[key.command].Status == testrun.TimedOut })
}

// RecordCheck records the run of a check. An audit calls this on its own clone, so that its later steps see what earlier ones ran.
func (g *Goal) RecordCheck(run testrun.Run) {
	e := &g.Evidence
	last, hasRun := e.Latest(run.Command)
	if hasRun && !last.Passed() && run.Passed() {
		g.reach(milestone{checkMended, run.Command})
	}
	if run.Passed() && g.HasMeasure() {
		e.hasPassed[run.Command] = true
	}
	e.latest[run.Command] = run
	e.RecordWrites(run)
	if ranAndFailed(run) && run.Fingerprint != "" && len(run.ChangedCode) == 0 {
		e.failures[checkOnWork{run.Command, e.Lineage.Work(run.Fingerprint)}]++
	}
}

// IsSameWork reports whether two states of the files differ at most by what pi-goal's commands have written. See [hashes.Lineage].
func (g *Goal) IsSameWork(files, other hashes.Fingerprint) bool {
	return g.Evidence.Lineage.IsSameWork(files, other)
}
