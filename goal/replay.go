package goal

import (
	"errors"
	"fmt"
	"time"

	"pi-goal/goal/ruling"
	"pi-goal/goal/suites"
	"pi-goal/goal/task"
)

// Replay returns the state after an event that was stored at the given time. It reuses g, which stays as it was if there is an error.
//
// It does not ask whether today's rules would allow the event, because the release that stored it has decided that.
// So a rule that is tightened later makes no old session damaged. It refuses only an event that cannot be applied at all.
func Replay(g *Goal, e Event, at time.Time) (*Goal, error) {
	if err := checkApplicable(g, e); err != nil {
		return g, err
	}
	switch e := e.(type) {
	case Cleared:
		return nil, nil //nolint:nilnil // nil is the state "no goal"
	case Set:
		g = new(Goal)
	case CutOff:
		// If the host had died too, nobody saw when the run ended, so the time since is not counted.
		if e.HostWasRunning {
			g.countTime(at)
		}
	default:
		g.countTime(at)
	}
	e.apply(g, at)
	return g, nil
}

// checkApplicable refuses an event that refers to something which does not exist. Add no rule here: rules belong in an event's check.
func checkApplicable(g *Goal, event Event) error {
	switch e := event.(type) {
	case Cleared:
		return nil
	case Set:
		return errors.Join(suites.Validate(e.Found), require(e.HasMeasure() == (e.Measurement != nil), "the measure's start"))
	}
	if g == nil {
		return errors.New("there is no goal")
	}
	switch e := event.(type) {
	case Edited:
		hasStart := e.Measurement != nil || g.HasMeasure()
		return errors.Join(suites.Validate(e.Found), require(hasStart || !e.HasMeasure(), "the measure's start"))
	case TestedBefore:
		return suites.Validate(e.Found)
	case Planned:
		return g.Tasks.CheckStructure(task.Edit(e))
	case Claimed:
		return g.requireTask(e.ID)
	case Shelved:
		return errors.Join(g.requireTask(e.ID), require(e.State == task.Failed || e.State == task.Blocked, "the task's state"))
	case TaskChecked:
		return g.requireTask(e.ID)
	case Audited:
		return errors.Join(suites.Validate(e.Proof.Found), require(e.Verdict != ruling.Pass || e.Ruling != nil, "the ruling of a pass"))
	case GapsAccepted:
		return require(g.Audits.Last != nil && g.Audits.Last.Ruling != nil, "the audit that has the gaps")
	case Accepted:
		return require(g.Worker.Proposal != nil, "the proposal")
	case Stopped:
		return require(e.Reason.known(), "the reason of a stop")
	case Restored, Tried:
		return e.check(g)
	}
	return nil
}

func require(exists bool, what string) error {
	if !exists {
		return fmt.Errorf("%s is missing", what)
	}
	return nil
}

func (g *Goal) requireTask(id string) error {
	_, err := g.Tasks.Find(id)
	return err
}
