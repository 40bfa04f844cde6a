package view

import (
	"fmt"
	"strings"

	"pi-goal/internal/text"
)

// A page is text built line by line.
type page struct{ strings.Builder }

func (p *page) line(format string, args ...any) { fmt.Fprintf(p, format+"\n", args...) }

// field writes a labelled value, with later lines under the first.
func (p *page) field(name, value string) {
	const width = 11
	p.line("%-*s%s", width, name, text.Indent(value, strings.Repeat(" ", width))[width:])
}

func (p *page) text() string { return strings.TrimRight(p.String(), "\n") }
