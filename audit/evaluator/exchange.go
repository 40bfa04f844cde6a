package evaluator

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"strings"
	"time"

	"pi-goal/internal/schema"
	"pi-goal/internal/text"
)

// This file sends a conversation's requests, and repeats them where that can help.

const maxAttempts = 3

// An exchange is the requests of one conversation with the model.
type exchange struct {
	provider Provider
	request  Request
	room     int      // the size that the messages may have
	opening  string   // the first message
	results  []string // the results of the tool calls so far, each headed by its call
	// cannotRequireCall says that a request which required a tool call has failed.
	cannotRequireCall bool
}

func newExchange(provider Provider, system, opening string, tools []schema.Tool, room int) *exchange {
	request := Request{
		Model:     provider.Model.Name,
		System:    system,
		Messages:  []Message{{Text: opening}},
		Tools:     tools,
		MaxOutput: provider.Model.MaxOutput,
		Session:   rand.Text(),
	}
	return &exchange{provider: provider, request: request, room: room, opening: opening}
}

// A responder reads a reply, and adds its response to the exchange. Returning a fault uses up one attempt.
// If it returns no fault and is not done, the exchange goes on with the same attempt.
type responder func(Reply) (isDone bool, fault error)

// run asks until respond is done or the attempts are used up.
func (e *exchange) run(ctx context.Context, respond responder) error {
	for attempt := 1; ; {
		reply, err := e.ask(ctx)
		if err != nil {
			return err
		}
		if reply.Failure != "" {
			return e.failureOf(reply)
		}
		isDone, fault := e.receive(reply, respond)
		switch {
		case isDone:
			return nil
		case fault == nil:
			continue
		case attempt == maxAttempts:
			return fmt.Errorf("after %d attempts, %w", maxAttempts, fault)
		case errors.Is(fault, ErrOutage):
			// The host did not classify the failure, which means that it has not retried either. Wait, and try again.
			e.provider.Sleep(ctx, time.Duration(attempt)*time.Second)
		default:
			// Force a tool call only if no verdict came at all. A model that sent a faulty verdict already knows how to send one.
			e.request.RequireCall = errors.Is(fault, errNoVerdict) && !e.cannotRequireCall
		}
		attempt++
	}
}

// receive adds a reply to the exchange, and passes it to respond.
func (e *exchange) receive(reply Reply, respond responder) (isDone bool, fault error) {
	if reply.Error != "" {
		return false, fmt.Errorf("%w: %s", ErrOutage, reply.Error)
	}
	if len(reply.Calls) == 0 && strings.TrimSpace(reply.Text) == "" {
		// Add nothing. The host drops an empty reply, so a response to it would be a second user message in a row.
		return false, fmt.Errorf("%w; its reply was empty", errNoVerdict)
	}
	e.add(Message{Raw: reply.Raw})
	return respond(reply)
}

// An overflowError says that the provider finds a request too long.
type overflowError struct {
	message string
	size    int // of the request's messages
}

func (e *overflowError) Error() string {
	return "its provider finds the request too long: " + e.message
}

// failureOf returns the error for a failure that the host has classified.
// The host has already retried, so the request is not repeated.
func (e *exchange) failureOf(reply Reply) error {
	switch reply.Failure {
	case Overflow:
		return &overflowError{message: reply.Error, size: e.size()}
	case Cut:
		return errors.New("its reply was cut at the limit of its length, before any verdict; a lower thinking level or another model may help")
	case Lasting:
		return fmt.Errorf("its provider refused: %s", reply.Error)
	default:
		return fmt.Errorf("%w: %s", ErrOutage, reply.Error)
	}
}

// ask sends the next request. If a request that forces a tool call fails, it is sent again without forcing one.
// Some providers refuse such requests, and on a local server the model may keep writing until its reply is cut.
func (e *exchange) ask(ctx context.Context) (Reply, error) {
	e.makeRoom()
	reply, err := e.provider.Complete(ctx, e.request)
	mayBeCause := e.request.RequireCall && (reply.Failure == Lasting || reply.Failure == Cut)
	if err != nil || !mayBeCause {
		return reply, err
	}
	e.cannotRequireCall = true
	e.request.RequireCall = false
	return e.provider.Complete(ctx, e.request)
}

// addResult answers a call with its result, or else with err.
func (e *exchange) addResult(call ToolCall, result string, err error) {
	if err != nil {
		result = text.Head(err.Error(), maxErrorMessage)
	}
	asked := text.Line(call.Name, maxShortLine) + " " + text.Line(string(call.Arguments), maxShortLine)
	e.results = append(e.results, fmt.Sprintf("You called %s:\n%s\n", asked, result))
	e.add(Message{Call: &ToolCall{ID: call.ID, Name: call.Name}, Text: result, IsError: err != nil})
}

func (e *exchange) add(message Message) {
	e.request.Messages = append(e.request.Messages, message)
}

func sizeOfMessage(m Message) int {
	const overhead = 10 * perToken
	// About half of a raw reply is the host's bookkeeping, which is not sent on.
	return sizeOf(m.Text) + sizeOf(string(m.Raw))/2 + overhead
}

func (e *exchange) size() int {
	size := 0
	for _, message := range e.request.Messages {
		size += sizeOfMessage(message)
	}
	return size
}

// makeRoom restarts the conversation if it no longer fits the context window.
// The new first message holds the dossier and the latest tool results.
// Removing earlier turns is not an option, because providers tie a model's thinking to everything that came before it.
func (e *exchange) makeRoom() {
	if e.size() <= e.room {
		return
	}
	const preface = "\n## What you have looked at, latest last\nThe earlier turns no longer fit your context window. Go on from here.\n"
	free := (e.room-sizeOf(e.opening))*2/3 - sizeOf(preface)
	first := len(e.results)
	for first > 0 && sizeOf(e.results[first-1]) <= free {
		first--
		free -= sizeOf(e.results[first])
	}
	e.request.Messages = []Message{{Text: e.opening + preface + strings.Join(e.results[first:], "")}}
}
