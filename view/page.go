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

// Proposal writes every term whole, because the user is to accept just what is shown.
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
