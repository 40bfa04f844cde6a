package goal

import (
	"slices"

	"pi-goal/goal/ruling"
	"pi-goal/internal/testrun"
)

// This file turns the goal's runs into the exhibits that a ruling cites.

// Exhibit returns the latest run of a check as an exhibit.
func (g *Goal) Exhibit(command string) ruling.Exhibit {
	exhibit := ruling.Exhibit{Author: testrun.ByWorker, Command: command}
	if g.IsUserCheck(command) {
		exhibit.Author = testrun.ByUser
	}
	if run, hasRun := g.Evidence.Latest(command); hasRun {
		exhibit.Result = run.Result()
		exhibit.Fingerprint = run.Fingerprint
		exhibit.Output = run.Output
	}
	return exhibit
}

// Exhibits lists the latest run of each check that an audit would put to the evaluator. The user's come first.
func (g *Goal) Exhibits() []ruling.Exhibit {
	var exhibits []ruling.Exhibit
	for _, command := range slices.Concat(g.Checks, g.WorkerChecks()) {
		if _, hasRun := g.Evidence.Latest(command); hasRun {
			exhibits = append(exhibits, g.Exhibit(command))
		}
	}
	return exhibits
}

// withOutputs returns a copy of r whose exhibits have their outputs, which are not stored with a ruling.
func (g *Goal) withOutputs(r *ruling.Ruling) *ruling.Ruling {
	completed := *r
	completed.Exhibits = slices.Clone(r.Exhibits)
	for i, exhibit := range r.Exhibits {
		completed.Exhibits[i].Output = g.runOf(exhibit).Output
	}
	return &completed
}

// runOf returns the run that an exhibit of the latest audit shows.
func (g *Goal) runOf(exhibit ruling.Exhibit) (run testrun.Run) {
	switch {
	case exhibit.Measure && g.HasMeasure() && exhibit.Before:
		run = g.Values.Start().Run
	case exhibit.Measure && g.HasMeasure():
		run = g.Values.Latest().Run
	case exhibit.Before:
		if before := g.Tests.RunsBefore(exhibit.Command); len(before) > 0 {
			run = before[len(before)-1]
		}
	case exhibit.Trial != "":
		run, _ = g.Tests.LastTrial(exhibit.Trial, exhibit.Command)
	case exhibit.Suite != "":
		run = g.Tests.Result(exhibit.Suite).Run
	default:
		run, _ = g.Evidence.Latest(exhibit.Command)
	}
	return run
}
