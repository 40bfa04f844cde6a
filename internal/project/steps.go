package project

import (
	"regexp"
	"slices"
	"strings"

	"pi-goal/internal/testrun"
)

// This file says which steps of a command run tests. It is used only to doubt a run, never to change a command's steps.

// A runnerCall is how one test runner is called. The patterns match a call's words, joined by spaces.
type runnerCall struct {
	name     testrun.Name
	language LanguageName
	call     *regexp.Regexp
	// narrows matches the arguments that give it a filter, or that name a part of the project.
	narrows *regexp.Regexp
}

// calls matches a call of one of the programs, wherever it stands among the words.
func calls(programs string) *regexp.Regexp { return re(`(?:^|[ /])(?:` + programs + `)( .*|$)`) }

var nodeFilter = re(` (-t|-g|-f|--grep|--fgrep|--testNamePattern|--test-name-pattern)[ =]`)

var runnerCalls = []runnerCall{
	{testrun.Go, Go, calls(`go test|gotestsum|richgo test`), re(` -run[ =]| \./\w`)},
	{testrun.Node, JavaScript, calls(`(?:node|tsx)(?: \S+)*? --test`), nodeFilter},
	{testrun.Jest, JavaScript, calls(`jest(?:\.js)?|react-scripts test`), nodeFilter},
	{testrun.Vitest, JavaScript, calls(`vitest`), nodeFilter},
	{testrun.Mocha, JavaScript, calls(`_?mocha`), nodeFilter},
	{testrun.Tape, JavaScript, calls(`tape`), nodeFilter},
	{testrun.Bun, JavaScript, calls(`bun test`), nodeFilter},
	{testrun.Pytest, Python, calls(`pytest|py\.test`), re(` -[km] |::`)},
	{testrun.Unittest, Python, calls(`unittest|(?:manage\.py|django-admin|django) test`), re(` -k | \w+\.\w`)},
	{testrun.Cargo, Rust, calls(`cargo(?: \+\S+)? test`), re(`^ \w| (-p|--package|--test) `)},
	{testrun.Maven, Java, calls(`mvnw?(?: \S+)*? (?:test|verify|package|install)`), re(` (-Dtest=|-pl )`)},
	{testrun.Gradle, Java, calls(`gradlew?(?: \S+)*? (?:\S*test|check|build)`), re(` --tests[ =]`)},
	{testrun.RSpec, Ruby, calls(`rspec`), re(` (-e|--example)[ =]|:\d`)},
	{testrun.CTest, cLanguage, calls(`ctest`), re(` -[RL] `)},
	{testrun.Bats, Shell, calls(`bats`), re(` (-f|--filter) `)},
}

// cLanguage stands for whatever CMake builds. The rules on changed lines do not know it.
const cLanguage LanguageName = "C"

var (
	// A linter checks the code without running it.
	linter = re(`^((npx|pnpm|yarn|uvx?|poetry|bundle|python[\d.]*)( run| exec| -m)? )?(\S*/)?(` +
		`eslint|prettier|biome|oxlint|tslint|stylelint|standard|semistandard|xo|jshint|tsc|vue-tsc|tsd|tstyche|attw|publint|knip|markdownlint\S*|` +
		`ruff|flake8|pylint|black|isort|mypy|pyright|golangci-lint|staticcheck|gofmt|go (vet|fmt)|cargo (clippy|fmt|check)|rubocop|shellcheck)( |$)`)
	// checksOnly matches the name of a script or a target that does the same.
	checksOnly = re(`(?i)(^|[:_-])(lint|format|fmt|vet|typecheck|type-check|types)([:_-]|$)`)
	// A chore prepares a run of tests, or tidies up after it.
	chore = re(`^(echo|printf|true|:|exit|set|export|rm|rimraf|mkdir|cp|mv|touch|cat|popd|\[|test|which|sleep|` +
		`(\S*/)?(python[\d.]* -m )?(coverage (report|html|xml|erase|combine)|pip\S* install)|go tool cover|(nyc|c8) (report|check-coverage)|(npm|pnpm|yarn) audit)( |$)`)
	bailOption = re(` (--bail|-b)( |=|$)`)
	failFast   = re(` (--?failfast|-[bcqv]*f[bcqv]*)( |=|$)`)
)

// interpreterLanguages gives the language of the programs that run whatever they are given.
var interpreterLanguages = map[LanguageName]*regexp.Regexp{
	Go:         re(`^go$`),
	JavaScript: re(`^(node|bun|tsx|ts-node)$`),
	Python:     re(`^(python[\d.]*|tox|nox|uv|poetry|hatch|pdm|coverage)$|\.py$`),
	Rust:       re(`^cargo$`),
	Ruby:       re(`^(ruby|rake|bundle)$`),
}

