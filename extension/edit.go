package extension

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"pi-goal/audit"
	"pi-goal/extension/internal/slash"
	"pi-goal/goal"
	"pi-goal/goal/timeline"
	"pi-goal/internal/hashes"
	"pi-goal/internal/refusal"
	"pi-goal/view/screen"
	"pi-goal/view/worker"
)

// An amendment is the event that edits a goal, with what the user should know of it.
type amendment struct {
	event   goal.Edited
	warning string
	// planChanges says how the plans that the edit accepts have changed. It is empty if it accepts none.
	planChanges string
}

// edit serves /goal edit.
func (p *plugin) edit(r request) (orders, error) {
	g := p.branch.Goal
	contract, warning, err := p.contractFor(r, g.Contract)
	if err != nil {
		return fail(err)
	}
	files := p.workspaceOf(g.Origin.Dir)
	if err := audit.CheckPatterns(files, contract); err != nil {
		return fail(err)
	}
	if r.HasNoFlags() {
		return p.reword(r, contract)
	}
	return p.changeContract(r, contract, warning)
}

func (p *plugin) changeContract(r request, contract goal.Contract, warning string) (orders, error) {
	edit, err := p.prepareEdit(r, contract, warning)
	if err != nil {
		return fail(err)
	}
	if edit, err = p.withNewMeasure(r, edit); err != nil {
		return fail(err)
	}
	return p.amend(edit)
}

// prepareEdit returns the event for a request's flags, once the files that they concern have been read.
func (p *plugin) prepareEdit(r request, contract goal.Contract, warning string) (amendment, error) {
	edit := amendment{event: goal.Edited{Contract: contract, AcceptRed: r.Has("--accept-red")}, warning: warning}
	if err := p.branch.Goal.MayAcceptRed(); err != nil && edit.event.AcceptRed {
		return edit, err
	}
	findsSuites := slices.ContainsFunc([]string{"--suite", "--since", "--check"}, r.Has) && contract.FindsSuites()
	isReworded := contract.Objective != p.branch.Goal.Objective
	if !findsSuites && !isReworded && !slices.ContainsFunc([]string{"--since", "--rebaseline", "--protect", "--accept-plan"}, r.Has) {
		return edit, nil
	}
	g := p.branch.Goal.Clone()
	files := p.workspaceOf(g.Origin.Dir)
	return whileUnchanged(p, func(ctx context.Context) (amendment, error) {
		edit, err := edit.withItems(ctx, r, files, g)
		if err != nil {
			return edit, err
		}
		baseline := g.Origin.Baseline
		if r.Has("--since") {
			if baseline, err = baselineSince(ctx, files, goal.Volatility{Contract: contract, Logs: g.Origin.Logs}); err != nil {
				return edit, err
			}
			edit.event.Baseline = &baseline
		}
		if findsSuites {
			// Without the baseline nothing is found, which the card then says.
			base, _ := files.Load(ctx, baseline.Kept)
			edit.event.Found = audit.FindSuites(ctx, files, base, contract.Checks)
		}
		switch {
		case r.Has("--rebaseline"):
			return edit.withNewBaseline(ctx, files)
		case r.Has("--protect"):
			return edit.withNewPins(ctx, files, g.Amendments.Guard)
		}
		return edit, nil
	})
}

// baselineSince keeps the commit that --since names as a baseline.
func baselineSince(ctx context.Context, files files, terms goal.Volatility) (timeline.Files, error) {
	if terms.Since == "" {
		return timeline.Files{}, refusal.Error("With /goal edit, --since needs a commit or a branch from which the goal is to count.")
	}
	commit, err := files.StartOf(ctx, terms.Since)
	if err != nil {
		return timeline.Files{}, refusal.Error("--since cannot be used: " + err.Error() + ".")
	}
	base, err := files.KeepCommit(ctx, commit, audit.Pins(files, terms.Contract))
	return filesOf(base, commit, audit.Volatile(files, terms)), err
}

// withNewBaseline accepts the protected files as they are now.
func (a amendment) withNewBaseline(ctx context.Context, files audit.Workspace) (amendment, error) {
	base, err := files.Keep(ctx, audit.Pins(files, a.event.Contract))
	a.event.Rebaseline = base.ID
	a.warning += unmatchedGlobs(files, a.event.Contract, base)
	return a, err
}

