package slash

import (
	"fmt"
	"slices"
	"strings"

	"pi-goal/goal"
)

// A Command is one use of /goal.
type Command struct {
	Verb Verb
	// Argument is the checkpoint of diff or restore, or the file of report. It may be empty.
	Argument string
	// Paths narrow a restore to some files.
	Paths []string
	// Alternative is the diff or restore that an objective is, if the checkpoint, task and paths that it names exist. It may be nil.
	Alternative *Command
	// Warning says, in whole lines, which flags were read as a part of the objective.
	Warning   string
	objective string
	isLiteral bool // the objective came after --
	settings  []setting
}

// Over returns base as the command changes it.
func (c Command) Over(base goal.Contract) (goal.Contract, error) {
	if c.Verb == Set {
		base.Objective = c.objective
	}
	changed := base
	if c.Has("--at-most") || c.Has("--at-least") {
		// A new target replaces the old one, whichever way that went.
		changed.AtMost, changed.AtLeast = "", ""
	}
	contract, err := apply(changed, c.settings)
	if err != nil {
		return base, err
	}
	return contract, contract.Validate()
}

// Has reports whether the flag was given.
func (c Command) Has(name string) bool {
	return slices.ContainsFunc(c.settings, func(s setting) bool { return s.Name == name })
}

// Is reports whether the command's verb is one of the given ones.
func (c Command) Is(verbs ...Verb) bool { return slices.Contains(verbs, c.Verb) }

// Bare reports whether no flag was given.
func (c Command) Bare() bool { return len(c.settings) == 0 }

// Hint returns the message of --hint, if any.
func (c Command) Hint() string {
	var hints []string
	for _, s := range c.settings {
		if s.Name == hintFlag {
			hints = append(hints, s.value)
		}
	}
	return strings.Join(hints, "\n")
}

// ChangesContract reports whether any flag but --hint was given.
func (c Command) ChangesContract() bool {
	return slices.ContainsFunc(c.settings, func(s setting) bool { return s.Name != hintFlag })
}

// A setting is one flag with its value.
type setting struct {
	*flag
	value string
	// isDelimited says that the user marked where the value ends, with quotes or with --.
	isDelimited bool
}

// apply returns c with the settings made. The first use of a list flag replaces that list.
func apply(c goal.Contract, settings []setting) (goal.Contract, error) {
	replaced := map[string]bool{}
	for _, s := range settings {
		if s.list == nil {
			if err := s.set(&c, s.value); err != nil {
				return c, goal.Refusal(fmt.Sprintf("%s %.60q %s.", s.Name, s.value, err))
			}
			continue
		}
		list := s.list(&c)
		if !replaced[s.Name] {
			*list = nil
			replaced[s.Name] = true
		}
		if strings.EqualFold(s.value, goal.SuiteNone) || (s.keepsNone && strings.EqualFold(s.value, goal.SuiteAuto)) {
			s.value = strings.ToLower(s.value)
		}
		isEmpty := s.value == "" || (s.value == "none" && !s.keepsNone)
		if !isEmpty && !slices.Contains(*list, s.value) {
			*list = append(*list, s.value)
		}
	}
	return c, nil
}
