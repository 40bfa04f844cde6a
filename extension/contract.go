package extension

import (
	"context"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"pi-goal/audit"
	"pi-goal/extension/internal/slash"
	"pi-goal/goal"
	"pi-goal/internal/text"
	"pi-goal/internal/workspace"
	"pi-goal/view"
)

const errMovedOn = goal.Refusal("The session moved on meanwhile, so nothing changed.")

// amend returns base as the request changes it, held against what the host has, with any warning.
func (p *plugin) amend(r request, base goal.Contract) (contract goal.Contract, warning string, err error) {
	if contract, err = r.Over(base); err != nil {
		return contract, "", err
	}
	models, err := p.host.models(p.ctx)
	if err != nil {
		return contract, "", err
	}
	if _, ok := models.find(""); !ok && r.Verb != slash.Edit {
		return contract, "", goal.Refusal("Pi has no model with credentials. Use /login or /model first.")
	}
	if contract.Auditor != "" && (r.Verb == slash.Set || r.Has("--auditor")) {
		if contract.Auditor, err = models.resolve(contract.Auditor); err != nil {
			return contract, "", err
		}
	}
	for _, name := range slices.Compact([]string{"", contract.Auditor}) {
		if model, ok := models.find(name); ok && !model.Priced && contract.Budget.Cost > 0 {
			warning += fmt.Sprintf("Pi knows no price for %s, so --cost does not count it. --tokens does.\n", model.Name)
		}
	}
	if contract.Retry > 0 && !contract.Auto {
		warning += "--retry has no effect without --auto.\n"
	}
	return contract, warning, nil
}

// resolve accepts a model's name in any letter case, and without its provider if that is unambiguous.
func (l modelList) resolve(typed string) (string, error) {
	var names, matches []string
	for _, model := range l.Models {
		if names = append(names, model.Name); strings.EqualFold(model.Name, typed) {
			return model.Name, nil
		}
		if _, id, _ := strings.Cut(model.Name, "/"); strings.EqualFold(id, typed) {
			matches = append(matches, model.Name)
		}
	}
	if len(matches) == 1 {
		return matches[0], nil
	}
	return "", goal.Refusal(fmt.Sprintf("--auditor %.100q is not one of the models that Pi has credentials for. The nearest: %s.",
		typed, strings.Join(slash.Nearest(typed, names, 3), ", ")))
}

// whileUnchanged runs slow work that is not the job, such as a dialog, and
// fails it if the branch, the goal or its contract has changed by its end.
func whileUnchanged[R any](p *plugin, work func(context.Context) (R, error), then func(R, error)) {
	branch, g := p.opened.Branch, p.branch.Goal
	var contract goal.Contract
	if g != nil {
		contract = g.Contract
	}
	beside(p.ctx, p, work, func(result R, err error) {
		if branch != p.opened.Branch || g != p.branch.Goal || g != nil && !reflect.DeepEqual(contract, g.Contract) {
			err = errMovedOn
		}
		then(result, err)
	})
}

func (p *plugin) set(r request) {
	contract, err := slash.Defaults(r.Settings)
	var warning string
	if err == nil {
		contract, warning, err = p.amend(r, contract)
	}
	if err == nil {
		err = audit.CheckGlobs(p.workspaceOf(r.Dir), contract.Protect)
	}
	old := p.branch.Goal
	switch {
	case err != nil:
		r.refuse(err)
	case !old.Unfinished():
		p.begin(r, contract, warning)
	case !r.CanAsk:
		r.refuse(goal.Refusal("This session has an unfinished goal, and there is nobody to ask about replacing it. Use /goal resume, or /goal clear first."))
	default:
		question := dialog{"Replace the unfinished goal?", view.Replacement(old, contract)}
		whileUnchanged(p, func(ctx context.Context) (bool, error) { return p.host.confirm(ctx, question) }, func(yes bool, err error) {
			switch {
			case err != nil:
				r.refuse(err)
			case !yes:
				r.refuse(goal.Refusal("The unfinished goal was kept."))
			case p.run != nil:
				r.refuse(errBusy)
			default:
				p.begin(r, contract, warning)
			}
		})
	}
}

