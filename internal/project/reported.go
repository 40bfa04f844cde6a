package project

import (
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"

	"pi-goal/internal/testrun"
)

// This file decides whether a run had reached its last test, when it failed or when it was stopped in watch mode.

// AllReported reports whether a run is shown to have reached its last test. Every known runner that the command calls
// must have given its summary. If a step that is no known runner comes last, the output must have a report for every step.
func (s Steps) AllReported(tree Tree, report testrun.Report) bool {
	if s.isUncountable || report.StoppedEarly || len(s.runs)+s.unknownSteps == 0 || report.Summaries[testrun.TAP] < s.tapScripts {
		return false
	}
	// Each known runner is paired with one summary. spare counts the summaries that are left over, and missing the runners that got none.
	spare := maps.Clone(report.Summaries)
	delete(spare, testrun.Other)
	missing := 0
	for _, step := range s.runs {
		if step.mayBail(tree) && !report.ContinuedAfterFailure {
			return false
		}
		if spare[step.name] > 0 {
			spare[step.name]--
		} else {
			missing++
		}
	}
	if missing == 0 && !s.hasUnknownTests {
		return true
	}
	// A known runner may have been told to report as TAP or JUnit. A runner in watch mode keeps the rest of its script from running.
	if missing > spare[testrun.TAP]+spare[testrun.JUnit] || report.Waiting {
		return false
	}
	reports := 0
	for name, count := range spare {
		if count > 0 && s.mayStopSilently(tree, name, report) {
			return false
		}
		reports += count
	}
	// A single step may give any number of reports. Several steps must give exactly one each,
	// because with more reports than steps, one step may have given two and another none.
	expected := missing + s.unknownSteps
	eachStepReported := reports == expected || (expected == 1 && reports > 1)
	return eachStepReported || (missing == 0 && s.lastCallReported(tree, report))
}

// lastCallReported reports whether every test file that the last call would run has a result. If so, the steps before it, such as a build, need no report.
func (s Steps) lastCallReported(tree Tree, report testrun.Report) bool {
	if len(s.calls) == 0 {
		return false
	}
	last := s.calls[len(s.calls)-1]
	language := languageRunBy(path.Base(last.words[0]))
	runsOtherScript := slices.ContainsFunc(last.words, func(word string) bool { return IsSource(word) && !IsTestFile(word) })
	if language == nil || runsOtherScript || slices.ContainsFunc(s.calls, leafCall.hasFilter) {
		return false
	}
	files := last.chooseFrom(TestFiles(tree)[language.Name])
	isReported := reportedFiles(&report)
	return len(files) > 0 && !slices.ContainsFunc(files, func(file string) bool { return !isReported(file) })
}

var (
	bailOption   = re(` (--bail|-b)( |=|$)`)
	failFast     = re(` (--?failfast|-[bcqv]*f[bcqv]*)( |=|$)`)
	stopOption   = re(` --?(bail|fail-?fast|stop-on-\w+|no-keep-going|max-failures|abort)( |=|$)`)
	stopSetting  = re(`stopOn(Failure|Error|Defect)=["']true|(?i:fail_?fast)["']? *[=:] *(?i:true)`)
	settingsFile = re(`^(phpunit[\w.]*\.xml(\.dist)?|ava\.config\.\w+|package\.json)$`)
)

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

// mayStopSilently reports whether a step whose output is in the named runner's format may have stopped at a failure without saying so.
func (s Steps) mayStopSilently(tree Tree, name testrun.Runner, report testrun.Report) bool {
	if name == testrun.JUnit && !report.EndsWithFailure {
		return slices.ContainsFunc(s.calls, func(call leafCall) bool { return call.hasSessionOfSeveralCommands(tree) }) && !s.lastCallReported(tree, report)
	}
	return slices.ContainsFunc(s.calls, func(call leafCall) bool {
		asRunner := runnerStep{runner: runner{name: name}, arguments: call.text()}
		switch {
		case call.hasSessionOfSeveralCommands(tree), call.isToldToStop(tree):
			return true
		case call.runner == "" && asRunner.mayBail(tree) && !report.ContinuedAfterFailure:
			return true
		}
		return name == testrun.JUnit && call.leavesOutFile(tree, report.Places)
	})
}

// isToldToStop reports whether an option, a runner's settings or the script that is called asks for a stop at the first failure.
func (c leafCall) isToldToStop(tree Tree) bool {
	f := folder{tree, c.dir}
	setsStop := func(name string) bool { return f.has(name) && stopSetting.Match(f.read(name)) }
	return stopOption.MatchString(c.text()) ||
		slices.ContainsFunc(slices.Concat(f.files(settingsFile.MatchString), c.words), setsStop)
}

