package view

import (
	"cmp"
	"fmt"
	"strings"
	"unicode/utf8"

	"pi-goal/goal"
	"pi-goal/goal/measure"
	"pi-goal/internal/number"
	"pi-goal/internal/text"
)

// This file puts the values of a measure into words.

// BestAndTarget returns the text that follows a [Series], as in " · best 3 · target at most 0".
func BestAndTarget(g *goal.Goal) string {
	target := " · target " + TargetInWords(g.Values.Target)
	if best, found := g.Values.Best(); found && len(g.Values.All()) > 1 {
		return " · best " + best.String() + target
	}
	return target
}

// Series gives the first value and as many of the last ones as fit, as in "24 → … → 3 → 66".
func Series(g *goal.Goal) string {
	const maxWidth = 36 // so that a whole line fits a terminal of 80 columns
	var values []string
	for _, v := range g.Values.All() {
		values = append(values, v.String())
	}
	line := strings.Join(values, " → ")
	for first := 2; utf8.RuneCountInString(line) > maxWidth && first < len(values); first++ {
		line = values[0] + " → … → " + strings.Join(values[first:], " → ")
	}
	return line
}

// ControlInWords says what shows that a value is not due to a quieter machine. It is empty for a value that needed no control.
func ControlInWords(v measure.Value) string {
	switch control := v.Control; {
	case control.Forbidden.Exists(), control.Failed.Exists():
		return "only with the start, so the machine may just have become quieter: " + CauseInWords(cmp.Or(control.Forbidden, control.Failed))
	case len(control.Samples) > 0:
		return fmt.Sprintf("with the original files, which gave %s while the work gave %s", number.Format(control.Value()), v)
	}
	return ""
}

// ListOfFiles names the first files on one line, and counts the others.
func ListOfFiles(files text.Shortened[string]) string {
	list := text.Line(strings.Join(files.First, ", "), MaxSentence)
	if more := files.Count - len(files.First); more > 0 {
		list += fmt.Sprintf(", and %d more", more)
	}
	return list
}

// valueInWords gives a value, and whether it is the best or why it is not.
func valueInWords(g *goal.Goal, v measure.Value) string {
	best, found := g.Values.Best()
	switch {
	case !v.HasValue():
		return "no measurement"
	case found && g.IsSameWork(v.Fingerprint, best.Fingerprint) && v.Value() == best.Value():
		return v.String() + " (the best)"
	case g.Values.IsPassedOver(v):
		return v.String() + " (does not count: " + FlawOfValue(v) + ")"
	}
	return v.String()
}
