package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"
)

// This file keeps a session file in Pi's format.

const customType = "pi-goal"

type usage struct {
	Input  int64 `json:"input"`
	Output int64 `json:"output"`
	Cost   struct {
		Total float64 `json:"total"`
	} `json:"cost"`
}

// A part of a message is a text or a tool call.
type part struct {
	Type      string          `json:"type"`
	Text      string          `json:"text,omitempty"`
	ID        string          `json:"id,omitempty"`
	Name      string          `json:"name,omitempty"`
	Arguments json.RawMessage `json:"arguments,omitempty"`
}

type message struct {
	Role         string `json:"role"`
	Content      []part `json:"content"`
	StopReason   string `json:"stopReason,omitempty"`
	ErrorMessage string `json:"errorMessage,omitempty"`
	Usage        *usage `json:"usage,omitempty"`
	ToolCallID   string `json:"toolCallId,omitempty"`
	ToolName     string `json:"toolName,omitempty"`
	IsError      bool   `json:"isError,omitempty"`
}

func textMessage(role, text string) message {
	return message{Role: role, Content: []part{{Type: "text", Text: text}}}
}

func (m message) text() string {
	if len(m.Content) == 0 {
		return ""
	}
	return m.Content[0].Text
}

func (m message) calls() []part {
	return slices.DeleteFunc(slices.Clone(m.Content), func(p part) bool { return p.Type != "toolCall" })
}

func (m message) failed() bool { return m.StopReason == "error" || m.StopReason == "aborted" }

// An entry is one line of the file.
type entry struct {
	Type       string          `json:"type"`
	CustomType string          `json:"customType,omitempty"`
	Data       json.RawMessage `json:"data,omitempty"`
	ID         string          `json:"id"`
	ParentID   string          `json:"parentId,omitempty"`
	Timestamp  time.Time       `json:"timestamp"`
	Message    message         `json:"message,omitzero"`
	Content    string          `json:"content,omitempty"` // of a custom message
	Summary    string          `json:"summary,omitempty"` // of a compaction
	Usage      *usage          `json:"usage,omitempty"`
	// FirstKept is the ID of the first entry that a compaction leaves in the context. It is empty if none is left.
	FirstKept string `json:"firstKeptEntryId,omitempty"`

	parent *entry
	meter  meter // up to and including this entry
}

func (e *entry) isOurs() bool { return e.Type == "custom" && e.CustomType == customType }

type session struct {
	file, dir string

	mu      sync.Mutex
	entries map[string]*entry
	leaf    *entry
	lines   int
}

func defaultFolder(dir string) string {
	return filepath.Join(agentFolder(), "sessions", "-"+strings.ReplaceAll(dir, "/", "-")+"--")
}

func sessionFile(folder string, number int) string {
	return filepath.Join(folder, fmt.Sprintf("session-%d.jsonl", number))
}

func countSessions(folder string) int {
	files, _ := os.ReadDir(folder) // The folder is made with its first session.
	return len(files)
}

func latestSession(folder string) string { return sessionFile(folder, countSessions(folder)) }

// openSession continues file, or begins a session in folder. That is a copy of fork, if there is one.
func openSession(folder, file, fork, dir string) *session {
	s := &session{file: file, dir: dir, entries: map[string]*entry{}}
	if file == "" {
		s.file = sessionFile(folder, countSessions(folder)+1)
	}
	if fork != "" {
		_, entries, _ := bytes.Cut(must(os.ReadFile(fork)), []byte("\n"))
		s.write(string(entries))
	}
	content, _ := os.ReadFile(s.file) // A new session has no file yet.
	for line := range bytes.Lines(content) {
		s.lines++
		if e := new(entry); json.Unmarshal(line, e) == nil && e.Type != "session" {
			s.link(e)
		}
	}
	if isTorn := len(content) > 0 && !bytes.HasSuffix(content, []byte("\n")); isTorn {
		s.write("\n")
	}
	return s
}

// write appends text to the file, which it begins with a header if it is new.
func (s *session) write(text string) {
	if _, err := os.Stat(s.file); err != nil {
		check(os.MkdirAll(filepath.Dir(s.file), 0o750))
		text = encode(fields{"type": "session", "version": 3, "id": filepath.Base(s.file), "cwd": s.dir}) + "\n" + text
	}
	file := must(os.OpenFile(s.file, os.O_APPEND|os.O_CREATE|os.O_WRONLY, 0o600))
	must(file.WriteString(text))
	check(file.Close())
}

// link makes e the leaf.
func (s *session) link(e *entry) {
	e.parent = s.entries[e.ParentID]
	if e.parent != nil {
		e.meter = e.parent.meter
	}
	e.meter.add(e)
	s.entries[e.ID] = e
	s.leaf = e
}

func (s *session) add(e entry) *entry {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.lines++
	e.ID = fmt.Sprintf("e%d", s.lines)
	e.Timestamp = time.Now().UTC().Truncate(time.Millisecond)
	if s.leaf != nil {
		e.ParentID = s.leaf.ID
	}
	s.write(encode(e) + "\n")
	s.link(&e)
	return &e
}

func (s *session) addMessage(m message) { s.add(entry{Type: "message", Message: m}) }

// goTo moves the leaf as /tree does, which goes to just before a message of the user.
func (s *session) goTo(id string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.leaf = s.entries[id]
	if s.leaf.Message.Role == "user" {
		s.leaf = s.leaf.parent
	}
}

func (s *session) hasOurEntries() bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, e := range s.entries {
		if e.isOurs() {
			return true
		}
	}
	return false
}
