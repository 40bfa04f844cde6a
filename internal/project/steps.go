package project

import (
	"path"
	"slices"
	"strings"

	"pi-goal/internal/testrun"
)

// This file says which steps of a command run tests. It is used only to doubt a run, never to change a command's steps.

var (
	// checksOnly matches the name of a script or a target that checks the code without running it.
	checksOnly = re(`(?i)(^|[:_-])(lint|format|fmt|vet|typecheck|type-check|types)([:_-]|$)`)
	// A chore prepares a run of tests, or tidies up after it.
	chore = re(`^(echo|printf|true|:|exit|set|export|rm|rimraf|mkdir|cp|mv|touch|cat|popd|\[|test|which|sleep|` +
		`(\S*/)?(python[\d.]* -m )?(coverage (report|html|xml|erase|combine)|pip\S* install)|go tool cover|(nyc|c8) (report|check-coverage)|(npm|pnpm|yarn) audit)( |$)`)
	// printsPlan matches the line with which a shell script gives its TAP plan.
	printsPlan = re(`(?m)^[^#\n]*\b(echo|printf) +["']?1\.\.`)
)

// Steps describes the steps of a command that may run tests. The zero value is a command with none.
type Steps struct {
	// HideExit says that the script with the last step exits 0 even if that step fails.
	HideExit bool
	runs     []runnerStep
	// calls holds every call that may run tests, in their order.
	calls []stepCall
	// languages holds those whose tests the steps run, or may run inside a script that cannot be read.
	languages []LanguageName
	// testScripts holds the folders of the packages whose test script is called by name.
	testScripts []string
	// pending says that the latest step is unknown, and that no known runner has come after it yet.
	pending bool
	// unbounded says that the known runners are not all: a script ends with an unknown step, or a step cannot be counted.
	unbounded bool
	// uncounted says that a step may run any number of times, so that no output can show that all have run.
	uncounted bool
	// unknown counts the steps that are no known runner, and plans those of them that are shell scripts which print TAP.
	unknown, plans int
	// readsGoFlags says that a script uses the variable GOFLAGS, and so may hand its value to any go command.
	readsGoFlags bool
	// inWorkspace says that a tool runs the scripts of a workspace's packages.
	inWorkspace bool
}

// A runnerStep is one call of a known runner.
type runnerStep struct {
	runner
	// dir is the folder that it runs in. It is empty if a tool or a condition decides whether it runs at all.
	dir       string
	arguments string
}

// A stepCall is a call that could not be followed further, and that is no chore, linter or helper.
type stepCall struct {
	dir string
	// words holds the program and its arguments, with those that a package manager hands on.
	words []string
	// runner is empty if the program is no known runner.
	runner       testrun.Name
	mayBeSkipped bool
}

func (s *Steps) add(in scope, call Call) {
	words := strings.Join(call.Words, " ")
	if words == "" || chore.MatchString(words) || linter.MatchString(words) {
		return
	}
	step := stepCall{dir: in.dir, words: slices.Concat(call.Words, in.extraWords), mayBeSkipped: in.mayBeSkipped}
	for _, known := range runners {
		if groups := known.call.FindStringSubmatch(words); groups != nil {
			step.runner = known.name
			s.addCall(step)
			s.addRunner(in, known, strings.Join(append(groups[1:], in.extraWords...), " "))
			return
		}
	}
	if in.isHelper {
		return
	}
	s.addCall(step)
	if !in.isUnderPlan {
		s.addUnknown(in)
	}
	if language := LanguageRunBy(call.Program()); language != nil {
		s.languages = withItem(s.languages, language.Name)
	}
}

func (s *Steps) addCall(call stepCall) {
	s.calls = append(s.calls, call)
	s.HideExit = false
}

func (s *Steps) addUnknown(in scope) {
	s.unknown++
	s.pending = true
	if in.isUncounted {
		s.loseCount()
	}
}

// loseCount records that a step may run any number of times.
func (s *Steps) loseCount() {
	s.unbounded = true
	s.uncounted = true
}

func (s *Steps) addRunner(in scope, known runner, arguments string) {
	step := runnerStep{runner: known, dir: in.dir, arguments: arguments}
	if in.mayBeSkipped {
		step.dir = ""
	}
	s.runs = append(s.runs, step)
	s.languages = withItem(s.languages, known.language)
	if in.isUncounted {
		s.loseCount()
	}
	// If this runner reports, then the unknown steps before it have run.
	s.pending = false
}

// endScript records that no later step depends on those so far.
func (s *Steps) endScript() {
	s.unbounded = s.unbounded || s.pending
	s.pending = false
}

// RunNoTest reports whether every step is a linter or a chore.
func (s Steps) RunNoTest() bool { return len(s.runs) == 0 && !s.unbounded }

func (s Steps) call(name testrun.Name) bool { return s.count(name) > 0 }

func (s Steps) count(name testrun.Name) (calls int) {
	for _, step := range s.runs {
		if step.name == name {
			calls++
		}
	}
	return calls
}

// callsProgram reports whether a step names the program, also as the argument of one that starts it.
func (s Steps) callsProgram(program string) bool {
	return slices.ContainsFunc(s.calls, func(call stepCall) bool {
		return slices.ContainsFunc(call.words, func(word string) bool { return path.Base(word) == program })
	})
}
