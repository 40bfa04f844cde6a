package view

import (
	"fmt"
	"strings"

	"pi-goal/internal/text"
)

// A page is text built line by line.
type page struct{ strings.Builder }

func (p *page) line(format string, args ...any) { fmt.Fprintf(p, format+"\n", args...) }

// labelWidth is the width of a field's label, with the space after it.
const labelWidth = 11

// field writes a labelled value, with later lines under the first.
func (p *page) field(name, value string) {
	p.line("%-*s%s", labelWidth, name, text.Indent(value, strings.Repeat(" ", labelWidth))[labelWidth:])
}

func (p *page) text() string { return strings.TrimRight(p.String(), "\n") }
