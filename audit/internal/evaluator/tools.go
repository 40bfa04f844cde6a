package evaluator

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"strings"

	"pi-goal/internal/schema"
	"pi-goal/internal/text"
)

// A tool is one that the model may call. None of them changes anything.
type tool struct {
	name, description string
	parameters        func() json.RawMessage
	call              func(ctx context.Context, c *conversation, t *turn, arguments json.RawMessage) (string, error)
	isVerdict         bool
}

// tools is the one table of the model's tools.
var tools = []tool{
	reading("read", "Read a file of the workspace.", (*Input).read),
	reading("search", "Find matching lines in the workspace.", (*Input).search),
	reading("list", "List the files under a folder.", (*Input).list),
	reading("history", "Show the session: the worker's note, its tool calls with their results, and messages, also from before the goal.", (*Input).history),
	{
		name:        "verdict",
		description: "Give your rulings. This ends the audit.",
		parameters:  schema.Of[verdictArguments],
		call:        callVerdict,
		isVerdict:   true,
	},
}

// reading makes a tool of a function. The type of its arguments is also the tool's schema.
func reading[A any](name, description string, answer func(*Input, context.Context, A) (string, error)) tool {
	call := func(ctx context.Context, c *conversation, _ *turn, raw json.RawMessage) (string, error) {
		var arguments A
		if err := json.Unmarshal(raw, &arguments); err != nil {
			return "", fmt.Errorf("bad arguments: %w", err)
		}
		return answer(c.input, ctx, arguments)
	}
	return tool{name: name, description: description, parameters: schema.Of[A], call: call}
}

func definitions() []schema.Tool {
	var all []schema.Tool
	for _, t := range tools {
		all = append(all, schema.Tool{Name: t.name, Description: t.description, Parameters: t.parameters()})
	}
	return all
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

const (
	maxListed = 500
	maxHits   = 100
	// The longest line of a file, and the longest path or matching line, in characters.
	maxLine      = 2000
	maxShortLine = 300
	nothingFound = "Nothing found."
)

type readArguments struct {
	Path     string `json:"path"`
	Line     int    `json:"line,omitempty" jsonschema_description:"First line to show"`
	Last     int    `json:"last,omitempty" jsonschema_description:"Last line to show"`
	Original bool   `json:"original,omitempty" jsonschema_description:"As it was when the goal was set"`
}

func (in *Input) read(ctx context.Context, args readArguments) (string, error) {
	content, err := in.Files.Text(ctx, args.Path, args.Original)
	if errors.Is(err, ErrNotText) {
		return "(" + err.Error() + ")", nil
	}
	if err != nil {
		return "", err
	}
	var out strings.Builder
	number := 0
	for line := range strings.Lines(content) {
		number++
		isWanted := number >= args.Line && (args.Last < 1 || number <= args.Last)
		if isWanted && out.Len() < maxResult {
			fmt.Fprintf(&out, "%s%d: %s\n", fence, number, oneLine(line, maxLine))
		}
	}
	return fmt.Sprintf("%s in all.\n%s", text.Count(number, "line"), out.String()), nil
}

// oneLine keeps a line's indentation, and lets nothing in it start another.
func oneLine(line string, limit int) string {
	line = text.Head(strings.TrimRight(line, "\r\n"), limit)
	return strings.ReplaceAll(text.Plain(line), "\n", " ")
}

type searchArguments struct {
	Pattern string `json:"pattern" jsonschema_description:"Regular expression"`
	Path    string `json:"path,omitempty"`
}

func (in *Input) search(ctx context.Context, args searchArguments) (string, error) {
	pattern, err := regexp.Compile("(?m)" + args.Pattern)
	if err != nil || args.Pattern == "" {
		return "", errors.Join(errors.New("pattern must be a regular expression in RE2 syntax"), err)
	}
	paths, err := in.Files.List(args.Path, false)
	if err != nil {
		return "", err
	}
	var hits []string
	for _, path := range paths {
		if ctx.Err() != nil {
			return "", ctx.Err()
		}
		content, err := in.Files.Text(ctx, path, false)
		if err != nil || !pattern.MatchString(content) {
			continue
		}
		for i, line := range strings.Split(content, "\n") {
			if !pattern.MatchString(line) {
				continue
			}
			if len(hits) == maxHits {
				return strings.Join(hits, "\n") + "\n(cut: there are more; search more narrowly)", nil
			}
			hits = append(hits, fmt.Sprintf("%s%s:%d: %s", fence, oneLine(path, maxShortLine), i+1, oneLine(line, maxShortLine)))
		}
	}
	if len(hits) == 0 {
		return nothingFound, nil
	}
	return strings.Join(hits, "\n"), nil
}

type listArguments struct {
	Path    string `json:"path,omitempty"`
	Changed bool   `json:"changed,omitempty" jsonschema_description:"Only files that changed"`
}

func (in *Input) list(_ context.Context, args listArguments) (string, error) {
	paths, err := in.Files.List(args.Path, args.Changed)
	if len(paths) == 0 {
		return nothingFound, err
	}
	lines := make([]string, len(paths))
	for i, path := range paths {
		lines[i] = fence + oneLine(path, maxShortLine)
	}
	return text.List(lines, "\n", maxListed), nil
}
