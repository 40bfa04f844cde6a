package evaluator

import (
	"context"
	"fmt"
	"strings"

	"pi-goal/internal/text"
)

const (
	historyPage = 30 // steps
	// How much a page of the history holds, in characters: of the worker's note and last reply, and of each call, result and message.
	maxClaim   = 3000
	maxExcerpt = 600
)

type historyArguments struct {
	From   int `json:"from,omitempty" jsonschema_description:"First step of a page; default: the latest steps"`
	Step   int `json:"step,omitempty" jsonschema_description:"Show this one step whole"`
	Offset int `json:"offset,omitempty" jsonschema_description:"With step: characters to skip"`
}

func (in *Input) history(ctx context.Context, args historyArguments) (string, error) {
	if args.Step > 0 {
		return in.History.wholeStep(ctx, args.Step, args.Offset)
	}
	h := in.History
	var out strings.Builder
	from := args.From
	if from < 1 {
		from = max(h.Steps-historyPage, h.StepsBefore) + 1
	}
	if h.Note != "" {
		fmt.Fprintf(&out, "The worker's note for the audit, which is only a claim:%s\n", fenced(text.Head(h.Note, maxClaim)))
	}
	if args.From < 1 {
		fmt.Fprintf(&out, "The worker's last answer, which is only a claim:%s\n", fenced(text.Head(h.LastReply, maxClaim)))
	}
	steps, err := h.Read(ctx, from-1, historyPage)
	if err != nil {
		return "", err
	}
	fmt.Fprintf(&out, "The history has %s. The goal was set after step %d. Give step to see one whole.\n", text.Count(h.Steps, "step"), h.StepsBefore)
	for i, step := range steps {
		out.WriteString(step.describe(from+i, excerpt))
	}
	return out.String(), nil
}

// excerpt keeps the start and the end of a long text, where a ticket's title and a command's verdict stand.
func excerpt(s string) string {
	if len(s) <= maxExcerpt {
		return s
	}
	return text.Head(s, maxExcerpt/2) + "\n(cut)\n" + text.Tail(s, maxExcerpt/2)
}

func (h History) wholeStep(ctx context.Context, number, offset int) (string, error) {
	steps, err := h.Read(ctx, number-1, 1)
	if err != nil {
		return "", err
	}
	if len(steps) == 0 {
		return "", fmt.Errorf("there is no step %d; the history has %d", number, h.Steps)
	}
	whole := []rune(steps[0].describe(number, func(s string) string { return s }))
	offset = min(max(offset, 0), len(whole))
	if offset == 0 {
		return fmt.Sprintf("%d characters in all.\n%s", len(whole), string(whole)), nil
	}
	// The cut may fall within a line, which must still be marked as data.
	return fmt.Sprintf("From character %d of %d.\n%s%s", offset, len(whole), fence, string(whole[offset:])), nil
}

var speakers = map[Role]string{
	User:      "the user said",
	Assistant: "the worker said",
	Extension: "an extension, not the user, said",
	Summary:   "a summary of the earlier conversation",
}

func (c PastCall) describe(number int, shorten func(string) string) string {
	if c.Role != "" {
		return fmt.Sprintf("Step %d, %s:%s\n", number, speakers[c.Role], fenced(shorten(c.Result)))
	}
	outcome := "result"
	if c.IsError {
		outcome = "error"
	}
	return fmt.Sprintf("Step %d, a call of %.64q:%s\nIts %s:%s\n", number, c.Name, fenced(shorten(c.Arguments)), outcome, fenced(shorten(c.Result)))
}
