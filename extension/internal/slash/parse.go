// Package slash reads what a user types after /goal, and the defaults in Pi's settings.
package slash

import (
	"fmt"
	"slices"
	"strings"

	"pi-goal/goal"
)

// checkSize refuses a text that is far past what the limits allow. Call it before any other work.
func checkSize(typed string) error {
	const maxTyped = 1 << 20
	if len(typed) > maxTyped {
		return goal.Refusal("The command is too long: an objective's limit is 16,000 characters.")
	}
	return nil
}

// Parse reads the text after /goal.
func Parse(typed string) (Command, error) {
	if err := checkSize(typed); err != nil {
		return Command{}, err
	}
	if command, is, err := withArgument(strings.TrimSpace(typed)); is {
		return command, err
	}
	first := scanner{rest: typed}
	if err := first.flags(); err != nil {
		return Command{}, err
	}
	if first.rest == "" && !first.closed && len(first.settings) == 0 {
		return Command{Verb: Status}, nil
	}
	if !first.closed {
		if command, is, err := control(first); is {
			return command, err
		}
		if err := refuseLoneWord(first); err != nil {
			return Command{}, err
		}
	}
	command := Command{Verb: Set, objective: strings.TrimSpace(first.rest), isLiteral: first.closed, settings: first.settings}
	command.Alternative = withTaskOrPaths(strings.TrimSpace(typed))
	return command.checked()
}

// checked returns the command with its warning, unless its flags are wrong or some are in its objective.
func (c Command) checked() (Command, error) {
	if err := c.checkFlags(); err != nil || c.isLiteral {
		return c, err
	}
	w := wording{objective: c.objective, verb: c.Verb, settings: c.settings}
	if err := w.checkLastValue(); err != nil {
		return c, err
	}
	var err error
	c.Warning, err = w.check(strays(c.objective))
	return c, err
}

// control reads a control word, which counts only if nothing but flags follows it.
func control(s scanner) (command Command, is bool, err error) {
	verb := verbOf(s.word())
	if verb == "" {
		return Command{}, false, nil
	}
	before := len(s.settings)
	if err := s.flags(); err != nil {
		// An objective may begin with such a word and another program's flag, as in "accept --json as an option".
		mayBeObjective := verb != Resume && verb != Edit && len(strings.Fields(s.rest)) >= 2
		return Command{}, !mayBeObjective, err
	}
	if s.rest != "" {
		showsCommand := func(given setting) bool { return verb.takesManyFlags() || given.goesWith(verb) }
		if slices.ContainsFunc(s.settings[before:], showsCommand) {
			return Command{}, true, goal.Refusal(fmt.Sprintf("After /goal %s and its flags, %.60q is left over. "+
				"Quote a value that holds spaces; for an objective that begins this way, write /goal -- <objective>.", verb, s.rest))
		}
		return Command{}, false, nil
	}
	command = Command{Verb: verb, isLiteral: s.closed, settings: s.settings}
	for _, given := range s.settings {
		if given.name == objectiveFlag {
			command.objective = given.value
		}
	}
	command, err = command.checked()
	return command, true, err
}

func (c Command) checkFlags() error {
	for _, s := range c.settings {
		needsValue := s.takes != noValue
		switch {
		case s.takes == commandValue && needsArguments.MatchString(s.value):
			return goal.Refusal(fmt.Sprintf(`%[1]s was given only %[2]q. Quote the whole command, as in %[1]s "%[2]s test".`, s.name, s.value))
		case needsValue && s.value == s.takes.placeholder:
			return goal.Refusal(fmt.Sprintf("Put your own value in place of %s, after %s.", s.value, s.name))
		case !s.goesWith(c.Verb):
			return wrongCommand(c.Verb, s.flag)
		case needsValue && s.value == "" && c.Verb != Edit:
			// In an edit, an empty value removes the old one.
			return goal.Refusal(s.name + " has an empty value.")
		}
	}
	return nil
}

// wrongCommand refuses a flag that the command does not take.
func wrongCommand(verb Verb, f *flag) error {
	taken := flagsOf(verb)
	switch {
	case !f.goesWith(Set):
		return goal.Refusal(fmt.Sprintf("%s goes with /goal %s.", f.name, f.verbs[0]))
	case verb.takesManyFlags():
		return goal.Refusal(f.name + " goes with /goal edit.")
	case len(taken) > 0:
		return goal.Refusal(fmt.Sprintf("/goal %s takes only %s, but was given %s.", verb, strings.Join(taken, " and "), f.name))
	}
	return goal.Refusal(fmt.Sprintf("/goal %s takes no flags, but was given %s.", verb, f.name))
}
