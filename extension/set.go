package extension

import (
	"context"
	"path/filepath"
	"strings"

	"pi-goal/audit"
	"pi-goal/extension/internal/slash"
	"pi-goal/goal"
	"pi-goal/internal/refusal"
	"pi-goal/internal/secret"
	"pi-goal/session"
	"pi-goal/view/screen"
	"pi-goal/view/worker"
)

const errNobodyToAsk = refusal.Error("This session has an unfinished goal, and there is nobody to ask about " +
	"replacing it. Use /goal resume, or /goal clear first.")

const errNoBash = refusal.Error("pi-goal runs tests through Pi's bash tool, and this Pi has powershell in its place. " +
	"Add bash to defaultTools in Pi's settings, or give a --check of your own.")

// set serves /goal <objective>.
func (p *plugin) set(r request) (orders, error) {
	defaults, err := slash.Defaults(r.Settings)
	if err != nil {
		return fail(err)
	}
	if r.Command, err = p.withObjectiveOfCommits(r, defaults); err != nil {
		return fail(err)
	}
	contract, warning, err := p.contractFor(r, defaults)
	if err != nil {
		return fail(err)
	}
	unloaded, err := r.CheckLoaded(readSettingsFiles(r), r.Settings, contract)
	if err != nil {
		return fail(err)
	}
	warning += unloaded
	if r.NoBash && len(contract.Checks) == 0 {
		return fail(errNoBash)
	}
	if r.NoBash {
		warning += screen.NoBash
	}
	if err := audit.CheckPatterns(p.workspaceOf(r.Dir), contract); err != nil {
		return fail(err)
	}
	if p.branch.Goal.Unfinished() {
		if err := p.confirmReplacing(r, contract); err != nil {
			return fail(err)
		}
	}
	return p.beginGoal(r, contract, warning)
}

// confirmReplacing refuses a new goal unless the user agrees to give up the unfinished one.
func (p *plugin) confirmReplacing(r request, contract goal.Contract) error {
	if !r.CanAsk {
		return errNobodyToAsk
	}
	yes, err := p.ask(dialog{Title: screen.ReplaceTitle, Text: screen.Replacement(p.branch.Goal, contract)})
	switch {
	case err != nil:
		return err
	case !yes:
		return refusal.Error("The unfinished goal was kept.")
	}
	return p.checkStillIdle()
}

// ask puts a yes-or-no question to the user.
func (p *plugin) ask(question dialog) (bool, error) {
	question = secret.Masked(p.masker(), question)
	return whileUnchanged(p, func(ctx context.Context) (bool, error) { return p.host.confirm(ctx, question) })
}

// beginGoal takes the baseline and launches a new goal's first run.
func (p *plugin) beginGoal(r request, contract goal.Contract, warning string) (orders, error) {
	files := p.workspaceOf(r.Dir)
	if r.ShellReplaced {
		warning += screen.BashReplaced
	}
	j := &job{shown: screen.Work{Stage: screen.Starting, Doing: screen.KeepingFiles}}
	inherited, hadGoal := p.branch.Leftovers()
	sessionFile := p.branch.opened.File
	next, err := runJob(p, j, func(ctx context.Context) (newGoal, error) {
		if !hadGoal {
			inherited = session.Leftovers(r.Dir, sessionFile)
		}
		return prepareGoal(ctx, files, goal.Set{Contract: contract, Dir: r.Dir, Inherited: inherited})
	})
	if err != nil {
		return fail(err)
	}
	if contract.HasMeasure() {
		if next.event.Measurement, err = p.measureStart(r.facts, contract, r.Dir, next.event.Secrets, next.event.Logs); err != nil {
			return fail(err)
		}
	}
	g, err := goal.Apply(nil, next.event, p.now())
	if err != nil {
		return fail(err)
	}
	o := p.launch(next.event, contract.Objective, worker.Opening(g))
	o.Launch.Images = next.images
	o.Warning = warning + next.warning + screen.MeasureWarning(g) + p.cannotSee(contract, next.images)
	return o, nil
}

// cannotSee warns of each model that will not be shown the images which the objective names.
func (p *plugin) cannotSee(contract goal.Contract, images []string) string {
	if len(images) == 0 {
		return ""
	}
	// The host listed its models a moment ago, so an error is unlikely. It would only leave out a warning.
	models, _ := p.host.models(p.ctx)
	var warning strings.Builder
	for _, model := range models.usedUnder(contract) {
		if !model.Images {
			warning.WriteString(screen.CannotSeeImage(model.Name, filepath.Base(images[0])))
		}
	}
	return warning.String()
}
