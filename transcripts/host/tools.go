package main

import (
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/tidwall/gjson"
)

// This file runs the worker's tools: goal, read, write and bash.

// useTools makes a reply's calls, one after another, and then asks at the gate.
func (r *run) useTools(ctx context.Context, reply message) {
	h, calls := r.host, reply.calls()
	if len(calls) == 0 {
		return
	}
	if h.shown().Get("reportTools").Bool() {
		r.report(ctx, "run/tools", fields{"calls": writingCalls(calls)})
	}
	for _, call := range calls {
		r.useTool(ctx, call)
	}
	var contextUse fields
	if h.shown().Get("fresh").Bool() {
		contextUse = fields{"tokens": reply.Usage.Input + reply.Usage.Output, "window": modelNamed(h.model).Get("contextWindow").Int()}
	}
	r.gate(ctx, contextUse)
}

func writingCalls(calls []part) []fields {
	var writing []fields
	for _, call := range calls {
		switch call.Name {
		case "write":
			writing = append(writing, fields{"path": gjson.GetBytes(call.Arguments, "path").Str})
		case "bash":
			writing = append(writing, fields{"text": gjson.GetBytes(call.Arguments, "command").Str})
		}
	}
	return writing
}

func (r *run) useTool(ctx context.Context, call part) {
	h, began := r.host, time.Now()
	refusal := h.refusalOf(call.Name)
	text, err := "", errors.New(refusal)
	if refusal == "" {
		text, err = h.execute(ctx, call)
	}
	h.awaitCommand(nil)
	heading := call.Name + " answers:"
	if err != nil {
		heading, text = call.Name+" fails:", err.Error()
	}
	if call.Name != "write" || err != nil {
		record(heading, text)
	}
	result := textMessage("toolResult", text)
	result.ToolName, result.ToolCallID, result.IsError = call.Name, call.ID, err != nil
	h.session.addMessage(result)
	r.calls = append(r.calls, fields{
		"tool": call.Name, "refusal": refusal, "seconds": time.Since(began).Seconds(),
		"digest": fmt.Sprintf("%x", sha256.Sum256([]byte(call.Name+string(call.Arguments)+text))),
		"sleeps": strings.Contains(gjson.GetBytes(call.Arguments, "command").Str, "sleep "),
	})
}

// refusalOf says why a tool may not run, or nothing.
func (h *host) refusalOf(tool string) string {
	switch {
	case tool == "write" && h.shown().Get("readOnly").Bool():
		return "The goal is a draft, so no file may change."
	case tool != "goal" && tool != "read" && tool != "write" && tool != "bash":
		return "Tool " + tool + " not found"
	}
	return ""
}

// execute returns a call's result. That of a call that has failed is the error.
func (h *host) execute(ctx context.Context, call part) (string, error) {
	arguments := gjson.ParseBytes(call.Arguments)
	path := arguments.Get("path").Str
	switch call.Name {
	case "read":
		content, err := os.ReadFile(path)
		return string(content), err
	case "write":
		err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o750), os.WriteFile(path, []byte(arguments.Get("content").Str), 0o600))
		return "Successfully wrote to " + path, err
	case "bash":
		ended := runBash(ctx, arguments.Get("command").Str, h.dir, nil, time.Hour)
		text := cmp.Or(ended.Output, "(no output)")
		if ended.Exit == nil || *ended.Exit != 0 {
			return "", errors.New(text + "\n\nCommand " + ended.String())
		}
		return text, nil
	}
	return h.callGoal(ctx, call)
}

func (h *host) callGoal(ctx context.Context, call part) (string, error) {
	h.mu.Lock()
	h.canReachShell = true
	h.mu.Unlock()
	answer := h.askUntilAborted(ctx, "tool/call", fields{"arguments": call.Arguments})
	if !answer.Exists() {
		return "", errors.New("This was aborted, and has no result.") //nolint:revive,staticcheck // The bridge words it so.
	}
	if shown := answer.Get("shown").Str; shown != "" {
		record("the call is drawn as:", shown)
	}
	if answer.Get("isError").Bool() {
		return "", errors.New(answer.Get("text").Str)
	}
	return answer.Get("text").Str, nil
}
