package view

import (
	"fmt"
	"strings"

	"pi-goal/internal/text"
)

// A page is text built line by line.
type page struct {
	strings.Builder
	rows []row // those that have been written, so that two pages can be compared
}

// A row is a value with its label.
type row struct {
	label, value string
	kind         rowKind
}

type rowKind int

const (
	singleValue rowKind = iota
	listItem            // other rows may have the same label
	emptyList           // it says that its list has no item
)

func (p *page) line(format string, args ...any) { fmt.Fprintf(p, format+"\n", args...) }

// labelWidth is the width of a field's label, with the space after it.
const labelWidth = 11

const notProvenLabel = "Not proven"

// WideLabels lists the labels that fill their column. A host finds the end of any other label by the two spaces after it.
func WideLabels() []string { return []string{notProvenLabel} }

// field writes a single value with its label.
func (p *page) field(label, value string) { p.add(row{label, value, singleValue}) }

// add writes a row, with the later lines of its value under the first.
func (p *page) add(r row) {
	p.rows = append(p.rows, r)
	p.line("%-*s%s", labelWidth, r.label, text.Indent(r.value, strings.Repeat(" ", labelWidth))[labelWidth:])
}

func (p *page) text() string { return strings.TrimRight(p.String(), "\n") }
