package view

import (
	"fmt"
	"strings"

	"pi-goal/goal"
	"pi-goal/internal/text"
)

// A Page is text built line by line. The zero value is ready to be written to.
type Page struct{ strings.Builder }

// Line writes a formatted line.
func (p *Page) Line(format string, args ...any) { fmt.Fprintf(p, format+"\n", args...) }

// labelWidth is the width of a field's label, with the space after it.
const labelWidth = 11

// Field writes a value with its label, and the later lines of the value under the first.
func (p *Page) Field(label, value string) {
	p.Line("%-*s%s", labelWidth, label, text.Indent(value, strings.Repeat(" ", labelWidth))[labelWidth:])
}

// Text returns what has been written, without the newlines at its end.
func (p *Page) Text() string { return strings.TrimRight(p.String(), "\n") }

// Proposal writes the worker's proposal. Nothing is cut, because the user must see all that they would accept.
func (p *Page) Proposal(proposed goal.Proposed) {
	for _, criterion := range proposed.Require {
		p.Field("Require", criterion)
	}
	for _, command := range proposed.Commands {
		p.Field("Check", command)
	}
	if proposed.Note != "" {
		p.Field("Question", proposed.Note)
	}
}

// QuotedCommand returns the start of a command, on one line and between backticks.
func QuotedCommand(command string) string { return "`" + text.Line(command, MaxOneLine) + "`" }

// WithDetail joins a detail to the words before it. An empty detail is left out, and so is its separator.
func WithDetail(words, separator, detail string) string {
	if detail == "" {
		return words
	}
	return words + separator + detail
}
