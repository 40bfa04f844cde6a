package slash

import (
	"fmt"
	"regexp"
	"strings"

	"pi-goal/goal"
	"pi-goal/internal/refusal"
)

// This file notices a value of several words that lacks its quotes. All but its first word would become part of the objective.

const (
	// These programs check nothing when they are run without arguments.
	programsNeedingArguments = `npm|npx|pnpm|yarn|bun|deno|go|cargo|python3?|uv|poetry|node|sh|bash|bundle|composer|mvn|dotnet|swift|docker`
	// These take any word as the name of a task.
	taskRunners = `make|just|task|rake|mix|gradle|\./gradlew`
)

var (
	bareProgram  = regexp.MustCompile(`^(` + programsNeedingArguments + `)$`)
	taskRunner   = regexp.MustCompile(`^(` + taskRunners + `)$`)
	knownProgram = regexp.MustCompile(`^(` + programsNeedingArguments + `|` + taskRunners + `|pytest|tox|ruff|mypy|tsc|eslint|jest|vitest|rspec|ctest|\S*/\S+)$`)

	// Each of these matches the start of an objective that may as well be the rest of a value.
	lowerCaseWord  = regexp.MustCompile(`^[a-z]`)
	argument       = regexp.MustCompile(`^(-+\w|[&|<>;]|(\.|tests?|check|lint|build|run|all|ci)(\s|$))`)
	pathOrGlob     = regexp.MustCompile(`^[\w.*-]*[/*][\w./*-]*(\s|$)`)
	beforeSentence = regexp.MustCompile(`^[a-z][\w.:-]*\s+[A-Z][a-z]+\s`)
	restOfNumber   = regexp.MustCompile(`^(\d{3}|times|fold|x|×|%|percent|k|thousand|million)(\s|$)`)

	// sentenceStart matches where the objective most likely begins.
	sentenceStart = regexp.MustCompile(`\s+([A-Z][a-z]|--[a-z])`)
)

// mayContinue reports whether the start of an objective may belong to the value before it.
func (s givenFlag) mayContinue(objective string) bool {
	if s.isDelimited || isNone(s.value) || s.value == goal.SuiteAuto {
		return false
	}
	isSecondValue := pathOrGlob.MatchString(objective) || beforeSentence.MatchString(objective)
	switch s.takes {
	case commandValue:
		return isSecondValue || argument.MatchString(objective) || (taskRunner.MatchString(s.value) && lowerCaseWord.MatchString(objective))
	case globValue:
		return isSecondValue
	case targetValue:
		return restOfNumber.MatchString(objective)
	case textValue:
		return lowerCaseWord.MatchString(objective)
	}
	return false
}

// checkLastValue refuses an objective that may begin with the rest of the last flag's value.
func (o objectiveCommand) checkLastValue() error {
	if o.verb != Set || len(o.givenFlags) == 0 {
		return nil
	}
	others := objectiveCommand{verb: o.verb, givenFlags: o.givenFlags[:len(o.givenFlags)-1]}
	last := o.givenFlags[len(others.givenFlags)]
	if !last.mayContinue(o.objective) {
		return nil
	}
	words := scanner{rest: o.objective}
	more, rest := words.word(), words.rest
	asObjective := o.command("-- " + inAdvice(o.objective))
	if last.takes == targetValue {
		return refusal.Error(fmt.Sprintf("%s took only %.60q. Does %q belong to it?\nIf so, write the target as one word, such as 1500, 2x or 90%%.\nIf not: %s",
			last.name, last.value, more, asObjective))
	}
	if at := sentenceStart.FindStringIndex(o.objective); at != nil {
		more, rest = o.objective[:at[0]], o.objective[at[0]:]
	}
	whole := []givenFlag{{flag: last.flag, value: last.value + " " + inAdvice(more)}}
	if last.takes == globValue {
		whole = []givenFlag{last, {flag: last.flag, value: inAdvice(more)}}
	}
	return refusal.Error(fmt.Sprintf("%s took only %.60q. Does %.60q belong to it?\nIf so:  %s\nIf not: %s",
		last.name, last.value, more, others.command(inAdvice(strings.TrimSpace(rest)), whole...), asObjective))
}
