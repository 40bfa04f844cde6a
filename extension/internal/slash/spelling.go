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
	case s.Value == "" && s.value != "":
		return s.Name + "=" + s.value
	case s.isDelimited || strings.ContainsFunc(s.value, unicode.IsSpace):
		return text.Flags(s.Name, []string{s.value})
	}
	return strings.TrimSpace(s.Name + " " + cmp.Or(s.value, s.Value))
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
		if s.Name != objectiveFlag {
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
