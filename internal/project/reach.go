package project

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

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
	// Installs holds the first words that install or link the project. In a copy they would point an environment at that copy.
	Installs string
	// Builds says that the commands compile or bundle something.
	Builds bool
	// Steps says which test runners they call. [Reach.Join] leaves it as it is.
	Steps Steps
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
	r.Installs = cmp.Or(r.Installs, other.Installs)
	r.Builds = r.Builds || other.Builds
	return r
}

// Trace follows commands that start in the folder dir.
func Trace(tree Tree, dir string, commands ...string) Reach {
	t := tracer{tree: tree, followed: map[followedRecipe]bool{}}
	t.reach = Reach{files: map[string]string{}, recipes: map[recipeKey]string{}}
	for _, command := range commands {
		t.command = command
		t.script(scope{dir: dir}, command)
		t.reach.Steps.endScript()
	}
	return t.reach
}

type tracer struct {
	tree     Tree
	reach    Reach
	command  string // the one that is being followed
	followed map[followedRecipe]bool
}

// A followedRecipe tells a make target from a package script of the same name, since one often calls the other.
type followedRecipe struct {
	recipeKey
	isPackageScript bool
}

// A scope is where a call stands.
type scope struct {
	dir string
	// isUncounted says that the call may run any number of times, or fail without ending its script.
	isUncounted bool
	// mayBeSkipped says that a condition, or a tool that chooses among packages, may leave the call out.
	mayBeSkipped bool
	// isLinter says that the call is part of a script which is named as a linter or a type checker.
	isLinter bool
	// isHelper says that the call only feeds another, or reads another's output.
	isHelper bool
	// extraWords are the arguments that a package manager hands on to a script.
	extraWords []string
}

var (
	changesFolder   = re(`^(cd|pushd)$`)
	goFlagsVariable = re(`\$[({]?GOFLAGS\b`)
	shellShebang    = re(`\A#!.*\b(ba|z|da)?sh\b`)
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

func (t *tracer) script(in scope, script string) {
	t.reach.Steps.readsGoFlags = t.reach.Steps.readsGoFlags || goFlagsVariable.MatchString(script)
	file, err := ParseShell(script)
	if err != nil {
		t.noteWords(script)
		t.reach.Steps.add(in, Call{Words: strings.Fields(script)})
		return
	}
	t.walk(&in, file)
}

// walk follows the calls below top in their order. A change of folder lasts for the rest of in.
func (t *tracer) walk(in *scope, top syntax.Node) {
	syntax.Walk(top, func(node syntax.Node) bool {
		if node == top {
			return true
		}
		inner := *in
		switch node := node.(type) {
		case *syntax.Subshell:
		case *syntax.CmdSubst:
			inner.isHelper = true
		case *syntax.ForClause, *syntax.WhileClause, *syntax.FuncDecl:
			inner.isUncounted = true
			inner.mayBeSkipped = true
		case *syntax.IfClause, *syntax.CaseClause:
			inner.mayBeSkipped = true
		case *syntax.BinaryCmd:
			t.walkPair(in, node)
			return false
		default:
			t.visit(in, CallOf(node))
			return true
		}
		t.walk(&inner, node)
		return false
	})
}

func (t *tracer) walkPair(in *scope, pair *syntax.BinaryCmd) {
	first, second := *in, *in
	switch pair.Op {
	case syntax.AndStmt:
		t.walk(in, pair.X)
		t.walk(in, pair.Y)
		return
	case syntax.OrStmt:
		// As in `a || failed=1`, whose failure shows only in the exit code, where a later one hides it.
		first.isUncounted = first.isUncounted || len(CallOf(pair.Y.Cmd).Words) == 0
		second.mayBeSkipped = true
	default:
		second.isHelper = true
	}
	t.walk(&first, pair.X)
	in.dir = first.dir
	t.walk(&second, pair.Y)
}

func (t *tracer) visit(in *scope, call Call) {
	if changesFolder.MatchString(call.Program()) && len(call.Words) > 1 {
		in.dir = join(in.dir, call.Words[len(call.Words)-1])
		t.reach.Folders = append(t.reach.Folders, in.dir)
		return
	}
	if len(call.Words) == 0 {
		return
	}
	t.notePaths(in.dir, call)
	t.noteWords(strings.Join(call.Words, " "))
	if file, ok := call.valueOf("-r", "--requirement"); ok && slices.Contains(call.Words, "install") {
		t.requirements(join(in.dir, file))
	}
	if !t.follow(*in, call) {
		t.reach.Steps.add(*in, call)
	}
}

// follow goes on into the script that a call runs. It reports whether there was one that could be read.
func (t *tracer) follow(in scope, call Call) bool {
	program := call.Program()
	operands := call.Operands()
	code, isInline := call.InlineCode()
	runsNoScript := slices.Contains(call.Words, "-m") || slices.Contains(call.Words, "--check")
	switch {
	case isInline && call.IsShell():
		t.script(in, code)
		return true
	case isInline:
		return false
	case program == "make" || program == "just":
		return t.make(in, call)
	case runsWorkspace.MatchString(strings.Join(call.Words, " ")):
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
	reachesOut = re(`(?i)(?:^|[^a-z])(docker|podman|compose|kubectl|helm|terraform|ssh|deploy(?:s|ment)?|migrat(?:e|ions?))(?:$|[^a-z])`)
	installs   = re(`\bpip\S* install\b.* (-e|--editable|\.(\[\S*)?)( |$)|\b(setup\.py|maturin) (develop|install)\b|\b(poetry|pdm|flit|cargo|gem) install\b|\buv sync\b|` +
		`\b(npm|pnpm|yarn|bun) (link\b|(i|install|add)\b.* (-g|--global)\b)|\b(mvnw?|make|cmake)\b.* (--)?install( |$)|\bgo install( -\S+)*( \.|$)|\bpublishToMavenLocal\b`)
	builds = re(`^(tsc|tsup|tsdown|rollup|esbuild|webpack|babel|swc|unbuild|make|cmake|cargo|mvnw?|gradlew?|go)\b|\b(build|compile)\b`)
)

func (t *tracer) noteWords(words string) {
	if groups := reachesOut.FindStringSubmatch(words); groups != nil && t.reach.ReachesOut == "" {
		t.reach.ReachesOut = strings.ToLower(groups[1])
	}
	t.reach.Installs = cmp.Or(t.reach.Installs, strings.TrimSpace(installs.FindString(words)))
	t.reach.Builds = t.reach.Builds || builds.MatchString(words)
}

var (
	requiresProject = re(`(?m)^((-e|--editable) +)?\.\S*`)
	requiresFile    = re(`(?m)^(?:-r|--requirement) +(\S+)`)
)

// requirements notes a file of pip's that installs the project, by itself or through another.
func (t *tracer) requirements(name string) {
	key := followedRecipe{recipeKey: recipeKey{dir: name}}
	if t.followed[key] {
		return
	}
	t.followed[key] = true
	content := t.tree.Read(name)
	if line := requiresProject.Find(content); line != nil {
		t.reach.Installs = cmp.Or(t.reach.Installs, string(line)+" in "+name)
	}
	for _, groups := range requiresFile.FindAllSubmatch(content, -1) {
		t.requirements(path.Join(path.Dir(name), string(groups[1])))
	}
}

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
	in.extraWords = call.Words[slices.Index(call.Words, operands[0])+1:]
	return t.packageScripts(in, operands[0])
}

// workspace follows the named scripts in every package below, since only the tool knows which of them it will run.
func (t *tracer) workspace(in scope, names []string) (found bool) {
	isPackage := func(name string) bool { return IsPackageJSON(name) && name != "package.json" && !isFixture(name) }
	for _, manifest := range (folder{t.tree, in.dir}).files(isPackage) {
		member := scope{dir: path.Join(in.dir, path.Dir(manifest)), isUncounted: in.isUncounted, mayBeSkipped: true}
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
				t.reach.Steps.languages = withItem(t.reach.Steps.languages, JavaScript)
				if name == "test" && !in.mayBeSkipped {
					t.reach.Steps.testScripts = append(t.reach.Steps.testScripts, in.dir)
				}
				t.recipes(in, true, scripts, "pre"+name, name, "post"+name)
				found = true
			}
		}
	}
	return found
}

