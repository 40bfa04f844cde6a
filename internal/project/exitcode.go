package project

import (
	"mvdan.cc/sh/v3/syntax"
)

// This file decides whether a script exits 0 whatever its tests do.

var (
	// handlesFailure matches the ways in which a script stops at a failure, or saves an exit code for later.
	handlesFailure = re(`(\bset|^#!.*) -\w*e|errexit|pipefail|PIPESTATUS|\$\?|\b(exit|return) +[^0\s]|\bexec\b|\btrap\b`)
	neverFails     = re(`^(echo|printf|true|:|exit 0|rm|rimraf|cat|tee|tail|head)( |$)`)
)

// alwaysSucceeds reports whether a script ends with a call that cannot fail and that decides its exit code, as in "a | tee log" or "a || true".
func alwaysSucceeds(script string, file *syntax.File) bool {
	if len(file.Stmts) == 0 || handlesFailure.MatchString(script) {
		return false
	}
	last := file.Stmts[len(file.Stmts)-1].Cmd
	if pair, isPair := last.(*syntax.BinaryCmd); isPair && pair.Op != syntax.AndStmt {
		last = pair.Y.Cmd
	}
	return neverFails.MatchString(CallOf(last).text())
}
