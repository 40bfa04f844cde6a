// Package slash reads what a user types after /goal, and the defaults in Pi's settings.
package slash

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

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
)

var aliases = map[string]Verb{"stop": Pause, "off": Clear, "cancel": Clear, "reset": Clear, "none": Clear, "--help": Help, "-h": Help}

// Verbs lists the control words.
func Verbs() []Word {
	return []Word{
		{Name: string(Status), Description: "show the goal and what happens next"},
		{Name: string(Pause), Description: "stop the work and any check or audit"},
		{Name: string(Resume), Description: "go on; flags may raise limits or set --auto"},
		{Name: string(Edit), Description: "change the objective or the flags"},
		{Name: string(Audit), Description: "run the tests and the evaluator now"},
		{Name: string(Log), Description: "list the rounds and their saved files (checkpoints)"},
		{Name: string(Diff), Value: "[ID]", Description: "the changes so far, or up to a checkpoint"},
		{Name: string(Restore), Value: "ID", Description: "put the files back as they were at a checkpoint"},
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
	Argument  string
	objective string
	settings  []setting
}

// Over returns base as the command changes it.
func (c Command) Over(base goal.Contract) (goal.Contract, error) {
	if c.Verb == Set {
		base.Objective = c.objective
	}
	contract, err := apply(base, c.settings)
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

// maxTyped is far past what the limits allow, and is tested before any other work.
const maxTyped = 1 << 20

// Parse reads the text after /goal.
func Parse(typed string) (Command, error) {
	if len(typed) > maxTyped {
		return Command{}, goal.Refusal("The command is too long: an objective's limit is 16,000 characters.")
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
	}
	command := Command{Verb: Set, objective: strings.TrimSpace(first.rest), settings: first.settings}
	if trailingFlag.MatchString(command.objective) && !first.closed {
		return Command{}, flagsComeFirst(strings.TrimSuffix(typed, first.rest), command.objective)
	}
	if verb := mistyped(command.objective); verb != "" && !first.closed && command.Bare() {
		return Command{}, goal.Refusal(fmt.Sprintf("Did you mean /goal %s? For an objective, write /goal -- %s.", verb, command.objective))
	}
	return command, command.checkFlags()
}

// needsArguments matches programs that check nothing when they are run bare.
var needsArguments = regexp.MustCompile(`^(npm|npx|pnpm|yarn|go|cargo|python3?|uv|node|sh|bash|bundle|mvn|dotnet)$`)

var trailingFlag = regexp.MustCompile(`(?i)\s(--|—)((no-)?auto|steer|keep-tests|no-trials|audit-only|since(=|\s+)(HEAD\S*|main|master|origin/\S+)|suite(=|\s+)(auto|none)|(rounds|tokens|cost|time|check-timeout|retry)(=|\s+)\$?\d[\w.,$]*|` +
	`(check|suite|ignore|require|protect|auditor)(=|\s+)("[^"]*"|'[^']*'|“[^”]*”|‘[^’]*’))$`)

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
		if (takesFlags || hasAuditsFlag) && len(s.settings) > before {
			return Command{}, true, goal.Refusal(fmt.Sprintf("After /goal %s and its flags, %.60q is left over. "+
				"Quote a value that holds spaces; for an objective that begins this way, write /goal -- <objective>.", verb, s.rest))
		}
		return Command{}, false, nil
	}
	command = Command{Verb: verb, settings: s.settings}
	return command, true, command.checkFlags()
}

func (c Command) checkFlags() error {
	for _, s := range c.settings {
		switch {
		case s.Value == "CMD" && needsArguments.MatchString(s.value):
			return goal.Refusal(fmt.Sprintf(`%[1]s was given only %[2]q. Quote the whole command, as in %[1]s "%[2]s test".`, s.Name, s.value))
		case c.Verb == Edit:
		case s.editOnly, c.Verb == Resume && !s.withResume:
			return goal.Refusal(s.Name + " goes with /goal edit.")
		case c.Verb == Audit && !s.withAudit:
			return goal.Refusal(fmt.Sprintf("/goal audit takes only --suite and --check-timeout, but was given %s.", s.Name))
		case !c.Is(Set, Resume, Audit):
			return goal.Refusal(fmt.Sprintf("/goal %s takes no flags, but was given %s.", c.Verb, s.Name))
		case s.Value != "" && s.value == "":
			return goal.Refusal(s.Name + " has an empty value.")
		}
	}
	return nil
}

// A scanner takes words and flags off the front of a text.
type scanner struct {
	rest     string
	settings []setting
	closed   bool // by --
}

