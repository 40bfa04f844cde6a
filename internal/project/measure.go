package project

import (
	"maps"
	"path"
	"slices"
	"strconv"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"pi-goal/internal/text"
)

// This file is about a command that measures the project: how it is run, and which files belong to the measurement.

// failureMark begins the line with which a command of a pipe reports an exit code above 1.
const failureMark = "pi-goal: a command in the pipe exited "

// reportFailure defines the shell function that prints that line. It writes to a descriptor of its own,
// which neither a pipe nor a redirection in the command can take away.
const reportFailure = `exec 9>&2; report_exit() { set -- $?; [ "$1" -le 1 ] || printf '\n` + failureMark + `%s\n' "$1" >&9; return "$1"; }` + "\n"

// WithPipeFailures is [WithStrictPipes], and also has each command of a pipe report an exit code above 1 for [PipeFailure].
//
// A pipe's own exit code is that of its last failing command. So in `missing | grep -c x`, grep's 1 would hide the 127.
func WithPipeFailures(command string) string {
	script := WithStrictPipes(command)
	file, err := ParseShell(script)
	if err != nil || script == command {
		return script
	}
	var edits []insertion
	for node := range syntax.Preorder(file) {
		statement, isStatement := node.(*syntax.Stmt)
		if !isStatement || pipeOf(statement) == nil {
			continue
		}
		for _, side := range []*syntax.Stmt{pipeOf(statement).X, pipeOf(statement).Y} {
			if pipeOf(side) == nil {
				edits = append(edits, insertion{side.Pos().Offset(), "{ "}, insertion{endOnLine(side), " || report_exit; }"})
			}
		}
	}
	return reportFailure + withInsertions(script, edits)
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

var failureLine = re(`(?m)^` + failureMark + `(\d+)$`)

// PipeFailure returns the first exit code that a script of [WithPipeFailures] has reported, and the output without those reports.
func PipeFailure(output string) (exit int, rest string) {
	report := failureLine.FindStringSubmatch(output)
	if report == nil {
		return 0, output
	}
	// The pattern allows only digits.
	exit, _ = strconv.Atoi(report[1])
	return exit, failureLine.ReplaceAllString(output, "")
}

var (
	namesBenchmark = re(`(?i)(^|[^a-z])bench(es|marks?|time)?([^a-z]|$)`)
	goBenchmark    = re(`(?ms)^func (Benchmark\w*)\((?:[^\n]*\}\r?$|.*?^\})`)
)

// MeasureParts returns the text of everything that does the measuring, as opposed to being measured, keyed by its name.
// These are the scripts that the command runs from the folder dir. If those mention benchmarks, the project's benchmarks count too.
func MeasureParts(tree Tree, dir, command string) map[string]string {
	reach := Trace(tree, dir, command)
	parts := map[string]string{}
	for name := range reach.files {
		// A program that a shell script starts is most likely the one that is measured.
		isSubject := reach.startedByScript[name] && !toolScript.MatchString(name)
		isBuilt := IsGenerated(name) || IsOutputFolder(path.Dir(name))
		if content, isText := text.Decode(tree.Read(name)); isText && content != "" && !isSubject && !isBuilt {
			parts[name] = content
		}
	}
	for key := range reach.recipes {
		for _, file := range slices.Concat([]string{"package.json"}, makefileNames, justfileNames) {
			name := path.Join(key.dir, file)
			if recipe := recipesOf(name, tree.Read(name))[key.name].String(); recipe != "" {
				parts[key.name+" in "+name] = recipe
			}
		}
	}
	if namesBenchmark.MatchString(command + "\n" + strings.Join(slices.Collect(maps.Values(parts)), "\n")) {
		maps.Copy(parts, benchmarksOf(tree))
	}
	return parts
}

func recipesOf(name string, content []byte) map[string]Recipe {
	if IsPackageJSON(name) {
		return PackageScripts(content)
	}
	return MakeRules(content)
}

// benchmarksOf returns the text of each benchmark file. For Go it returns single functions, because they share their files with tests.
func benchmarksOf(tree Tree) map[string]string {
	benchmarks := map[string]string{}
	for _, name := range tree.Paths {
		switch {
		case strings.HasSuffix(name, "_test.go"):
			for _, function := range goBenchmark.FindAllStringSubmatch(string(tree.Read(name)), -1) {
				benchmarks[function[1]+" in "+name] = function[0]
			}
		case IsSource(name) && namesBenchmark.MatchString(name):
			benchmarks[name] = string(tree.Read(name))
		}
	}
	return benchmarks
}
