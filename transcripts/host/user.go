package main

import (
	"context"

	"github.com/tidwall/gjson"
)

// A user is told and asked in the way that one of Pi's modes allows, as in bridge/output.ts.
type user interface {
	show(display gjson.Result)
	card(card gjson.Result)
	say(text string)
	warn(text string)
	// refuse gives typed back, if there is somewhere to put it.
	refuse(reason, typed string)
	conclude(isComplete bool, text string)
	// runChanged takes the name of Pi's event for the start or the end of a run.
	runChanged(event string)
	canAnswer() bool
	ask(ctx context.Context, dialog fields) gjson.Result
}

func wholeCard(card gjson.Result) string {
	if body := card.Get("body").Str; body != "" {
		return card.Get("title").Str + "\n" + body
	}
	return card.Get("title").Str
}
