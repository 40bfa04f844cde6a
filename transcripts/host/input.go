package main

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/tidwall/gjson"
)

// This file carries out what the user types, and the plugin's orders.

// checkExtension refuses those of e2e/testdata/extensions that are not simulated. Of the others, only /go and /wake are.
func checkExtension(path string) error {
	name := filepath.Base(path)
	if filepath.Ext(name) == ".ts" && name != "navigate.ts" && name != "neighbour.ts" {
		return fmt.Errorf("%s needs real Pi", name)
	}
	return nil
}

// input takes what the user has typed. It returns the run that has begun, if one has.
func (h *host) input(text string) *run {
	command := strings.Fields(text)[0]
	rest := text[min(len(command)+1, len(text)):]
	if command != "/go" {
		record("> "+text, "")
	}
	switch command {
	case "/goal":
		return h.command(text, rest)
	case "/go":
		record("the user goes to another entry with /tree", "")
		h.session.goTo(rest)
		h.plugin.reopen()
		return nil
	case "/wake":
		return h.startChat(entry{Type: "custom_message", CustomType: "neighbour", Content: "The background job has finished."})
	}
	if h.steer(text) {
		return nil
	}
	return h.startChat(entry{Type: "message", Message: textMessage("user", text)})
}

func (h *host) command(typed, text string) *run {
	obeyed := make(chan struct{})
	h.mu.Lock()
	h.lastCommand = obeyed
	h.mu.Unlock()
	orders, err := h.plugin.ask(context.Background(), "command/run", fields{
		"text": text, "dir": h.dir, "idle": h.currentRun() == nil, "canAsk": h.user.canAnswer(), "toolAvailable": true,
		"settings": h.settings.Get("goal").Value(),
		"settingsFiles": []fields{
			{"path": filepath.Join(agentFolder(), "settings.json"), "trusted": true},
			{"path": filepath.Join(h.dir, ".pi", "settings.json"), "trusted": true},
		},
	})
	if err != nil {
		orders = gjson.Parse(encode(fields{"refusal": "/goal failed: " + err.Error() + "."}))
	}
	h.awaitCommand(obeyed)
	h.obey(orders, typed)
	h.conclude(orders.Get("outcome"))
	close(obeyed)
	if launch := orders.Get("launch"); launch.Exists() {
		return h.launch(launch)
	}
	return nil
}

// awaitCommand waits until the latest command has been obeyed, unless that is the caller's own. A command
// such as a pause ends other work, and this makes the two endings reach the transcript in one order.
func (h *host) awaitCommand(own chan struct{}) {
	h.mu.Lock()
	latest := h.lastCommand
	h.mu.Unlock()
	if latest != nil && latest != own {
		<-latest
	}
}

// obey carries out orders, but for a launch, an outcome and a fresh context. typed is the command that they answer, if any.
func (h *host) obey(orders gjson.Result, typed string) {
	if text := orders.Get("message").Str; text != "" {
		h.tellWorker(text)
	}
	if text := strings.TrimSpace(orders.Get("warning").Str); text != "" {
		record("warning:", text)
		h.user.warn(text)
	}
	if text := orders.Get("text").Str; text != "" {
		record("notice:", text)
		h.user.say(text)
	}
	if text := orders.Get("refusal").Str; text != "" {
		record("refusal:", text)
		editor := orders.Get("editor").Str
		if editor != "" {
			record("the editor is given:", editor)
		}
		h.user.refuse(text, cmp.Or(editor, typed))
	}
	if orders.Get("abort").Bool() {
		record("the plugin aborts the run", "")
		h.abort()
	}
}

func (h *host) conclude(outcome gjson.Result) {
	if outcome.Exists() {
		h.user.conclude(outcome.Get("complete").Bool(), outcome.Get("text").Str)
	}
}

// tellWorker appends a message of the plugin. During a run it waits for the next request, so that each call stays next to its result.
func (h *host) tellWorker(text string) {
	record("to the worker:", text)
	message := entry{Type: "custom_message", CustomType: customType, Content: text}
	h.mu.Lock()
	defer h.mu.Unlock()
	if h.run == nil {
		h.session.add(message)
	} else {
		h.run.waiting = append(h.run.waiting, message)
	}
}

// steer queues a message of the user, if a run is going.
func (h *host) steer(text string) bool {
	h.mu.Lock()
	r := h.run
	if r != nil {
		r.queued = append(r.queued, text)
	}
	h.mu.Unlock()
	if r != nil && r.isReported {
		h.plugin.notify("user/message")
	}
	return r != nil
}

func (h *host) queued() []string {
	h.mu.Lock()
	defer h.mu.Unlock()
	if h.run == nil {
		return nil
	}
	return h.run.queued
}

func (h *host) abort() {
	if r := h.currentRun(); r != nil {
		r.abort()
	}
}
