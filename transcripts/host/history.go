package main

import (
	"slices"
	"strings"

	"github.com/tidwall/gjson"
)

// This file tells the plugin what was said and done on the branch, as bridge/history.ts does.

// A step is a tool call with its result, or with a role a message.
type step struct {
	Role      string `json:"role,omitempty"`
	Name      string `json:"name"`
	Arguments string `json:"arguments"`
	Result    string `json:"result"`
	IsError   bool   `json:"isError"`
}

type history struct {
	steps []step
	// These count the steps before the goal, and before the goal ahead of it.
	goalAt, earlierGoalAt int
}

// historyOf reads a branch whose goal was set by the entry with the number since.
func historyOf(branch []*entry, since int64) history {
	var h history
	arguments := map[string]string{}
	lastGoalAt := 0
	for _, e := range branch {
		m := e.Message
		for _, call := range m.calls() {
			arguments[call.ID] = string(call.Arguments)
		}
		switch {
		case e.isOurs() && gjson.GetBytes(e.Data, "type").Str == "set":
			if gjson.GetBytes(e.Data, "seq").Int() == since {
				h.earlierGoalAt = lastGoalAt
				h.goalAt = len(h.steps)
			}
			lastGoalAt = len(h.steps)
		case e.Type == "compaction":
			h.steps = append(h.steps, step{Role: "summary", Result: e.Summary})
		case m.Role == "toolResult":
			h.steps = append(h.steps, step{Name: m.ToolName, Arguments: arguments[m.ToolCallID], Result: m.text(), IsError: m.IsError})
		case m.text() != "":
			h.steps = append(h.steps, step{Role: m.Role, Result: strings.TrimSpace(m.text())})
		}
	}
	return h
}

// talk answers session/talk. queued is what the user has typed that is not on the branch yet.
func (h history) talk(queued []string) fields {
	var said []string
	var opening, lastReply string
	var calls, otherCalls, readingCalls int
	if h.goalAt > 0 && h.steps[h.goalAt-1].Role == "user" {
		opening = h.steps[h.goalAt-1].Result
	}
	for _, s := range h.steps[h.goalAt:] {
		switch s.Role {
		case "user":
			said = append(said, s.Result)
		case "assistant":
			lastReply = s.Result
		case "":
			calls++
			if s.Name != "goal" {
				otherCalls++
				lastReply = ""
			}
			if s.Name == "read" {
				readingCalls++
			}
		}
	}
	return fields{
		"userMessages": slices.Concat(said, queued), "lastReply": lastReply, "opening": opening, "prior": h.prior(),
		"calls": calls, "otherCalls": otherCalls, "readingCalls": readingCalls, "steps": len(h.steps), "stepsBefore": h.goalAt,
	}
}

// prior returns the user's messages since the earlier goal, the replies that they answer and other long ones, latest first.
func (h history) prior() []fields {
	const maxRemark = 2000
	var prior []fields
	isAnswered := true // The goal itself answers the last reply.
	for number := h.goalAt - 1; number > h.earlierGoalAt; number-- {
		s := h.steps[number-1]
		if s.Role == "user" || s.Role == "assistant" && (isAnswered || len(s.Result) > maxRemark) {
			prior = append(prior, fields{"role": s.Role, "text": s.Result, "step": number})
			isAnswered = s.Role == "user"
		}
	}
	return prior
}

// calls answers session/calls.
func (h history) calls(from, count int) []step {
	return h.steps[min(from, len(h.steps)):min(from+count, len(h.steps))]
}
