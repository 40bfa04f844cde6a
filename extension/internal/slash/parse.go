// Package slash reads what a user types after /goal, and the defaults in Pi's settings.
//
// The grammar is in flags.go and verbs.go, and [Parse] applies it. Any other text is an objective, so a mistyped command
// would start paid work. Most of the other files recognise one kind of mistake, and say what to type instead.
package slash

import (
	"fmt"
	"slices"
	"strings"

	"pi-goal/internal/refusal"
)

// checkSize refuses a text that is far past what the limits allow. Call it before any other work.
func checkSize(typed string) error {
	const maxTyped = 1 << 20
	if len(typed) > maxTyped {
		return refusal.Error("The command is too long: an objective's limit is 16,000 characters.")
	}
	return nil
}

// Parse reads the text after /goal.
func Parse(typed string) (Command, error) {
	if err := checkSize(typed); err != nil {
		return Command{}, err
	}
	if command, isCommand, err := parseWithArgument(strings.TrimSpace(typed)); isCommand {
		return command, err
	}
	if command, isCommand := parseStat(strings.TrimSpace(typed)); isCommand {
		return command, nil
	}
	first := scanner{rest: typed}
	if err := first.readFlags(); err != nil {
		return Command{}, err
	}
	if first.rest == "" && !first.flagsEnded && len(first.givenFlags) == 0 {
		return Command{Verb: Status}, nil
	}
	if !first.flagsEnded {
		if command, isCommand, err := parseControlWord(first); isCommand {
			return command, err
		}
		if err := refuseLoneWord(first); err != nil {
			return Command{}, err
		}
	}
	command := Command{Verb: Set, objective: strings.TrimSpace(first.rest), isLiteral: first.flagsEnded, givenFlags: first.givenFlags}
	command.Alternative = parseTaskOrPaths(strings.TrimSpace(typed))
	return command.validated()
}

// validated returns the command with its warning. It refuses wrong flags, and flags that were typed inside the objective.
func (c Command) validated() (Command, error) {
	if err := c.checkFlags(); err != nil || c.isLiteral {
		return c, err
	}
	o := objectiveCommand{objective: c.objective, verb: c.Verb, givenFlags: c.givenFlags}
	if err := o.checkLastValue(); err != nil {
		return c, err
	}
	var err error
	c.Warning, err = o.checkStrays(findStrays(c.objective))
	return c, err
}

// parseControlWord reads a control word, which counts only if nothing but flags follows it.
// If isCommand is false, the text is an objective and the caller must ignore the error.
func parseControlWord(s scanner) (command Command, isCommand bool, err error) {
	verb := verbOf(s.word())
	if verb == "" {
		return Command{}, false, nil
	}
	before := len(s.givenFlags)
	if err := s.readFlags(); err != nil {
		// An objective may begin with such a word and another program's flag, as in "accept --json as an option".
		mayBeObjective := verb != Resume && verb != Edit && len(strings.Fields(s.rest)) >= 2
		return Command{}, !mayBeObjective, err
	}
	if s.rest != "" {
		showsCommand := func(given givenFlag) bool { return verb.takesManyFlags() || given.goesWith(verb) }
		if slices.ContainsFunc(s.givenFlags[before:], showsCommand) {
			return Command{}, true, refusal.Error(fmt.Sprintf("After /goal %s and its flags, %.60q is left over. "+
				"Quote a value that holds spaces; for an objective that begins this way, write /goal -- <objective>.", verb, s.rest))
		}
		return Command{}, false, nil
	}
	command = Command{Verb: verb, isLiteral: s.flagsEnded, givenFlags: s.givenFlags}
	for _, given := range s.givenFlags {
		if given.name == objectiveFlag {
			command.objective = given.value
		}
	}
	command, err = command.validated()
	return command, true, err
}

func (c Command) checkFlags() error {
	for _, s := range c.givenFlags {
		needsValue := s.takes != noValue
		switch {
		case s.takes == commandValue && bareProgram.MatchString(s.value):
			return refusal.Errorf(`%[1]s was given only %[2]q. Quote the whole command, as in %[1]s "%[2]s test".`, s.name, s.value)
		case needsValue && s.value == s.takes.placeholder:
			return refusal.Errorf("Put your own value in place of %s, after %s.", s.value, s.name)
		case !s.goesWith(c.Verb):
			return wrongCommand(c.Verb, s.flag)
		case needsValue && s.value == "" && c.Verb != Edit:
			// In an edit, an empty value removes the old one.
			return refusal.Error(s.name + " has an empty value.")
		}
	}
	return nil
}

// wrongCommand refuses a flag that the command does not take.
func wrongCommand(verb Verb, f *flag) error {
	taken := flagsOf(verb)
	switch {
	case !f.goesWith(Set):
		return refusal.Errorf("%s goes with /goal %s.", f.name, f.verbs[0])
	case verb.takesManyFlags():
		return refusal.Error(f.name + " goes with /goal edit.")
	case len(taken) > 0:
		return refusal.Errorf("/goal %s takes only %s, but was given %s.", verb, strings.Join(taken, ", "), f.name)
	}
	return refusal.Errorf("/goal %s takes no flags, but was given %s.", verb, f.name)
}
