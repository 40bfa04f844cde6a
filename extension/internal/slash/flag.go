package slash

import (
	"errors"
	"slices"
	"strings"

	"pi-goal/goal"
)

// A flag is one row of [flags].
type flag struct {
	name  string
	takes *valueKind
	// verbs lists the commands that take the flag. If [Set] is among them, Pi's settings can give it a default.
	verbs []Verb
	// help is the line that completion shows.
	help string

	// A flag that changes the contract has either set or list.

	// set parses a value and stores it. Its error completes a sentence that begins with the flag and the value.
	set func(c *goal.Contract, value string) error
	// list returns the list that a repeatable flag fills.
	list func(*goal.Contract) *[]string

	// The remaining fields are optional.

	// hasKeywords says that the words auto and none are stored in the list. For other lists, none stands for no item.
	hasKeywords bool
	// hasNoSetting keeps a flag out of Pi's settings, although a new goal takes it.
	hasNoSetting bool
	// limitsSpend says that the flag bounds what a goal may spend. With a valid value, it is refused anywhere in an objective.
	limitsSpend bool
	// safeguard names what the flag guards. No goal is set if a setting for it exists and has not been loaded.
	safeguard safeguard
}

// A safeguard is something without which a goal is less safe. Flags that provide the same one can stand in for each other.
type safeguard int

const (
	noSafeguard safeguard = iota
	budget
	verification
	protectedFiles
	originalTests
)

// findFlag returns the flag of that name in any letter case, or nil.
func findFlag(name string) *flag {
	if i := slices.IndexFunc(flags, func(f flag) bool { return strings.EqualFold(f.name, name) }); i >= 0 {
		return &flags[i]
	}
	return nil
}

// flagsOf lists the names of the flags that a command takes.
func flagsOf(verb Verb) []string {
	var names []string
	for _, f := range flags {
		if f.goesWith(verb) {
			names = append(names, f.name)
		}
	}
	return names
}

func (f *flag) goesWith(verb Verb) bool { return slices.Contains(f.verbs, verb) }

// settingKey returns the flag's key in Pi's settings, which is its name in camelCase: checkTimeout for --check-timeout.
func (f *flag) settingKey() string {
	words := strings.Split(strings.TrimPrefix(f.name, "--"), "-")
	for i := 1; i < len(words); i++ {
		words[i] = strings.ToUpper(words[i][:1]) + words[i][1:]
	}
	return strings.Join(words, "")
}

// into returns a flag's set function, which parses the value and stores it in one field of the contract.
func into[T any](parse parser[T], field func(*goal.Contract) *T) func(*goal.Contract, string) error {
	return func(c *goal.Contract, value string) (err error) {
		*field(c), err = parse(value)
		return err
	}
}

// setMeasure also removes the flags that depend on the measure, if that is removed.
func setMeasure(c *goal.Contract, value string) error {
	c.Measure = value
	if isNone(value) {
		c.Measure, c.AtMost, c.AtLeast, c.KeepBest = "", "", "", false
	}
	return nil
}

// refuseValue is the set function of a flag that asks for an action. The handler finds such a flag with [Command.Has].
func refuseValue(_ *goal.Contract, value string) error {
	if value != "" {
		return errors.New("takes no value")
	}
	return nil
}
