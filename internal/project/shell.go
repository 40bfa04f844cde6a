package project

import (
	"path"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// These match a program by the name under which a command calls it.
var (
	shell          = re(`^(ba|z|da)?sh$`)
	packageManager = re(`^(npm|pnpm|yarn|bun)$`)
	// A wrapper runs the program that follows its own arguments.
	wrapper         = re(`^(env|command|exec|time|nice|timeout|npx)$`)
	wrapperArgument = re(`^(-|\d|\w+=)`)
)

// ParseShell reads a shell script.
func ParseShell(script string) (*syntax.File, error) {
	return syntax.NewParser().Parse(strings.NewReader(script), "")
}

// A Call is one simple command of a script, without wrappers such as env.
type Call struct {
	// Words holds the program and its arguments. A part that only the shell could expand is "$".
	Words    []string
	Constant bool // no word has a part that the shell would expand
}

// CallOf returns the simple command that node is. For any other node it has no words.
func CallOf(node syntax.Node) Call {
	expr, ok := node.(*syntax.CallExpr)
	if !ok {
		return Call{}
	}
	call := Call{Constant: true}
	for _, word := range expr.Args {
		call.Words = append(call.Words, call.unquote(word.Parts))
	}
	for len(call.Words) > 1 && wrapper.MatchString(call.Words[0]) {
		call.Words = call.Words[1:]
		for len(call.Words) > 1 && wrapperArgument.MatchString(call.Words[0]) {
			call.Words = call.Words[1:]
		}
	}
	if len(call.Words) > 0 {
		// On Windows a program has the same name with this ending as without.
		call.Words[0] = strings.TrimSuffix(call.Words[0], ".exe")
	}
	return call
}

func (c *Call) unquote(parts []syntax.WordPart) string {
	var word strings.Builder
	for _, part := range parts {
		switch part := part.(type) {
		case *syntax.Lit:
			word.WriteString(part.Value)
		case *syntax.SglQuoted:
			word.WriteString(part.Value)
		case *syntax.DblQuoted:
			word.WriteString(c.unquote(part.Parts))
		default:
			c.Constant = false
			word.WriteString("$")
		}
	}
	return word.String()
}

// Program returns the name of the program without its folder, or "" if there is none.
func (c Call) Program() string {
	if len(c.Words) == 0 {
		return ""
	}
	return path.Base(c.Words[0])
}

// text returns the words joined by spaces, which is the form that the patterns for calls match.
func (c Call) text() string { return strings.Join(c.Words, " ") }

// Operands returns the arguments that are not options.
func (c Call) Operands() []string {
	if len(c.Words) == 0 {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(c.Words[1:]), func(word string) bool { return strings.HasPrefix(word, "-") })
}

// IsShell reports whether the program is a shell.
func (c Call) IsShell() bool { return shell.MatchString(c.Program()) }

// InlineCode returns the program text in a call such as `sh -c TEXT` or `node -e TEXT`.
func (c Call) InlineCode() (code string, ok bool) {
	if !interpreter.MatchString(c.Program()) {
		return "", false
	}
	if c.IsShell() {
		return c.valueOf("-c", "-lc")
	}
	return c.valueOf("-c", "-e", "--eval")
}

// valueOf returns the value of the first of the given options that the call has.
func (c Call) valueOf(options ...string) (value string, ok bool) {
	for i, word := range c.Words {
		name, attached, hasValue := strings.Cut(word, "=")
		if !slices.Contains(options, name) {
			continue
		}
		if hasValue {
			return attached, true
		}
		if i+1 < len(c.Words) {
			return c.Words[i+1], true
		}
	}
	return "", false
}
