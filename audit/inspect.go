package audit

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"

	"pi-goal/internal/schema"
	"pi-goal/internal/text"
	"pi-goal/internal/workspace"
)

const (
	maxListed   = 500
	maxHits     = 100
	historyPage = 30
)

type readArguments struct {
	Path     string `json:"path"`
	Line     int    `json:"line,omitempty" jsonschema_description:"First line to show"`
	Original bool   `json:"original,omitempty" jsonschema_description:"As it was when the goal was set"`
}

type searchArguments struct {
	Pattern string `json:"pattern" jsonschema_description:"Regular expression"`
	Path    string `json:"path,omitempty"`
}

type listArguments struct {
	Path    string `json:"path,omitempty"`
	Changed bool   `json:"changed,omitempty" jsonschema_description:"Only files that changed"`
}

type historyArguments struct {
	From int `json:"from,omitempty" jsonschema_description:"First call to show; default: the latest ones"`
}

func evaluatorTools() []schema.Tool {
	return []schema.Tool{
		{Name: "read", Description: "Read a file of the workspace.", Parameters: schema.Of[readArguments]()},
		{Name: "search", Description: "Find matching lines in the workspace.", Parameters: schema.Of[searchArguments]()},
		{Name: "list", Description: "List the files under a folder.", Parameters: schema.Of[listArguments]()},
		{Name: "history", Description: "Show the worker's tool calls with their results, and its last answer.", Parameters: schema.Of[historyArguments]()},
		{Name: verdictTool, Description: "Give your rulings. This ends the audit.", Parameters: schema.Of[verdictArguments]()},
	}
}

// inspect answers a call of a reading tool, within the weight limit.
func (x *exchange) inspect(ctx context.Context, call ToolCall, limit int) (string, error) {
	var result string
	var err error
	switch call.Name {
	case "read":
		result, err = with(ctx, call, x.read)
	case "search":
		result, err = with(ctx, call, x.search)
	case "list":
		result, err = with(ctx, call, x.list)
	case "history":
		result, err = with(ctx, call, x.history)
	default:
		err = fmt.Errorf("there is no tool %.40q; the tools are read, search, list, history and verdict", call.Name)
	}
	if kept := fit(result, limit); len(kept) < len(result) {
		result = kept + "\n(cut here; ask again from a later line or call, or more narrowly)"
	}
	return result, err
}

func with[A any](ctx context.Context, call ToolCall, tool func(context.Context, A) (string, error)) (string, error) {
	var arguments A
	if err := json.Unmarshal(call.Arguments, &arguments); err != nil {
		return "", fmt.Errorf("bad arguments: %w", err)
	}
	return tool(ctx, arguments)
}

// candidates returns what a path from the evaluator may mean: from the root, or from the goal's folder.
func (x *exchange) candidates(asked string) []string {
	asked = strings.TrimPrefix(asked, "@")
	return []string{path.Clean(asked), fromRoot(x.Workspace, asked)}
}

// content reads only what the snapshot or the baseline lists, and follows a link only to such a file.
func (x *exchange) content(ctx context.Context, asked string, original bool) (content []byte, err error) {
	for _, name := range x.candidates(asked) {
		if original {
			_, visible := x.matter.readable(name)
			if file, ok := x.matter.base.Find(name); ok && (visible || !x.matter.pinned(name)) {
				err = x.Workspace.ReadKept(ctx, []workspace.File{file}, func(_ int, kept []byte) error {
					content = kept
					return nil
				})
				return content, err
			}
		} else if target, err := x.Workspace.Resolve(name); err == nil {
			if file, ok := x.matter.readable(target); ok && !file.IsLink() {
				return x.Workspace.Read(ctx, file)
			}
		}
	}
	if x.matter.now.blind != "" {
		return nil, errors.New(x.matter.now.blind)
	}
	return nil, fmt.Errorf("%.200q is not a file of the workspace; ignored files, .git and everything outside are closed to you", asked)
}

