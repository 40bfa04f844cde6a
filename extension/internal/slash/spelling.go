package slash

import (
	"cmp"
	"slices"
	"strings"
	"unicode"

	"pi-goal/internal/text"
)

// This file spells out a command, so that a refusal can show the user what to type instead.

// String returns the flag and its value as they should be typed.
func (s givenFlag) String() string {
	switch {
	case s.takes == noValue && s.value != "":
		return s.name + "=" + s.value
	case s.isDelimited || strings.ContainsFunc(s.value, unicode.IsSpace):
		return text.QuoteFlags(s.name, []string{s.value})
	}
	return strings.TrimSpace(s.name + " " + cmp.Or(s.value, s.takes.placeholder))
}

// An objectiveCommand is a command that sets or rewords the objective.
type objectiveCommand struct {
	objective  string
	verb       Verb        // Set or Edit
	givenFlags []givenFlag // the command's other flags
}

// command spells out the command with more flags and another objective.
func (o objectiveCommand) command(objective string, more ...givenFlag) string {
	words := []string{"/goal"}
	if o.verb == Edit {
		words = append(words, string(Edit))
	}
	for _, s := range slices.Concat(o.givenFlags, more) {
		if s.name != objectiveFlag {
			words = append(words, s.String())
		}
	}
	if o.verb == Edit {
		words = append(words, objectiveFlag)
	}
	return strings.Join(append(words, objective), " ")
}

// inAdvice returns an objective as it is shown in a suggested command. One that would not fit on a line becomes a placeholder.
func inAdvice(objective string) string {
	const maxRepeated = 200 // bytes
	if objective == "" || len(objective) > maxRepeated || strings.Contains(objective, "\n") {
		return "OBJECTIVE"
	}
	return objective
}
