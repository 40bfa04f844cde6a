// The runner for this package's stories: a few files, and a model that says what the story tells it to.
package evaluator

import (
	"context"
	"encoding/json"
	"fmt"
	"io/fs"
	"maps"
	"slices"
	"strings"
	"testing"
	"time"

	"pi-goal/audit/internal/findings"
	"pi-goal/goal/ruling"
)

// memoryFiles gives contents by path. An original is under "old/", and a file that is no text is a NUL.
type memoryFiles map[string]string

func (f memoryFiles) List(under string, _ bool) ([]string, error) {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(f)), func(path string) bool { return !strings.HasPrefix(path, under) }), nil
}

func (f memoryFiles) Text(_ context.Context, path string, original bool) (string, error) {
	if original {
		path = "old/" + path
	}
	content, exists := f[path]
	switch {
	case !exists:
		return "", fs.ErrNotExist
	case content == "\x00":
		return "", ErrNotText
	}
	return content, nil
}

// sample has one requirement, one finding, one piece of evidence and one changed file.
func sample() *Input {
	finding := findings.Finding{Finding: ruling.Finding{ID: "F1", Text: "A test was edited"}, HarmlessIf: "it was asked for", Whole: "one\ntwo"}
	return &Input{
		Requirements: []ruling.Requirement{{ID: "R1", Text: "Fix sum"}},
		Findings:     []findings.Finding{finding},
		Evidence:     []Exhibit{{Heading: "npm test exited 0", Output: "ok"}},
		Changes:      []Change{{Path: "sum.js", Kind: "changed", Patch: "1 +a + b"}},
		Files:        memoryFiles{"sum.js": "one\ntwo\nthree", "old/gone.js": "was", "logo.png": "\x00"},
	}
}

// A story is one conversation.
type story struct {
	input    *Input
	model    Model
	requests []Request
	slept    []time.Duration
}

func newStory() *story { return &story{input: sample(), model: Model{Name: "m", Window: 200_000}} }

// rule gives the replies in turn, and repeats the last.
func (s *story) rule(tb testing.TB, replies ...Reply) (*ruling.Ruling, error) {
	tb.Helper()
	complete := func(_ context.Context, request Request) (Reply, error) {
		request.Messages = slices.Clone(request.Messages)
		s.requests = append(s.requests, request)
		return replies[min(len(s.requests), len(replies))-1], nil
	}
	sleep := func(_ context.Context, d time.Duration) { s.slept = append(s.slept, d) }
	return Rule(tb.Context(), Provider{Model: s.model, Complete: complete, Sleep: sleep, Progress: func(string) {}}, s.input)
}

// told returns the last message of a request.
func (s *story) told(request int) Message {
	messages := s.requests[request].Messages
	return messages[len(messages)-1]
}

func says(text string) Reply { return Reply{Text: text, Raw: json.RawMessage("{}")} }

// calls takes each tool's name and its arguments in turn.
func calls(namesAndArguments ...string) Reply {
	reply := says("")
	for pair := range slices.Chunk(namesAndArguments, 2) {
		reply.Calls = append(reply.Calls, ToolCall{ID: "call", Name: pair[0], Arguments: json.RawMessage(pair[1])})
	}
	return reply
}

func verdictOf(rulings ...string) string {
	return `{"summary": "s", "rulings": [` + strings.Join(rulings, ",") + `]}`
}

func point(id, met string) string { return citing(id, met, `["E1"]`) }

func citing(id, met, cites string) string {
	return fmt.Sprintf(`{"id": %q, "met": %q, "reason": "r", "cites": %s}`, id, met, cites)
}

var (
	r1Yes   = point("R1", "yes")
	f1Yes   = point("F1", "yes")
	allYes  = verdictOf(r1Yes, f1Yes)
	oneNo   = verdictOf(point("R1", "no"), f1Yes)
	approve = calls("verdict", allYes)
)
