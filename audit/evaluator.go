package audit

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
	maxAttempts  = 3
	maxToolTurns = 20
	maxTurnCalls = 16
	maxReply     = 16_384 // tokens
	// maxDossier, a weight, bounds an audit's price on a model with a vast window.
	maxDossier = 600_000
	maxResult  = 60_000
)

// errOutage marks a failure of the evaluator's provider.
var errOutage = errors.New("its provider failed")

// An exchange is one conversation with the evaluator.
type exchange struct {
	*Auditor
	matter  *matter
	request Request
	room    int      // the weight that the messages may have
	citable []string // the dossier's IDs
	turns   int
}

// evaluate fills in h with a ruling, or with why there is none.
func (a *Auditor) evaluate(ctx context.Context, m *matter, h *goal.Hearing) error {
	x := &exchange{Auditor: a, matter: m}
	err := x.open(ctx)
	if err == nil {
		h.Ruling, err = x.hold(ctx)
	}
	if denial, ok := errors.AsType[goal.Refusal](err); ok {
		h.Denied = denial.Error()
	} else if err != nil {
		h.Error, h.Outage = text.Head(text.Plain("The evaluator could not be used: "+err.Error()), 1500), errors.Is(err, errOutage)
	}
	return ctx.Err()
}

func (x *exchange) open(ctx context.Context) error {
	model, err := x.Host.Model(ctx, x.Goal.Auditor)
	if err != nil {
		return err
	}
	x.Progress("evaluator " + text.Line(model.Name, 100))
	if err := x.study(ctx, x.matter); err != nil {
		return err
	}
	x.request = Request{Model: model.Name, System: instructions, Tools: evaluatorTools(), MaxOutput: min(model.MaxOutput, model.Window/8, maxReply)}
	x.room = (model.Window-x.request.MaxOutput)*10 - weigh(instructions)
	for _, tool := range x.request.Tools {
		x.room -= weigh(tool.Description) + weigh(string(tool.Parameters))
	}
	dossier, citable, err := x.dossier(x.matter, min(x.room*6/10, maxDossier), x.room*19/20)
	x.request.Messages, x.citable = []Message{{Text: dossier}}, citable
	return err
}

// hold asks until there is a valid verdict or the attempts are used up.
func (x *exchange) hold(ctx context.Context) (*goal.Ruling, error) {
	for attempt := 1; ; {
		if spent := x.Goal.Exhausted(x.Now()); spent != "" {
			return nil, goal.Refusal("The budget was spent (" + spent + ") before the evaluator ruled.")
		}
		x.makeRoom()
		reply, err := x.Host.Complete(ctx, x.request)
		if err != nil {
			return nil, err
		}
		x.Goal.Charge(reply.Tokens, reply.Cost, x.Now())
		ruling, fault := x.take(ctx, reply)
		switch {
		case ruling != nil:
			return ruling, nil
		case fault == nil:
			continue
		case attempt == maxAttempts:
			return nil, fmt.Errorf("after %d attempts, %w", maxAttempts, fault)
		case errors.Is(fault, errOutage):
			x.Sleep(ctx, time.Duration(attempt)*time.Second)
		}
		attempt++
	}
}

// take answers one reply. With neither a ruling nor a fault, the evaluator is still looking.
func (x *exchange) take(ctx context.Context, reply Reply) (ruling *goal.Ruling, fault error) {
	if reply.Error != "" {
		return nil, fmt.Errorf("%w: %s", errOutage, reply.Error)
	}
	if len(reply.Calls) == 0 {
		if ruling, fault = x.readVerdict(ctx, verdictInText(reply.Text)); fault != nil {
			x.say(Message{Raw: reply.Raw}, Message{Text: explain(fault)})
			fault = fmt.Errorf("%w; it said %q", fault, text.Line(reply.Text, 200))
		}
		return ruling, fault
	}
	x.turns++
	x.say(Message{Raw: reply.Raw})
	for i, call := range reply.Calls {
		var result string
		var err error
		switch {
		case call.Name == verdictTool:
			var next *goal.Ruling
			if next, err = x.readVerdict(ctx, call.Arguments); err == nil && ruling != nil && ruling.Verdict() != next.Verdict() {
				err = errors.New("two verdicts in one reply disagree")
			}
			if ruling, result = next, "Received."; err != nil {
				fault, err = err, errors.New(explain(err))
			}
		case x.turns > maxToolTurns:
			fault = fmt.Errorf("it gave no verdict in %d turns of looking", maxToolTurns)
			err = errors.New("no more looking is allowed: call verdict now, with unknown where you cannot tell")
		case i >= maxTurnCalls:
			err = fmt.Errorf("at most %d calls are answered in one turn", maxTurnCalls)
		default:
			result, err = x.inspect(ctx, call, x.resultRoom(len(reply.Calls)))
		}
		if err != nil {
			result = text.Head(err.Error(), 2000)
		}
		x.say(Message{Call: &ToolCall{ID: call.ID, Name: call.Name}, Text: result, IsError: err != nil})
	}
	if fault != nil {
		return nil, fault
	}
	return ruling, nil
}

func explain(fault error) string {
	return "That is not a valid verdict: " + text.Head(fault.Error(), 1500) + ". Call the verdict tool with a ruling for every R and F."
}

func (x *exchange) say(messages ...Message) {
	x.request.Messages = append(x.request.Messages, messages...)
}

func (x *exchange) resultRoom(calls int) int {
	return min((x.room-weigh(x.request.Messages[0].Text))/2/min(calls, maxTurnCalls), maxResult)
}

// makeRoom drops the oldest tool results, then the oldest turns, until the request fits the window.
func (x *exchange) makeRoom() {
	const dropped = "(cut to fit your context window; ask again if you need it)"
	// A raw reply is mostly the host's bookkeeping, which is not sent on.
	weight := func(m Message) int { return weigh(m.Text) + weigh(string(m.Raw))/2 + 100 }
	over := -x.room
	for _, message := range x.request.Messages {
		over += weight(message)
	}
	for i := range x.request.Messages {
		if m := &x.request.Messages[i]; over > 0 && m.Call != nil && len(m.Text) > len(dropped) {
			over -= weigh(m.Text) - weigh(dropped)
			m.Text = dropped
		}
	}
	rest := x.request.Messages[1:]
	for len(rest) > 0 && (over > 0 || rest[0].Raw == nil) {
		over, rest = over-weight(rest[0]), rest[1:]
	}
	x.request.Messages = append(x.request.Messages[:1], rest...)
}
