// Package slash reads what a user types after /goal, and the defaults in Pi's settings.
package slash

import (
	"fmt"
	"slices"
	"strings"

	"pi-goal/goal"
)

// A Verb is what a command asks for.
type Verb string

// The verbs. All but Set are typed as control words.
const (
	Set     Verb = "set"
	Status  Verb = "status"
	Pause   Verb = "pause"
	Resume  Verb = "resume"
	Edit    Verb = "edit"
	Audit   Verb = "audit"
	Report  Verb = "report"
	Clear   Verb = "clear"
	Help    Verb = "help"
	Log     Verb = "log"
	Diff    Verb = "diff"
	Restore Verb = "restore"
	Accept  Verb = "accept"
	Tasks   Verb = "tasks"
)

var aliases = map[string]Verb{"stop": Pause, "off": Clear, "cancel": Clear, "reset": Clear, "none": Clear, "--help": Help, "-h": Help}

// Verbs lists the control words.
func Verbs() []Word {
	return []Word{
		{Name: string(Status), Description: "show the goal and what happens next"},
		{Name: string(Pause), Description: "stop the work and any check or audit"},
		{Name: string(Resume), Description: "go on; flags may raise limits or set --auto"},
		{Name: string(Accept), Description: "accept the gaps of an audit, or the proposal of a --draft"},
		{Name: string(Edit), Description: "change the objective or the flags"},
		{Name: string(Audit), Description: "run the tests and the evaluator now"},
		{Name: string(Tasks), Description: "list the tasks, with their evidence"},
		{Name: string(Log), Description: "list the rounds and their saved files (checkpoints)"},
		{Name: string(Diff), Value: "[ID]", Description: "the changes so far, or up to a checkpoint"},
		{Name: string(Restore), Value: "ID [PATH…]", Description: "put files back as at a checkpoint, or at task ID"},
		{Name: string(Report), Value: "[--to FILE]", Description: "the proof, as Markdown"},
		{Name: string(Clear), Description: "end the goal"},
		{Name: string(Help), Description: "show usage"},
	}
}

// StopWords lists the control words that stop the work, with their aliases.
func StopWords() []string {
	words := []string{string(Pause), string(Clear)}
	for alias, verb := range aliases {
		if verb == Pause || verb == Clear {
			words = append(words, alias)
		}
	}
	slices.Sort(words)
	return words
}

func verbOf(word string) Verb {
	word = strings.ToLower(word)
	if slices.ContainsFunc(Verbs(), func(w Word) bool { return w.Name == word }) {
		return Verb(word)
	}
	return aliases[word]
}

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
