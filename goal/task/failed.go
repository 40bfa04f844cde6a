package task

import "slices"

// This file remembers the contracts that have failed, so that the evaluator is told if the worker drops one instead of meeting it.

// RememberFailure records that a contract has failed. The check that the worker offers for the whole goal is a spec without an ID.
func (g *Graph) RememberFailure(spec Spec) {
	if !spec.Optional && !slices.ContainsFunc(g.failed, spec.HasSameContract) {
		g.failed = append(g.failed, spec)
	}
}

// ForgetFailure records that a contract has passed.
func (g *Graph) ForgetFailure(spec Spec) {
	g.failed = slices.DeleteFunc(g.failed, spec.HasSameContract)
}

// A Dropped is a contract that failed, and that the worker then took out of the plan.
type Dropped struct {
	Was Spec  // without an ID, it is the check that the worker offered
	Now *Spec // nil if the task was removed
}

// Dropped lists the failed contracts that nothing requires any more. isRunByAudit says whether the audit runs a check whatever the tasks are.
func (g *Graph) Dropped(isRunByAudit func(check string) bool) []Dropped {
	var all []Dropped
	for _, was := range g.failed {
		if (was.Review == "" && isRunByAudit(was.Check)) || g.requires(was) {
			continue
		}
		dropped := Dropped{Was: was}
		if now, exists := g.Lookup(was.ID); exists {
			dropped.Now = &now.Spec
		}
		all = append(all, dropped)
	}
	return all
}

// requires reports whether a required task has all of a contract, under whatever ID.
func (g *Graph) requires(spec Spec) bool {
	return slices.ContainsFunc(g.tasks, func(t Task) bool {
		keepsCheck := spec.Check == "" || t.Check == spec.Check
		keepsReview := spec.Review == "" || t.Review == spec.Review
		return !t.Optional && keepsCheck && keepsReview
	})
}
