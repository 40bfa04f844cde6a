package evaluator

import (
	"context"
	"fmt"
	"strings"

	"pi-goal/internal/text"
)

const (
	historyPage = 30 // calls
	// How much a page of the history holds of the last reply, and of each call and result, in characters.
	maxLastReply = 3000
	maxExcerpt   = 600
)

type historyArguments struct {
	From int `json:"from,omitempty" jsonschema_description:"First call to show; default: the latest ones"`
}

func (in *Input) history(ctx context.Context, args historyArguments) (string, error) {
	history := in.History
	from := args.From
	if from < 1 {
		from = max(history.CallCount-historyPage+1, 1)
	}
	calls, err := history.Calls(ctx, from-1, historyPage)
	if err != nil {
		return "", err
	}
	var out strings.Builder
	fmt.Fprintf(&out, "The worker's last answer, which is only a claim:%s\n", fenced(text.Head(history.LastReply, maxLastReply)))
	fmt.Fprintf(&out, "It made %s.\n", text.Count(history.CallCount, "tool call"))
	for i, call := range calls {
		outcome := "result"
		if call.IsError {
			outcome = "error"
		}
		fmt.Fprintf(&out, "Call %d, %.64q:%s\n", from+i, call.Name, fenced(text.Head(call.Arguments, maxExcerpt)))
		fmt.Fprintf(&out, "Its %s:%s\n", outcome, fenced(text.Tail(call.Result, maxExcerpt)))
	}
	return out.String(), nil
}
