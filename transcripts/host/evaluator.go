package main

import (
	"context"
	"encoding/json"
	"os"
	"regexp"
	"strings"

	"github.com/tidwall/gjson"
)

// This file makes the evaluator's requests.

// askEvaluator answers model/complete.
func (h *host) askEvaluator(ctx context.Context, request gjson.Result) fields {
	var messages []message
	for _, sent := range request.Get("messages").Array() {
		m := textMessage("user", sent.Get("text").Str)
		if raw := sent.Get("raw"); raw.Exists() {
			m = message{}
			check(json.Unmarshal([]byte(raw.Raw), &m))
		} else if sent.Get("call").Exists() {
			m.Role = "toolResult"
		}
		messages = append(messages, m)
	}
	recordRequest(request, messages)
	reply := complete(ctx, request.Get("model").Str, request.Get("system").Str, messages)
	recordReply("the evaluator", reply)
	answer := fields{"text": reply.text(), "calls": reply.calls(), "error": reply.ErrorMessage, "failure": failureOf(reply), "raw": reply}
	if reply.StopReason == "aborted" {
		answer["error"] = "aborted"
	}
	if used := reply.Usage; used != nil {
		h.session.add(entry{Type: "usage", Usage: used})
		answer["tokens"] = used.Input + used.Output
		answer["cost"] = used.Cost.Total
	}
	return answer
}

var transientStatus = regexp.MustCompile(`^(402|429|5..):`)

func failureOf(reply message) string {
	switch {
	case reply.StopReason == "length":
		return "cut"
	case reply.StopReason != "error":
		return ""
	case strings.Contains(reply.ErrorMessage, "prompt is too long"):
		return "overflow"
	case transientStatus.MatchString(reply.ErrorMessage):
		return "transient"
	}
	return "lasting"
}

// recordRequest writes down the messages since the evaluator's last reply. The instructions and
// tools are the same in most stories, so only one that sets SHOW_INSTRUCTIONS records them whole.
func recordRequest(request gjson.Result, messages []message) {
	instructions := request.Get("system").Str + "\n" + request.Get("tools|@pretty").Raw
	if len(messages) == 1 && os.Getenv("SHOW_INSTRUCTIONS") != "" {
		record("the evaluator's instructions and tools:", instructions)
	}
	heading := "to the evaluator " + request.Get("model").Str + ":"
	if request.Get("requireCall").Bool() {
		record("the evaluator must call a tool", "")
	}
	first := len(messages)
	for first > 0 && messages[first-1].Role != "assistant" {
		first--
	}
	if first > 0 {
		heading = "to the evaluator:"
	}
	for _, m := range messages[first:] {
		record(heading, m.text())
	}
}
