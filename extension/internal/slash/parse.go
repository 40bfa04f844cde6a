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
	takesFlags := verb == Resume || verb == Edit
	if err := s.flags(); err != nil {
		return Command{}, takesFlags || len(strings.Fields(s.rest)) < 2, err
	}
	if s.rest != "" {
		hasAuditsFlag := verb == Audit && slices.ContainsFunc(s.settings[before:], func(given setting) bool { return given.withAudit })
		if (takesFlags || hasAuditsFlag || verb == Accept) && len(s.settings) > before {
			return Command{}, true, goal.Refusal(fmt.Sprintf("After /goal %s and its flags, %.60q is left over. "+
				"Quote a value that holds spaces; for an objective that begins this way, write /goal -- <objective>.", verb, s.rest))
		}
		return Command{}, false, nil
	}
	command = Command{Verb: verb, isLiteral: s.closed, settings: s.settings}
	for _, given := range s.settings {
		if given.Name == objectiveFlag {
			command.objective = given.value
		}
	}
	command, err = command.checked()
	return command, true, err
}

func (c Command) checkFlags() error {
	for _, s := range c.settings {
		switch {
		case s.Value == "CMD" && needsArguments.MatchString(s.value):
			return goal.Refusal(fmt.Sprintf(`%[1]s was given only %[2]q. Quote the whole command, as in %[1]s "%[2]s test".`, s.Name, s.value))
		case s.Value != "" && s.value == s.Value:
			return goal.Refusal(fmt.Sprintf("Put your own value in place of %s, after %s.", s.Value, s.Name))
		case s.Name == hintFlag && !c.Is(Resume, Accept):
			return goal.Refusal(s.Name + " goes with /goal resume.")
		case c.Verb == Edit:
		case s.editOnly, c.Is(Resume, Accept) && !s.withResume:
			return goal.Refusal(s.Name + " goes with /goal edit.")
		case c.Verb == Audit && !s.withAudit:
			return goal.Refusal(fmt.Sprintf("/goal audit takes only --suite and --check-timeout, but was given %s.", s.Name))
		case !c.Is(Set, Resume, Accept, Audit):
			return goal.Refusal(fmt.Sprintf("/goal %s takes no flags, but was given %s.", c.Verb, s.Name))
		case s.Value != "" && s.value == "":
			return goal.Refusal(s.Name + " has an empty value.")
		}
	}
	return nil
}
