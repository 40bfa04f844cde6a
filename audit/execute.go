package audit

import (
	"cmp"
	"context"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"time"

	"pi-goal/goal"
	"pi-goal/internal/project"
	"pi-goal/internal/testrun"
	"pi-goal/internal/text"
)

// This file has the host run one script, and reads what it printed.

// maxOutput is the length at which a host that does not say so has cut an output.
const maxOutput = 8_000_000

// An execution is how one command ended, wherever it ran.
type execution struct {
	exit     int
	problem  string // why there is no exit code
	timedOut bool
	began    time.Time
	time     goal.Seconds
	// output is all of it as people read it, with paths relative to the root that it ran under.
	output string
	isCut  bool // the host has left out its beginning
	// namesWorkspace says that it ran in the copy, and its output has the path of a file of the real project.
	namesWorkspace bool
	steps          project.Steps
	report         testrun.Report
}

// execute runs a script on behalf of c, in the workspace or the copy at root. It changes no state.
func (r *auditRun) execute(ctx context.Context, c command, script, root string, tree project.Tree) (execution, error) {
	dir := r.Goal.Dir
	if root != r.Workspace.Root() {
		dir = filepath.Join(root, r.Workspace.Prefix())
	}
	began := r.Now()
	result, err := r.Host.Run(ctx, Command{Script: script, Dir: dir, Timeout: c.timeout, Gated: r.isGated(c)})
	if err != nil {
		return execution{}, err
	}
	done := execution{exit: -1, began: began, time: goal.Seconds(r.Now().Sub(began).Seconds()), isCut: result.Cut || len(result.Output) >= maxOutput}
	if result.Exit != nil && result.Problem == "" {
		done.exit = *result.Exit
	} else {
		done.problem = text.Line(cmp.Or(result.Problem, "no exit code was reported"), maxProblem)
		done.timedOut = done.time >= c.timeout
	}
	// Without either root, a test has the same name in the workspace and in the copy.
	printed := text.WithoutFolder(text.Plain(result.Output), root)
	done.namesWorkspace = r.namesWorkspaceFile(printed)
	printed = text.WithoutFolder(printed, r.Workspace.Root())
	if c.isMeasure {
		done.output = printed
		return done, ctx.Err()
	}
	done.output = text.Plain(testrun.Shown(printed))
	done.steps = project.Trace(tree, r.Workspace.Prefix(), c.text).Steps
	done.report = testrun.Read(testrun.Output{
		Command:           script,
		Text:              printed,
		ExitedWithFailure: done.exit != 0,
		JUnit:             junitReports(os.DirFS(root), project.JUnitPatterns(tree, done.steps), began),
	})
	return done, ctx.Err()
}

// namesWorkspaceFile reports whether an output has the absolute path of one of the workspace's files.
// The root alone is no sign, since a short one such as /app is also a route in a test's name.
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
