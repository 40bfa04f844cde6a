package audit

import (
	"context"
	"fmt"

	"pi-goal/audit/internal/evaluator"
	"pi-goal/goal"
)

// These types pass between the evaluator and the host. Package evaluator documents their fields.
type (
	// A Model is one that the host can ask.
	Model = evaluator.Model
	// A Request is one turn of the evaluator, in a context of its own.
	Request = evaluator.Request
	// A Message is user text, a tool's result, or an earlier reply.
	Message = evaluator.Message
	// A Reply is a model's answer.
	Reply = evaluator.Reply
	// A ToolCall is a model's call of a tool.
	ToolCall = evaluator.ToolCall
	// A PastCall is one step of the session as the host recorded it.
	PastCall = evaluator.PastCall
	// A PastMessage is one message from before the goal.
	PastMessage = evaluator.PastMessage
)

// CheckEvaluator refuses a model whose window leaves no room for a dossier and a verdict.
func CheckEvaluator(model Model) error {
	if model.Window > 0 && model.Window < evaluator.SmallestWindow {
		return goal.Refusal(fmt.Sprintf("%s has a context window of %d tokens, and an evaluator needs %d. Choose another with --auditor.",
			model.Name, model.Window, evaluator.SmallestWindow))
	}
	return nil
}

// completeWithinBudget makes one of the evaluator's requests, unless the budget is spent.
func (a *Auditor) completeWithinBudget(ctx context.Context, request Request) (Reply, error) {
	if spent := a.Goal.Exhausted(a.Now()); spent != "" {
		return Reply{}, goal.Refusal("The budget was spent (" + spent + ") before the evaluator ruled.")
	}
	reply, err := a.Host.Complete(ctx, request)
	if err != nil {
		return Reply{}, err
	}
	a.Goal.Charge(reply.Tokens, reply.Cost, a.Now())
	return reply, nil
}
