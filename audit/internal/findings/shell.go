package findings

import (
	"path"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

func parse(script string) (*syntax.File, error) {
	return syntax.NewParser().Parse(strings.NewReader(script), "")
}

// words returns a call's program and arguments, less wrappers such as env. A
// part that only the shell could expand is "$", and makes constant false.
func words(call *syntax.CallExpr) (args []string, constant bool) {
	constant = true
	var unquote func(parts []syntax.WordPart) string
	unquote = func(parts []syntax.WordPart) string {
		var word strings.Builder
		for _, part := range parts {
			switch part := part.(type) {
			case *syntax.Lit:
				word.WriteString(part.Value)
			case *syntax.SglQuoted:
				word.WriteString(part.Value)
			case *syntax.DblQuoted:
				word.WriteString(unquote(part.Parts))
			default:
				constant = false
				word.WriteString("$")
			}
		}
		return word.String()
	}
	for _, word := range call.Args {
		args = append(args, unquote(word.Parts))
	}
	for len(args) > 1 && matches(wrapper, args[0]) {
		for args = args[1:]; len(args) > 1 && matches(wrapperArgument, args[0]); {
			args = args[1:]
		}
	}
	return args, constant
}

var wrapperArgument = re(`^(-|\d|\w+=)`)

func operands(args []string) []string {
	return slices.DeleteFunc(slices.Clone(args), func(arg string) bool { return strings.HasPrefix(arg, "-") })
}

// inlineCode returns the program text in a call such as `sh -c TEXT` or `node -e TEXT`.
func inlineCode(args []string) (string, bool) {
	isShell := matches(shell, path.Base(args[0]))
	i := slices.IndexFunc(args, func(arg string) bool {
		return arg == "-c" || arg == "-lc" || !isShell && (arg == "-e" || arg == "--eval")
	})
	if !matches(interpreter, path.Base(args[0])) || i < 1 || i == len(args)-1 {
		return "", false
	}
	return args[i+1], true
}

// canFail reports whether any state of the project could make command exit
// with other than 0. One that cannot be read gets no benefit of the doubt.
func canFail(command string) bool { return (&shellState{pipefail: true}).script(command) }

// shellState holds the options that decide whose exit code counts.
type shellState struct{ errexit, pipefail bool }

func (s *shellState) script(text string) bool {
	file, err := parse(text)
	return err == nil && s.list(file.Stmts)
}

func (s *shellState) list(statements []*syntax.Stmt) bool {
	fails := false
	for _, statement := range statements {
		if args := callOf(statement); len(args) > 0 && args[0] == "exit" {
			return len(args) == 1 && fails || len(args) > 1 && args[1] != "0"
		}
		if fails = s.statement(statement); fails && s.errexit || exitsInFailure(statement) {
			return true
		}
	}
	return fails
}

func callOf(statement *syntax.Stmt) []string {
	if call, ok := statement.Cmd.(*syntax.CallExpr); ok {
		args, _ := words(call)
		return args
	}
	return nil
}

func exitsInFailure(statement *syntax.Stmt) bool {
	found := false
	syntax.Walk(statement, func(node syntax.Node) bool {
		if inner, ok := node.(*syntax.Stmt); ok {
			args := callOf(inner)
			found = found || len(args) > 0 && args[0] == "exit" && (len(args) == 1 || args[1] != "0")
		}
		_, subshell := node.(*syntax.Subshell)
		return !subshell
	})
	return found
}

func (s *shellState) statement(statement *syntax.Stmt) bool {
	if statement.Background {
		return false
	}
	if statement.Negated {
		return !slices.Equal(callOf(statement), []string{"false"})
	}
	switch command := statement.Cmd.(type) {
	case *syntax.CallExpr:
		return s.call(command) || slices.ContainsFunc(statement.Redirs, func(r *syntax.Redirect) bool { return r.Op == syntax.RdrIn })
	case *syntax.BinaryCmd:
		left, right := s.statement(command.X), s.statement(command.Y)
		switch command.Op {
		case syntax.OrStmt:
			return left && right
		case syntax.AndStmt:
			return left || right
		default:
			return right || left && s.pipefail
		}
	case *syntax.Block:
		return s.list(command.Stmts)
	case *syntax.Subshell:
		inner := *s
		return inner.list(command.Stmts)
	case *syntax.IfClause:
		for branch := command; branch != nil; branch = branch.Else {
			if s.list(branch.Then) {
				return true
			}
		}
		return false
	case *syntax.ForClause:
		return s.list(command.Do)
	case *syntax.FuncDecl, *syntax.DeclClause, nil:
		return false
	}
	return true
}

func (s *shellState) call(call *syntax.CallExpr) bool {
	args, constant := words(call)
	if len(args) == 0 {
		// An assignment ends as its command substitution does.
		substitutes := false
		syntax.Walk(call, func(node syntax.Node) bool {
			_, ok := node.(*syntax.CmdSubst)
			substitutes = substitutes || ok
			return true
		})
		return substitutes
	}
	program := path.Base(args[0])
	if code, ok := inlineCode(args); ok && constant {
		if matches(shell, program) {
			inner := shellState{}
			inner.set(args)
			return inner.script(code)
		}
		return !matches(idleCode, code)
	}
	switch program {
	case "set":
		s.set(args)
	case "exit":
		return len(args) == 1 || args[1] != "0"
	case "test", "[":
		return !constant || slices.ContainsFunc(args, fileTest.MatchString)
	}
	namesNothing := !slices.ContainsFunc(operands(args[1:]), func(arg string) bool { return strings.Trim(arg, ".0123456789") != "" })
	return !matches(infallible, program) && (!matches(infallibleAlone, program) || !namesNothing)
}

var (
	fileTest   = re(`^-([a-mo-yA-Z]|[no]t|ef)$`)
	optionWord = re(`^[-+][a-z]+$`)
)

func (s *shellState) set(args []string) {
	on := true
	for _, arg := range args[1:] {
		if matches(optionWord, arg) {
			if on = arg[0] == '-'; strings.Contains(arg, "e") {
				s.errexit = on
			}
		}
		switch arg {
		case "errexit":
			s.errexit = on
		case "pipefail":
			s.pipefail = on
		}
	}
}