func (t *tracer) make(in scope, call Call) bool {
	targets := slices.DeleteFunc(call.Operands(), func(word string) bool { return strings.Contains(word, "=") })
	if folder, ok := call.valueOf("-C"); ok {
		in.dir = path.Join(in.dir, folder)
		targets = slices.DeleteFunc(targets, func(target string) bool { return target == folder })
	}
	var content []byte
	for _, name := range slices.Concat(makefileNames, justfileNames) {
		content = append(content, t.tree.Read(path.Join(in.dir, name))...)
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

func (t *tracer) recipes(in scope, isPackageScript bool, recipes map[string]Recipe, names ...string) {
	for _, name := range names {
		key := followedRecipe{recipeKey{in.dir, name}, isPackageScript}
		if t.followed[key] {
			// make builds a target once, but a script runs each time that it is called.
			if isPackageScript && recipes[name].String() != "" && !checksOnly.MatchString(name) {
				t.reach.Steps.unbounded = true
			}
			continue
		}
		t.followed[key] = true
		t.reach.recipes[key.recipeKey] = t.command
		inner := in
		inner.isLinter = in.isLinter || checksOnly.MatchString(name)
		inner.isHelper = in.isHelper || inner.isLinter
		t.recipes(inner, isPackageScript, recipes, recipes[name].Needs...)
		for _, command := range recipes[name].Commands {
			t.script(inner, command)
		}
	}
}

func (t *tracer) file(in scope, name string) (isShellScript bool) {
	name = path.Join(in.dir, name)
	if _, seen := t.reach.files[name]; seen {
		return false
	}
	t.reach.files[name] = t.command
	content := string(t.tree.Read(name))
	switch {
	case buildWrapper.MatchString(name):
	case content != "" && (strings.HasSuffix(name, ".sh") || shellShebang.MatchString(content)):
		t.script(in, content)
		return true
	case !IsTest(name):
		t.noteWords(content)
	}
	return false
}

// buildWrapper matches the scripts that only start Maven or Gradle.
var buildWrapper = re(`(^|/)(mvnw|gradlew)$`)

func withItem[T comparable](list []T, item T) []T {
	if slices.Contains(list, item) {
		return list
	}
	return append(list, item)
}
