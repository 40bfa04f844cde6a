package evaluator

import (
	"cmp"
	"context"
	"crypto/rand"
	_ "embed"
	"errors"
	"fmt"
	"strings"
	"time"

	"pi-goal/goal/ruling"
	"pi-goal/internal/text"
)

//go:embed instructions.md
var instructions string

const (
	maxAttempts    = 3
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

var errOverflow = errors.New("its provider finds the request too long")

// roomOf returns the total size that a conversation's messages may have. See [perToken] for the unit.
func roomOf(model Model, in *Input) int {
	window := cmp.Or(model.Window, assumedWindow)
	room := (window-hostMargin-replyRoomOf(model)-in.Images*imageSize)*perToken - sizeOf(instructions)
	for _, tool := range definitions() {
		room -= sizeOf(tool.Description) + sizeOf(string(tool.Parameters))
	}
	return room
}

// A conversation is one exchange with the model, from the dossier to the verdict.
type conversation struct {
	provider Provider
	input    *Input
	request  Request
	room     int // the size that the messages may have
	dossier  string
	citable  []string // the IDs of the dossier's items that may be cited
	results  []string // the results of the reading tools so far, each headed by its call
	turns    int      // the number of replies in which the model called tools
	// cannotRequireCall says that a request which required a tool call has failed.
	cannotRequireCall bool
}

func newConversation(provider Provider, in *Input, room int) (*conversation, error) {
	target := min(room*dossierTargetPercent/100, maxDossier)
	dossier, citable, err := in.dossier(target, room*dossierLimitPercent/100)
	if err != nil {
		return nil, err
	}
	request := Request{
		Model:     provider.Model.Name,
		System:    instructions,
		Messages:  []Message{{Text: dossier}},
		Tools:     definitions(),
		MaxOutput: provider.Model.MaxOutput,
		Session:   rand.Text(),
		Images:    in.Images > 0,
	}
	return &conversation{provider: provider, input: in, request: request, room: room, dossier: dossier, citable: citable}, nil
}

// run asks until there is a valid verdict or the attempts are used up.
func (c *conversation) run(ctx context.Context) (*ruling.Ruling, error) {
	for attempt := 1; ; {
		reply, err := c.ask(ctx)
		if err != nil {
			return nil, err
		}
		if reply.Failure != "" {
			return nil, failureOf(reply)
		}
		decision, fault := c.answer(ctx, reply)
		switch {
		case decision != nil:
			return decision, nil
		case fault == nil:
			continue
		case attempt == maxAttempts:
			return nil, fmt.Errorf("after %d attempts, %w", maxAttempts, fault)
		case errors.Is(fault, ErrOutage):
			// The host did not classify the failure, which means that it has not retried either. Wait, and try again.
			c.provider.Sleep(ctx, time.Duration(attempt)*time.Second)
		default:
			// Force a tool call only if no verdict came at all. A model that sent a faulty verdict already knows how to send one.
			c.request.RequireCall = errors.Is(fault, errNoVerdict) && !c.cannotRequireCall
		}
		attempt++
	}
}

// ask sends the next request. If a request that forces a tool call fails, it is sent again without forcing one.
// Some providers refuse such requests, and on a local server the model may keep writing until its reply is cut.
func (c *conversation) ask(ctx context.Context) (Reply, error) {
	c.makeRoom()
	reply, err := c.provider.Complete(ctx, c.request)
	mayBeCause := c.request.RequireCall && (reply.Failure == Lasting || reply.Failure == Cut)
	if err != nil || !mayBeCause {
		return reply, err
	}
	c.cannotRequireCall = true
	c.request.RequireCall = false
	return c.provider.Complete(ctx, c.request)
}

// failureOf returns the error for a failure that the host has classified.
// The host has already retried, so the request is not repeated.
func failureOf(reply Reply) error {
	switch reply.Failure {
	case Overflow:
		return fmt.Errorf("%w: %s", errOverflow, reply.Error)
	case Cut:
		return errors.New("its reply was cut at the limit of its length, before any verdict; a lower thinking level or another model may help")
	case Lasting:
		return fmt.Errorf("its provider refused: %s", reply.Error)
	default:
		return fmt.Errorf("%w: %s", ErrOutage, reply.Error)
	}
}

// answer adds a reply of the model, and the response to it, to the conversation.
// If it returns neither a ruling nor a fault, the model has only called reading tools, and the conversation goes on.
func (c *conversation) answer(ctx context.Context, reply Reply) (decision *ruling.Ruling, fault error) {
	if reply.Error != "" {
		return nil, fmt.Errorf("%w: %s", ErrOutage, reply.Error)
	}
	if len(reply.Calls) == 0 && strings.TrimSpace(reply.Text) == "" {
		// Add nothing. The host drops an empty reply, so a response to it would be a second user message in a row.
		return nil, fmt.Errorf("%w; its reply was empty", errNoVerdict)
	}
	c.add(Message{Raw: reply.Raw})
	if len(reply.Calls) > 0 {
		return c.answerCalls(ctx, reply.Calls)
	}
	decision, fault = c.readVerdict(ctx, verdictInText(reply.Text))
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
		decision = lessFavourable(decision, next)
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

// lessFavourable chooses between two verdicts of one reply. first may be nil.
func lessFavourable(first, second *ruling.Ruling) *ruling.Ruling {
	if first == nil || first.Verdict() == ruling.Pass || second.Verdict() == ruling.Fail {
		return second
	}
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
	return tool.call(ctx, c.input, call.Arguments, c.roomForResult(calls))
}

// addResult answers a call with its result, or else with err.
func (c *conversation) addResult(call ToolCall, result string, err error) {
	if err != nil {
		result = text.Head(err.Error(), maxErrorMessage)
	}
	asked := text.Line(call.Name, maxShortLine) + " " + text.Line(string(call.Arguments), maxShortLine)
	c.results = append(c.results, fmt.Sprintf("You called %s:\n%s\n", asked, result))
	c.add(Message{Call: &ToolCall{ID: call.ID, Name: call.Name}, Text: result, IsError: err != nil})
}

func (c *conversation) add(message Message) {
	c.request.Messages = append(c.request.Messages, message)
}

// roomForResult lets the results of one turn take half of what the dossier leaves.
func (c *conversation) roomForResult(calls int) int {
	free := c.room - sizeOf(c.dossier)
	return min(free/2/min(calls, maxCallsInTurn), maxResult)
}

func sizeOfMessage(m Message) int {
	const overhead = 10 * perToken
	// About half of a raw reply is the host's bookkeeping, which is not sent on.
	return sizeOf(m.Text) + sizeOf(string(m.Raw))/2 + overhead
}

func (c *conversation) size() int {
	size := 0
	for _, message := range c.request.Messages {
		size += sizeOfMessage(message)
	}
	return size
}

// makeRoom restarts the conversation if it no longer fits the context window.
// The new first message holds the dossier and the latest tool results.
// Removing earlier turns is not an option, because providers tie a model's thinking to everything that came before it.
func (c *conversation) makeRoom() {
	if c.size() <= c.room {
		return
	}
	const preface = "\n## What you have looked at, latest last\nThe earlier turns no longer fit your context window. Go on from here, and call verdict when you can.\n"
	free := (c.room-sizeOf(c.dossier))*2/3 - sizeOf(preface)
	first := len(c.results)
	for first > 0 && sizeOf(c.results[first-1]) <= free {
		first--
		free -= sizeOf(c.results[first])
	}
	c.request.Messages = []Message{{Text: c.dossier + preface + strings.Join(c.results[first:], "")}}
}
