package audit

import (
	"context"
	"maps"
	"path/filepath"
	"slices"

	"pi-goal/goal"
	"pi-goal/internal/hashes"
	"pi-goal/internal/project"
	"pi-goal/internal/testrun"
	"pi-goal/internal/text"
	"pi-goal/internal/workspace"
)

// This file decides how a command is run, and runs it in the workspace.

// These limit how much of a run is stored, in characters or paths.
// A task's passing check gets shortOutput, because a session stores one such run for every task.
const (
	longOutput  = 2500
	shortOutput = 500
	maxProblem  = 300
	maxPaths    = 20
)

// A command is a check, a suite's command or the measure, together with the settings for running it.
type command struct {
	text      string
	author    testrun.Author
	timeout   goal.Seconds
	suite     string // the ID of its suite; empty for a check or the measure
	isMeasure bool
	found     project.Suite // zero unless the command is the project's own
}

func (a *Auditor) checkOf(text string) command {
	check := command{text: text, author: testrun.ByWorker, timeout: a.Goal.CheckTimeout}
	if a.Goal.IsUserCheck(text) {
		check.author = testrun.ByUser
	}
	return check
}

// isGated reports whether c must run through the host's shell tool, so that its permission checks apply.
func (a *Auditor) isGated(c command) bool {
	isTypedByUser := c.author == testrun.ByUser && !a.Goal.IsDrafted(c.text)
	return !isTypedByUser || a.ShellReplaced
}

func (a *Auditor) canRun(c command) bool { return a.InToolCall || a.ShellReachable || !a.isGated(c) }

func (a *Auditor) suiteCommand(s suite, text string) command {
	return command{text: text, author: s.Author(), timeout: a.Goal.CheckTimeout, suite: s.id(), found: s.found}
}

// invocation returns the script and the environment that the shell gets for c. tree holds the files among which it will run.
func (c command) invocation(tree project.Tree, dir string, runsSuite bool) project.Invocation {
	call := project.Invocation{Script: c.text, Env: map[string]string{}}
	if runsSuite {
		switched := project.WithSwitches(tree, dir, c.text, c.author != testrun.ByUser)
		call.Script = switched.Script
		maps.Copy(call.Env, switched.Env)
	}
	switch {
	case c.isMeasure:
		call.Script = project.WithStageReports(call.Script)
	case c.author != testrun.ByUser:
		call.Script = project.WithStrictPipes(call.Script)
	}
	return call
}

// runInPlace runs a command in the workspace, and then scans the files again, since the command may have changed them.
func (r *auditRun) runInPlace(ctx context.Context, c command) (testrun.Run, error) {
	r.Progress(text.Line(c.text, maxQuoted))
	began := r.Now()
	run, err := r.execute(ctx, c, r.currentTree(ctx), nil)
	if err != nil {
		return run, err
	}
	before := r.now
	r.now = r.scanFiles(ctx)
	r.outdateRuns(ctx, c, before)
	run.Place = testrun.InPlace
	run.Fingerprint = r.now.Fingerprint
	if r.now.exact != hashes.Exact(r.now.Fingerprint) {
		run.Exact = r.now.exact
	}
	run.ChangedCode = pathsForStorage(slices.DeleteFunc(changedPaths(before, r.now), isNotCode))
	r.recordWrites(&run, before, r.now)
	if c.author == testrun.ByWorker && r.now.problem == "" {
		run.Unseen = pathsForStorage(r.unseenPaths(ctx, c.text, began))
	}
	if c.isMeasure {
		// The measure's command may also be a check. Leave the command out, so that this run does not count as a run of that check.
		r.ran = append(r.ran, testrun.Run{ChangedCode: run.ChangedCode})
	} else {
		r.ran = append(r.ran, run)
	}
	return run, ctx.Err()
}

func isNotCode(path string) bool { return !project.AffectsTests(path) }

// recordWrites adds to evidence which files differ between two scans.
func (r *auditRun) recordWrites(evidence *testrun.Run, before, after scan) {
	if wrote := changedPaths(before, after); len(wrote) > 0 {
		evidence.Before = before.Fingerprint
		evidence.Wrote = pathsForStorage(wrote)
		evidence.Created = pathsForStorage(slices.DeleteFunc(wrote, before.Holds))
	}
}

// pathsForStorage shortens a list of paths for storage. It returns nil for an empty list.
func pathsForStorage(paths []string) []string {
	return append([]string(nil), paths[:min(len(paths), maxPaths)]...)
}

// dirOf returns the folder of the project whose tests c runs.
func (r *auditRun) dirOf(c command) string {
	if c.author == testrun.ByProject {
		return c.found.Dir
	}
	return r.Workspace.Prefix()
}

// absolutePathOf returns the absolute form of a path that a command names. A relative path starts at the workspace's root.
func (a *Auditor) absolutePathOf(named string) string {
	named = workspace.ExpandHome(named)
	if filepath.IsAbs(named) {
		return named
	}
	return filepath.Join(a.Workspace.Root(), named)
}
