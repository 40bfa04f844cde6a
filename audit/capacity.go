package audit

import (
	"fmt"

	"pi-goal/audit/evaluator"
	"pi-goal/internal/refusal"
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
