// Package scripted is a model server on loopback whose replies are written in
// advance. It proves machinery, and says nothing of how real models behave.
package scripted

import (
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/tidwall/gjson"
)

// A Role is on whose behalf Pi asks.
type Role string

// The roles.
const (
	Worker     Role = "worker"
	Evaluator  Role = "evaluator"
	Summarizer Role = "summarizer" // compaction
)

// A Request is one that Pi sent.
type Request struct {
	Role   Role
	Number int // among those of its role, from 0
	Body   string
	Header http.Header
	At     time.Time
	Gone   <-chan struct{} // closed when Pi hangs up
}

// Messages returns the conversation.
func (r Request) Messages() []gjson.Result {
	return firstOf(gjson.Parse(r.Body), "messages", "input", "contents").Array()
}

// firstOf returns the first of the given keys that is there. Each API has its own names.
func firstOf(object gjson.Result, keys ...string) gjson.Result {
	for _, key := range keys {
		if value := object.Get(key); value.Exists() {
			return value
		}
	}
	return gjson.Result{}
}

// Texts returns the text of each message that has one of the given roles.
func (r Request) Texts(roles ...string) []string {
	var texts []string
	for _, message := range r.Messages() {
		if slices.Contains(roles, message.Get("role").Str) {
			var text strings.Builder
			for _, part := range firstOf(message, "content", "parts").Array() {
				text.WriteString(cmp.Or(part.Str, part.Get("text").Str))
			}
			texts = append(texts, text.String())
		}
	}
	return texts
}

// Last returns the text of the last user message or tool result.
func (r Request) Last() string {
	texts := r.Texts("user", "tool")
	return texts[len(texts)-1]
}

// A Server answers each role from its own script.
type Server struct {
	http *httptest.Server

	mu       sync.Mutex
	scripts  map[Role]Script
	requests map[Role][]Request
}

// Start returns a server whose worker just ends its turn, and whose evaluator approves everything.
func Start() *Server {
	s := &Server{
		scripts:  map[Role]Script{Worker: Say("Done."), Evaluator: Approve, Summarizer: Say("Some work was done.")},
		requests: map[Role][]Request{},
	}
	s.http = httptest.NewServer(http.HandlerFunc(s.serve))
	return s
}

// Close stops the server.
func (s *Server) Close() {
	s.http.CloseClientConnections()
	s.http.Close()
}

// URL is the base URL of the provider.
func (s *Server) URL() string { return s.http.URL + "/v1" }

// Play replaces the script of a role.
func (s *Server) Play(role Role, script Script) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.scripts[role] = script
}

// Requests returns those of a role so far.
func (s *Server) Requests(role Role) []Request {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.requests[role])
}

func (s *Server) serve(w http.ResponseWriter, r *http.Request) {
	var body strings.Builder
	if _, err := io.Copy(&body, r.Body); err != nil {
		return
	}
	request := Request{Role: Worker, Body: body.String(), Header: r.Header, At: time.Now(), Gone: r.Context().Done()}
	api := apiAt(r.URL.Path)
	system := request.Body[:min(len(request.Body), 300)]
	if api.systemPrompt != "" {
		system = gjson.Get(request.Body, api.systemPrompt).Raw
	}
	if strings.Contains(system, "independent evaluator") {
		request.Role = Evaluator
	} else if strings.Contains(system, "summarization assistant") {
		request.Role = Summarizer
	}
	s.mu.Lock()
	request.Number = len(s.requests[request.Role])
	s.requests[request.Role] = append(s.requests[request.Role], request)
	script := s.scripts[request.Role]
	s.mu.Unlock()

	reply := Reply{Status: http.StatusBadRequest, Text: api.refuse(request)}
	if reply.Text == "" {
		reply = script(request)
	}
	if reply.Status != 0 {
		w.Header().Set("Content-Type", "application/json")
		w.WriteHeader(reply.Status)
		fmt.Fprint(w, encode(Fields{"error": Fields{"message": reply.Text}}))
		return
	}
	w.Header().Set("Content-Type", "text/event-stream")
	for _, event := range api.stream(request, reply) {
		if name, named := event["type"]; named {
			fmt.Fprintf(w, "event: %s\n", name)
		}
		fmt.Fprintf(w, "data: %s\n\n", encode(event))
	}
}

// An api is one provider's way of asking and answering.
type api struct {
	systemPrompt string // where it stands in a request, if not at the start
	// refuse returns why the provider would answer with status 400, or nothing.
	refuse func(Request) string
	stream func(Request, Reply) []Fields
}

func apiAt(path string) api {
	switch {
	case strings.HasSuffix(path, "/messages"):
		return api{systemPrompt: "system", refuse: refuseAsAnthropic, stream: streamAsAnthropic}
	case strings.HasSuffix(path, "/responses"):
		return api{systemPrompt: "[instructions,input.0]", refuse: refuseAsResponses, stream: streamAsResponses}
	case strings.Contains(path, ":streamGenerateContent"):
		return api{systemPrompt: "systemInstruction", refuse: refuseAsGemini, stream: streamAsGemini}
	}
	return api{
		refuse: func(Request) string { return "" },
		stream: func(r Request, reply Reply) []Fields { return []Fields{chunk(reply, r.Number)} },
	}
}

func chunk(reply Reply, number int) Fields {
	delta := Fields{"role": "assistant", "content": reply.Text}
	finish := "stop"
	var calls []Fields
	for i, call := range reply.Calls {
		function := Fields{"name": call.Tool, "arguments": cmp.Or(reply.RawArguments, encode(call.Arguments))}
		calls = append(calls, Fields{"index": i, "id": fmt.Sprintf("call_%d_%d", number, i), "type": "function", "function": function})
		delta["tool_calls"] = calls
		finish = "tool_calls"
	}
	return Fields{
		"choices": []Fields{{"index": 0, "delta": delta, "finish_reason": cmp.Or(reply.Finish, finish)}},
		"usage": Fields{
			"prompt_tokens": cmp.Or(reply.Input, usualInput) + reply.Cached, "completion_tokens": output,
			"prompt_tokens_details": Fields{"cached_tokens": reply.Cached},
		},
	}
}

func encode(value any) string {
	encoded, err := json.Marshal(value)
	if err != nil {
		panic(err) // A script holds only plain values.
	}
	return string(encoded)
}
