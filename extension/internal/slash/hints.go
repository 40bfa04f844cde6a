package slash

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"

	"pi-goal/goal"
)

// This file recognises what was most likely meant for a command, so that it does not become an objective.

// guesses gives, for what may follow /goal, the lone words that other tools have for it.
var guesses = map[string][]string{
	"restore start": {"undo", "revert", "rollback", "rewind"},
	"log":           {"history", "logs", "checkpoints", "rounds"},
	"diff":          {"changes"},
	"audit":         {"verify", "validate", "check", "test", "review", "evaluate", "complete", "done", "finish"},
	"tasks":         {"list", "ls", "task", "plan", "todo", "todos"},
	"status":        {"show", "view", "get", "info", "state", "progress", "current", "budget"},
	"resume":        {"continue", "proceed", "next", "go", "run", "start", "restart", "retry", "unpause"},
	"accept":        {"approve", "confirm", "yes", "ok"},
	"pause":         {"abort", "halt", "kill", "suspend", "quit", "exit"},
	"clear":         {"delete", "remove", "rm", "drop", "end", "unset"},
	"edit":          {"update", "change", "amend", "tweak"},
	"report":        {"summary", "proof", "export"},
	"help":          {"set", "new", "create", "add", "usage", "config", "settings", "version"},
}

// meantBy returns the command that a lone word is a guess at, or one slip away from, if any.
func meantBy(word string) string {
	// Shorter words are too often one letter away from a control word by chance.
	const shortest, longest = 5, 8
	word = strings.ToLower(strings.TrimRight(word, ".!?"))
	if verb := verbOf(word); verb != "" {
		return string(verb)
	}
	if word == "" {
		return string(Help)
	}
	for command, words := range guesses {
		if slices.Contains(words, word) {
			return command
		}
	}
	if len(word) < shortest || len(word) > longest {
		return ""
	}
	letters := func(s string) string { return string(slices.Sorted(slices.Values([]byte(s)))) }
	for _, verb := range Verbs() {
		if letters(word) == letters(verb.Name) || levenshtein.ComputeDistance(word, verb.Name) == 1 {
			return verb.Name
		}
	}
	return ""
}

// refuseLoneWord refuses an objective of one word that was most likely meant as a command.
// The scanner has read leadingFlags, and more flags may follow the word.
func refuseLoneWord(s scanner, leadingFlags string) error {
	word := s.word()
	flags := strings.TrimSpace(strings.TrimSpace(leadingFlags) + s.rest)
	isAlone := word != "" && s.flags() == nil && s.rest == ""
	// A flag such as --check shows that a goal is meant.
	setsTerms := slices.ContainsFunc(s.settings, func(given setting) bool { return !given.withResume })
	command := meantBy(word)
	if !isAlone || setsTerms || command == "" {
		return nil
	}
	if slices.Contains([]Verb{Resume, Accept, Edit}, Verb(command)) {
		command = strings.TrimSpace(command + " " + flags)
	}
	asObjective := strings.TrimSpace(flags + " -- " + word)
	return goal.Refusal(fmt.Sprintf("No goal was set. Did you mean this? /goal %s\nIf it is the objective: /goal %s", command, asObjective))
}

var (
	withCheckpoint    = regexp.MustCompile(`^(diff|restore) (?:checkpoint )?#?(start|\d+|round \d+)$`)
	unnamedCheckpoint = regexp.MustCompile(`^(diff|restore) (last|latest|previous|best)$`)
	fileWithoutFlag   = regexp.MustCompile(`(?i)^report\s+([^\s=]+\.md)$`)
	withFile          = regexp.MustCompile(`(?is)^report\s+(?:--|—|–)to(?:[=\s]\s*(.*))?$`)
)

// withArgument reads a control word that is followed by its own argument, and by nothing else.
func withArgument(typed string) (command Command, is bool, err error) {
	words := strings.Join(strings.Fields(strings.ToLower(typed)), " ")
	if match := withCheckpoint.FindStringSubmatch(words); match != nil {
		return Command{Verb: Verb(match[1]), Argument: match[2]}, true, nil
	}
	if strings.EqualFold(typed, string(Restore)) {
		return Command{}, true, goal.Refusal("Name a checkpoint, as in /goal restore start. /goal log lists them.")
	}
	if unnamedCheckpoint.MatchString(words) {
		return Command{}, true, goal.Refusal("No goal was set. A checkpoint is named by its ID. To list them: /goal log")
	}
	if match := fileWithoutFlag.FindStringSubmatch(typed); match != nil {
		return Command{}, true, goal.Refusal(fmt.Sprintf("No goal was set. Did you mean this? /goal report --to %.200s", match[1]))
	}
	match := withFile.FindStringSubmatch(typed)
	if match == nil {
		return Command{}, false, nil
	}
	file := strings.TrimPrefix(strings.Trim(match[1], "\"'`“”‘’"), "@")
	if file == "" {
		return Command{}, true, goal.Refusal("--to needs a value: /goal report --to FILE.")
	}
	return Command{Verb: Report, Argument: file}, true, nil
}

var (
	withMore  = regexp.MustCompile(`(?is)^(diff|restore)\s+(?:checkpoint\s+)?#?(?:task\s+(\S+)|(start|\d+|round\s+\d+))(\s.*)?$`)
	typedPath = regexp.MustCompile(`@?(?:"([^"]+)"|'([^']+)'|“([^”]+)”|(\S+))`)
)

// withTaskOrPaths reads a diff or a restore that names a task or paths, and so may as well be an objective. It returns nil for any other text.
func withTaskOrPaths(typed string) *Command {
	match := withMore.FindStringSubmatch(typed)
	if match == nil {
		return nil
	}
	command := &Command{Verb: Verb(strings.ToLower(match[1])), Argument: goal.TaskPrefix + match[2]}
	if match[2] == "" {
		command.Argument = strings.Join(strings.Fields(strings.ToLower(match[3])), " ")
	}
	for _, path := range typedPath.FindAllStringSubmatch(match[4], -1) {
		// Only one of the groups has matched.
		command.Paths = append(command.Paths, strings.Join(path[1:], ""))
	}
	if command.Verb == Diff && len(command.Paths) > 0 {
		return nil
	}
	return command
}
