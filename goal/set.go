package goal

import (
	"cmp"
	"time"

	"pi-goal/goal/measure"
	"pi-goal/goal/suites"
	"pi-goal/goal/timeline"
)

// This file begins and ends a goal.

// Set replaces any goal with a new one, whose first run is under way.
type Set struct {
	Contract
	Dir      string
	Baseline timeline.Files
	// Start is the files as they were, if the baseline is a commit instead. Otherwise it is nil.
	Start *timeline.Files
	// Found lists the project's own suites, if the contract asks for them.
	Found []suites.Suite
	// Secrets is the ID under which the cache holds the values of the credential files. No event holds those.
	Secrets string
	// Uncommitted counts the files that differed from HEAD, whose changes the audit will not see.
	Uncommitted int
	Logs        Logs
	// Measurement is the value at the start, if the contract has a measure.
	Measurement *measure.Measurement
	// Inherited is what the project's last goal has passed on.
	Inherited suites.Leftovers
}

func (e Set) check(*Goal) error {
	return cmp.Or(e.Validate(), e.checkSuites(e.Found), measure.CheckStart(e.Terms, e.Measurement), measure.CheckNewTarget(e.Terms, e.Measurement, e.AuditOnly))
}

func (e Set) apply(g *Goal, at time.Time) {
	*g = Goal{
		Contract:    e.Contract,
		Origin:      Origin{Dir: e.Dir, At: at, Objective: e.Objective, Baseline: e.Baseline, Secrets: e.Secrets, Logs: e.Logs},
		Amendments:  Amendments{Guard: e.Baseline.Kept},
		State:       Active,
		Run:         BySetting,
		Rounds:      1,
		Account:     Account{countedUpTo: at},
		Evidence:    newEvidence(),
		Tests:       suites.NewLog(e.Found, e.Inherited),
		Timeline:    timeline.New(*cmp.Or(e.Start, &e.Baseline)),
		Audits:      Audits{ofCheckpoints: map[string]CheckpointResult{}},
		Rulings:     newRulings(),
		progress:    progress{reached: map[milestone]bool{}},
		sinceResume: sinceResume{runs: 1},
	}
	g.markSeen(e.Baseline.FileState)
	g.startMeasure(e.Measurement)
}

// Cleared ends the goal.
type Cleared struct{}

func (Cleared) check(*Goal) error      { return nil }
func (Cleared) apply(*Goal, time.Time) {}
