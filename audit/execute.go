package audit

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"math"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"pi-goal/internal/project"
	"pi-goal/internal/testrun"
	"pi-goal/internal/text"
	"pi-goal/internal/workspace/scratch"
)

// This file has the host run one command, and reads what it printed.

// reportsVariable names the folder into which a command may write JUnit XML.
const reportsVariable = "PI_GOAL_REPORTS"

const (
	// An output of maxOutput bytes or more is assumed to have been cut, even if the host does not say so.
	maxOutput = 8_000_000
	// maxSavedOutput is the most bytes that are read from the file in which the host has saved a longer output.
	maxSavedOutput = 128 << 20
)

// overwritten matches the text that a later part of the same line replaces on a terminal, as in a progress bar.
var overwritten = regexp.MustCompile(`(?m)^.*\r( *\S)`)

// errShellUnreachable says that the host's shell tool turned out to be unavailable outside a tool call.
var errShellUnreachable = errors.New("the shell tool cannot be reached outside a tool call")

// execute runs c in the given copy, or in the workspace if copied is nil. tree holds the files among which it will run.
// It does not change r.
// The returned run has the result of every test, so the caller must pass it through [forStorage] before storing it.
func (r *auditRun) execute(ctx context.Context, c command, tree project.Tree, copied *scratch.Copy) (testrun.Run, error) {
	reports, err := os.MkdirTemp("", "pi-goal-reports-")
	if err != nil {
		return testrun.Run{}, fmt.Errorf("no folder can be made for the tests' reports: %w", err)
	}
	defer os.RemoveAll(reports)
	root := r.Workspace.Root()
	request := Command{Dir: r.Goal.Origin.Dir, Timeout: c.timeout, Gated: r.isGated(c), Bare: c.invocation(tree, r.Workspace.Prefix(), r.runsSuite(ctx, c))}
	if !c.isMeasure {
		request.Bare.Env[reportsVariable] = reports
		request.Prompts = testrun.WaitingPrompts
	}
	if copied != nil {
		root = copied.Root
		request.Dir = filepath.Join(root, r.Workspace.Prefix())
		request.Bare.Script = exports(r.environmentIn(*copied)) + copied.Relocate(r.withRealPaths(request.Bare.Script))
	}
	request.Script = exports(request.Bare.Env) + request.Bare.Script

	began := r.Now()
	result, err := r.Host.Run(ctx, request)
	if err != nil {
		return testrun.Run{}, err
	}
	if result.Unreachable {
		return testrun.Run{}, errShellUnreachable
	}
	result.Problem = r.Masker.Mask(result.Problem)
	run := runFromResult(c, result, r.Now().Sub(began))
	run.Activity = r.activity
	output, isCut := wholeOutput(result)
	if c.isMeasure {
		output = overwritten.ReplaceAllString(output, "$1")
	}
	// Remove both root folders from the output, so that a test has the same name in the workspace and in the copy.
	output = text.WithoutFolder(r.withRealRoot(text.Plain(output)), root)
	if copied != nil && r.namesWorkspaceFile(output) {
		run.Doubt = testrun.Cause{Kind: testrun.NamesWorkspace}
	}
	output = text.WithoutFolder(output, r.Workspace.Root())
	run.Output = output
	if result.Filtered != nil {
		run.Output = text.WithoutFolder(text.WithoutFolder(text.Plain(*result.Filtered), root), r.Workspace.Root())
	}
	if c.isMeasure {
		return run, ctx.Err()
	}
	run.Output = r.Masker.Mask(run.Output)
	steps := project.Trace(tree, r.Workspace.Prefix(), c.text).Steps
	report := testrun.Read(testrun.Output{
		Command:           request.Bare.Script,
		Text:              output,
		ExitedWithFailure: run.Status != testrun.Passed && !result.Waiting,
		JUnit:             junitReports(os.DirFS(root), project.JUnitPatterns(tree, steps), began),
		Reports:           writtenReports(reports, root),
	})
	report.Unexplained = report.Unexplained || isCut
	report.Finished = steps.AllReported(tree, report)
	return withReport(run, c, maskedReport(r.Masker, report), steps, result.Filtered != nil), ctx.Err()
}

// runFromResult returns a run that records how the command ended. took includes any wait for the user's permission.
func runFromResult(c command, result Result, took time.Duration) testrun.Run {
	const milliseconds = 1000
	seconds := math.Round(cmp.Or(result.Seconds, took.Seconds())*milliseconds) / milliseconds
	run := testrun.Run{Command: c.text, Author: c.author, Seconds: seconds}
	problem := text.Line(cmp.Or(result.Problem, "no exit code was reported"), maxProblem)
	hasExit := result.Exit != nil && result.Problem == ""
	// The host starts timing the command slightly after the time limit starts, so seconds may be below the limit even after a timeout.
	reachedLimit := took >= c.timeout.Duration() && seconds >= float64(c.timeout)/2
	switch {
	case result.Waiting:
		run.Status = testrun.Waiting
	case hasExit && *result.Exit == 0:
		run.Status = testrun.Passed
	case hasExit:
		run.Status = testrun.Failed
		run.Exit = *result.Exit
	case reachedLimit && !result.Refused:
		run.Status = testrun.TimedOut
		run.Seconds = float64(c.timeout)
		run.Cause = testrun.Cause{Kind: testrun.TooSlow, Detail: problem}
	default:
		run.Cause = testrun.Cause{Kind: testrun.Blocked, Detail: problem}
	}
	return run
}

// wholeOutput returns all that a command printed, and whether its beginning is missing.
func wholeOutput(result Result) (_ string, isCut bool) {
	if saved, err := readStart(result.File, maxSavedOutput); err == nil && len(saved) < maxSavedOutput {
		return string(saved), false
	}
	return result.Output, result.Cut || len(result.Output) >= maxOutput
}

// exports returns the shell lines that set the variables.
func exports(variables map[string]string) string {
	var lines strings.Builder
	for _, name := range slices.Sorted(maps.Keys(variables)) {
		fmt.Fprintf(&lines, "export %s=%s\n", name, text.QuoteShell(variables[name]))
	}
	return lines.String()
}

// namesWorkspaceFile reports whether an output has the absolute path of one of the workspace's files.
// The root folder alone proves nothing, because a short one such as /app may also be a URL path in a test's name.
func (r *auditRun) namesWorkspaceFile(output string) bool {
	root := filepath.ToSlash(r.Workspace.Root()) + "/"
	_, rest, _ := strings.Cut(filepath.ToSlash(output), root)
	for after := range strings.SplitSeq(rest, root) {
		if _, isFile := r.now.Find(leadingPath.FindString(after)); isFile {
			return true
		}
	}
	return false
}

var leadingPath = regexp.MustCompile(`^[^\s:'",)]+`)