var notAlphanumeric = re(`[^\pL\pN]+`)

// leavesOutFile reports whether the call selects a test file that none of the places in a report refers to.
// If the report mentions any file, only files with the same extension count, because the others belong to another runner.
func (c leafCall) leavesOutFile(tree Tree, places []string) bool {
	// A report may give tests/unit/SumTest.php as Unit\SumTest or tests.unit.SumTest.
	asPath := func(name string) string {
		return "/" + strings.ToLower(notAlphanumeric.ReplaceAllString(name, "/")) + "/"
	}
	var mentions strings.Builder
	for _, place := range places {
		mentions.WriteString(asPath(place) + "\n")
	}
	files := c.selectedFiles(tree)
	filesNamed := map[string]int{}
	for _, file := range files {
		filesNamed[path.Base(file)]++
	}
	isMentioned, isLeftOut := map[string]bool{}, map[string]bool{} // by extension
	for _, file := range files {
		name := path.Base(file)
		if filesNamed[name] > 1 {
			name = path.Base(path.Dir(file)) + "/" + name
		}
		if strings.Contains(mentions.String(), asPath(strings.TrimSuffix(name, path.Ext(name)))) {
			isMentioned[path.Ext(name)] = true
		} else {
			isLeftOut[path.Ext(name)] = true
		}
	}
	return slices.ContainsFunc(files, func(file string) bool {
		return isLeftOut[path.Ext(file)] && (isMentioned[path.Ext(file)] || len(isMentioned) == 0)
	})
}

// selectedFiles lists the test files that the call's operands name or contain. If there are none, it lists all those in the call's folder.
func (c leafCall) selectedFiles(tree Tree) []string {
	all := folder{tree, c.dir}.files(func(name string) bool { return IsTestFile(name) && !IsGenerated(name) })
	named := slices.DeleteFunc(slices.Clone(all), func(file string) bool {
		return !slices.ContainsFunc(c.words[1:], func(word string) bool { return strings.HasPrefix(file+"/", path.Clean(word)+"/") })
	})
	// An interpreter's operand is the runner itself, which may lie among the tests.
	if len(named) == 0 || (len(named) == 1 && interpreter.MatchString(path.Base(c.words[0]))) {
		return all
	}
	return named
}

var (
	sessionTool = re(`(^|[ /])(tox|nox)( |$)`)
	// sessionCommands matches one list of commands in tox's settings, or one function of a noxfile.
	sessionCommands = map[string]*regexp.Regexp{
		"tox.ini":        toxCommands,
		"tox.toml":       toxCommands,
		"setup.cfg":      toxCommands,
		"pyproject.toml": toxCommands,
		"noxfile.py":     re(`(?m)^def .*((?:\n(?:[ \t)].*)?)*)`),
	}
	toxCommands = re(`(?m)^commands *=(.*(?:\n(?:[ \t].*)?)*)`)
	noxRun      = re(`\.run\(([^)]*)`)
	asWords     = strings.NewReplacer("\\\n", " ", "],", "\n", `"`, " ", "'", " ", ",", " ", "[", " ", "]", " ", "{envpython}", "python")
)

// hasSessionOfSeveralCommands reports whether the call is of tox or nox, and one of their sessions has several commands that may run tests.
// A session ends at the first command that fails, so the later ones may not have run.
func (c leafCall) hasSessionOfSeveralCommands(tree Tree) bool {
	if !sessionTool.MatchString(c.text()) {
		return false
	}
	mayRunNoTest := func(line string) bool {
		words := strings.Join(strings.Fields(line), " ")
		return words == "" || words[0] == '#' || housekeeping.MatchString(words) || linter.MatchString(words)
	}
	for name, session := range sessionCommands {
		for _, groups := range session.FindAllStringSubmatch(string(folder{tree, c.dir}.read(name)), -1) {
			commands := groups[1]
			if session != toxCommands {
				commands = ""
				for _, run := range noxRun.FindAllStringSubmatch(groups[1], -1) {
					commands += strings.ReplaceAll(run[1], "\n", " ") + "\n"
				}
			}
			if len(slices.DeleteFunc(strings.Split(asWords.Replace(commands), "\n"), mayRunNoTest)) > 1 {
				return true
			}
		}
	}
	return false
}
