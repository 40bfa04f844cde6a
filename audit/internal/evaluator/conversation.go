package evaluator

import (
	"context"
	_ "embed"
	"errors"
	"fmt"
	"time"

	"pi-goal/goal"
	"pi-goal/internal/text"
)

//go:embed instructions.md
var instructions string

const (
	maxAttempts     = 3
	maxToolTurns    = 20
	maxCallsInTurn  = 16
	maxReplyTokens  = 16_384
	maxErrorMessage = 2000 // characters
	// maxDossier bounds an audit's price on a model with a vast window.
	maxDossier = 60_000 * perToken
	maxResult  = 6_000 * perToken
	// The dossier's shares of the room: what it aims at, and what it may take if the objective is long.
	dossierTargetPercent = 60
	dossierLimitPercent  = 95
)

// A conversation is one exchange with the model, from the dossier to the verdict.
type conversation struct {
	provider Provider
	input    *Input
	request  Request
	room     int      // the size that the messages may have
	citable  []string // the dossier's IDs
	turns    int      // in which the model called tools
}

func newConversation(provider Provider, in *Input) (*conversation, error) {
	model := provider.Model
	const replyShareOfWindow = 8
	c := &conversation{provider: provider, input: in}
	c.request = Request{
		Model:     model.Name,
		System:    instructions,
		Tools:     definitions(),
		MaxOutput: min(model.MaxOutput, model.Window/replyShareOfWindow, maxReplyTokens),
	}
	c.room = (model.Window-c.request.MaxOutput)*perToken - sizeOf(instructions)
	for _, tool := range c.request.Tools {
		c.room -= sizeOf(tool.Description) + sizeOf(string(tool.Parameters))
	}
	target := min(c.room*dossierTargetPercent/100, maxDossier)
	dossier, citable, err := in.dossier(target, c.room*dossierLimitPercent/100)
	if err != nil {
		return nil, err
	}
	c.request.Messages = []Message{{Text: dossier}}
	c.citable = citable
	return c, nil
}

// run asks until there is a valid verdict or the attempts are used up.
func (c *conversation) run(ctx context.Context) (*goal.Ruling, error) {
	for attempt := 1; ; {
		c.makeRoom()
		reply, err := c.provider.Complete(ctx, c.request)
		if err != nil {
			return nil, err
		}
		ruling, fault := c.answer(ctx, reply)
		switch {
		case ruling != nil:
			return ruling, nil
		case fault == nil:
			continue
		case attempt == maxAttempts:
			return nil, fmt.Errorf("after %d attempts, %w", maxAttempts, fault)
		case errors.Is(fault, ErrOutage):
			c.provider.Sleep(ctx, time.Duration(attempt)*time.Second)
		}
		attempt++
	}
}

// answer adds one reply, and what it is told in return, to the conversation.
// With neither a ruling nor a fault, the model is still looking.
func (c *conversation) answer(ctx context.Context, reply Reply) (ruling *goal.Ruling, fault error) {
	if reply.Error != "" {
		return nil, fmt.Errorf("%w: %s", ErrOutage, reply.Error)
	}
	c.add(Message{Raw: reply.Raw})
	if len(reply.Calls) > 0 {
		return c.answerCalls(ctx, reply.Calls)
	}
	ruling, fault = c.readVerdict(ctx, verdictInText(reply.Text))
	if fault != nil {
		const maxQuoted = 200
		c.add(Message{Text: explain(fault)})
		return nil, fmt.Errorf("%w; it said %q", fault, text.Line(reply.Text, maxQuoted))
	}
	return ruling, nil
}

// A turn collects what the tool calls of one reply come to.
type turn struct {
	ruling *goal.Ruling
	fault  error // costs an attempt, unlike a mistaken call of a reading tool
}

func (c *conversation) answerCalls(ctx context.Context, calls []ToolCall) (*goal.Ruling, error) {
	c.turns++
	var t turn
	room := c.roomForResult(len(calls))
	for i, call := range calls {
		result, err := c.callTool(ctx, &t, i, call)
		if err != nil {
			result = text.Head(err.Error(), maxErrorMessage)
		} else if kept := fit(result, room); len(kept) < len(result) {
			result = kept + "\n(cut here; ask again from a later line or call, or more narrowly)"
		}
		c.add(Message{Call: &ToolCall{ID: call.ID, Name: call.Name}, Text: result, IsError: err != nil})
	}
	if t.fault != nil {
		return nil, t.fault
	}
	return t.ruling, nil
}

// callTool answers the call at the given position of a reply.
func (c *conversation) callTool(ctx context.Context, t *turn, position int, call ToolCall) (string, error) {
	tool, err := findTool(call.Name)
	switch {
	case tool.isVerdict:
	case c.turns > maxToolTurns:
		t.fault = fmt.Errorf("it gave no verdict in %d turns of looking", maxToolTurns)
		return "", errors.New("no more looking is allowed: call verdict now, with unknown where you cannot tell")
	case position >= maxCallsInTurn:
		return "", fmt.Errorf("at most %d calls are answered in one turn", maxCallsInTurn)
	case err != nil:
		return "", err
	}
	return tool.call(ctx, c, t, call.Arguments)
}

func (c *conversation) add(message Message) {
	c.request.Messages = append(c.request.Messages, message)
}

// roomForResult lets the results of one turn take half of what the dossier leaves.
func (c *conversation) roomForResult(calls int) int {
	free := c.room - sizeOf(c.request.Messages[0].Text)
	return min(free/2/min(calls, maxCallsInTurn), maxResult)
}

func sizeOfMessage(m Message) int {
	const overhead = 10 * perToken
	// About half of a raw reply is the host's bookkeeping, which is not sent on.
	return sizeOf(m.Text) + sizeOf(string(m.Raw))/2 + overhead
}

// makeRoom drops the oldest tool results, then the oldest turns, until the request fits the window.
func (c *conversation) makeRoom() {
	const dropped = "(cut to fit your context window; ask again if you need it)"
	excess := -c.room
	for _, message := range c.request.Messages {
		excess += sizeOfMessage(message)
	}
	for i, message := range c.request.Messages {
		if excess > 0 && message.Call != nil && len(message.Text) > len(dropped) {
			excess -= sizeOf(message.Text) - sizeOf(dropped)
			c.request.Messages[i].Text = dropped
		}
	}
	// What is kept must begin with a reply of the model's, or a result would lack its call.
	kept := c.request.Messages[1:]
	for len(kept) > 0 && (excess > 0 || kept[0].Raw == nil) {
		excess -= sizeOfMessage(kept[0])
		kept = kept[1:]
	}
	c.request.Messages = append(c.request.Messages[:1], kept...)
}
