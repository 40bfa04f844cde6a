package slash

import (
	"fmt"
	"regexp"
	"strings"

	"pi-goal/goal"
)

// This file notices a value of several words that lacks its quotes, and so would lose all but the first to the objective.

const (
	// These programs check nothing when they are run bare.
	needArguments = `npm|npx|pnpm|yarn|bun|deno|go|cargo|python3?|uv|poetry|node|sh|bash|bundle|composer|mvn|dotnet|swift|docker`
	// These take any word as the name of a task.
	runTasks = `make|just|task|rake|mix|gradle|\./gradlew`
)

var (
	needsArguments = regexp.MustCompile(`^(` + needArguments + `)$`)
	runsTasks      = regexp.MustCompile(`^(` + runTasks + `)$`)
	program        = regexp.MustCompile(`^(` + needArguments + `|` + runTasks + `|pytest|tox|ruff|mypy|tsc|eslint|jest|vitest|rspec|ctest|\S*/\S+)$`)

	// Each of these matches the start of an objective that may as well be the rest of a value.
	lowerCaseWord  = regexp.MustCompile(`^[a-z]`)
	argument       = regexp.MustCompile(`^(-+\w|[&|<>;]|(\.|tests?|check|lint|build|run|all|ci)(\s|$))`)
	pathOrGlob     = regexp.MustCompile(`^[\w.*-]*[/*][\w./*-]*(\s|$)`)
	beforeSentence = regexp.MustCompile(`^[a-z][\w.:-]*\s+[A-Z][a-z]+\s`)

	// sentenceStart matches where the objective most likely begins.
	sentenceStart = regexp.MustCompile(`\s+([A-Z][a-z]|--[a-z])`)
)

// mayContinue reports whether the start of an objective may belong to the value before it.
func (s setting) mayContinue(objective string) bool {
	if s.isDelimited || isNone(s.value) || s.value == goal.SuiteAuto {
		return false
	}
	isSecondValue := pathOrGlob.MatchString(objective) || beforeSentence.MatchString(objective)
	switch s.takes {
	case commandValue:
		return isSecondValue || argument.MatchString(objective) || (runsTasks.MatchString(s.value) && lowerCaseWord.MatchString(objective))
	case globValue:
		return isSecondValue
	case textValue:
		return lowerCaseWord.MatchString(objective)
	}
	return false
}

// checkLastValue refuses an objective that may begin with the rest of the last flag's value.
func (w wording) checkLastValue() error {
	if w.verb != Set || len(w.settings) == 0 {
		return nil
	}
	others := wording{verb: w.verb, settings: w.settings[:len(w.settings)-1]}
	last := w.settings[len(others.settings)]
	if !last.mayContinue(w.objective) {
		return nil
	}
	words := scanner{rest: w.objective}
	more, rest := words.word(), words.rest
	if at := sentenceStart.FindStringIndex(w.objective); at != nil {
		more, rest = w.objective[:at[0]], w.objective[at[0]:]
	}
	whole := []setting{{flag: last.flag, value: last.value + " " + repeated(more)}}
	if last.takes == globValue {
		whole = []setting{last, {flag: last.flag, value: repeated(more)}}
	}
	return goal.Refusal(fmt.Sprintf("%s took only %.60q. Does %.60q belong to it?\nIf so:  %s\nIf not: %s",
		last.name, last.value, more, others.command(repeated(strings.TrimSpace(rest)), whole...), w.command("-- "+repeated(w.objective))))
}
