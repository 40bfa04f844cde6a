package extension

import (
	"cmp"

	"pi-goal/goal"
	"pi-goal/goal/measure"
	"pi-goal/view/screen"
)

// This file takes the first measurement of a goal, and of a measure that an edit has changed.

// measureStart measures the files for a contract whose measure is new. logs says which of them change by themselves.
func (p *plugin) measureStart(f facts, contract goal.Contract, dir, secrets string, logs goal.Logs) (*measure.Measurement, error) {
	if err := p.checkStillIdle(); err != nil {
		return nil, err
	}
	g := &goal.Goal{Contract: contract, Origin: goal.Origin{Dir: dir, Secrets: secrets}}
	auditor, j := p.auditorOf(g, screen.Measuring, facts{ShellReplaced: f.ShellReplaced}, byUser)
	// The fingerprints must be those of the new contract, which may yet be refused.
	p.setVolatile(dir, goal.Volatility{Contract: contract, Logs: logs})
	defer p.updateVolatileFiles()
	return runJob(p, j, auditor.MeasureStart)
}

// withNewMeasure starts the measure anew, if the edit names one.
func (p *plugin) withNewMeasure(r request, edit amendment) (amendment, error) {
	if !r.Has("--measure") || !edit.event.HasMeasure() {
		return edit, nil
	}
	if err := p.checkStillIdle(); err != nil {
		return edit, err
	}
	if _, err := p.scanFiles(); err != nil {
		return edit, err
	}
	g := p.branch.Goal
	var err error
	if edit.event.Measurement, err = p.measureStart(r.facts, edit.event.Contract, g.Origin.Dir, g.Origin.Secrets, g.Origin.Logs); err != nil {
		return edit, err
	}
	// These files are kept now, because they may turn out to be the best.
	before := p.goalVersion()
	_, err = p.checkpoint()
	return edit, cmp.Or(err, p.checkUnchangedSince(before))
}

// warningOfEdit says what is odd about a target that an edit has just changed.
func (p *plugin) warningOfEdit(before goal.Contract, edit goal.Edited) string {
	if !edit.HasNewTarget(before) {
		return ""
	}
	return screen.MeasureWarning(p.branch.Goal)
}
