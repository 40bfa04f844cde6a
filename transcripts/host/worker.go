package main

import (
	"cmp"
	"context"

	"github.com/tidwall/gjson"
)

// This file asks the worker, with what the branch holds.

func (h *host) askWorker(ctx context.Context) message {
	reply := complete(ctx, h.model, "You are a coding agent.", h.context(ctx))
	recordReply("the worker", reply)
	h.session.addMessage(reply)
	return reply
}

// context returns the messages since the last compaction. As in the bridge, the user's and the plugin's are joined where they meet.
func (h *host) context(ctx context.Context) []message {
	var messages []message
	addAsUser := func(text string) {
		if last := len(messages) - 1; last >= 0 && messages[last].Role == "user" {
			text = messages[last].text() + "\n\n" + text
			messages = messages[:last]
		}
		messages = append(messages, textMessage("user", text))
	}
	lastCompaction := h.session.latest(func(e *entry) bool { return e.Type == "compaction" })
	for _, e := range h.session.branch() {
		if e.ID == cmp.Or(lastCompaction.FirstKept, lastCompaction.ID) {
			messages = nil
			addAsUser(lastCompaction.Summary)
			addAsUser(h.recap(ctx))
		}
		switch m := e.Message; {
		case e.Type == "custom_message":
			addAsUser(e.Content)
		case m.Role == "user":
			addAsUser(m.text())
		case isReply(e) && len(m.Content) == 0:
			messages = append(messages, textMessage("assistant", "(This reply was interrupted.)"))
		case e.Type == "message":
			messages = append(messages, m)
		}
	}
	return messages
}

func (h *host) recap(ctx context.Context) string {
	recap := h.askUntilAborted(ctx, "run/recap", fields{})
	if recap.Type == gjson.String {
		record("to the worker, after the summary:", recap.Str)
	}
	return recap.Str
}

// emptyContext replaces the worker's context by summary, unless that is empty. The entries from the ID firstKept on stay.
func (h *host) emptyContext(summary, firstKept string) {
	if summary != "" {
		record("the worker's context is replaced by:", summary)
		h.session.add(entry{Type: "compaction", Summary: summary, FirstKept: firstKept})
	}
}
