package main

import (
	"context"
	"errors"
	"fmt"

	"github.com/tidwall/gjson"
)

// This file answers the plugin's requests.

func (h *host) serve(ctx context.Context, method string, params gjson.Result) (any, error) {
	history := func() history { return historyOf(h.session.branch(), params.Get("since").Int()) }
	switch method {
	case "session/entries":
		return h.session.page(), nil
	case "session/append":
		return h.store(int(params.Get("branch").Int()), params.Get("data"))
	case "session/talk":
		return history().talk(h.queued()), nil
	case "session/calls":
		return history().calls(int(params.Get("from").Int()), int(params.Get("count").Int())), nil
	case "shell/run":
		return h.runScript(ctx, params), nil
	case "model/list":
		return listModels(h.model), nil
	case "model/complete":
		return h.askEvaluator(ctx, params.Get("request")), nil
	case "ui/confirm":
		title, text := params.Get("title").Str, params.Get("text").Str
		record("question: "+title, text)
		return h.user.ask(ctx, fields{"method": "confirm", "title": title, "message": text}).Get("confirmed").Bool(), nil
	case "ui/select":
		title, text := params.Get("title").Str, params.Get("text").Str
		record("question: "+title, text+"\n"+params.Get("options").Raw)
		return h.user.ask(ctx, fields{"method": "select", "title": title + "\n" + text}).Get("value").Value(), nil
	case "ui/edit":
		title, text := params.Get("title").Str, params.Get("text").Str
		record("editor: "+title, text)
		return h.user.ask(ctx, fields{"method": "editor", "title": title, "prefill": text}).Get("value").Value(), nil
	}
	return nil, fmt.Errorf("there is no method %s", method)
}

func (h *host) store(branch int, data gjson.Result) (any, error) {
	if branch != h.plugin.branchNumber() {
		return nil, errors.New("the entry is meant for another branch")
	}
	stamp, err := h.session.appendData(data)
	if err != nil {
		return nil, err
	}
	recordEntry(data)
	if card := data.Get("card"); card.Exists() {
		h.user.card(card)
	}
	return stamp, nil
}

func (h *host) show(display gjson.Result) {
	h.mu.Lock()
	h.display = display
	if h.run != nil {
		h.run.abortAt(display.Get("deadline").Int())
	}
	h.mu.Unlock()
	h.user.show(display)
}

func (h *host) shown() gjson.Result {
	h.mu.Lock()
	defer h.mu.Unlock()
	return h.display
}