func (s *scanner) skipSpace() { s.rest = strings.TrimLeftFunc(s.rest, unicode.IsSpace) }

func (s *scanner) peek() string {
	s.skipSpace()
	if end := strings.IndexFunc(s.rest, unicode.IsSpace); end >= 0 {
		return s.rest[:end]
	}
	return s.rest
}

func (s *scanner) word() string {
	word := s.peek()
	s.rest = s.rest[len(word):]
	return word
}

// flagName also accepts the dashes that a phone or a word processor makes of two hyphens.
var flagName = regexp.MustCompile(`^(--|—|–)([A-Za-z][\w-]*)(=|$)`)

// flags reads flags until something else comes.
func (s *scanner) flags() error {
	for {
		word := s.peek()
		if word == "--" {
			s.closed = true
			s.word()
			return nil
		}
		match := flagName.FindStringSubmatch(word)
		if match == nil || verbOf(word) == Help {
			return nil
		}
		name := "--" + match[2]
		f := findFlag(name)
		if f == nil && !strings.HasPrefix(word, "--") {
			// A word after a dash is ordinary prose.
			return nil
		}
		s.rest = s.rest[len(match[0]):]
		if f == nil {
			return unknownFlag(name)
		}
		next := setting{flag: f}
		attached := strings.HasSuffix(match[0], "=")
		if f.Value != "" || attached {
			var err error
			if next.value, err = s.value(f, attached); err != nil {
				return err
			}
		}
		s.settings = append(s.settings, next)
	}
}

func unknownFlag(name string) error {
	var names []string
	for _, known := range flags {
		names = append(names, known.Name)
	}
	return goal.Refusal(fmt.Sprintf("There is no flag %.60s. Did you mean %s? "+
		"For an objective that begins this way, write /goal -- <objective>.", name, Nearest(name, names, 1)[0]))
}

// closers gives, for each opening quote, the quotes that may close it.
var closers = map[rune]string{'"': `"`, '\'': "'", '`': "`", '“': `”"`, '”': "”", '„': "“”", '‘': "’'", '’': "’", '«': "»"}

func (s *scanner) value(f *flag, attached bool) (string, error) {
	detached := attached && s.rest != strings.TrimLeftFunc(s.rest, unicode.IsSpace)
	if next := s.peek(); next == "" || detached || next == "--" || flagName.MatchString(next) {
		return "", goal.Refusal(fmt.Sprintf("%s needs a value: %[1]s %s.", f.Name, f.Value))
	}
	if opening, size := utf8.DecodeRuneInString(s.rest); closers[opening] != "" {
		return s.quoted(f, opening, s.rest[size:])
	}
	start := s.rest
	s.word()
	for f.unit != nil && f.unit.MatchString(s.peek()) {
		s.word()
	}
	// An unquoted objective is everything up to the next flag.
	for f.Name == "--objective" && s.rest != "" {
		if m := flagName.FindStringSubmatch(s.peek()); m != nil && findFlag("--"+m[2]) != nil {
			break
		}
		s.word()
	}
	value := strings.TrimSpace(start[:len(start)-len(s.rest)])
	if f.unit != nil {
		value = strings.Join(strings.Fields(value), " ")
	}
	return value, nil
}

// quoted reads up to a closing quote that ends a word, so that an apostrophe within one is kept.
func (s *scanner) quoted(f *flag, opening rune, body string) (string, error) {
	previous := opening
	var closing string
	// A straight quote closes a curly one only where no curly one does.
	if first, _ := utf8.DecodeRuneInString(closers[opening]); strings.ContainsRune(body, first) {
		closing = string(first)
	} else {
		closing = closers[opening]
	}
	for i, r := range body {
		escaped := opening == '"' && previous == '\\'
		if strings.ContainsRune(closing, r) && !escaped {
			after := body[i+utf8.RuneLen(r):]
			if next, _ := utf8.DecodeRuneInString(after); after == "" || unicode.IsSpace(next) {
				s.rest = after
				body = body[:i]
				if opening == '"' {
					body = strings.ReplaceAll(body, `\"`, `"`)
				}
				return strings.TrimSpace(body), nil
			}
			if r == opening && (r == '"' || unicode.IsSpace(previous)) {
				return "", goal.Refusal(fmt.Sprintf("The value of %s has a %c inside its own quotes. Put the other kind of quote around it, and a space after it.", f.Name, r))
			}
		}
		previous = r
	}
	return "", goal.Refusal(fmt.Sprintf("The value of %s opens with %c, which is never closed.", f.Name, opening))
}
