package project

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"pi-goal/internal/testrun"
)

// This file adds the switches that make a runner report in full, go on after a
// failure, or skip its cache of results. None of them changes what else a command runs.

// ownArguments gives the switches for a runner that a found command calls directly.
var ownArguments = map[testrun.Name]string{
	testrun.Go:     " -json -count=1",
	testrun.Pytest: " --continue-on-collection-errors --maxfail=0 -rpfE",
	testrun.Cargo:  " --no-fail-fast",
	testrun.Maven:  " --batch-mode --fail-at-end -Dmaven.test.failure.ignore=true",
	testrun.Gradle: " --continue --console=plain --no-build-cache",
	testrun.RSpec:  " --no-fail-fast",
	testrun.CTest:  " --output-on-failure",
}

// WithSwitches returns the script that runs a suite's command in the folder start.
// found is the suite if the command was found, and zero if someone typed it. A typed command gets no arguments.
func WithSwitches(tree Tree, start, command string, found Suite) string {
	steps := Trace(tree, start, command).Steps
	switch {
	case found.Kind == PackageScript:
		return settings(tree, steps) + withScriptArguments(tree, found.Dir, command)
	case found.Kind == MakeTarget:
		return settings(tree, steps) + command + forcingTarget(folder{tree, found.Dir})
	case found.Kind == "", found.IsEntryPoint(), found.Kind == Kind(JavaScript), len(steps.runs) == 0:
		return settings(tree, steps) + command
	}
	return command + ownArguments[steps.runs[len(steps.runs)-1].name]
}

// forcingTarget returns the arguments without which make would take a folder named test for the target, and do nothing.
// They force no other target, and a make that the recipe calls does not inherit them.
func forcingTarget(f folder) string {
	for _, name := range makefileNames {
		if !f.has(name) {
			continue
		}
		isPhony := slices.Contains(MakeRules(f.read(name))[".PHONY"].Needs, "test")
		if isPhony || !f.tree.exists(path.Join(f.dir, "test")) {
			break
		}
		return " -f " + name + " -f - <<< '.PHONY: test'"
	}
	return ""
}

// settings returns shell lines that hand the switches to the runners inside a script, through the environment.
// A runner that the script cannot be seen to call gets none, so that a permission gate sees no more than it must.
func settings(tree Tree, steps Steps) string {
	var variables []string
	add := func(applies bool, setting string) {
		if applies {
			variables = append(variables, setting)
		}
	}
	mayCall := func(name testrun.Name, language LanguageName) bool {
		return steps.call(name) || (steps.unbounded && slices.Contains(steps.languages, language))
	}
	// Only go test knows these two flags. Plain -v and -json would change go build and go list too.
	add(mayCall(testrun.Go, Go) && !steps.readsGoFlags, `GOFLAGS="$(go env GOFLAGS) -test.v=true -count=1"`)
	add(mayCall(testrun.Pytest, Python), `PYTEST_ADDOPTS="$PYTEST_ADDOPTS`+ownArguments[testrun.Pytest]+`"`)
	add(steps.call(testrun.Mocha) && mochaBails(tree), `MOCHA_OPTIONS="$MOCHA_OPTIONS --no-bail"`)
	add(steps.call(testrun.RSpec), `SPEC_OPTS="$SPEC_OPTS --no-fail-fast"`)
	root := folder{tree, "."}
	// pnpm's own setting for going on is left alone, because it also makes a failed script exit 0.
	add(steps.inWorkspace && root.has("turbo.json", "turbo.jsonc"), "TURBO_FORCE=true")
	add(steps.inWorkspace && root.has("nx.json", "lerna.json"), "NX_SKIP_NX_CACHE=true")
	if len(variables) == 0 {
		return ""
	}
	return "export " + strings.Join(variables, " ") + "\n"
}

// scriptArguments gives the switches that no variable can set, by the call that ends a package's test script.
var scriptArguments = []struct {
	call     *regexp.Regexp
	argument string
}{
	{re(`^((pnpm|yarn)( exec)? )?turbo( (--[\w-]+\S*|[\w:#@/]\S*))+$`), "--continue"},
	{re(`(^|[ /])_?mocha( .*)? (--bail|-b)( |$)`), "--no-bail"},
	// These three would wait for changes, and never give their report.
	{re(`(^|[ /])jest( .*)? --watchAll( |$)`), "--watchAll=false"},
	{re(`(^|[ /])jest( .*)? --watch( |$)`), "--watch=false"},
	{re(`(^|[ /])vitest( --[\w.-]+(=\S+)?)*$`), "--run"},
}

var (
	vitestCall     = re(`(^|[ /])vitest( |$)`)
	vitestSettings = re(`^vite(st)?\.config\.\w+$`)
)

// argumentsFor returns the switches for the call that ends the test script of the package in f.
func argumentsFor(f folder, call string) []string {
	var arguments []string
	for _, known := range scriptArguments {
		if known.call.MatchString(call) && !strings.Contains(call, known.argument) {
			arguments = append(arguments, known.argument)
		}
	}
	// vitest refuses this switch if it is given twice, and old versions do not know it. So it only overrides a setting.
	mayOverrideBail := vitestCall.MatchString(call) && !strings.Contains(call, "--bail")
	if mayOverrideBail && slices.ContainsFunc(f.files(vitestSettings.MatchString), f.mentions("bail:")) {
		arguments = append(arguments, "--bail=0")
	}
	return arguments
}

// withScriptArguments returns a found command for the test script of the package in dir, with
// any switches that the script's last call needs. The package manager appends them to that call.
func withScriptArguments(tree Tree, dir, command string) string {
	f := folder{tree, dir}
	script := PackageScripts(f.read("package.json"))["test"].String()
	arguments := argumentsFor(f, strings.Join(lastCallOf(script).Words, " "))
	if len(arguments) == 0 {
		return command
	}
	// npm wants two hyphens before a script's arguments, and older versions of pnpm take them only after "run".
	if strings.HasSuffix(" "+command, " npm test") {
		command += " --"
	} else if start, isPnpm := strings.CutSuffix(command, "pnpm test"); isPnpm {
		command = start + "pnpm run test"
	}
	return command + " " + strings.Join(arguments, " ")
}

// lastCallOf returns the call with which a script's text ends, if it ends with one.
func lastCallOf(script string) (last Call) {
	script = strings.TrimSpace(script)
	file, err := ParseShell(script)
	if err != nil {
		return Call{}
	}
	for node := range syntax.Preorder(file) {
		if call := CallOf(node); len(call.Words) > 0 && int(node.End().Offset()) == len(script) {
			last = call
		}
	}
	return last
}