func (x *exchange) read(ctx context.Context, args readArguments) (string, error) {
	content, err := x.content(ctx, args.Path, args.Original)
	if err != nil {
		return "", err
	}
	if !workspace.IsText(content) {
		return "(a binary or very large file)", nil
	}
	var out strings.Builder
	number := 0
	for line := range strings.Lines(string(content)) {
		if number++; number >= args.Line && out.Len() < maxResult {
			fmt.Fprintf(&out, "%s%d: %s\n", fence, number, oneLine(line, 2000))
		}
	}
	return fmt.Sprintf("%s in all.\n%s", text.Count(number, "line"), out.String()), nil
}

// oneLine keeps a line's indentation, and lets nothing in it start another.
func oneLine(line string, limit int) string {
	return strings.ReplaceAll(text.Plain(text.Head(strings.TrimRight(line, "\r\n"), limit)), "\n", " ")
}

// under keeps the files at or under the path that the evaluator asked for.
func (x *exchange) under(asked string, files []workspace.File) []workspace.File {
	for _, dir := range x.candidates(asked) {
		if found := slices.DeleteFunc(slices.Clone(files), func(f workspace.File) bool { return !workspace.Under(f.Path, dir) }); len(found) > 0 {
			return found
		}
	}
	return nil
}

func (x *exchange) search(ctx context.Context, args searchArguments) (string, error) {
	pattern, err := regexp.Compile("(?m)" + args.Pattern)
	if err != nil || args.Pattern == "" {
		return "", errors.Join(errors.New("pattern must be a regular expression in RE2 syntax"), err)
	}
	var hits []string
	for _, file := range x.under(args.Path, x.matter.now.Files) {
		if len(hits) > maxHits || ctx.Err() != nil {
			break
		}
		content, err := x.Workspace.Read(ctx, file)
		if err != nil || !workspace.IsText(content) || !pattern.Match(content) {
			continue
		}
		if target, err := x.Workspace.Resolve(file.Path); err != nil || target != file.Path {
			continue // A link, or a file behind a folder that has become one.
		}
		for i, line := range strings.Split(string(content), "\n") {
			if len(hits) <= maxHits && pattern.MatchString(line) {
				hits = append(hits, fmt.Sprintf("%s%s:%d: %s", fence, oneLine(file.Path, 300), i+1, oneLine(line, 300)))
			}
		}
	}
	if len(hits) > maxHits {
		hits[maxHits] = "(cut: there are more; search more narrowly)"
	}
	return orNothing(strings.Join(hits, "\n"), x.matter.now.blind), nil
}

func (x *exchange) list(_ context.Context, args listArguments) (string, error) {
	files := x.matter.now.Files
	if args.Changed {
		files = nil
		for _, change := range x.matter.changes {
			files = append(files, workspace.File{Path: change.Path})
		}
	}
	var lines []string
	for _, file := range x.under(args.Path, files) {
		lines = append(lines, fence+oneLine(file.Path, 300))
	}
	return orNothing(text.List(lines, "\n", maxListed), x.matter.now.blind), nil
}

func orNothing(found, blind string) string {
	if found == "" {
		return strings.TrimSpace("Nothing found. " + blind)
	}
	return found
}

func (x *exchange) history(ctx context.Context, args historyArguments) (string, error) {
	talk := x.matter.talk
	from := args.From
	if from < 1 {
		from = max(talk.Calls-historyPage+1, 1)
	}
	calls, err := x.Host.Calls(ctx, from-1, historyPage)
	if err != nil {
		return "", err
	}
	var out strings.Builder
	fmt.Fprintf(&out, "The worker's last answer, which is only a claim:%s\n", fenced(text.Head(talk.LastReply, 3000)))
	fmt.Fprintf(&out, "It made %s.\n", text.Count(talk.Calls, "tool call"))
	for i, call := range calls {
		outcome := "result"
		if call.IsError {
			outcome = "error"
		}
		fmt.Fprintf(&out, "Call %d, %.64q:%s\nIts %s:%s\n", from+i, call.Name, fenced(text.Head(call.Arguments, 600)), outcome, fenced(text.Tail(call.Result, 600)))
	}
	return out.String(), nil
}