// Steps describes the steps of a command that may run tests. The zero value is a command with none.
type Steps struct {
	runs []runnerStep
	// languages holds those whose tests the steps run, or may run inside a script that cannot be read.
	languages []LanguageName
	// testScripts holds the folders of the packages whose test script is called by name.
	testScripts []string
	// pending says that the latest step is unknown, and that no known runner has come after it yet.
	pending bool
	// lintsLast says the same of a linter or a type checker, and hidesLinter that a script has ended so. A red test keeps it from running.
	lintsLast, hidesLinter bool
	// unbounded says that no output can show that all steps have run.
	unbounded bool
	// readsGoFlags says that a script uses the variable GOFLAGS, and so may hand its value to any go command.
	readsGoFlags bool
	// inWorkspace says that a tool runs the scripts of a workspace's packages.
	inWorkspace bool
}

// A runnerStep is one call of a known runner.
type runnerStep struct {
	runnerCall
	// dir is the folder that it runs in. It is empty if a tool or a condition decides whether it runs at all.
	dir       string
	arguments string
}

func (s *Steps) add(in scope, call Call) {
	words := strings.Join(call.Words, " ")
	if chore.MatchString(words) {
		return
	}
	if linter.MatchString(words) {
		s.lintsLast = true
		return
	}
	for _, known := range runnerCalls {
		if groups := known.call.FindStringSubmatch(words); groups != nil {
			s.addRunner(in, known, strings.Join(append(groups[1:], in.extraWords...), " "))
			return
		}
	}
	if in.isHelper {
		s.lintsLast = s.lintsLast || in.isLinter
		return
	}
	s.pending = true
	s.unbounded = s.unbounded || in.isUncounted
	for _, language := range []LanguageName{Go, JavaScript, Python, Rust, Ruby} {
		if interpreterLanguages[language].MatchString(call.Program()) {
			s.languages = withItem(s.languages, language)
		}
	}
}

func (s *Steps) addRunner(in scope, known runnerCall, arguments string) {
	step := runnerStep{runnerCall: known, dir: in.dir, arguments: arguments}
	if in.mayBeSkipped {
		step.dir = ""
	}
	s.runs = append(s.runs, step)
	s.languages = withItem(s.languages, known.language)
	s.unbounded = s.unbounded || in.isUncounted
	// If this runner reports, then the unknown steps before it have run.
	s.pending = false
	s.lintsLast = false
}

// endScript takes in that no later step depends on those so far.
func (s *Steps) endScript() {
	s.unbounded = s.unbounded || s.pending
	s.hidesLinter = s.hidesLinter || s.lintsLast
	s.pending = false
	s.lintsLast = false
}

// RunNoTest reports whether every step is a linter or a chore.
func (s Steps) RunNoTest() bool { return len(s.runs) == 0 && !s.unbounded }

// AreNarrow reports whether the steps are plainly not the project's tests:
// each is a linter, a chore, or a runner that is given a file or a filter.
func (s Steps) AreNarrow() bool {
	return !s.unbounded && !slices.ContainsFunc(s.runs, func(step runnerStep) bool { return !step.isNarrow() })
}

func (s runnerStep) isNarrow() bool {
	namesTestFile := slices.ContainsFunc(strings.Fields(s.arguments), func(word string) bool {
		return IsTest(word) && !strings.ContainsAny(word, "*=")
	})
	return namesTestFile || s.narrows.MatchString(s.arguments)
}

func (s Steps) call(name testrun.Name) bool {
	return slices.ContainsFunc(s.runs, func(step runnerStep) bool { return step.name == name })
}

// AllReported reports whether a red run is shown to have reached its end. That holds only if
// every runner that the command calls has given its summary, and only chores follow the last.
func (s Steps) AllReported(tree Tree, report testrun.Report) bool {
	if s.unbounded || s.hidesLinter || len(s.runs) == 0 || report.StoppedEarly {
		return false
	}
	due := map[testrun.Name]int{}
	for _, step := range s.runs {
		due[step.name]++
		if due[step.name] > report.Summaries[step.name] || (step.mayBail(tree) && !report.WentOn) {
			return false
		}
	}
	return true
}

// mayBail reports whether the runner is told to stop at the first failure, and would not say that it had.
func (s runnerStep) mayBail(tree Tree) bool {
	switch s.name {
	case testrun.Mocha:
		return bailOption.MatchString(s.arguments) || mochaBails(tree)
	case testrun.Go, testrun.Unittest:
		return failFast.MatchString(s.arguments)
	default:
		return false
	}
}

var mochaSettings = re(`(^|/)(\.mocharc\.\w+|mocha\.opts|package\.json)$`)

// mochaBails reports whether any of the project's settings for mocha mention bail.
func mochaBails(tree Tree) bool {
	root := folder{tree, "."}
	return slices.ContainsFunc(root.files(mochaSettings.MatchString), root.mentions("bail"))
}
