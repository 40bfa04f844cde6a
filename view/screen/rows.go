package screen

import (
	"slices"

	"pi-goal/internal/text"
	"pi-goal/view"
)

// rows holds the fields of a contract before they are written, so that two contracts can be compared.
type rows []row

// A row is a value with its label.
type row struct {
	label, value string
	kind         rowKind
}

type rowKind int

const (
	singleValue rowKind = iota
	listItem            // other rows may have the same label
	emptyList           // the row says that its list has no item
)

func (r *rows) add(kind rowKind, label, value string) { *r = append(*r, row{label, value, kind}) }

func (r *rows) field(label, value string) { r.add(singleValue, label, value) }

// changedRows writes the rows that are new, and then those that are gone. A single value that a new one replaces is left out.
func (p *page) changedRows(before, after rows) {
	isReplaced := map[string]bool{} // by label
	for _, r := range after {
		if !slices.Contains(before, r) {
			p.Field(r.label, r.value)
			isReplaced[r.label] = r.kind == singleValue
		}
	}
	for _, r := range before {
		if !slices.Contains(after, r) && !isReplaced[r.label] && r.kind != emptyList {
			p.Field("No longer", r.label+": "+text.Line(text.FirstLine(r.value), view.MaxOneLine))
		}
	}
}
