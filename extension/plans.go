package extension

import (
	"context"
	"slices"
	"strings"

	"pi-goal/audit"
	"pi-goal/goal"
	"pi-goal/internal/text"
	"pi-goal/view"
)

// This file keeps a goal's items in step with the plans that its objective names.

// evaluatorOf returns what is known of the model that audits under a contract.
func (p *plugin) evaluatorOf(contract goal.Contract) audit.Model {
	// The list was had a moment ago. Without it, the model's limits are unknown.
	models, _ := p.host.models(p.ctx)
	model, _ := models.find(contract.Auditor)
	return model
}

// withItemsOfNewObjective reads the plans that a reworded objective names. Those that
// the old one named too keep their items, which the worker may have changed since.
func (a amendment) withItemsOfNewObjective(ctx context.Context, files files, old goal.Contract, evaluator audit.Model) amendment {
	// Without a scan, only the files that are named with @ are read.
	now, _ := files.Scan(ctx)
	list := audit.ReadChecklist(files, a.event.Objective, now, nil)
	stillNamed := audit.NamedPaths(files, a.event.Objective, now)
	kept := slices.DeleteFunc(slices.Clone(old.Items), func(item goal.Item) bool { return !slices.Contains(stillNamed, item.File) })
	added := slices.DeleteFunc(list.Items, func(item goal.Item) bool {
		return slices.ContainsFunc(kept, func(other goal.Item) bool { return other.File == item.File })
	})
	list.Items = slices.Concat(kept, added)
	return a.withChecklist(list.FitTo(evaluator))
}

func (a amendment) withChecklist(list audit.Checklist) amendment {
	a.event.Items = list.Items
	a.warning += list.Warning
	return a
}

// A planAmendment is the edit that would make changed plans the goal's, with what has changed in them.
type planAmendment struct {
	amendment
	paths, diffs []string
}

// settlePlans asks whether a plan that has changed outside the worker's runs is the user's amendment, and records it if so.
// The orders hold a warning for the user, and a message for the worker.
func (p *plugin) settlePlans(r request) (orders, error) {
	g := p.branch.Goal.Clone()
	files := p.workspaceOf(g.Dir)
	evaluator := p.evaluatorOf(g.Contract)
	found, err := runJob(p, new(job), func(ctx context.Context) (planAmendment, error) {
		return amendment{event: goal.Edited{Contract: g.Contract}}.withChangedPlans(ctx, files, g, evaluator, g.ChangedOutsideSinceResume)
	})
	if err != nil || len(found.paths) == 0 {
		return orders{}, err
	}
	names := text.Line(strings.Join(found.paths, ", "), maxQuoted)
	if !r.CanAsk {
		return orders{Warning: names + " has changed, and there is nobody to ask whose change it is. " +
			"The work is held to the earlier plan. /goal edit --rebaseline accepts the new one.\n"}, nil
	}
	yes, err := p.ask(dialog{Title: "The plan has changed. Is this your amendment?", Text: view.PlanQuestion(found.diffs)})
	if err == nil {
		err = p.checkStillIdle()
	}
	if err != nil || !yes {
		return orders{}, err
	}
	return orders{Warning: found.warning, Message: view.PlanAmended(found.diffs)}, p.record(found.event)
}

// withChangedPlans makes the plans as they are now the goal's, if mayBeUsers holds for one that has changed.
func (a amendment) withChangedPlans(ctx context.Context, files files, g *goal.Goal, evaluator audit.Model, mayBeUsers func(path string) bool) (planAmendment, error) {
	found := planAmendment{amendment: a}
	now, err := files.Scan(ctx)
	if err != nil {
		// The user was warned of a workspace that cannot be scanned when the goal was set.
		return found, ctx.Err()
	}
	changes := audit.ChangedPlans(ctx, files, g, now)
	if !slices.ContainsFunc(changes, func(c audit.PlanChange) bool { return c.IsIgnored || mayBeUsers(c.Path) }) {
		return found, ctx.Err()
	}
	// The worker's changes are listed too, because the user agrees to the plans as a whole.
	for _, change := range changes {
		found.paths = append(found.paths, change.Path)
		found.diffs = append(found.diffs, change.Path+":\n"+change.Diff)
	}
	kept, err := files.Keep(ctx, audit.Pins(files, a.event.Contract))
	a.event.Plans = kept.ID
	found.amendment = a.withChecklist(audit.ReadChecklist(files, a.event.Objective, now, a.event.Items).FitTo(evaluator))
	return found, err
}

// withUsersPlans serves --rebaseline. It accepts the plans only if one has changed outside the worker's runs.
func (a amendment) withUsersPlans(ctx context.Context, files files, g *goal.Goal, evaluator audit.Model) (amendment, error) {
	idle, _ := trackerOf(g, files).scanIdle(ctx)
	found, err := a.withChangedPlans(ctx, files, g, evaluator, func(path string) bool {
		return g.ChangedOutsideSince(g.Checkpoints[0], path) || (g.Run == "" && slices.Contains(idle.changed, path))
	})
	return found.amendment, err
}
