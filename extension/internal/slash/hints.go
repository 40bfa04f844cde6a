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

// commit stands for handing the work on, for which /goal has no command.
const commit = "commit"

// guesses gives, for what may follow /goal, the lone words that other tools have for it.
var guesses = map[string][]string{
	"restore start": {"undo", "revert", "rollback", "rewind"},
	"log":           {"history", "logs", "checkpoints", "rounds"},
	"diff":          {"changes"},
	"audit":         {"verify", "validate", "check", "test", "review", "evaluate", "complete", "done", "finish"},
	"tasks":         {"list", "ls", "task", "plan", "todo", "todos"},
	"status":        {"show", "view", "get", "info", "state", "progress", "current", "budget"},
	"resume":        {"continue", "proceed", "next", "go", "run", "start", "restart", "retry", "unpause"},
	"accept":        {"approve", "confirm", "yes", "ok", "okay", "lgtm"},
	"pause":         {"abort", "halt", "kill", "suspend", "quit", "exit"},
	"clear":         {"delete", "remove", "rm", "drop", "end", "unset"},
	"edit":          {"update", "change", "amend", "tweak"},
	"report":        {"summary", "proof", "export"},
	commit:          {commit, "pr", "push", "merge", "ship"},
	"help":          {"set", "new", "create", "add", "usage", "config", "settings", "version"},
}

// commandFor returns the command that a word in lower case is, or is a guess at, if any.
func commandFor(word string) string {
	if verb := verbOf(word); verb != "" {
		return string(verb)
	}
	for command, words := range guesses {
		if slices.Contains(words, word) {
			return command
		}
	}
	return ""
}

// meantBy returns the command that a lone word is a guess at, or one slip away from, if any.
func meantBy(word string) string {
	// Shorter words are too often one letter away from a control word by chance.
	const shortest, longest = 5, 8
	word = strings.ToLower(strings.TrimRight(word, ".!?"))
	if word == "" {
		return string(Help)
	}
	if command := commandFor(word); command != "" {
		return command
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
// The scanner has read the flags before the word, and more may follow it.
func refuseLoneWord(s scanner) error {
	word := s.word()
	isAlone := word != "" && s.flags() == nil && s.rest == ""
	command := meantBy(word)
	if !isAlone || setsTerms(s.settings) || command == "" {
		return nil
	}
	// A hint cannot go with a new goal.
	forGoal := slices.DeleteFunc(slices.Clone(s.settings), func(given setting) bool { return given.Name == hintFlag })
	return noGoalSet(adviceFor(command, s.settings), wording{objective: word, settings: forGoal})
}

// setsTerms reports whether there is a flag such as --check, which shows that a new goal is meant.
func setsTerms(settings []setting) bool {
	return slices.ContainsFunc(settings, func(given setting) bool { return !given.withResume })
}

// adviceFor says what to type for a command that was probably meant, which may be empty.
func adviceFor(command string, settings []setting) string {
	switch command {
	case "":
		return "There is no such command. /goal help lists them."
	case commit:
		return "To commit, push or open a pull request, ask in the chat, without /goal."
	case string(Resume), string(Accept), string(Edit):
		for _, s := range settings {
			command += " " + s.String()
		}
	}
	return "Did you mean this? /goal " + command
}

var (
	withCheckpoint    = regexp.MustCompile(`^(diff|restore) (?:checkpoint )?#?(start|\d+|round \d+)$`)
	unnamedCheckpoint = regexp.MustCompile(`^(diff|restore) (last|latest|previous|best)$`)
	numberedReport    = regexp.MustCompile(`^report #?\d+$`)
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
	if numberedReport.MatchString(words) {
		return Command{}, true, goal.Refusal("No goal was set. /goal report is of the latest goal. For an earlier one, go back to it with /tree.")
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
