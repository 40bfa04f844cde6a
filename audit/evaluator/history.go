package evaluator

import (
	"context"
	"fmt"
	"unicode/utf8"

	"pi-goal/internal/text"
)

const (
	historyPage = 30 // steps
	// maxClaim limits the size of the worker's note on a page of the history, and likewise that of its closing reply.
	maxClaim = 1000 * perToken
	// maxExcerpt is how many characters a page holds of each call, result and message.
	maxExcerpt = 600
	// noteID is the name under which the worker's note can be read.
	noteID = "N1"
)

type historyArguments struct {
	From   int `json:"from,omitempty" jsonschema_description:"First step of a page; default: the latest steps"`
	Step   int `json:"step,omitempty" jsonschema_description:"Show this one step whole"`
	Offset int `json:"offset,omitempty" jsonschema_description:"With step: characters to skip"`
}

func (in *Input) history(ctx context.Context, args historyArguments, out *result) error {
	h := in.History
	if args.Step > 0 {
		return h.wholeStep(ctx, args.Step, args.Offset, out)
	}
	from := args.From
	if from < 1 {
		from = max(h.Steps-historyPage, h.StepsBefore) + 1
	}
	steps, err := h.Read(ctx, from-1, historyPage)
	if err != nil {
		return err
	}
	out.add("The history has %s. The goal was set after step %d.", text.Count(h.Steps, "step"), h.StepsBefore)
	if args.From < 1 {
		h.addClaims(out)
	}
	for i, step := range steps {
		number := from + i
		if !out.add("%s", step.describe(number, func(s string) string { return excerpt(s, number) })) {
			out.cut("call history with from %d for the rest", number)
			break
		}
	}
	return nil
}

// addClaims writes the worker's note and its closing reply, in at most half the room.
func (h History) addClaims(out *result) {
	share := min(out.room/4, maxClaim)
	add := func(heading, claim, howToGoOn string) {
		if claim == "" {
			return
		}
		whole := fenced(claim)
		kept := fit(whole, share)
		if len(kept) < len(whole) {
			kept += "\n(cut: " + howToGoOn + ")"
		}
		out.add("%s, which is only a claim:%s", heading, kept)
	}
	add("The worker's note for the audit", h.Note, "call read with path "+noteID+" for all of it")
	add("The worker's closing reply", h.LastReply, "it is among the last steps")
}

// excerpt shortens a long text to its start and its end. The start often has a title, and the end a command's result.
func excerpt(s string, step int) string {
	if utf8.RuneCountInString(s) <= maxExcerpt {
		return s
	}
	return fmt.Sprintf("%s\n(cut: call history with step %d for all of it)\n%s", text.Head(s, maxExcerpt/2), step, text.Tail(s, maxExcerpt/2))
}

func (h History) wholeStep(ctx context.Context, number, offset int, out *result) error {
	steps, err := h.Read(ctx, number-1, 1)
	if err != nil {
		return err
	}
	if len(steps) == 0 {
		return fmt.Errorf("there is no step %d; the history has %d", number, h.Steps)
	}
	whole := steps[0].describe(number, func(s string) string { return s })
	out.addFrom(whole, offset, fmt.Sprintf("call history with step %d", number))
	return nil
}

var speakers = map[Role]string{
	User:      "the user said",
	Assistant: "the worker said",
	Extension: "an extension, not the user, said",
	Summary:   "a summary of the earlier conversation",
}

func (c PastCall) describe(number int, shorten func(string) string) string {
	if c.Role != "" {
		return fmt.Sprintf("Step %d, %s:%s", number, speakers[c.Role], fenced(shorten(c.Result)))
	}
	outcome := "result"
	if c.IsError {
		outcome = "error"
	}
	return fmt.Sprintf("Step %d, a call of %.64q:%s\nIts %s:%s", number, c.Name, fenced(shorten(c.Arguments)), outcome, fenced(shorten(c.Result)))
}
