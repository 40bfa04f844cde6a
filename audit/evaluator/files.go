package evaluator

import (
	"context"
	"errors"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"pi-goal/internal/text"
)

// This file holds the tools that look at the workspace.

const (
	// maxShortLine is the longest path or matching line, in characters.
	maxShortLine = 300
	maxHits      = 100
	nothingFound = "Nothing found."
)

type readArguments struct {
	Path     string `json:"path"`
	Line     int    `json:"line,omitempty" jsonschema_description:"First line to show"`
	Last     int    `json:"last,omitempty" jsonschema_description:"Last line to show"`
	Offset   int    `json:"offset,omitempty" jsonschema_description:"Characters of the first line to skip"`
	Original bool   `json:"original,omitempty" jsonschema_description:"As it was when the goal was set"`
	Diff     bool   `json:"diff,omitempty" jsonschema_description:"Its changes since the goal was set, from offset on"`
}

func (in *Input) read(ctx context.Context, args readArguments, out *result) error {
	if args.Diff {
		return in.readPatch(args, out)
	}
	content, err := in.textOf(ctx, args.Path, args.Original)
	if errors.Is(err, ErrNotText) {
		out.add("(%s)", err)
		return nil
	}
	if err != nil {
		return err
	}
	lines := slices.Collect(strings.Lines(content))
	out.add("%s in all.", text.Count(len(lines), "line"))
	first := max(args.Line, 1)
	last := len(lines)
	if args.Last > 0 {
		last = min(args.Last, last)
	}
	for number := first; number <= last; number++ {
		line := oneLine(lines[number-1])
		prefix := fence + strconv.Itoa(number) + ": "
		if number == first {
			if shown, isWhole := out.addStart(prefix, after(line, args.Offset)); !isWhole {
				out.cut("call read with line %d and offset %d for the rest", number, max(args.Offset, 0)+shown)
				return nil
			}
		} else if !out.add("%s%s", prefix, line) {
			out.cut("call read with line %d for the rest", number)
			return nil
		}
	}
	return nil
}

func (in *Input) readPatch(args readArguments, out *result) error {
	patch, err := in.patchOf(args.Path)
	if err != nil {
		return err
	}
	out.addFrom(text.Indent(patch, fence), args.Offset, "call read with diff: true")
	return nil
}

// textOf returns the dossier's item with the given ID, or else the file with that name.
// Items come first, so that the worker cannot fake one by creating a file.
func (in *Input) textOf(ctx context.Context, name string, original bool) (string, error) {
	if whole, isItem := in.wholeItem(strings.Trim(name, "[]")); isItem {
		return whole, nil
	}
	return in.Files.Text(ctx, name, original)
}

// oneLine removes the control characters and line breaks from a line, and keeps its indentation.
func oneLine(line string) string {
	return strings.ReplaceAll(text.Plain(strings.TrimRight(line, "\r\n")), "\n", " ")
}

func shortLine(line string) string { return oneLine(text.Head(line, maxShortLine)) }

type searchArguments struct {
	Pattern string `json:"pattern" jsonschema_description:"Regular expression"`
	Path    string `json:"path,omitempty"`
}

func (in *Input) search(ctx context.Context, args searchArguments, out *result) error {
	pattern, err := regexp.Compile("(?m)" + args.Pattern)
	if err != nil || args.Pattern == "" {
		return errors.Join(errors.New("pattern must be a regular expression in RE2 syntax"), err)
	}
	paths, err := in.Files.List(args.Path, false)
	if err != nil {
		return err
	}
	hits := 0
	for _, path := range paths {
		if ctx.Err() != nil {
			return ctx.Err()
		}
		content, err := in.Files.Text(ctx, path, false)
		if err != nil || !pattern.MatchString(content) {
			continue
		}
		for i, line := range strings.Split(content, "\n") {
			if !pattern.MatchString(line) {
				continue
			}
			if hits == maxHits || !out.add("%s%s:%d: %s", fence, shortLine(path), i+1, shortLine(line)) {
				out.cut("there are more; give a narrower pattern or path")
				return nil
			}
			hits++
		}
	}
	if hits == 0 {
		out.add(nothingFound)
	}
	return nil
}

type listArguments struct {
	Path    string `json:"path,omitempty"`
	Changed bool   `json:"changed,omitempty" jsonschema_description:"Only files that changed"`
	Skip    int    `json:"skip,omitempty" jsonschema_description:"Files to skip"`
}

func (in *Input) list(_ context.Context, args listArguments, out *result) error {
	const maxListed = 500
	paths, err := in.Files.List(args.Path, args.Changed)
	first := min(max(args.Skip, 0), len(paths))
	if first == len(paths) {
		out.add(nothingFound)
	}
	for i := first; i < len(paths); i++ {
		if i == first+maxListed || !out.add("%s%s", fence, shortLine(paths[i])) {
			out.cut("%d more; call list with skip %d, or with a folder", len(paths)-i, i)
			break
		}
	}
	return err
}
