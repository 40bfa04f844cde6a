// Package worker holds all that the model that does the work is told: the briefs that start its runs,
// the replies to its tool calls, and the recap after its context is lost.
package worker

import (
	"strings"

	"pi-goal/internal/text"
	"pi-goal/view"
)

// page lets this package add its own methods to [view.Page].
type page struct{ view.Page }

func bullets(items []string, limit int) string {
	return text.Head("- "+strings.Join(items, "\n- "), limit)
}

// quoted marks the start of another party's text as a quotation, so that the worker does not take it for an instruction of the plugin's.
func quoted(words string, limit int) string { return text.Indent(text.Head(words, limit), "| ") }
