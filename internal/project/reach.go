package project

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// A Reader returns the content of a file of the project, or nil if it is not there.
type Reader func(path string) []byte

// Reach is what some commands run, as far as that can be told by reading:
// script files, package scripts and make targets. The zero value is nothing.
type Reach struct {
	// Each map gives the command that leads there.
	files   map[string]string
	recipes map[recipeKey]string

	// Folders are those that the commands move to, and Operands is all else that
	// they name and that may be a path. Either may be absolute, or begin with ~.
	Folders, Operands []string
	// ReachesOut is the first word, such as "docker", which suggests that the commands affect more than files.
	ReachesOut string
	// Builds says that the commands compile or bundle something.
	Builds bool
}

type recipeKey struct{ dir, name string }

// RunsFile returns the command that runs the script at path, if one does.
func (r Reach) RunsFile(path string) (command string, ok bool) {
	command, ok = r.files[path]
	return command, ok
}

// RunsRecipe reports whether a command runs the named script or target of the folder dir.
func (r Reach) RunsRecipe(dir, name string) bool {
	_, ok := r.recipes[recipeKey{dir, name}]
	return ok
}

// Join returns what either r or other runs. It may change r.
func (r Reach) Join(other Reach) Reach {
	maps.Copy(r.files, other.files)
	maps.Copy(r.recipes, other.recipes)
	r.Folders = append(r.Folders, other.Folders...)
	r.Operands = append(r.Operands, other.Operands...)
	r.ReachesOut = cmp.Or(r.ReachesOut, other.ReachesOut)
	r.Builds = r.Builds || other.Builds
	return r
}

// Trace follows commands that start in the folder dir.
func Trace(dir string, commands []string, read Reader) Reach {
	t := tracer{read: read, reach: Reach{files: map[string]string{}, recipes: map[recipeKey]string{}}}
	for _, command := range commands {
		t.command = command
		t.script(dir, command)
	}
	return t.reach
}

type tracer struct {
	read    Reader
	reach   Reach
	command string // the one that is being followed
}

var (
	changesFolder = re(`^(cd|pushd)$`)
	shellShebang  = re(`\A#!.*\b(ba|z|da)?sh\b`)
)

// folderOptions are the options with which common tools take the folder to work in.
var folderOptions = []string{"-C", "--prefix", "--cwd", "--dir", "--directory", "--root", "--rootdir", "--rootDir", "--project", "--project-dir"}

// join returns the path that name means in the folder dir.
func join(dir, name string) string {
	if path.IsAbs(name) || strings.HasPrefix(name, "~") {
		return path.Clean(name)
	}
	return path.Join(dir, name)
}

func (t *tracer) notePaths(dir string, call Call) {
	if folder, ok := call.valueOf(folderOptions...); ok {
		t.reach.Folders = append(t.reach.Folders, join(dir, folder))
	}
	for i, word := range call.Words {
		if _, value, isOption := strings.Cut(word, "="); isOption {
			word = value
		}
		isProgramOnPath := i == 0 && !strings.Contains(word, "/")
		if word != "" && !isProgramOnPath && !strings.HasPrefix(word, "-") {
			t.reach.Operands = append(t.reach.Operands, join(dir, strings.TrimSuffix(word, "/...")))
		}
	}
}

func (t *tracer) script(dir, script string) {
	file, err := ParseShell(script)
	if err != nil {
		t.noteWords(script)
		return
	}
	syntax.Walk(file, func(node syntax.Node) bool {
		call := CallOf(node)
		if changesFolder.MatchString(call.Program()) && len(call.Words) > 1 {
			dir = join(dir, call.Words[len(call.Words)-1])
			t.reach.Folders = append(t.reach.Folders, dir)
		} else if len(call.Words) > 0 {
			t.call(dir, call)
		}
		return true
	})
}

func (t *tracer) call(dir string, call Call) {
	t.notePaths(dir, call)
	t.noteWords(strings.Join(call.Words, " "))
	program := call.Program()
	operands := call.Operands()
	code, isInline := call.InlineCode()
	runsNoScript := slices.Contains(call.Words, "-m") || slices.Contains(call.Words, "--check")
	switch {
	case isInline && call.IsShell():
		t.script(dir, code)
	case isInline:
	case program == "make" || program == "just":
		t.make(dir, call)
	case call.scriptName() != "":
		t.packageScript(dir, call.scriptName())
	case scriptRunner.MatchString(program):
		for _, name := range operands {
			t.packageScript(dir, name)
		}
	case interpreter.MatchString(program) && len(operands) > 0 && !runsNoScript:
		t.file(dir, operands[0])
	case strings.Contains(call.Words[0], "/"):
		t.file(dir, call.Words[0])
	}
}

var (
	// A script runner takes the names of several scripts of package.json.
	scriptRunner = re(`^(run-[sp]|npm-run-all)$`)
	reachesOut   = re(`(?i)(?:^|[^a-z])(docker|podman|compose|kubectl|helm|terraform|ssh|deploy(?:s|ment)?|migrat(?:e|ions?))(?:$|[^a-z])`)
	builds       = re(`^(tsc|tsup|tsdown|rollup|esbuild|webpack|babel|swc|unbuild|make|cmake|cargo|mvnw?|gradlew?|go)\b|\b(build|compile)\b`)
)

func (t *tracer) noteWords(words string) {
	if groups := reachesOut.FindStringSubmatch(words); groups != nil && t.reach.ReachesOut == "" {
		t.reach.ReachesOut = strings.ToLower(groups[1])
	}
	t.reach.Builds = t.reach.Builds || builds.MatchString(words)
}

// packageScript follows the scripts that a name or a pattern such as test:* stands for, with their hooks.
func (t *tracer) packageScript(dir, pattern string) {
	scripts := PackageScripts(t.read(path.Join(dir, "package.json")))
	names := []string{pattern}
	for _, name := range slices.Sorted(maps.Keys(scripts)) {
		if matches, _ := path.Match(pattern, name); matches {
			names = append(names, name)
		}
	}
	for _, name := range names {
		t.recipes(dir, scripts, "pre"+name, name, "post"+name)
	}
}

func (t *tracer) make(dir string, call Call) {
	targets := call.Operands()
	if folder, ok := call.valueOf("-C"); ok {
		dir = path.Join(dir, folder)
		targets = slices.DeleteFunc(targets, func(target string) bool { return target == folder })
	}
	var content []byte
	for _, name := range slices.Concat(makefileNames, justfileNames) {
		content = append(content, t.read(path.Join(dir, name))...)
	}
	rules := MakeRules(content)
	if len(targets) == 0 {
		// The default target may be any of them.
		targets = slices.Sorted(maps.Keys(rules))
	}
	t.recipes(dir, rules, append(targets, makeSettings)...)
}

func (t *tracer) recipes(dir string, recipes map[string]Recipe, names ...string) {
	for _, name := range names {
		if t.reach.RunsRecipe(dir, name) {
			continue
		}
		t.reach.recipes[recipeKey{dir, name}] = t.command
		t.recipes(dir, recipes, recipes[name].Needs...)
		for _, command := range recipes[name].Commands {
			t.script(dir, command)
		}
	}
}

func (t *tracer) file(dir, name string) {
	name = path.Join(dir, name)
	if _, seen := t.reach.files[name]; seen {
		return
	}
	t.reach.files[name] = t.command
	content := string(t.read(name))
	switch {
	case strings.HasSuffix(name, ".sh"), shellShebang.MatchString(content):
		t.script(dir, content)
	case !IsTest(name):
		t.noteWords(content)
	}
}
