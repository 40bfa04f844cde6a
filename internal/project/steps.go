package project

import (
	"path"
	"slices"
	"strings"

	"pi-goal/internal/testrun"
)

// This file says which steps of a command run tests. The answer is used to judge whether a run was complete, and never to add or drop a step.

var (
	// lintTarget matches the name of a script or a target that checks the code without running it.
	lintTarget = re(`(?i)(^|[:_-])(lint|format|fmt|vet|typecheck|type-check|types)([:_-]|$)`)
	// housekeeping matches the calls that prepare a run of tests, or tidy up after it.
	housekeeping = re(`^(echo|printf|true|:|exit|set|export|rm|rimraf|mkdir|cp|mv|touch|cat|popd|\[|test|which|sleep|` +
		`(\S*/)?(python[\d.]* -m )?(coverage (report|html|xml|erase|combine)|pip\S* install)|go tool cover|(nyc|c8) (report|check-coverage)|(npm|pnpm|yarn) audit)( |$)`)
	// printsTAPPlan matches the line with which a shell script gives its TAP plan.
	printsTAPPlan = re(`(?m)^[^#\n]*\b(echo|printf) +["']?1\.\.`)
)

// Steps describes the steps of a command that may run tests. The zero value is a command with none.
type Steps struct {
	// HidesFailure says that the script with the last step exits 0 even if that step fails.
	HidesFailure bool
	// runs holds the calls of known runners.
	runs []runnerStep
	// calls holds every call that may run tests, in their order.
	calls []leafCall
	// languages lists the languages whose tests the steps may run, even from inside a script that cannot be read.
	languages []LanguageName
	// testScripts holds the folders of the packages whose test script is called by name.
	testScripts []string
	// endsInUnknown says that the latest step of the script being traced is no known runner.
	endsInUnknown bool
	// hasUnknownTests says that the reports of the known runners do not prove that every test has run.
	// Either a script ends with an unknown step, or a step cannot be counted.
	hasUnknownTests bool
	// isUncountable says that a step may run any number of times, so that no output can show that all have run.
	isUncountable bool
	// unknownSteps counts the steps that are no known runner.
	unknownSteps int
	// tapScripts counts the unknown steps that are shell scripts which print TAP.
	tapScripts int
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

// A leafCall is a call that could not be followed further, and that is not housekeeping, a linter or a helper.
type leafCall struct {
	dir string
	// words holds the program and its arguments, with those that a package manager hands on.
	words []string
	// runner is empty if the program is no known runner.
	runner       testrun.Runner
	mayBeSkipped bool
}

// text is like [Call.text].
func (c leafCall) text() string { return strings.Join(c.words, " ") }

func (s *Steps) add(in scope, call Call) {
	words := call.text()
	if words == "" || housekeeping.MatchString(words) || linter.MatchString(words) {
		return
	}
	step := leafCall{dir: in.dir, words: slices.Concat(call.Words, in.extraWords), mayBeSkipped: in.mayBeSkipped}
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
	if !in.isInTAPScript {
		s.addUnknown(in)
	}
	if language := languageRunBy(call.Program()); language != nil {
		s.languages = appendUnique(s.languages, language.Name)
	}
}

func (s *Steps) addCall(call leafCall) {
	s.calls = append(s.calls, call)
	s.HidesFailure = false
}

func (s *Steps) addUnknown(in scope) {
	s.unknownSteps++
	s.endsInUnknown = true
	if in.isUncountable {
		s.markUncountable()
	}
}

// markUncountable records that a step may run any number of times.
func (s *Steps) markUncountable() {
	s.hasUnknownTests = true
	s.isUncountable = true
}

func (s *Steps) addRunner(in scope, known runner, arguments string) {
	step := runnerStep{runner: known, dir: in.dir, arguments: arguments}
	if in.mayBeSkipped {
		step.dir = ""
	}
	s.runs = append(s.runs, step)
	s.languages = appendUnique(s.languages, known.language)
	if in.isUncountable {
		s.markUncountable()
	}
	// If this runner reports, then the unknown steps before it have run.
	s.endsInUnknown = false
}

// endScript marks the end of a script. The report of a runner in a later script cannot show that this one ran to its end.
func (s *Steps) endScript() {
	s.hasUnknownTests = s.hasUnknownTests || s.endsInUnknown
	s.endsInUnknown = false
}

// RunNoTest reports whether every step is a linter or housekeeping.
func (s Steps) RunNoTest() bool { return len(s.runs) == 0 && !s.hasUnknownTests }

func (s Steps) call(name testrun.Runner) bool { return s.count(name) > 0 }

func (s Steps) count(name testrun.Runner) (calls int) {
	for _, step := range s.runs {
		if step.name == name {
			calls++
		}
	}
	return calls
}

// callsProgram reports whether a step names the program, also as the argument of one that starts it.
func (s Steps) callsProgram(program string) bool {
	return slices.ContainsFunc(s.calls, func(call leafCall) bool {
		return slices.ContainsFunc(call.words, func(word string) bool { return path.Base(word) == program })
	})
}
