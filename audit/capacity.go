package audit

import (
	"fmt"

	"pi-goal/audit/evaluator"
	"pi-goal/internal/refusal"
	"pi-goal/internal/text"
)

// This file checks that the evaluator's model is large enough for a goal.

// CheckEvaluator refuses a model whose window leaves no room for a dossier and a verdict.
func CheckEvaluator(model evaluator.Model) error {
	if model.Window > 0 && model.Window < evaluator.SmallestWindow {
		return refusal.Error(fmt.Sprintf("%s has a context window of %d tokens, and an evaluator needs %d. Choose another with --auditor.",
			model.Name, model.Window, evaluator.SmallestWindow))
	}
	return nil
}

// FitTo returns c unchanged if the evaluator's model can rule on all of its items.
// Otherwise it drops the items and adds a warning.
func (c Checklist) FitTo(model evaluator.Model) Checklist {
	const advice = "So the plan is one requirement. To have each item ruled on, move a part of it to a file of its own, and name that.\n"
	switch {
	case len(c.Items) > maxItems:
		return Checklist{Warning: c.Warning + fmt.Sprintf("The plan has %d open items, and the limit is %d. %s", len(c.Items), maxItems, advice)}
	case len(c.Items) > 0 && !evaluator.CanRuleOn(model, c.Items):
		return Checklist{Warning: c.Warning + fmt.Sprintf("The plan has %s, which is more than the window and the reply of %s can hold. %s",
			text.Count(len(c.Items), "open item"), model.Name, advice)}
	}
	return c
}
