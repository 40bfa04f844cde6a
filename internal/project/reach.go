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
	// startedByScript holds those of files that a shell script runs, and that are no shell scripts themselves.
	startedByScript map[string]bool
	// written holds the calls in the text of the commands themselves.
	written []writtenCall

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

type writtenCall struct {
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
	t.reach = Reach{files: map[string]string{}, recipes: map[recipeKey]string{}, startedByScript: map[string]bool{}}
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
	// depth is 1 in the command itself, and more in the scripts that it runs.
	depth int
	// isUncounted says that the call may run any number of times, or fail without ending its script.
	isUncounted bool
	// mayBeSkipped says that a condition, or a tool that chooses among packages, may leave the call out.
	mayBeSkipped bool
	// isUnderPlan says that the call is part of a shell script that prints TAP. That script counts as one step.
	isUnderPlan bool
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

func (t *tracer) script(in scope, script string) {
	t.reach.Steps.readsGoFlags = t.reach.Steps.readsGoFlags || goFlagsVariable.MatchString(script)
	file, err := ParseShell(script)
	if err != nil {
		t.noteWords(script)
		t.reach.Steps.add(in, Call{Words: strings.Fields(script)})
		return
	}
	if !in.isUnderPlan && !in.isHelper && printsPlan.MatchString(script) {
		t.reach.Steps.plans++
		defer t.reach.Steps.addUnknown(in)
		in.isUnderPlan = true
	}
	in.depth++
	callsBefore := len(t.reach.Steps.calls)
	t.walk(&in, file)
	if len(t.reach.Steps.calls) > callsBefore && alwaysSucceeds(script, file) {
		t.reach.Steps.HideExit = true
	}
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
			if expr, isCall := node.(*syntax.CallExpr); isCall && in.depth == 1 && !in.isHelper && len(expr.Args) > 0 {
				t.reach.written = append(t.reach.written, writtenCall{dir: in.dir, expr: expr})
			}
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
