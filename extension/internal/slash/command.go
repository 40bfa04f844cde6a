package slash

import (
	"slices"
	"strings"

	"pi-goal/goal"
	"pi-goal/internal/refusal"
)

// A Command is one use of /goal.
type Command struct {
	Verb Verb
	// Argument is the checkpoint of diff or restore, or the file of report. It may be empty.
	Argument string
	// Goal is the number of the goal whose report is wanted. It may be nil.
	Goal *int
	// IsStat asks a diff for the files and their counts alone.
	IsStat bool
	// Paths narrow a restore to some files.
	Paths []string
	// Alternative is set if the objective could also be read as a diff or a restore.
	// The caller must run it instead if the checkpoint, task and paths that it names all exist.
	Alternative *Command
	// Warning says, in whole lines, which flags were read as a part of the objective.
	Warning    string
	objective  string
	isLiteral  bool // the objective came after --
	givenFlags []givenFlag
}

// ApplyTo returns base with the command's objective and flags applied, or an error if the result is not a valid contract.
func (c Command) ApplyTo(base goal.Contract) (goal.Contract, error) {
	if c.Verb == Set {
		base.Objective = c.objective
	}
	changed := base
	if c.hasAny(func(f *flag) bool { return f.takes == targetValue }) {
		// A new target replaces the old one, whether that was a maximum or a minimum.
		changed.AtMost, changed.AtLeast = "", ""
	}
	contract, err := apply(changed, c.givenFlags)
	if err != nil {
		return base, err
	}
	return contract, contract.Validate()
}

// LacksObjective reports whether the command would set a goal, and has only flags.
func (c Command) LacksObjective() bool { return c.Verb == Set && c.objective == "" }

// WithObjective returns the command with another objective.
func (c Command) WithObjective(objective string) Command {
	c.objective = objective
	return c
}

// Has reports whether the flag was given.
func (c Command) Has(name string) bool {
	return c.hasAny(func(f *flag) bool { return f.name == name })
}

// HasBudget reports whether a flag that sets a budget was given.
func (c Command) HasBudget() bool { return c.provides(budget) }

func (c Command) provides(s safeguard) bool {
	return c.hasAny(func(f *flag) bool { return f.safeguard == s })
}

func (c Command) hasAny(matches func(*flag) bool) bool {
	return slices.ContainsFunc(c.givenFlags, func(s givenFlag) bool { return matches(s.flag) })
}

// Is reports whether the command's verb is one of the given ones.
func (c Command) Is(verbs ...Verb) bool { return slices.Contains(verbs, c.Verb) }

// HasNoFlags reports whether no flag was given.
func (c Command) HasNoFlags() bool { return len(c.givenFlags) == 0 }

// Hint returns the message of --hint, if any.
func (c Command) Hint() string {
	var hints []string
	for _, s := range c.givenFlags {
		if s.name == hintFlag {
			hints = append(hints, s.value)
		}
	}
	return strings.Join(hints, "\n")
}

// ChangesContract reports whether any flag but --hint was given.
func (c Command) ChangesContract() bool {
	return c.hasAny(func(f *flag) bool { return f.name != hintFlag })
}

// A givenFlag is one use of a flag, with its value.
type givenFlag struct {
	*flag
	value string
	// isDelimited says that the user marked where the value ends, with quotes or with --.
	isDelimited bool
}

// apply returns c with the flags applied in order. The first use of a repeatable flag replaces its list, and later uses add to it.
func apply(c goal.Contract, givenFlags []givenFlag) (goal.Contract, error) {
	replaced := map[string]bool{}
	for _, s := range givenFlags {
		switch {
		case s.set != nil:
			if err := s.set(&c, s.value); err != nil {
				return c, refusal.Errorf("%s %.60q %s.", s.name, s.value, err)
			}
		case s.list != nil:
			list := s.list(&c)
			if !replaced[s.name] {
				*list = nil
				replaced[s.name] = true
			}
			if item := s.listItem(); item != "" && !slices.Contains(*list, item) {
				*list = append(*list, item)
			}
		}
	}
	return c, nil
}

// listItem returns what a repeatable flag adds to its list, which is empty if it adds nothing.
func (s givenFlag) listItem() string {
	lower := strings.ToLower(s.value)
	switch {
	case s.hasKeywords && (lower == goal.SuiteNone || lower == goal.SuiteAuto):
		return lower
	case lower == "none":
		return ""
	}
	return s.value
}
