package extension

import (
	"context"
	"slices"

	"pi-goal/audit"
	"pi-goal/goal"
	"pi-goal/internal/checklist"
	"pi-goal/internal/refusal"
	"pi-goal/internal/workspace"
	"pi-goal/view"
	"pi-goal/view/screen"
	"pi-goal/view/worker"
)

// This file keeps a goal's items in step with the plans that its objective names.

func (a amendment) withChecklist(list audit.Checklist) amendment {
	a.event.Items = list.Items
	a.warning += list.Warning
	return a
}

// withPlans makes changed plans the goal's. It keeps the files, so call it before the user is shown the changes.
func (a amendment) withPlans(ctx context.Context, files files, changed audit.ChangedPlans) (amendment, error) {
	kept, err := files.Keep(ctx, audit.Pins(files, a.event.Contract))
	old := a.event.Items
	a = a.withChecklist(changed.Checklist)
	a.event.Plans = kept.ID
	a.planChanges = view.PlanChanges(old, a.event.Items, changed.Changes)
	return a, err
}

// withItems reads the plans again, if the request rewords the objective of g or accepts changes to them.
func (a amendment) withItems(ctx context.Context, r request, files files, g *goal.Goal) (amendment, error) {
	isReworded := a.event.Objective != g.Objective
	switch {
	case isReworded && r.Has("--accept-plan"):
		return a, refusal.Error("Give --accept-plan and --objective in two commands, so that each shows what it changes.")
	case isReworded:
		return a.withChecklist(audit.ChecklistAfterRewording(ctx, files, g, a.event.Objective)), nil
	case r.Has("--accept-plan"):
		return a.withAcceptedPlans(ctx, files, g)
	}
	return a, nil
}

// withAcceptedPlans serves --accept-plan.
func (a amendment) withAcceptedPlans(ctx context.Context, files files, g *goal.Goal) (amendment, error) {
	idle, _ := trackerOf(g, files).scanIdle(ctx)
	changed := audit.CompareWithAgreedPlans(ctx, files, g, func(path string) bool {
		return g.Timeline.ChangedOutsideSinceStart(path) || (g.Run == "" && slices.Contains(workspace.Paths(idle.changed), path))
	})
	if len(changed.Changes) == 0 {
		return a, refusal.Error("--accept-plan accepts changes to a plan that the objective names, and there are none.")
	}
	return a.withPlans(ctx, files, changed)
}

// settlePlans asks whether a plan that has changed outside the worker's runs is the user's amendment, and records it if so.
// The orders hold a warning for the user, and a message for the worker.
func (p *plugin) settlePlans(r request) (orders, error) {
	g := p.branch.Goal.Clone()
	files := p.workspaceOf(g.Origin.Dir)
	edit, err := runJob(p, new(job), func(ctx context.Context) (amendment, error) {
		changed := audit.CompareWithAgreedPlans(ctx, files, g, func(path string) bool { return g.Timeline.ChangedOutsideSinceStart(path) })
		mayBeUsers := func(c checklist.Change) bool { return c.IsIgnored || g.Timeline.ChangedOutsideSinceResume(c.Path) }
		if !slices.ContainsFunc(changed.Changes, mayBeUsers) {
			return amendment{}, ctx.Err()
		}
		// The worker's changes are shown too, because the user agrees to the plans as a whole.
		return amendment{event: goal.Edited{Contract: g.Contract}}.withPlans(ctx, files, changed)
	})
	if err != nil || edit.planChanges == "" {
		return orders{}, err
	}
	if !r.CanAsk {
		return orders{Warning: screen.PlanChangedUnasked(edit.planChanges)}, nil
	}
	yes, err := p.ask(dialog{Title: screen.PlanChangedTitle, Text: screen.PlanChangedQuestion(edit.planChanges)})
	if err == nil {
		err = p.checkStillIdle()
	}
	if err != nil || !yes {
		return orders{}, err
	}
	return orders{Warning: edit.warning, Message: worker.PlanAmended(edit.planChanges)}, p.recordEdit(edit.event)
}
