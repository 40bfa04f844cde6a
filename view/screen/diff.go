package screen

import (
	"bytes"
	"cmp"
	"fmt"
	"strings"
	"unicode/utf8"

	"pi-goal/internal/text"
	"pi-goal/view"
)

// This file shows the start of a patch.

// A DiffStart is the part of a patch that the terminal shows. The zero value is ready to be written to.
type DiffStart struct {
	lines []string
	more  int
}

// Write takes in whole lines of the patch. It keeps only the first ones, and only the start of a long one.
func (d *DiffStart) Write(patch []byte) (int, error) {
	const maxLines = 400
	for line := range bytes.Lines(patch) {
		switch {
		case bytes.HasPrefix(line, []byte("index ")):
		case len(d.lines) == maxLines:
			d.more++
		default:
			start := line[:min(len(line), utf8.UTFMax*view.MaxParagraph)]
			d.lines = append(d.lines, text.Head(text.Plain(strings.TrimRight(string(start), "\r\n")), view.MaxParagraph))
		}
	}
	return len(patch), nil
}

// Text returns the start of the patch as it is shown. leftOut names the changed files that are not in the patch.
func (d *DiffStart) Text(leftOut []string) string {
	shown := cmp.Or(strings.Join(d.lines, "\n"), whyNoDiff(leftOut))
	if d.more > 0 {
		shown += fmt.Sprintf("\n… and %d more lines; pi-goal diff prints them all.", d.more)
	}
	if len(leftOut) > 0 {
		shown += "\nLeft out, as too large, unreadable, private or lost from the cache: " + text.Plain(text.List(leftOut, ", ", view.SomeItems))
	}
	return shown
}

func whyNoDiff(leftOut []string) string {
	if len(leftOut) > 0 {
		return "No change can be shown."
	}
	return "No file has changed since the goal was set."
}
