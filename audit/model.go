package audit

import (
	"context"
	"fmt"

	"pi-goal/audit/evaluator"
	"pi-goal/goal"
	"pi-goal/internal/refusal"
	"pi-goal/internal/secret"
)

// CheckEvaluator refuses a model whose window leaves no room for a dossier and a verdict.
func CheckEvaluator(model evaluator.Model) error {
	if model.Window > 0 && model.Window < evaluator.SmallestWindow {
		return refusal.Error(fmt.Sprintf("%s has a context window of %d tokens, and an evaluator needs %d. Choose another with --auditor.",
			model.Name, model.Window, evaluator.SmallestWindow))
	}
	return nil
}

// completeWithinBudget makes one of the evaluator's requests, unless the budget is spent.
func (a *Auditor) completeWithinBudget(ctx context.Context, request evaluator.Request) (evaluator.Reply, error) {
	if a.Goal.BudgetUse(a.Now()).IsSpent() {
		return evaluator.Reply{}, goal.ErrBudgetSpent
	}
	// The input is already masked. Mask again for text that the evaluator's tools have added, such as file names.
	request.Messages = secret.Masked(a.Masker, request.Messages)
	reply, err := a.Host.Complete(ctx, request)
	if err != nil {
		return evaluator.Reply{}, err
	}
	a.Goal.Charge(reply.Tokens, reply.Cost, a.Now())
	return reply, nil
}
