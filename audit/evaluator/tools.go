package evaluator

import (
	"context"
	"encoding/json"
	"fmt"
	"strings"
	"unicode/utf8"

	"pi-goal/internal/schema"
)

// A tool is one that the model may call. None of them changes anything.
type tool struct {
	name, description string
	parameters        func() json.RawMessage
	// call answers a call with a result of at most the size room.
	// It is nil for the verdict tool, which the conversation handles itself.
	call func(ctx context.Context, in *Input, arguments json.RawMessage, room int) (string, error)
}

const verdictTool = "verdict"

// tools is the one table of the model's tools.
var tools = []tool{
	readOnlyTool("read", "Read a file of the workspace, or the whole of a dossier's item such as F1.", (*Input).read),
	readOnlyTool("search", "Find matching lines in the workspace.", (*Input).search),
	readOnlyTool("list", "List the files under a folder.", (*Input).list),
	readOnlyTool("history", "Show the session: the worker's note, its tool calls with their results, and messages, also from before the goal.", (*Input).history),
	{name: verdictTool, description: "Give your rulings. This ends the audit.", parameters: schema.Of[verdictArguments]},
}

// readOnlyTool builds a read-only tool from a function. The tool's schema is derived from the function's argument type.
func readOnlyTool[A any](name, description string, answer func(*Input, context.Context, A, *result) error) tool {
	call := func(ctx context.Context, in *Input, raw json.RawMessage, room int) (string, error) {
		var arguments A
		if err := json.Unmarshal(raw, &arguments); err != nil {
			return "", fmt.Errorf("bad arguments: %w", err)
		}
		out := newResult(room)
		err := answer(in, ctx, arguments, out)
		return out.String(), err
	}
	return tool{name: name, description: description, parameters: schema.Of[A], call: call}
}

func definitions() []schema.Tool {
	var list []schema.Tool
	for _, t := range tools {
		list = append(list, schema.Tool{Name: t.name, Description: t.description, Parameters: t.parameters()})
	}
	return list
}

func findTool(name string) (tool, error) {
	var names []string
	for _, t := range tools {
		if t.name == name {
			return t, nil
		}
		names = append(names, t.name)
	}
	return tool{}, fmt.Errorf("there is no tool %.40q; the tools are %s", name, strings.Join(names, ", "))
}

// A result is a reading tool's answer, which must stay within its room.
type result struct {
	strings.Builder
	room int
}

// newResult returns an empty result, with room reserved for one call of [result.cut].
func newResult(room int) *result { return &result{room: room - cutNotice} }

// add writes a whole line if it fits, and reports whether it did.
func (r *result) add(format string, args ...any) bool {
	line := fmt.Sprintf(format+"\n", args...)
	if sizeOf(line) > r.room {
		return false
	}
	r.room -= sizeOf(line)
	r.WriteString(line)
	return true
}

// addStart writes as much of s as fits, after prefix. It returns the characters written, and whether they are all.
func (r *result) addStart(prefix, s string) (characters int, isWhole bool) {
	kept := fit(s, r.room-sizeOf(prefix+"\n"))
	r.room -= sizeOf(prefix + kept + "\n")
	r.WriteString(prefix + kept + "\n")
	return utf8.RuneCountInString(kept), len(kept) == len(s)
}

// addFrom writes as much as fits of a fenced text, after its first offset characters. sameCall tells the model how to repeat its call.
func (r *result) addFrom(whole string, offset int, sameCall string) {
	offset = max(offset, 0)
	prefix := ""
	if offset > 0 {
		// The offset may fall within a line, which must still be marked as data.
		prefix = fence
	}
	if shown, isWhole := r.addStart(prefix, after(whole, offset)); !isWhole {
		r.cut("%s and offset %d for the rest", sameCall, offset+shown)
	}
}

// cut ends the result with a notice that tells the model how to get the rest.
func (r *result) cut(howToGoOn string, args ...any) {
	fmt.Fprintf(r, "(cut: "+howToGoOn+")\n", args...)
}

// after returns s without its first characters.
func after(s string, characters int) string {
	runes := []rune(s)
	return string(runes[min(max(characters, 0), len(runes)):])
}
