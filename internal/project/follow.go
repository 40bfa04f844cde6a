package project

import (
	"maps"
	"path"
	"slices"
	"strings"
)

// This file follows a call into the package script, the make target or the shell script that it runs.

// follow traces the script that a call runs. It returns false if the call runs none, or if the script cannot be read.
func (t *tracer) follow(in scope, call Call) bool {
	program := call.Program()
	operands := call.Operands()
	code, isInline := call.InlineCode()
	runsNoScript := slices.Contains(call.Words, "-m") || slices.Contains(call.Words, "--check") || linter.MatchString(call.text())
	switch {
	case isInline && call.IsShell():
		t.script(in, code)
		return true
	case isInline:
		return false
	case program == "make" || program == "just":
		return t.make(in, call)
	case runsWorkspace.MatchString(call.text()):
		return t.workspace(in, operands)
	case packageManager.MatchString(program):
		return t.packageManager(in, call)
	case scriptRunner.MatchString(program):
		return t.packageScripts(in, operands...)
	case interpreter.MatchString(program) && len(operands) > 0 && !runsNoScript:
		return t.file(in, operands[0])
	case strings.Contains(call.Words[0], "/"):
		return t.file(in, call.Words[0])
	}
	return false
}

var (
	// A script runner takes the names of several scripts of package.json.
	scriptRunner  = re(`^(run-[sp]|npm-run-all)$`)
	runsWorkspace = re(`^((pnpm|yarn|bun)( exec)? )?(turbo|lerna|nx) |^yarn workspaces |` +
		`^(npm|pnpm|bun)\b.* (-r|--recursive|-F|--filter|-ws|--ws|--workspaces?|-w)([ =]|$)`)
)

// packageManager follows a call such as `npm test` or `pnpm --dir web run unit`.
func (t *tracer) packageManager(in scope, call Call) bool {
	operands := call.Operands()
	if folder, ok := call.valueOf("-C", "--prefix", "--cwd", "--dir"); ok {
		in.dir = join(in.dir, folder)
		operands = slices.DeleteFunc(operands, func(word string) bool { return word == folder })
	}
	isRun := len(operands) > 1 && strings.HasPrefix(operands[0], "run")
	if isRun {
		operands = operands[1:]
	}
	// `bun test` is bun's own runner, and not the script of that name.
	if len(operands) == 0 || (call.Program() == "bun" && operands[0] == "test" && !isRun) {
		return false
	}
	in.extraWords = slices.Concat(call.Words[slices.Index(call.Words, operands[0])+1:], in.extraWords)
	if at := slices.Index(in.extraWords, "--"); at >= 0 {
		in.extraWords = slices.Delete(in.extraWords, at, at+1)
	}
	return t.packageScripts(in, operands[0])
}

// workspace traces the named scripts in every package below the current folder, because only the tool knows which packages it will choose.
func (t *tracer) workspace(in scope, names []string) (found bool) {
	isPackage := func(name string) bool { return IsPackageJSON(name) && name != "package.json" && !isFixture(name) }
	for _, manifest := range (folder{t.tree, in.dir}).files(isPackage) {
		member := scope{dir: path.Join(in.dir, path.Dir(manifest)), depth: in.depth, isUncountable: in.isUncountable, mayBeSkipped: true}
		if t.packageScripts(member, names...) {
			t.reach.Steps.endScript()
			t.reach.Steps.inWorkspace = true
			found = true
		}
	}
	return found
}

// packageScripts follows the scripts that names or patterns such as test:* stand for, with their hooks.
func (t *tracer) packageScripts(in scope, patterns ...string) (found bool) {
	scripts := PackageScripts(t.tree.Read(path.Join(in.dir, "package.json")))
	for _, pattern := range patterns {
		// A script that is not there counts as run too, because adding it would change what the command does.
		t.reach.recipes[recipeKey{in.dir, pattern}] = t.command
		for _, name := range slices.Sorted(maps.Keys(scripts)) {
			if matches, _ := path.Match(pattern, name); matches || name == pattern {
				t.reach.Steps.languages = appendUnique(t.reach.Steps.languages, JavaScript)
				if name == "test" && !in.mayBeSkipped {
					t.reach.Steps.testScripts = append(t.reach.Steps.testScripts, in.dir)
				}
				// A package manager hands its arguments to the script alone, and not to the hooks.
				hook := in
				hook.extraWords = nil
				t.recipes(hook, true, scripts, "pre"+name)
				t.recipes(in, true, scripts, name)
				t.recipes(hook, true, scripts, "post"+name)
				found = true
			}
		}
	}
	return found
}

// make traces the targets of a call of make or just. It reports whether it found a rule for each.
func (t *tracer) make(in scope, call Call) bool {
	targets := slices.DeleteFunc(call.Operands(), func(word string) bool { return strings.Contains(word, "=") })
	if folder, ok := call.valueOf("-C"); ok {
		in.dir = path.Join(in.dir, folder)
		targets = slices.DeleteFunc(targets, func(target string) bool { return target == folder })
	}
	f := folder{t.tree, in.dir}
	content := f.makefile()
	if call.Program() == "just" {
		content = f.justfile()
	}
	t.reach.Steps.readsGoFlags = t.reach.Steps.readsGoFlags || goFlagsVariable.Match(content)
	rules := MakeRules(content)
	if len(targets) == 0 {
		// The default target may be any of them.
		targets = slices.Sorted(maps.Keys(rules))
	}
	t.recipes(in, false, rules, targets...)
	in.isHelper = true
	t.recipes(in, false, rules, makeSettings)
	return !slices.ContainsFunc(targets, func(target string) bool { return rules[target].String() == "" })
}

// recipes traces the named package scripts or make targets, each after its prerequisites.
func (t *tracer) recipes(in scope, isPackageScript bool, recipes map[string]Recipe, names ...string) {
	for _, name := range names {
		key := followedRecipe{recipeKey{in.dir, name}, isPackageScript}
		if t.followed[key] {
			// make builds a target once, but a script runs each time that it is called.
			if isPackageScript && recipes[name].String() != "" && !lintTarget.MatchString(name) {
				t.reach.Steps.markUncountable()
			}
			continue
		}
		t.followed[key] = true
		t.reach.recipes[key.recipeKey] = t.command
		inner := in
		inner.isHelper = in.isHelper || lintTarget.MatchString(name)
		t.recipes(inner, isPackageScript, recipes, recipes[name].Needs...)
		for _, command := range recipes[name].Commands {
			t.script(inner, command)
		}
	}
}

// file records that a script file is run. It traces the script only if that is a shell script, and reports whether it did.
func (t *tracer) file(in scope, name string) (isShellScript bool) {
	name = join(in.dir, name)
	if _, seen := t.reach.files[name]; seen {
		return false
	}
	t.reach.files[name] = t.command
	content := string(t.tree.Read(name))
	switch {
	case buildWrapper.MatchString(name):
	case content != "" && (strings.HasSuffix(name, ".sh") || shellShebang.MatchString(content)):
		in.isInScriptFile = true
		t.script(in, content)
		return true
	case !IsTest(name):
		t.noteEffects(content)
	}
	t.reach.startedByScript[name] = in.isInScriptFile
	return false
}

// buildWrapper matches the scripts that only start Maven or Gradle.
var buildWrapper = re(`(^|/)(mvnw|gradlew)$`)

func appendUnique[T comparable](list []T, item T) []T {
	if slices.Contains(list, item) {
		return list
	}
	return append(list, item)
}
