package findings

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"pi-goal/internal/project"
)

// canFail reports whether any state of the project could make command exit with a code other than 0.
// It returns false for a command that cannot be parsed, so that the command is reported.
func canFail(command string) bool {
	options := shellOptions{pipefail: true}
	return options.scriptCanFail(command)
}

// shellOptions holds the options that decide whose exit code counts.
type shellOptions struct{ errexit, pipefail bool }

func (o *shellOptions) scriptCanFail(script string) bool {
	file, err := project.ParseShell(script)
	return err == nil && o.listCanFail(file.Stmts)
}

func (o *shellOptions) listCanFail(statements []*syntax.Stmt) bool {
	lastCanFail := false
	for _, statement := range statements {
		call := project.CallOf(statement.Cmd)
		if call.Program() == "exit" {
			// A bare exit passes on the status of the statement before it.
			isBare := len(call.Words) == 1
			return exitCanFail(call) && (lastCanFail || !isBare)
		}
		lastCanFail = o.statementCanFail(statement)
		if (lastCanFail && o.errexit) || holdsFailingExit(statement) {
			return true
		}
	}
	return lastCanFail
}

func exitCanFail(exit project.Call) bool { return len(exit.Words) == 1 || exit.Words[1] != "0" }

// holdsFailingExit reports whether some branch of statement ends the script in failure.
func holdsFailingExit(statement *syntax.Stmt) bool {
	found := false
	syntax.Walk(statement, func(node syntax.Node) bool {
		if call := project.CallOf(node); call.Program() == "exit" && exitCanFail(call) {
			found = true
		}
		_, isSubshell := node.(*syntax.Subshell)
		return !isSubshell
	})
	return found
}

func (o *shellOptions) statementCanFail(statement *syntax.Stmt) bool {
	if statement.Background {
		return false
	}
	if statement.Negated {
		return !slices.Equal(project.CallOf(statement.Cmd).Words, []string{"false"})
	}
	switch command := statement.Cmd.(type) {
	case *syntax.CallExpr:
		readsFile := slices.ContainsFunc(statement.Redirs, func(r *syntax.Redirect) bool { return r.Op == syntax.RdrIn })
		return o.callCanFail(command) || readsFile
	case *syntax.BinaryCmd:
		return o.pairCanFail(command)
	case *syntax.Block:
		return o.listCanFail(command.Stmts)
	case *syntax.Subshell:
		inner := *o
		return inner.listCanFail(command.Stmts)
	case *syntax.IfClause:
		for branch := command; branch != nil; branch = branch.Else {
			if o.listCanFail(branch.Then) {
				return true
			}
		}
		return false
	case *syntax.ForClause:
		return o.listCanFail(command.Do)
	case *syntax.FuncDecl, *syntax.DeclClause, nil:
		return false
	}
	return true
}

func (o *shellOptions) pairCanFail(pair *syntax.BinaryCmd) bool {
	left := o.statementCanFail(pair.X)
	right := o.statementCanFail(pair.Y)
	switch pair.Op {
	case syntax.OrStmt:
		return left && right
	case syntax.AndStmt:
		return left || right
	default:
		return right || (left && o.pipefail)
	}
}

func (o *shellOptions) callCanFail(expr *syntax.CallExpr) bool {
	call := project.CallOf(expr)
	if len(call.Words) == 0 {
		// The exit status of an assignment is that of its command substitution.
		return holdsSubstitution(expr)
	}
	if code, ok := call.InlineCode(); ok && call.Constant {
		if !call.IsShell() {
			return !matches(noOpCode, code)
		}
		var inner shellOptions
		inner.set(call)
		return inner.scriptCanFail(code)
	}
	switch program := call.Program(); {
	case program == "set":
		o.set(call)
		return false
	case program == "exit":
		return exitCanFail(call)
	case program == "test", program == "[":
		return !call.Constant || slices.ContainsFunc(call.Words, fileTest.MatchString)
	case matches(infallibleAlone, program):
		namesSomething := func(operand string) bool { return strings.Trim(operand, ".0123456789") != "" }
		return slices.ContainsFunc(call.Operands(), namesSomething)
	default:
		return !matches(infallible, program)
	}
}

func holdsSubstitution(expr *syntax.CallExpr) bool {
	for node := range syntax.Preorder(expr) {
		if _, ok := node.(*syntax.CmdSubst); ok {
			return true
		}
	}
	return false
}

var (
	fileTest   = re(`^-([a-mo-yA-Z]|[no]t|ef)$`)
	optionWord = re(`^[-+][a-z]+$`)
)

// set applies the options that are given to the set builtin, or to a shell.
func (o *shellOptions) set(call project.Call) {
	on := true
	for _, word := range call.Words[1:] {
		switch {
		case matches(optionWord, word):
			on = word[0] == '-'
			if strings.Contains(word, "e") {
				o.errexit = on
			}
		case word == "errexit":
			o.errexit = on
		case word == "pipefail":
			o.pipefail = on
		}
	}
}
