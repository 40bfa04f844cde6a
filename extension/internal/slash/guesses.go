package slash

import (
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"
)

// This file recognises what was most likely meant for a command, so that it does not become an objective.

// guesses lists, for each command, the words that a user who knows other tools might try for it.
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
	"commit":        {"pr", "push", "merge", "ship"},
	"help":          {"set", "new", "create", "add", "usage", "config", "settings", "version"},
}

// commandFor returns the command that a word in lower case names, directly or through [guesses]. It is empty if there is none.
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

// likelyCommand is [commandFor] for a word as it was typed. It also allows for one wrong letter, or letters out of order.
func likelyCommand(word string) string {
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
	isAlone := word != "" && s.readFlags() == nil && s.rest == ""
	command := likelyCommand(word)
	if !isAlone || setsTerms(s.givenFlags) || command == "" {
		return nil
	}
	// A hint cannot go with a new goal.
	forGoal := slices.DeleteFunc(slices.Clone(s.givenFlags), func(given givenFlag) bool { return given.name == hintFlag })
	return noGoalSet(adviceFor(command, s.givenFlags), objectiveCommand{objective: word, givenFlags: forGoal})
}

// setsTerms reports whether a flag such as --check says what is asked for, which shows that a new goal is meant.
func setsTerms(givenFlags []givenFlag) bool {
	return slices.ContainsFunc(givenFlags, func(given givenFlag) bool { return !given.goesWith(Resume) })
}

// adviceFor says what to type for the command that was probably meant. An empty command means that none is known.
func adviceFor(command string, givenFlags []givenFlag) string {
	switch {
	case command == "":
		return "There is no such command. /goal help lists them."
	case command == string(Commit):
		return "To commit a verified goal: /goal commit\nTo say how, or to ask for a pull request too: /goal commit --hint TEXT"
	case Verb(command).takesManyFlags():
		for _, s := range givenFlags {
			command += " " + s.String()
		}
	}
	return "Did you mean this? /goal " + command
}
