package project

import (
	"cmp"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

var (
	// matcher matches the programs whose exit code says whether their input matched.
	matcher = re(`^([ef]?grep|rg|cmp|diff|jq)$`)
	// readsAll matches the programs that read their whole input, and so never cut the writer off.
	readsAll = re(`^(cat|tee|tail|wc|sort|uniq|tr|cut)$`)
)

// WithStrictPipes returns a script that runs command so that a pipe neither hides
// a failure nor causes one. A command without a pipe is returned as it is.
//
// With pipefail alone, a reader that stops early, such as head or grep -q,
// kills the writer, whose own exit code is then lost. So the script reads the rest of the pipe itself.
func WithStrictPipes(command string) string {
	const pipefail = "set -o pipefail\n"
	file, err := ParseShell(command)
	if err != nil {
		return pipefail + command
	}
	var edits []insertion
	hasPipe := false
	for node := range syntax.Preorder(file) {
		if statement, ok := node.(*syntax.Stmt); ok && pipeOf(statement) != nil {
			hasPipe = true
			edits = append(edits, strictPipe(statement)...)
		}
	}
	if !hasPipe {
		return command
	}
	return pipefail + withInsertions(command, edits)
}

func withInsertions(command string, edits []insertion) string {
	slices.SortStableFunc(edits, func(a, b insertion) int { return cmp.Compare(a.at, b.at) })
	var script strings.Builder
	done := uint(0)
	for _, edit := range edits {
		script.WriteString(command[done:edit.at] + edit.text)
		done = edit.at
	}
	return script.String() + command[done:]
}

// An insertion is text to be put into a command at a byte offset.
type insertion struct {
	at   uint
	text string
}

func pipeOf(statement *syntax.Stmt) *syntax.BinaryCmd {
	pair, ok := statement.Cmd.(*syntax.BinaryCmd)
	if ok && (pair.Op == syntax.Pipe || pair.Op == syntax.PipeAll) {
		return pair
	}
	return nil
}

// strictPipe returns the insertions that make the last pipe of a pipeline strict.
func strictPipe(statement *syntax.Stmt) []insertion {
	pipe := pipeOf(statement)
	reader := CallOf(pipe.Y.Cmd).Program()
	around := func(from, to syntax.Node, before, after string) []insertion {
		return []insertion{{from.Pos().Offset(), before}, {to.End().Offset(), after}}
	}
	switch {
	case hasHeredoc(pipe.Y):
		return nil
	case statement.Negated && matcher.MatchString(reader):
		// With pipefail, a writer that fails would make "! writer | grep x" succeed.
		return around(pipe.X, pipe.Y, "( set +o pipefail; ", " )")
	case CallOf(pipe.X.Cmd).Program() == "yes":
		// It never ends by itself, so being killed is no failure.
		return around(pipe.X, pipe.X, "( ", " || true )")
	case readsAll.MatchString(reader):
		return nil
	}
	return around(pipe.Y, pipe.Y, "( ", `; set -- $?; cat >/dev/null; exit "$1" )`)
}

func hasHeredoc(statement *syntax.Stmt) bool {
	return slices.ContainsFunc(statement.Redirs, func(r *syntax.Redirect) bool { return r.Hdoc != nil })
}
