package evaluator

import (
	"encoding/json"

	"pi-goal/internal/schema"
)

// The types of this file are part of the protocol, and package audit exports them.

// A Model is one that the host can ask.
type Model struct {
	Name      string `json:"name"`
	Window    int    `json:"window"` // tokens
	MaxOutput int    `json:"maxOutput"`
	Priced    bool   `json:"priced"`
}

// A Request is one turn of the evaluator, in a context of its own.
type Request struct {
	Model     string        `json:"model"`
	System    string        `json:"system"`
	Messages  []Message     `json:"messages"`
	Tools     []schema.Tool `json:"tools"`
	MaxOutput int           `json:"maxOutput"`
}

// A Message is user text, a tool's result (with Call), or an earlier reply (with Raw).
type Message struct {
	Text    string          `json:"text,omitempty"`
	Call    *ToolCall       `json:"call,omitempty"`
	IsError bool            `json:"isError,omitempty"`
	Raw     json.RawMessage `json:"raw,omitempty"`
}

// A ToolCall is a model's call of a tool.
type ToolCall struct {
	ID        string          `json:"id"`
	Name      string          `json:"name"`
	Arguments json.RawMessage `json:"arguments,omitempty"`
}

// A Reply is a model's answer.
type Reply struct {
	Text  string          `json:"text"`
	Calls []ToolCall      `json:"calls"`
	Error string          `json:"error,omitempty"` // the provider's
	Raw   json.RawMessage `json:"raw"`             // the host's own form, handed back in later turns
	// Tokens and Cost are what the host recorded for this reply.
	Tokens int64   `json:"tokens"`
	Cost   float64 `json:"cost"`
}

// A PastCall is one of the worker's tool calls as the host recorded it.
type PastCall struct {
	Name      string `json:"name"`
	Arguments string `json:"arguments"`
	Result    string `json:"result"`
	IsError   bool   `json:"isError"`
}
