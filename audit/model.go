package audit

import (
	"context"
	"encoding/json"
	"fmt"

	"pi-goal/audit/internal/evaluator"
	"pi-goal/goal"
	"pi-goal/internal/schema"
)

// This file holds what passes between the evaluator and the host, and converts it at the boundary.
// Package evaluator documents the fields.

type (
	// A Model is one that the host can ask.
	Model evaluator.Model
	// A ToolCall is a model's call of a tool.
	ToolCall evaluator.ToolCall
	// A PastCall is one step of the session as the host recorded it.
	PastCall evaluator.PastCall
	// A PastMessage is one message from before the goal.
	PastMessage = evaluator.PastMessage
)

// A Request is one turn of the evaluator, in a context of its own.
type Request struct {
	Model     string        `json:"model"`
	System    string        `json:"system"`
	Messages  []Message     `json:"messages"`
	Tools     []schema.Tool `json:"tools"`
	MaxOutput int           `json:"maxOutput"`
	Session   string        `json:"session,omitempty"`
	Images    bool          `json:"images,omitempty"`
}

// A Message is user text, a tool's result (with Call), or an earlier reply (with Raw).
type Message struct {
	Text    string          `json:"text,omitempty"`
	Call    *ToolCall       `json:"call,omitempty"`
	IsError bool            `json:"isError,omitempty"`
	Raw     json.RawMessage `json:"raw,omitempty"`
}

// A Reply is a model's answer.
type Reply struct {
	Text    string            `json:"text"`
	Calls   []ToolCall        `json:"calls"`
	Error   string            `json:"error,omitempty"`
	Raw     json.RawMessage   `json:"raw"`
	Failure evaluator.Failure `json:"failure,omitempty"`
	// Tokens and Cost are what the host recorded for this reply.
	Tokens int64   `json:"tokens"`
	Cost   float64 `json:"cost"`
}

// CheckEvaluator refuses a model whose window leaves no room for a dossier and a verdict.
func CheckEvaluator(model Model) error {
	if model.Window > 0 && model.Window < evaluator.SmallestWindow {
		return goal.Refusal(fmt.Sprintf("%s has a context window of %d tokens, and an evaluator needs %d. Choose another with --auditor.",
			model.Name, model.Window, evaluator.SmallestWindow))
	}
	return nil
}

// completeWithinBudget makes one of the evaluator's requests, unless the budget is spent.
func (a *Auditor) completeWithinBudget(ctx context.Context, turn evaluator.Request) (evaluator.Reply, error) {
	if spent := a.Goal.Exhausted(a.Now()); spent != "" {
		return evaluator.Reply{}, goal.Refusal("The budget was spent (" + spent + ") before the evaluator ruled.")
	}
	reply, err := a.Host.Complete(ctx, requestOf(turn))
	if err != nil {
		return evaluator.Reply{}, err
	}
	a.Goal.Charge(reply.Tokens, reply.Cost, a.Now())
	answer := evaluator.Reply{Text: reply.Text, Error: reply.Error, Raw: reply.Raw, Failure: reply.Failure}
	for _, call := range reply.Calls {
		answer.Calls = append(answer.Calls, evaluator.ToolCall(call))
	}
	return answer, nil
}

func requestOf(turn evaluator.Request) Request {
	request := Request{
		Model:     turn.Model,
		System:    turn.System,
		Tools:     turn.Tools,
		MaxOutput: turn.MaxOutput,
		Session:   turn.Session,
		Images:    turn.Images,
	}
	for _, m := range turn.Messages {
		request.Messages = append(request.Messages, Message{Text: m.Text, Call: (*ToolCall)(m.Call), IsError: m.IsError, Raw: m.Raw})
	}
	return request
}

func (a *Auditor) readHistory(ctx context.Context, from, count int) ([]evaluator.PastCall, error) {
	calls, err := a.Host.Calls(ctx, from, count)
	var steps []evaluator.PastCall
	for _, call := range calls {
		steps = append(steps, evaluator.PastCall(call))
	}
	return steps, err
}
