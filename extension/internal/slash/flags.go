package slash

import (
	"regexp"
	"slices"
	"strings"

	"pi-goal/goal"
)

// A Word is something that can follow /goal, for help and completion.
type Word struct {
	Name        string `json:"name"`
	Value       string `json:"value,omitempty"` // what a flag takes
	Description string `json:"description"`
}

// A flag changes one part of a contract.
type flag struct {
	Word
	// list returns the list that a repeatable flag fills.
	list func(*goal.Contract) *[]string
	set  func(c *goal.Contract, value string) error
	// unit matches a word that continues the value, as in "90 min".
	unit *regexp.Regexp
	// withResume says that resume takes the flag too, as it does not change what is asked.
	withResume bool
	editOnly   bool
	// withAudit says that audit takes the flag too.
	withAudit bool
	// keepsNone says that the value none stays in the list, because an empty one would get a default.
	keepsNone bool
	// isProse says that an unquoted value is everything up to the next flag.
	isProse bool
	// isLimit says that the flag bounds what a goal may spend.
	isLimit bool
}

// hintFlag is the one flag that carries a message, and is no part of the contract.
const hintFlag = "--hint"

const objectiveFlag = "--objective"

var flags = []flag{
	{Word: Word{"--check", "CMD", "must exit 0; repeatable"}, list: func(c *goal.Contract) *[]string { return &c.Checks }},
	{Word: Word{"--require", "TEXT", "a requirement for the evaluator; repeatable"}, list: func(c *goal.Contract) *[]string { return &c.Require }},
	{Word: Word{"--protect", "GLOB", "files that may not change; repeatable"}, list: func(c *goal.Contract) *[]string { return &c.Protect }},
	{Word: Word{"--suite", "CMD", "tests that must not get worse; auto finds them, none runs none"}, withAudit: true, keepsNone: true, list: func(c *goal.Contract) *[]string { return &c.Suite }},
	{Word: Word{"--keep-tests", "", "the original tests must pass on the new code"}, set: func(c *goal.Contract, value string) (err error) {
		c.KeepTests, err = parseSwitch(value)
		return err
	}},
	{Word: Word{"--fail-first", "", "also run the new tests on the original code"}, set: func(c *goal.Contract, value string) (err error) {
		c.FailFirst, err = parseSwitch(value)
		return err
	}},
	{Word: Word{"--measure", "CMD", "prints the number to reach"}, set: func(c *goal.Contract, value string) error {
		c.Measure = value
		if isNone(value) {
			c.Measure, c.AtMost, c.AtLeast, c.KeepBest = "", "", "", false
		}
		return nil
	}},
	{Word: Word{"--at-most", "N", "the measure's target, such as 0 or 0.5x"}, unit: targetUnit, set: func(c *goal.Contract, value string) error {
		c.AtMost = value
		return nil
	}},
	{Word: Word{"--at-least", "N", "the measure's target, such as 90% or 2x"}, unit: targetUnit, set: func(c *goal.Contract, value string) error {
		c.AtLeast = value
		return nil
	}},
	{Word: Word{"--keep-best", "", "undo a round that ends worse than the best"}, withResume: true, set: func(c *goal.Contract, value string) (err error) {
		c.KeepBest, err = parseSwitch(value)
		return err
	}},
	{Word: Word{"--no-trials", "", "never run anything in a copy of the project"}, withResume: true, set: func(c *goal.Contract, value string) (err error) {
		c.NoTrials, err = parseSwitch(value)
		return err
	}},
	{Word: Word{"--since", "REF", "also audit what has changed since this commit or branch"}, set: func(c *goal.Contract, value string) error {
		c.Since = value
		if strings.EqualFold(value, "none") {
			c.Since = ""
		}
		return nil
	}},
	{Word: Word{"--audit-only", "", "audit the files as they are, once, and do no work"}, withResume: true, set: func(c *goal.Contract, value string) (err error) {
		c.AuditOnly, err = parseSwitch(value)
		return err
	}},
	{Word: Word{"--auditor", "PROVIDER/MODEL", "the evaluator (default: this model)"}, withResume: true, set: func(c *goal.Contract, value string) error {
		c.Auditor = value
		if isNone(value) {
			c.Auditor = ""
		}
		return nil
	}},
	{Word: Word{"--auto", "", "go on until verified or stopped"}, withResume: true, set: func(c *goal.Contract, value string) (err error) {
		c.Auto, err = parseSwitch(value)
		return err
	}},
	{Word: Word{"--no-auto", "", "stop after one round (the default)"}, withResume: true, set: func(c *goal.Contract, value string) error {
		off, err := parseSwitch(value)
		c.Auto = !off
		return err
	}},
	{Word: Word{"--steer", "", "with --auto, your messages do not end the rounds"}, withResume: true, set: func(c *goal.Contract, value string) (err error) {
		c.Steer, err = parseSwitch(value)
		return err
	}},
	{Word: Word{"--draft", "", "the worker proposes criteria and checks for you to accept"}, set: func(c *goal.Contract, value string) (err error) {
		c.Draft, err = parseSwitch(value)
		return err
	}},
	{Word: Word{"--fresh", "", "empty the worker's context between rounds and long tasks"}, withResume: true, set: func(c *goal.Contract, value string) (err error) {
		c.FreshContext, err = parseSwitch(value)
		return err
	}},
	{Word: Word{hintFlag, "TEXT", "with resume: a message for the worker"}, withResume: true, isProse: true, set: func(*goal.Contract, string) error { return nil }},
	{Word: Word{"--ignore", "GLOB", "files that change by themselves, such as logs; repeatable"}, withResume: true, list: func(c *goal.Contract) *[]string { return &c.Ignore }},
	{Word: Word{"--rounds", "N", "most rounds, and most audits (default 10)"}, withResume: true, isLimit: true, unit: roundUnit, set: func(c *goal.Contract, value string) error {
		rounds, err := parseCount(value, "10")
		c.MaxRounds = int(rounds)
		return err
	}},
	{Word: Word{"--tokens", "N", "token budget, such as 200K"}, withResume: true, isLimit: true, unit: countUnit, set: func(c *goal.Contract, value string) (err error) {
		c.Budget.Tokens, err = orNone(value, func(s string) (int64, error) { return parseCount(s, "200K, 1.5M or 200,000") })
		return err
	}},
	{Word: Word{"--cost", "USD", "cost budget, such as $5"}, withResume: true, isLimit: true, unit: moneyUnit, set: func(c *goal.Contract, value string) (err error) {
		c.Budget.Cost, err = orNone(value, parseMoney)
		return err
	}},
	{Word: Word{"--time", "DURATION", "time budget, such as 1h30m"}, withResume: true, isLimit: true, unit: timeUnit, set: func(c *goal.Contract, value string) (err error) {
		c.Budget.Time, err = orNone(value, parseDuration)
		return err
	}},
	{Word: Word{"--check-timeout", "DURATION", "for each check or suite (default 10m)"}, withResume: true, withAudit: true, unit: timeUnit, set: func(c *goal.Contract, value string) (err error) {
		c.CheckTimeout, err = parseDuration(value)
		return err
	}},
	{Word: Word{"--retry", "DURATION", "with --auto, wait out provider errors"}, withResume: true, unit: timeUnit, set: func(c *goal.Contract, value string) (err error) {
		c.Retry, err = orNone(value, parseDuration)
		return err
	}},
	{Word: Word{objectiveFlag, "TEXT", "with edit: reword the objective"}, editOnly: true, isProse: true, set: func(c *goal.Contract, value string) error {
		c.Objective = value
		return nil
	}},
	{Word: Word{"--rebaseline", "", "with edit: accept protected files as they are"}, editOnly: true, set: takesNoValue},
	{Word: Word{"--accept-plan", "", "with edit: hold the work to the plan's file as it is now"}, editOnly: true, set: takesNoValue},
	{Word: Word{"--accept-red", "", "with edit: the last audit's red tests count as red before"}, editOnly: true, set: takesNoValue},
}

// takesNoValue serves a flag that asks for something to be done, and changes nothing in the contract.
func takesNoValue(_ *goal.Contract, value string) error {
	if value != "" {
		return errNoValue
	}
	return nil
}

// Flags lists the flags.
func Flags() []Word {
	words := make([]Word, len(flags))
	for i, f := range flags {
		words[i] = f.Word
	}
	return words
}

func findFlag(name string) *flag {
	if i := slices.IndexFunc(flags, func(f flag) bool { return strings.EqualFold(f.Name, name) }); i >= 0 {
		return &flags[i]
	}
	return nil
}
