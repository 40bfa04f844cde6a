package project

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// This file finds the stages of a measure's pipe that have failed. A count of their output would wrongly be 0.

// stageReports defines the shell functions with which a stage reports on itself. Their argument is the stage's number.
// They write to a descriptor of their own, which neither a pipe nor a redirection in the command can take away.
//
// report_search does not report that nothing was found, for which grep exits 1, and xargs then 123.
// report_output passes its input on unchanged, and reports the first 400 bytes or more. It holds them in octal, because a variable cannot hold every byte.
// It passes on each piece as it comes, so that it delays nothing that is being timed.
// It uses no named variable, which the command may have declared and which zsh does not split. A trace of it would show secrets in a form that is not masked.
const stageReports = `exec 9>&2
report_exit() { set -- "$1" $?; printf '\npi-goal: stage %s exited %s\n' "$1" "$2" >&9; return "$2"; }
report_search() { set -- "$1" $?; case $2 in 1 | 123) return 1 ;; esac; (exit "$2") || report_exit "$1"; }
report_output() {
	set +x
	unset IFS
	set -- "$1" ''
	while [ ${#2} -lt 1600 ]; do
		set -- "$1" "$2" "$(printf '\\%s' $(dd bs=400 count=1 2>/dev/null | od -An -v -to1))"
		[ ${#3} -gt 1 ] || break
		(printf "$3") || true
		set -- "$1" "$2$3"
	done
	cat || true
	printf '\npi-goal: stage %s printed "%s"\n' "$1" "$2" >&9
}
`

// reportedBytes is the number of bytes after which report_output may stop.
const reportedBytes = 400

var (
	stageReport   = re(`\n?pi-goal: stage (\d+) (?:exited (\d+)|printed ("(?:\\[0-3][0-7]{2})*"))(?:\n|$)`)
	searchProgram = re(`(^|/)([efz]?grep|rg)$`)
)

// WithStageReports is [WithStrictPipes], and also has each stage of a pipe report what [FailedStage] needs.
//
// A pipe's own exit code is that of its last failing stage. So in `missing | grep -c x`, grep's 1 would hide the 127.
func WithStageReports(command string) string {
	script := WithStrictPipes(command)
	file, err := ParseShell(script)
	if err != nil || script == command {
		return script
	}
	var edits []insertion
	stages := 0
	// reader is the pipe into which the stage writes. It is nil for the last stage.
	report := func(stage *syntax.Stmt, reader *syntax.BinaryCmd) {
		stages++
		after := fmt.Sprintf(" || report_exit %d; }", stages)
		if isSearch(stage) {
			after = fmt.Sprintf(" || report_search %d; }", stages)
		} else if reader != nil && !mayFailSilently(stage) {
			after += fmt.Sprintf(" %s report_output %d", reader.Op, stages)
		}
		edits = append(edits, insertion{stage.Pos().Offset(), "{ "}, insertion{endOnLine(stage), after})
	}
	// The parser groups `a | b | c` as `(a | b) | c`, and the outer pipe is visited first.
	readBy := map[*syntax.BinaryCmd]*syntax.BinaryCmd{}
	for node := range syntax.Preorder(file) {
		statement, isStatement := node.(*syntax.Stmt)
		if !isStatement || pipeOf(statement) == nil {
			continue
		}
		pipe := pipeOf(statement)
		if inner := pipeOf(pipe.X); inner != nil {
			readBy[inner] = pipe
		} else {
			report(pipe.X, pipe)
		}
		report(pipe.Y, readBy[pipe])
	}
	return stageReports + withInsertions(script, edits)
}

// isSearch reports whether a stage is grep, also after cd or by way of git, xargs or find.
func isSearch(stage *syntax.Stmt) bool {
	for node := range syntax.Preorder(stage) {
		if call := CallOf(node); len(call.Words) > 0 && call.Program() != "cd" {
			return slices.ContainsFunc(call.Words, searchProgram.MatchString)
		}
	}
	return false
}

// mayFailSilently reports whether a stage may exit 1 and print nothing although all is well.
// A loop does if the test of its last pass is false, and any other stage may if it ends in a search.
func mayFailSilently(stage *syntax.Stmt) bool {
	for node := range syntax.Preorder(stage) {
		switch node.(type) {
		case *syntax.WhileClause, *syntax.ForClause:
			return true
		}
		if searchProgram.MatchString(CallOf(node).Program()) {
			return true
		}
	}
	return false
}

// endOnLine returns where a statement ends, without the text of a here-document, which follows on later lines.
func endOnLine(statement *syntax.Stmt) (end uint) {
	if statement.Cmd != nil {
		end = statement.Cmd.End().Offset()
	}
	for _, redirect := range statement.Redirs {
		end = max(end, redirect.Word.End().Offset())
	}
	return end
}

// A StageFailure is how one stage of a pipe has failed. It is zero if none has.
type StageFailure struct {
	Exit      int
	WasSilent bool // it sent nothing into the pipe
	// Printed holds the first whole lines that it sent into the pipe. They are not masked.
	Printed string
}

// FailedStage reads the reports of a script of [WithStageReports]. It returns the worst failure, and the output without the reports.
func FailedStage(output string) (worst StageFailure, rest string) {
	// A pipe may run several times. Each time, a stage reports its exit code before it reports what it has printed.
	hasFailed := map[string]bool{}
	for _, report := range stageReport.FindAllStringSubmatch(output, -1) {
		stage, exit, quoted := report[1], report[2], report[3]
		// The pattern allows only digits, and only escapes that are valid.
		code, _ := strconv.Atoi(exit)
		printed, _ := strconv.Unquote(quoted)
		worst.Exit = max(worst.Exit, code)
		if hasFailed[stage] && quoted != "" {
			worst.WasSilent = worst.WasSilent || printed == ""
			worst.Printed = withoutCutLine(printed)
		}
		hasFailed[stage] = code != 0
	}
	return worst, stageReport.ReplaceAllString(output, "")
}

// HasStageReport reports whether a line holds a report of a script of [WithStageReports], even one that is only half printed.
// The caller must not show such a line, because it may hold encoded text that no masker recognises.
func HasStageReport(line string) bool { return strings.Contains(line, "pi-goal: stage") }

// withoutCutLine drops a last line that the report may have cut, because half of a secret would not be masked.
func withoutCutLine(printed string) string {
	if len(printed) < reportedBytes {
		return printed
	}
	return printed[:strings.LastIndex(printed, "\n")+1]
}
