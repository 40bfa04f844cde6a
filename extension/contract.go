package extension

import (
	"strings"

	"pi-goal/audit"
	"pi-goal/extension/internal/slash"
	"pi-goal/goal"
	"pi-goal/internal/refusal"
	"pi-goal/internal/workspace"
	"pi-goal/view/screen"
)

// This file holds what setting, editing and resuming a goal have in common.

// maxQuoted bounds the message of an error that is stored, in characters.
const maxQuoted = 300

// contractFor returns base as the request changes it, once it has been checked
// against the host's models. The warning is empty, or is whole lines.
func (p *plugin) contractFor(r request, base goal.Contract) (contract goal.Contract, warning string, err error) {
	contract, err = r.ApplyTo(base)
	if err != nil {
		return contract, "", err
	}
	models, err := p.host.models(p.ctx)
	if err != nil {
		return contract, "", err
	}
	_, hasWorker := models.find("")
	if !hasWorker && r.Verb != slash.Edit {
		return contract, "", refusal.Error("Pi has no model with credentials. Use /login or /model first.")
	}
	auditorIsNew := r.Verb == slash.Set || r.Has("--auditor")
	if contract.Auditor != "" && auditorIsNew {
		contract.Auditor, err = models.resolve(contract.Auditor)
		if err != nil {
			return contract, "", err
		}
	}
	if judge, known := models.find(contract.Auditor); known && auditorIsNew {
		if err := audit.CheckEvaluator(judge); err != nil {
			return contract, "", err
		}
	}
	unpriced, err := checkPrices(r, contract, models)
	return contract, r.Warning + unpriced + uselessFlags(contract), err
}

// resumedContract is contractFor for /goal resume.
func (p *plugin) resumedContract(r request) (contract goal.Contract, warning string, err error) {
	g := p.branch.Goal
	contract, warning, err = p.contractFor(r, g.Contract)
	if err == nil && r.Has("--ignore") {
		err = audit.CheckPatterns(p.workspaceOf(g.Origin.Dir), contract)
	}
	return contract, warning, err
}

// uselessFlags warns of flags that cannot do what the user expects of them.
func uselessFlags(contract goal.Contract) string {
	var warning strings.Builder
	if contract.AuditOnly && contract.Auto {
		warning.WriteString(screen.AutoWithAuditOnly)
	}
	if contract.Retry > 0 && !contract.Auto {
		warning.WriteString(screen.RetryWithoutAuto)
	}
	return warning.String()
}

// resolve accepts a model's name in any letter case, and without its provider if that is unambiguous.
func (l modelList) resolve(typed string) (string, error) {
	var names, matches []string
	for _, model := range l.Models {
		if strings.EqualFold(model.Name, typed) {
			return model.Name, nil
		}
		names = append(names, model.Name)
		_, id, _ := strings.Cut(model.Name, "/")
		if strings.EqualFold(id, typed) {
			matches = append(matches, model.Name)
		}
	}
	if len(matches) == 1 {
		return matches[0], nil
	}
	const suggestions = 3
	nearest := strings.Join(slash.Nearest(typed, names, suggestions), ", ")
	return "", refusal.Errorf("--auditor %.100q is not one of the models that Pi has credentials for. The nearest: %s.", typed, nearest)
}

// unmatchedGlobs warns of --protect patterns that are probably mistyped.
func unmatchedGlobs(files audit.Workspace, contract goal.Contract, base workspace.Baseline) string {
	globs := audit.Unmatched(files, contract.Protect, base)
	if len(globs) == 0 {
		return ""
	}
	return screen.ProtectsNothing(globs)
}