// begin takes the baseline and launches a new goal's first run.
func (p *plugin) begin(r request, contract goal.Contract, warning string) {
	files := p.workspaceOf(r.Dir)
	if r.ShellReplaced {
		warning += "Another extension has replaced bash. Checks go through it, but files on another machine are not seen by the audit.\n"
	}
	if outside := audit.Outside(files, contract.Objective); len(outside) > 0 {
		warning += "The evaluator cannot read " + text.Line(strings.Join(outside, ", "), 300) + ", which is outside the workspace. Copy it in, or quote it.\n"
	}
	event := goal.Set{Contract: contract, Dir: r.Dir}
	startJob(p, view.Live{Doing: "taking the baseline"}, func(ctx context.Context) (string, error) {
		base, err := files.Keep(ctx, audit.Pins(files, contract))
		if err == nil {
			event.Baseline = goal.Baseline{ID: base.ID, Sight: goal.Sight{Fingerprint: base.Fingerprint, Commit: files.Commit(ctx)}}
			return unmatched(files, contract, base), nil
		}
		if len(contract.Protect) > 0 {
			return "", goal.Refusal("--protect needs a baseline, and none can be taken: " + err.Error() + ".")
		}
		event.Baseline.Problem = text.Line(err.Error(), 300)
		return "No baseline can be taken: " + event.Baseline.Problem + ". The evaluator will get no diff, and edited tests will not be noticed.\n", nil
	}, func(more string, err error) {
		if err != nil {
			r.refuse(err)
			return
		}
		o := p.launch(event, contract.Objective, view.Brief(contract))
		o.Warning = warning + more
		r.answer(o, nil)
	})
}

func unmatched(files audit.Workspace, contract goal.Contract, base workspace.Baseline) string {
	if globs := audit.Unmatched(files, contract.Protect, base); len(globs) > 0 {
		return fmt.Sprintf("--protect matches no file yet: %s. A glob such as *.snap covers one folder; **/*.snap covers all.\n", text.Line(strings.Join(globs, ", "), 300))
	}
	return ""
}

func (p *plugin) edit(r request) {
	g := p.branch.Goal
	contract, warning, err := p.amend(r, g.Contract)
	files, guard := p.workspaceOf(g.Dir), g.Guard
	if err == nil {
		err = audit.CheckGlobs(files, contract.Protect)
	}
	switch {
	case err != nil:
		r.refuse(err)
	case r.Bare() && !r.CanAsk:
		r.refuse(goal.Refusal("There is no editor here. Give /goal edit a flag, such as --objective TEXT."))
	case r.Bare():
		p.reword(r, contract)
	case r.Has("--rebaseline"):
		whileUnchanged(p, func(ctx context.Context) (workspace.Baseline, error) {
			return files.Keep(ctx, audit.Pins(files, contract))
		},
			func(base workspace.Baseline, err error) {
				r.answer(p.change(goal.Edited{Contract: contract, Rebaseline: base.ID}, warning+unmatched(files, contract, base), err))
			})
	case r.Has("--protect"):
		whileUnchanged(p, func(ctx context.Context) (workspace.Baseline, error) {
			base, err := files.Load(ctx, guard)
			if err != nil {
				return workspace.Baseline{}, nil // A lost baseline fails the audit, which says what to do.
			}
			return files.Pin(ctx, base, audit.Pins(files, contract))
		}, func(base workspace.Baseline, err error) {
			r.answer(p.change(goal.Edited{Contract: contract, Guard: base.ID}, warning+unmatched(files, contract, base), err))
		})
	default:
		r.answer(p.change(goal.Edited{Contract: contract}, warning, nil))
	}
}

// reword opens the objective in the host's editor.
func (p *plugin) reword(r request, contract goal.Contract) {
	question := dialog{"The goal's objective", contract.Objective}
	whileUnchanged(p, func(ctx context.Context) (*string, error) { return p.host.edit(ctx, question) }, func(edited *string, err error) {
		if edited == nil || strings.TrimSpace(*edited) == contract.Objective {
			r.answer(orders{Text: "The goal is unchanged."}, err)
			return
		}
		contract.Objective = strings.TrimSpace(*edited)
		o, err := p.change(goal.Edited{Contract: contract}, "", err)
		if err != nil {
			o.Editor = "/goal edit --objective " + *edited
		}
		r.answer(o, err)
	})
}

// change records an edit, unless getting it ready failed, and voids any audit under way.
func (p *plugin) change(event goal.Edited, warning string, failed error) (orders, error) {
	if failed != nil {
		return orders{}, failed
	}
	before := view.Amendment(p.branch.Goal.Contract)
	if err := p.record(event); err != nil {
		return orders{}, err
	}
	if p.run != nil && !event.Auto {
		p.run.Armed = false
	}
	o := orders{Warning: warning}
	switch {
	case p.job == nil:
	case p.job.shown.Waiting == "":
		p.dropJob("the user changed the goal")
	case !event.Auto || event.Retry == 0:
		o.Abort, p.run.halted, p.run.ProviderError = true, true, p.job.shown.Waiting
		if _, err := p.conclude(); err != nil {
			return o, err
		}
	}
	if after := view.Amendment(event.Contract); after != before {
		o.Message = after
	}
	return o, nil
}
