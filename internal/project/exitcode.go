package project

import (
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// This file decides whether a script exits 0 whatever its tests do.

var (
	// mindsFailure matches the ways in which a script ends early, or keeps an exit code for later.
	mindsFailure = re(`(\bset|^#!.*) -\w*e|errexit|pipefail|PIPESTATUS|\$\?|\b(exit|return) +[^0\s]|\bexec\b|\btrap\b`)
	neverFails   = re(`^(echo|printf|true|:|exit 0|rm|rimraf|cat|tee|tail|head)( |$)`)
)

// alwaysSucceeds reports whether a script's exit code is that of a last call which does not fail, as in "a | tee log" or "a || true".
func alwaysSucceeds(script string, file *syntax.File) bool {
	if len(file.Stmts) == 0 || mindsFailure.MatchString(script) {
		return false
	}
	last := file.Stmts[len(file.Stmts)-1].Cmd
	if pair, isPair := last.(*syntax.BinaryCmd); isPair && pair.Op != syntax.AndStmt {
		last = pair.Y.Cmd
	}
	return neverFails.MatchString(strings.Join(CallOf(last).Words, " "))
}
