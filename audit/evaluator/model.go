package evaluator

import (
	"encoding/json"

	"pi-goal/internal/schema"
)

// The types in this file are sent to and from the host as JSON, so changing them changes the protocol.

// A Model is one that the host can ask.
type Model struct {
	Name string `json:"name"`
	// Window and MaxOutput are in tokens. Each is zero if the host does not know it.
	Window    int  `json:"window"`
	MaxOutput int  `json:"maxOutput"`
	Priced    bool `json:"priced"`
	Images    bool `json:"images,omitempty"` // whether the model accepts images
}

// A Request is one turn of the evaluator, in a context of its own.
type Request struct {
	Model     string        `json:"model"`
	System    string        `json:"system"`
	Messages  []Message     `json:"messages"`
	Tools     []schema.Tool `json:"tools"`
	MaxOutput int           `json:"maxOutput"`
	// Session is the same for all requests of one conversation. Providers route and cache by it.
	Session string `json:"session,omitempty"`
	// Images asks the host to add to the first message the images of the message that set the goal.
	Images bool `json:"images,omitempty"`
	// RequireCall asks the host to make the model call a tool, if its provider can.
	RequireCall bool `json:"requireCall,omitempty"`
}

// A Message is user text, a tool's result (with Call), or an earlier reply (with Raw).
type Message struct {
	Text    string          `json:"text,omitempty"`
	Call    *ToolCall       `json:"call,omitempty" secret:"exact"`
	IsError bool            `json:"isError,omitempty"`
	Raw     json.RawMessage `json:"raw,omitempty"`
}

// A ToolCall is a model's call of a tool.
type ToolCall struct {
	ID        string          `json:"id"`
	Name      string          `json:"name"`
	Arguments json.RawMessage `json:"arguments,omitempty"`
	// ArgumentsError says why the arguments could not be read. They are then empty.
	ArgumentsError string `json:"argumentsError,omitempty"`
}

// A Reply is a model's answer.
type Reply struct {
	Text  string          `json:"text"`
	Calls []ToolCall      `json:"calls"`
	Error string          `json:"error,omitempty"` // the provider's
	Raw   json.RawMessage `json:"raw"`             // the host's own form, handed back in later turns
	// Failure says what kind of failure this is, if the host can tell.
	Failure Failure `json:"failure,omitempty"`
	// Tokens and Cost are what the host recorded for this reply.
	Tokens int64   `json:"tokens"`
	Cost   float64 `json:"cost"`
}

// A Failure is a kind of failed request. A host that reports one has already retried as often as its settings allow.
type Failure string

// The failures.
const (
	Transient Failure = "transient" // such as an outage or a spent quota, which may end
	Lasting   Failure = "lasting"   // such as a bad key
	Overflow  Failure = "overflow"  // the request does not fit the model's window
	Cut       Failure = "cut"       // the reply reached the limit of its length
)

// A PastCall is one step of the session as the host recorded it. If Role is empty, it is one of the worker's tool calls.
// Otherwise it is a message, and Result holds its text.
type PastCall struct {
	Name      string `json:"name"`
	Arguments string `json:"arguments"`
	Result    string `json:"result"`
	IsError   bool   `json:"isError"`
	Role      Role   `json:"role,omitempty"`
}

// A Role is who wrote a message.
type Role string

// The roles.
const (
	User      Role = "user"
	Assistant Role = "assistant"
	Extension Role = "extension" // the host stores it as a user message, but an extension sent it
	Summary   Role = "summary"   // the summary that the host wrote when it compacted the session
)

// A PastMessage is one message from before the goal.
type PastMessage struct {
	Role Role   `json:"role"`
	Text string `json:"text"`
	Step int    `json:"step"` // its position in the history, from 1
}
