package slash

import (
	"cmp"
	"slices"
	"strings"
	"unicode"

	"pi-goal/internal/text"
)

// This file spells out a command, so that a refusal can show the user what to type instead.

// String returns the setting as it should be typed.
func (s setting) String() string {
	switch {
	case s.takes == noValue && s.value != "":
		return s.name + "=" + s.value
	case s.isDelimited || strings.ContainsFunc(s.value, unicode.IsSpace):
		return text.Flags(s.name, []string{s.value})
	}
	return strings.TrimSpace(s.name + " " + cmp.Or(s.value, s.takes.placeholder))
}

// A wording is an objective, with the command that gives it.
type wording struct {
	objective string
	verb      Verb      // Set or Edit
	settings  []setting // the command's other flags
}

// command spells out the command with more flags and another objective.
func (w wording) command(objective string, more ...setting) string {
	words := []string{"/goal"}
	if w.verb == Edit {
		words = append(words, string(Edit))
	}
	for _, s := range slices.Concat(w.settings, more) {
		if s.name != objectiveFlag {
			words = append(words, s.String())
		}
	}
	if w.verb == Edit {
		words = append(words, objectiveFlag)
	}
	return strings.Join(append(words, objective), " ")
}

// repeated returns an objective for a command that the user is advised to type.
func repeated(objective string) string {
	const maxRepeated = 200 // bytes
	if objective == "" || len(objective) > maxRepeated || strings.Contains(objective, "\n") {
		return "OBJECTIVE"
	}
	return objective
}
