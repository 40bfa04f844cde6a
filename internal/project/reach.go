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
	// files and recipes map each script file, package script and make target to the command that runs it.
	files   map[string]string
	recipes map[recipeKey]string
	// startedByScript holds those of files that a shell script runs, and that are no shell scripts themselves.
	startedByScript map[string]bool
	// literalCalls holds the calls that stand in the commands' own text, and not in a script that they run.
	literalCalls []literalCall

	// Folders are those that the commands change to. Operands are all their other
	// arguments that may be paths. Either may be absolute, or begin with ~.
	Folders, Operands []string
	// ReachesOut is the first word, such as "docker", which suggests that the commands affect more than files.
	ReachesOut string
	// Installs holds the first words that install or link the project. Run in the scratch copy, they would leave the user's environment pointing at it.
	Installs string
	// Builds says that the commands compile or bundle something.
	Builds bool
	// Steps says which test runners they call.
	Steps Steps
}

type literalCall struct {
	dir  string
	expr *syntax.CallExpr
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

// Join returns the scripts that either r or other runs, and the effects that either has. It may change r.
// The result has only the folders, operands and steps of r.
func (r Reach) Join(other Reach) Reach {
	maps.Copy(r.files, other.files)
	maps.Copy(r.recipes, other.recipes)
	r.ReachesOut = cmp.Or(r.ReachesOut, other.ReachesOut)
	r.Installs = cmp.Or(r.Installs, other.Installs)
	r.Builds = r.Builds || other.Builds
	return r
}

// Trace follows commands that start in the folder dir.
func Trace(tree Tree, dir string, commands ...string) Reach {
	t := tracer{tree: tree, followed: map[followedRecipe]bool{}}
	t.reach = Reach{files: map[string]string{}, recipes: map[recipeKey]string{}, startedByScript: map[string]bool{}}
	for _, command := range commands {
		t.command = command
		t.script(scope{dir: dir}, command)
		t.reach.Steps.endScript()
	}
	return t.reach
}

// A tracer reads commands, and the scripts that they run, to fill in a [Reach].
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

// A scope is the context in which a call runs.
type scope struct {
	dir string
	// depth is 1 in the command itself, and more in the scripts that it runs.
	depth int
	// isUncountable says that the call may run any number of times, or fail without ending its script.
	isUncountable bool
	// mayBeSkipped says that a condition, or a tool that chooses among packages, may leave the call out.
	mayBeSkipped bool
	// isInTAPScript says that the call is part of a shell script that prints TAP. That script counts as one step.
	isInTAPScript bool
	// isHelper says that the call only feeds another, reads another's output, or is part of a script that is named as a linter.
	isHelper bool
	// isInScriptFile says that the call stands in a shell script.
	isInScriptFile bool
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

// script traces every call in the text of a shell script.
func (t *tracer) script(in scope, script string) {
	t.reach.Steps.readsGoFlags = t.reach.Steps.readsGoFlags || goFlagsVariable.MatchString(script)
	file, err := ParseShell(script)
	if err != nil {
		t.noteEffects(script)
		t.reach.Steps.add(in, Call{Words: strings.Fields(script)})
		return
	}
	if !in.isInTAPScript && !in.isHelper && printsTAPPlan.MatchString(script) {
		t.reach.Steps.tapScripts++
		defer t.reach.Steps.addUnknown(in)
		in.isInTAPScript = true
	}
	in.depth++
	callsBefore := len(t.reach.Steps.calls)
	t.walk(&in, file)
	if len(t.reach.Steps.calls) > callsBefore && alwaysSucceeds(script, file) {
		t.reach.Steps.HidesFailure = true
	}
}

// walk follows the calls below top in their order. A cd changes the folder of in for all later calls.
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
			inner.isUncountable = true
			inner.mayBeSkipped = true
		case *syntax.IfClause, *syntax.CaseClause:
			inner.mayBeSkipped = true
		case *syntax.BinaryCmd:
			t.walkPair(in, node)
			return false
		default:
			if expr, isCall := node.(*syntax.CallExpr); isCall && in.depth == 1 && !in.isHelper && len(expr.Args) > 0 {
				t.reach.literalCalls = append(t.reach.literalCalls, literalCall{dir: in.dir, expr: expr})
			}
			t.visit(in, CallOf(node))
			return true
		}
		t.walk(&inner, node)
		return false
	})
}

// walkPair traces the two sides of &&, || or a pipe.
func (t *tracer) walkPair(in *scope, pair *syntax.BinaryCmd) {
	first, second := *in, *in
	switch pair.Op {
	case syntax.AndStmt:
		t.walk(in, pair.X)
		t.walk(in, pair.Y)
		return
	case syntax.OrStmt:
		// In `a || failed=1` the script goes on after a fails, and its exit code cannot tell which step failed.
		first.isUncountable = first.isUncountable || len(CallOf(pair.Y.Cmd).Words) == 0
		second.mayBeSkipped = true
	default:
		second.isHelper = true
	}
	t.walk(&first, pair.X)
	in.dir = first.dir
	t.walk(&second, pair.Y)
}

// visit traces one simple command.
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
	t.noteEffects(call.text())
	if file, ok := call.valueOf("-r", "--requirement"); ok && slices.Contains(call.Words, "install") {
		t.requirements(join(in.dir, file))
	}
	if !t.follow(*in, call) {
		t.reach.Steps.add(*in, call)
	}
}
