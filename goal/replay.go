package goal

import (
	"errors"
	"fmt"
	"slices"
	"time"

	"pi-goal/internal/graph"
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
			g.tick(at)
		}
	default:
		g.tick(at)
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
		return errors.Join(checkCandidates(e.Found), require(e.HasMeasure() == (e.Measurement != nil), "the measure's start"))
	}
	if g == nil {
		return errors.New("there is no goal")
	}
	switch e := event.(type) {
	case Edited:
		hasStart := e.Measurement != nil || g.HasMeasure()
		return errors.Join(checkCandidates(e.Found), require(hasStart || !e.HasMeasure(), "the measure's start"))
	case TestedBefore:
		return checkCandidates(e.Found)
	case Planned:
		if faults := graph.Faults(nodes(e.over(g))); len(faults) > 0 {
			return errors.New(faults[0])
		}
		isUnnamed := func(s Spec) bool { return s.ID == "" || slices.Contains(e.Removed, s.ID) }
		return errors.Join(g.requireTasks(e.Removed...), require(!slices.ContainsFunc(e.Tasks, isUnnamed), "the ID of a task"))
	case Claimed:
		return g.requireTasks(e.ID)
	case Shelved:
		return errors.Join(g.requireTasks(e.ID), require(e.State == TaskFailed || e.State == TaskBlocked, "the task's state"))
	case Verified:
		return g.requireTasks(e.ID)
	case Audited:
		return errors.Join(checkCandidates(e.Proof.Found), require(e.Verdict != Pass || e.Ruling != nil, "the ruling of a pass"))
	case GapsAccepted:
		return require(g.Audit != nil && g.Audit.Ruling != nil, "the audit that has the gaps")
	case Accepted:
		return require(g.Proposal != nil, "the proposal")
	case Stopped:
		return require(e.Reason.known(), "the reason of a stop")
	case Restored:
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

func (g *Goal) requireTasks(ids ...string) error {
	for _, id := range ids {
		if _, err := g.Task(id); err != nil {
			return err
		}
	}
	return nil
}
