package project

import (
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"

	"pi-goal/internal/testrun"
)

// This file decides whether a run that failed, or that was ended as it watched, had reached its last test.

// AllReported reports whether a run is shown to have reached its last test. Every known runner that the command calls
// must have given its summary. If a step that is no known runner comes last, the output must have a report for every step.
func (s Steps) AllReported(tree Tree, report testrun.Report) bool {
	if s.uncounted || report.StoppedEarly || len(s.runs)+s.unknown == 0 || report.Summaries[testrun.TAP] < s.plans {
		return false
	}
	// spare counts the reports that no known runner accounts for, and missing the known runners without one of their own.
	spare := maps.Clone(report.Summaries)
	delete(spare, testrun.Other)
	missing := 0
	for _, step := range s.runs {
		if step.mayBail(tree) && !report.WentOn {
			return false
		}
		if spare[step.name] > 0 {
			spare[step.name]--
		} else {
			missing++
		}
	}
	if missing == 0 && !s.unbounded {
		return true
	}
	// A known runner may have been told to report in a common format. A runner that waits keeps the rest of its script from running.
	if missing > spare[testrun.TAP]+spare[testrun.JUnit] || report.Waiting {
		return false
	}
	reports := 0
	for name, count := range spare {
		if count > 0 && s.mayStopUnseen(tree, name, report) {
			return false
		}
		reports += count
	}
	// One step may give any number of reports. Of several steps, more reports than steps do not show which gave them.
	due := missing + s.unknown
	eachStepReported := reports == due || (due == 1 && reports > 1)
	return eachStepReported || (missing == 0 && s.lastCallReported(tree, report))
}

// lastCallReported reports whether every test file that the last call would run has a result. The steps before it, such as a build, then need none.
func (s Steps) lastCallReported(tree Tree, report testrun.Report) bool {
	if len(s.calls) == 0 {
		return false
	}
	last := s.calls[len(s.calls)-1]
	language := LanguageRunBy(path.Base(last.words[0]))
	runsOtherScript := slices.ContainsFunc(last.words, func(word string) bool { return IsSource(word) && !IsTestFile(word) })
	if language == nil || runsOtherScript || slices.ContainsFunc(s.calls, stepCall.hasFilter) {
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

// mayStopUnseen reports whether one of the steps, having reported as the named runner does, may have stopped at a failure without saying so.
func (s Steps) mayStopUnseen(tree Tree, name testrun.Name, report testrun.Report) bool {
	if name == testrun.JUnit && !report.EndsWithFailure {
		return slices.ContainsFunc(s.calls, func(call stepCall) bool { return call.hasLaterCommands(tree) }) && !s.lastCallReported(tree, report)
	}
	return slices.ContainsFunc(s.calls, func(call stepCall) bool {
		asRunner := runnerStep{runner: runner{name: name}, arguments: strings.Join(call.words, " ")}
		return call.hasLaterCommands(tree) || call.isToldToStop(tree) || (call.runner == "" && asRunner.mayBail(tree) && !report.WentOn) ||
			(name == testrun.JUnit && call.leavesOutFile(tree, report.Places))
	})
}

// isToldToStop reports whether an option, a runner's settings or the script that is called asks for a stop at the first failure.
func (c stepCall) isToldToStop(tree Tree) bool {
	f := folder{tree, c.dir}
	setsStop := func(name string) bool { return f.has(name) && stopSetting.Match(f.read(name)) }
	return stopOption.MatchString(strings.Join(c.words, " ")) ||
		slices.ContainsFunc(slices.Concat(f.files(settingsFile.MatchString), c.words), setsStop)
}

var notAlphanumeric = re(`[^\pL\pN]+`)

// leavesOutFile reports whether the call would select a test file that none of the places in a report stands for.
// Only files with the ending of one that is mentioned count, since the others are another runner's.
func (c stepCall) leavesOutFile(tree Tree, places []string) bool {
	// A report may give tests/unit/SumTest.php as Unit\SumTest or tests.unit.SumTest.
	parted := func(name string) string {
		return "/" + strings.ToLower(notAlphanumeric.ReplaceAllString(name, "/")) + "/"
	}
	var mentions strings.Builder
	for _, place := range places {
		mentions.WriteString(parted(place) + "\n")
	}
	files := c.selectedFiles(tree)
	sharing := map[string]int{}
	for _, file := range files {
		sharing[path.Base(file)]++
	}
	isMentioned, isLeftOut := map[string]bool{}, map[string]bool{} // by ending
	for _, file := range files {
		name := path.Base(file)
		if sharing[name] > 1 {
			name = path.Base(path.Dir(file)) + "/" + name
		}
		if strings.Contains(mentions.String(), parted(strings.TrimSuffix(name, path.Ext(name)))) {
			isMentioned[path.Ext(name)] = true
		} else {
			isLeftOut[path.Ext(name)] = true
		}
	}
	return slices.ContainsFunc(files, func(file string) bool {
		return isLeftOut[path.Ext(file)] && (isMentioned[path.Ext(file)] || len(isMentioned) == 0)
	})
}

// selectedFiles lists the test files in or under the call's operands, or if they name none, all in its folder.
func (c stepCall) selectedFiles(tree Tree) []string {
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

// hasLaterCommands reports whether the call is of tox or nox, and one of their sessions has several commands that may run tests.
// A session ends at the first that fails.
func (c stepCall) hasLaterCommands(tree Tree) bool {
	if !sessionTool.MatchString(strings.Join(c.words, " ")) {
		return false
	}
	mayRunNoTest := func(line string) bool {
		words := strings.Join(strings.Fields(line), " ")
		return words == "" || words[0] == '#' || chore.MatchString(words) || linter.MatchString(words)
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
