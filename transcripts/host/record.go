package main

import (
	"encoding/json"
	"os"
	"strings"
	"sync/atomic"

	"github.com/tidwall/gjson"

	"pi-goal/e2e/transcript"
)

// This file words what the host adds to the transcript.

// hasUserLeft ends the transcript, because what is cut short by the host's exit ends in no fixed order.
var hasUserLeft atomic.Bool

func record(heading, text string) {
	if !hasUserLeft.Load() {
		check(transcript.Append(os.Getenv("TRANSCRIPT"), heading, text))
	}
}

// recordEntry writes down what the plugin has stored, and the card that it is drawn as.
func recordEntry(data gjson.Result) {
	record("stored: "+data.Get("type").Str+" "+data.Get("event").Raw, "")
	card := data.Get("card")
	if !card.Exists() {
		return
	}
	record("card ("+strings.TrimSpace(card.Get("tone").Str+" "+card.Get("print").Str)+"): "+card.Get("title").Str, card.Get("body").Str)
	if more := card.Get("more").Str; more != "" {
		record("the card, expanded:", more)
	}
}

// recordScreen writes down the status line and the panel. The caller picks a moment at which no timer is redrawing them.
func (h *host) recordScreen() {
	display := h.shown()
	var panel []string
	for _, line := range display.Get("panel").Array() {
		panel = append(panel, line.Get("text").Str+" ("+line.Get("tone").Str+")")
	}
	record("screen: "+display.Get("status").Str, strings.Join(panel, "\n"))
}

func recordReply(who string, reply message) {
	if reply.ErrorMessage != "" {
		record(who+"'s provider fails: "+reply.ErrorMessage, "")
	}
	for _, part := range reply.Content {
		if part.Type == "text" {
			record(who+" says:", part.Text)
		} else {
			record(who+" calls "+part.Name+" "+string(part.Arguments), "")
		}
	}
}

// encode writes JSON as JavaScript does, which leaves <, > and & as they are.
func encode(value any) string {
	var out strings.Builder
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	check(encoder.Encode(value))
	return strings.TrimSuffix(out.String(), "\n")
}