// withNewPins adds the ignored files that are now protected to guard, which is the baseline for protected files.
func (a amendment) withNewPins(ctx context.Context, files audit.Workspace, guard hashes.Kept) (amendment, error) {
	base, err := files.Load(ctx, guard)
	if err != nil {
		// The edit stands. A lost baseline fails the audit, which then says what to do.
		return a, nil
	}
	base, err = files.Pin(ctx, base, audit.Pins(files, a.event.Contract))
	a.event.Guard = base.ID
	a.warning += unmatchedGlobs(files, a.event.Contract, base)
	return a, err
}

// reword opens the objective in the host's editor.
func (p *plugin) reword(r request, contract goal.Contract) (orders, error) {
	if !r.CanAsk {
		return fail(refusal.Error("There is no editor here. Give /goal edit a flag, such as --objective TEXT."))
	}
	question := dialog{Title: screen.ObjectiveTitle, Text: contract.Objective}
	edited, err := whileUnchanged(p, func(ctx context.Context) (*string, error) { return p.host.edit(ctx, question) })
	if edited == nil || strings.TrimSpace(*edited) == contract.Objective {
		return orders{Text: screen.Unchanged}, err
	}
	var o orders
	if err == nil {
		o, err = p.changeObjective(r, contract, strings.TrimSpace(*edited))
	}
	if err != nil {
		// What the user typed must not be lost.
		o.Editor = "/goal edit --objective " + *edited
	}
	return o, err
}

func (p *plugin) changeObjective(r request, contract goal.Contract, objective string) (orders, error) {
	warning, err := slash.CheckRewording(contract.Objective, objective)
	if err != nil {
		return fail(err)
	}
	contract.Objective = objective
	return p.changeContract(r, contract, warning)
}

// amend records an edit. It drops any audit under way, and ends a wait that the new contract does not allow.
func (p *plugin) amend(edit amendment) (orders, error) {
	if p.isRestoring() {
		return fail(errRestoring)
	}
	contract := edit.event.Contract
	before := p.branch.Goal.Contract
	if !p.branch.Goal.Unfinished() && !edit.event.ChangesWhatIsAsked(before) {
		return fail(refusal.Error("The goal is complete, and that changes nothing that it asks for. Those flags can go with /goal resume --hint TEXT."))
	}
	if err := p.recordEdit(edit.event); err != nil {
		return orders{}, err
	}
	if p.run != nil {
		p.run.Edited(contract)
	}
	o := orders{Warning: edit.warning + p.warningOfEdit(before, edit.event), Text: edit.planChanges}
	if !contract.AsksTheSame(before) || edit.event.Measurement != nil {
		o.Message = worker.Amended(p.branch.Goal)
		p.branch.seqAfterTerms = p.branch.NextSeq()
	}
	o.Message = strings.TrimSpace(o.Message + "\n" + worker.ChangedBefore(edit.event) + "\n" + worker.PlanAmended(edit.planChanges))
	if !p.isWaiting() {
		p.dropJob("the user changed the goal")
		return o, nil
	}
	if contract.Auto && contract.Retry > 0 {
		return o, nil
	}
	o.Abort = true
	p.run.GiveUpRetry(p.job.retry.providerError)
	_, err := p.closeRound(hashes.FileState{})
	return o, err
}

// recordEdit stores an edit. If that changes what a verified goal asks for, it first opens the goal again.
func (p *plugin) recordEdit(edit goal.Edited) error {
	if g := p.branch.Goal; !g.Unfinished() && edit.ChangesWhatIsAsked(g.Contract) {
		if err := p.reopenBefore(edit, goal.WhyAmended); err != nil {
			return err
		}
	}
	return p.record(edit)
}

// reopenBefore opens a verified goal again, unless the edit that is to follow would be refused.
func (p *plugin) reopenBefore(edit goal.Edited, why goal.StopKind) error {
	reopened := goal.Outdated{Why: why}
	open, err := goal.Apply(p.branch.Goal.Clone(), reopened, p.now())
	if err := cmp.Or(err, p.checkStillIdle(), goal.Check(open, edit)); err != nil {
		return err
	}
	return p.record(reopened)
}
