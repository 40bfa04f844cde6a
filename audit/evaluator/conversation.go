package evaluator

import (
	"cmp"
	"context"
	_ "embed"
	"errors"
	"fmt"

	"pi-goal/goal/ruling"
	"pi-goal/internal/text"
)

//go:embed instructions.md
var instructions string

const (
	maxToolTurns   = 20
	maxCallsInTurn = 16

	maxErrorMessage = 2000 // characters
	// maxDossier limits the cost of an audit on a model with a very large context window.
	maxDossier = 60_000 * perToken
	maxResult  = 25_000 * perToken
	// The dossier aims at the first share of the available room. It may take up to the second if the objective is long.
	dossierTargetPercent = 60
	dossierLimitPercent  = 95
)

// These say how a model's context window is divided, in tokens.
const (
	// SmallestWindow leaves room for the instructions, a short dossier and a verdict.
	SmallestWindow = 12_000
	// assumedWindow is used for a model that reports no window, such as one that routes requests to other models.
	assumedWindow = 128_000
	// hostMargin is the part of the window that Pi keeps free when it limits a reply's length.
	hostMargin = 4096
	imageSize  = 1600
	// An eighth of the window is reserved for the reply. The reply may be longer if the request leaves more room.
	replyShareOfWindow = 8
)

// roomOf returns the total size that a conversation's messages may have. See [perToken] for the unit.
func roomOf(model Model, images int) int {
	window := cmp.Or(model.Window, assumedWindow)
	room := (window-hostMargin-replyRoomOf(model)-images*imageSize)*perToken - sizeOf(instructions)
	for _, tool := range definitions() {
		room -= sizeOf(tool.Description) + sizeOf(string(tool.Parameters))
	}
	return room
}

func dossierTarget(room int) int { return min(room*dossierTargetPercent/100, maxDossier) }

// A conversation is an exchange that goes from the dossier to the verdict.
type conversation struct {
	*exchange
	question *question
	citable  []string // the IDs of the dossier's items that may be cited
	turns    int      // the number of replies in which the model called tools
}

// answer holds one conversation, and returns its valid verdict.
func (q *question) answer(ctx context.Context, provider Provider, room int) (decision *ruling.Ruling, err error) {
	dossier, citable, err := q.dossier(dossierTarget(room), room*dossierLimitPercent/100)
	if err != nil {
		return nil, err
	}
	c := &conversation{exchange: newExchange(provider, instructions, dossier, definitions(), room), question: q, citable: citable}
	c.request.Images = q.Images > 0
	err = c.run(ctx, func(reply Reply) (isDone bool, fault error) {
		decision, fault = c.respond(ctx, reply)
		return decision != nil, fault
	})
	return decision, err
}

// respond answers a reply of the model. If it returns neither a ruling nor a fault, the model has only called reading tools.
func (c *conversation) respond(ctx context.Context, reply Reply) (decision *ruling.Ruling, fault error) {
	if len(reply.Calls) > 0 {
		return c.answerCalls(ctx, reply.Calls)
	}
	decision, fault = c.readVerdict(ctx, jsonInText(reply.Text, "rulings"))
	if fault != nil {
		const maxQuoted = 200
		c.add(Message{Text: c.explain(fault)})
		return nil, fmt.Errorf("%w; it said %q", fault, text.Line(reply.Text, maxQuoted))
	}
	return decision, nil
}

// answerCalls answers each tool call of one reply.
// A wrong call of a reading tool gets an error message, but does not use up an attempt.
func (c *conversation) answerCalls(ctx context.Context, calls []ToolCall) (decision *ruling.Ruling, fault error) {
	c.turns++
	for position, call := range calls {
		if call.Name != verdictTool {
			result, err := c.callTool(ctx, call, position, len(calls))
			c.addResult(call, result, err)
			continue
		}
		next, err := c.readVerdictCall(ctx, call)
		if err != nil {
			fault = err
			c.addResult(call, "", errors.New(c.explain(err)))
			continue
		}
		decision = joined(decision, next)
		c.addResult(call, "Received.", nil)
	}
	switch {
	case decision != nil && (fault == nil || decision.Verdict() == ruling.Fail):
		return decision, nil
	case fault == nil && c.turns > maxToolTurns:
		return nil, fmt.Errorf("it gave no verdict in %d turns of looking", maxToolTurns)
	}
	return nil, fault
}

func (c *conversation) readVerdictCall(ctx context.Context, call ToolCall) (*ruling.Ruling, error) {
	if call.ArgumentsError != "" {
		return nil, errors.New(call.ArgumentsError)
	}
	return c.readVerdict(ctx, call.Arguments)
}

// joined adds the second verdict of a reply to the first, which may be nil. The summary is that of the less favourable one.
func joined(first, second *ruling.Ruling) *ruling.Ruling {
	if first == nil {
		return second
	}
	if first.Verdict() == ruling.Pass || second.Verdict() == ruling.Fail {
		first.Summary = second.Summary
	}
	addRuling(first, second)
	return first
}

// callTool answers a call of a reading tool. position is its index in the reply, and calls is the number of calls in that reply.
func (c *conversation) callTool(ctx context.Context, call ToolCall, position, calls int) (string, error) {
	tool, err := findTool(call.Name)
	switch {
	case c.turns > maxToolTurns:
		return "", errors.New("no more looking is allowed: call verdict now, with unknown where you cannot tell")
	case position >= maxCallsInTurn:
		return "", fmt.Errorf("at most %d calls are answered in one turn", maxCallsInTurn)
	case err != nil:
		return "", err
	case call.ArgumentsError != "":
		return "", errors.New(call.ArgumentsError)
	}
	return tool.call(ctx, &c.question.Input, call.Arguments, c.roomForResult(calls))
}

// roomForResult lets the results of one turn take half of what the dossier leaves.
func (c *conversation) roomForResult(calls int) int {
	free := c.room - sizeOf(c.opening)
	return min(free/2/min(calls, maxCallsInTurn), maxResult)
}
