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

// An Invocation is a command with its switches.
type Invocation struct {
	Script string `json:"script"`
	// Env holds the variables to set for it, with their final values. An empty value must be set too.
	Env map[string]string `json:"env,omitempty"`
}

// WithSwitches returns how to run a command that starts in the folder start. Pass mayAddArguments for a command
// that was found or that the worker named. One that the user typed keeps its text, and gets only variables.
func WithSwitches(tree Tree, start, command string, mayAddArguments bool) Invocation {
	reach := Trace(tree, start, command)
	if !mayAddArguments {
		return Invocation{Script: command, Env: variablesFor(tree, reach.Steps, nil)}
	}
	var edits []insertion
	given := map[testrun.Runner]int{}
	for _, call := range reach.literalCalls {
		if name, switches := call.runnerSwitches(command); name != "" {
			given[name]++
			edits = append(edits, call.withOptions(switches))
		} else {
			edits = append(edits, call.scriptSwitches(folder{tree, call.dir})...)
		}
	}
	return Invocation{Script: withInsertions(command, edits), Env: variablesFor(tree, reach.Steps, given)}
}

var (
	// readsOutput matches a pipe, or a redirection of standard output to a file.
	readsOutput     = re(`(^|[^|])\|($|[^|])|(^|[^2>])>>?[^&>]`)
	quotedText      = re(`'[^']*'|"[^"]*"`)
	mavenAfterTests = re(` (verify|package|install|deploy|\S+:\S+)( |$)`)
)

// runnerSwitches returns the runner that the call starts, if switches are known for it, and the switches that it lacks.
func (c literalCall) runnerSwitches(command string) (testrun.Runner, []string) {
	words := CallOf(c.expr).text()
	for _, own := range runners {
		if own.directCall == nil || !own.directCall.MatchString(words) {
			continue
		}
		// A program that reads the output of go test does not expect JSON.
		if own.name == testrun.Go && readsOutput.MatchString(quotedText.ReplaceAllString(command, "x")) {
			continue
		}
		switches := strings.Fields(own.switches)
		// With this switch Maven exits 0 although tests fail, so it is safe only if no later step depends on them.
		rest := command[c.expr.End().Offset():]
		isLast := !strings.Contains(rest, "&&") && !strings.Contains(rest, "\n")
		if own.name == testrun.Maven && isLast && !mavenAfterTests.MatchString(words) {
			switches = append(switches, "-Dmaven.test.failure.ignore=true")
		}
		// Some runners refuse an option that is given twice. pytest takes the later one.
		return own.name, slices.DeleteFunc(switches, func(option string) bool {
			name, _, _ := strings.Cut(option, "=")
			return own.name != testrun.Pytest && containsOption(words, name)
		})
	}
	return "", nil
}

func containsOption(words, name string) bool {
	return strings.Contains(words+" ", " "+name+" ") || strings.Contains(words, " "+name+"=")
}

// withOptions puts options after the call's own, and so before any arguments that it hands on to the tests.
func (c literalCall) withOptions(options []string) insertion {
	// A wrapper such as env may have two hyphens of its own.
	arguments := c.expr.Args[len(c.expr.Args)-len(CallOf(c.expr).Words):]
	last := arguments[0]
	for _, word := range arguments[1:] {
		if word.Lit() == "--" || word.Lit() == "-args" {
			break
		}
		last = word
	}
	return insertion{last.End().Offset(), strings.Join(slices.Concat([]string{""}, options), " ")}
}

// phonyArguments returns the arguments that declare the target test phony. Without them, make does nothing if a folder has that name.
// They force no other target, and a make that the recipe calls does not inherit them.
func phonyArguments(f folder) string {
	for _, name := range makefileNames {
		if !f.has(name) {
			continue
		}
		isPhony := slices.Contains(MakeRules(f.makefile())[".PHONY"].Needs, "test")
		if isPhony || !f.tree.exists(path.Join(f.dir, "test")) {
			break
		}
		return " -f " + name + " -f - <<< '.PHONY: test'"
	}
	return ""
}

// scriptArguments lists the switches that no environment variable can set. Each pattern matches the last call of a package's test script.
var scriptArguments = []struct {
	call     *regexp.Regexp
	argument string
}{
	{re(`^((pnpm|yarn)( exec)? )?turbo( (--[\w-]+\S*|[\w:#@/]\S*))+$`), "--continue"},
	{re(`(^|[ /])_?mocha( .*)? (--bail|-b)( |$)`), "--no-bail"},
	{re(`^cargo test( --?\w\S*| \w\S*)*$`), "--no-fail-fast"},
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
	// vitest detects Pi, even from the PATH alone, and then chooses a reporter that does not list the files that passed.
	choosesReporter := strings.Contains(call, "--reporter") || slices.ContainsFunc(f.files(vitestSettings.MatchString), f.mentions("reporters"))
	if vitestCall.MatchString(call) && !choosesReporter {
		arguments = append(arguments, "--reporter=default")
	}
	return arguments
}

var (
	nodeRunner = callsDirectly(`jest|vitest|_?mocha|turbo`)
	// scriptCall matches a call of one script of the package in the current folder. Its groups are the manager, any "run", and the rest.
	scriptCall = re(`^(npm|pnpm|yarn|bun)( run)? (\w[\w:.-]*)(.*)`)
)

// scriptSwitches returns the switches for a call of make, of a JavaScript runner, or of a package's script.
// A package manager appends them to the script's last call.
func (c literalCall) scriptSwitches(f folder) []insertion {
	call := CallOf(c.expr)
	words := call.text()
	end := c.expr.Args[len(c.expr.Args)-1].End().Offset()
	if words == "make test" {
		return []insertion{{end, phonyArguments(f)}}
	}
	if nodeRunner.MatchString(words) {
		return []insertion{c.withOptions(argumentsFor(f, words))}
	}
	groups := scriptCall.FindStringSubmatch(words)
	if groups == nil || runsWorkspace.MatchString(words) || (groups[1] == "bun" && groups[2] == "") {
		return nil
	}
	manager, hasRun, name, rest := groups[1], groups[2] != "", groups[3], groups[4]
	script := PackageScripts(f.read("package.json"))[name].String()
	arguments := argumentsFor(f, lastCallOf(script).text()+strings.Replace(rest, " -- ", " ", 1))
	if _, isElsewhere := call.valueOf(folderOptions...); isElsewhere || script == "" || len(arguments) == 0 {
		return nil
	}
	// npm wants two hyphens before a script's arguments, and older versions of pnpm take them only after "run".
	if manager == "npm" && !slices.Contains(call.Words, "--") {
		arguments = slices.Insert(arguments, 0, "--")
	}
	edits := []insertion{{end, " " + strings.Join(arguments, " ")}}
	if manager == "pnpm" && !hasRun {
		edits = append(edits, insertion{c.expr.Args[len(c.expr.Args)-len(call.Words)].End().Offset(), " run"})
	}
	return edits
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
