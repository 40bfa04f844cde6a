package audit

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"pi-goal/goal"
	"pi-goal/internal/project"
	"pi-goal/internal/text"
	"pi-goal/internal/workspace"
)

// How much of a run is kept, in characters or paths. A task's passing check
// keeps little output, because a session holds one for every task.
const (
	longOutput  = 2500
	shortOutput = 500
	maxProblem  = 300
	maxWrote    = 20
)

// A command is a check or a suite, with the terms under which it runs.
type command struct {
	text    string
	author  goal.Author
	timeout goal.Seconds
	isSuite bool
}

func (a *Auditor) checkOf(text string) command {
	check := command{text: text, author: goal.ByWorker, timeout: a.Goal.CheckTimeout}
	if a.Goal.IsUserCheck(text) {
		check.author = goal.ByUser
	}
	return check
}

// isGated reports whether c may run only through the host's shell tool, with its permission gates.
func (a *Auditor) isGated(c command) bool { return c.author != goal.ByUser || a.ShellReplaced }

func (a *Auditor) canRun(c command) bool { return a.InToolCall || !a.isGated(c) }

// script returns what the shell is given. The user's commands run as they were typed.
func (c command) script() string {
	if c.author == goal.ByUser {
		return c.text
	}
	return project.WithStrictPipes(c.text)
}

// An execution is how one command ended, wherever it ran.
type execution struct {
	exit     int
	problem  string // why there is no exit code
	timedOut bool
	time     goal.Seconds
	output   string // all of it, with paths relative to the root that it ran under
}

// execute runs a script on behalf of c, in the folder dir under root. It changes no state.
func (a *Auditor) execute(ctx context.Context, c command, script, root, dir string) (execution, error) {
	began := a.Now()
	result, err := a.Host.Run(ctx, Command{Script: script, Dir: dir, Timeout: c.timeout, Gated: a.isGated(c)})
	if err != nil {
		return execution{}, err
	}
	done := execution{exit: -1, time: goal.Seconds(a.Now().Sub(began).Seconds())}
	// Without the root, a test has the same name in the workspace and in the copy.
	done.output = strings.NewReplacer("file://"+root+"/", "", root+"/", "").Replace(text.Plain(result.Output))
	if result.Exit != nil && result.Problem == "" {
		done.exit = *result.Exit
		return done, ctx.Err()
	}
	done.problem = text.Line(cmp.Or(result.Problem, "no exit code was reported"), maxProblem)
	done.timedOut = done.time >= c.timeout
	return done, ctx.Err()
}

// runInPlace runs a command on the workspace, and moves the audit on to the files that it left.
func (r *auditRun) runInPlace(ctx context.Context, c command) (goal.Evidence, error) {
	r.Progress(text.Line(c.text, maxQuoted))
	done, err := r.execute(ctx, c, c.script(), r.Workspace.Root(), r.Goal.Dir)
	if err != nil {
		return goal.Evidence{}, err
	}
	before := r.now
	r.now = r.scanFiles(ctx)
	evidence := goal.Evidence{
		Command:     c.text,
		Exit:        done.exit,
		Problem:     done.problem,
		TimedOut:    done.timedOut,
		Output:      text.Tail(done.output, longOutput),
		Fingerprint: r.now.Fingerprint,
		ChangedCode: firstFew(slices.DeleteFunc(changedPaths(before, r.now), isNotCode)),
	}
	noteWrites(&evidence, before, r.now)
	evidence.Tests = testResultsOf(c, done, func(f project.Failure) bool { return r.currentChanges(ctx).isInNewTest(ctx, f) })
	evidence.NoTests = evidence.Passed() && evidence.Tests.IsKnown() && !evidence.Tests.RanTests()
	if c.author == goal.ByWorker && r.now.problem == "" {
		evidence.Unseen = firstFew(r.unseenPaths(ctx, c.text, r.now))
	}
	isTaskCheck := c.author == goal.ByWorker && c.text != r.Goal.Offer
	if isTaskCheck && evidence.Passed() {
		evidence.Output = text.Tail(evidence.Output, shortOutput)
	}
	r.ran = append(r.ran, evidence)
	return evidence, ctx.Err()
}

// runSettled runs a command, and again if it passed while source or tests changed.
func (r *auditRun) runSettled(ctx context.Context, c command) (goal.Evidence, error) {
	before := r.now
	first, err := r.runInPlace(ctx, c)
	if err != nil || !first.Passed() || len(first.ChangedCode) == 0 {
		return first, err
	}
	second, err := r.runInPlace(ctx, c)
	// Only the second run is stored, so it answers for what both wrote.
	noteWrites(&second, before, r.now)
	return second, err
}

func isNotCode(path string) bool { return !project.AffectsTests(path) }

// noteWrites adds to evidence which files differ between two scans.
func noteWrites(evidence *goal.Evidence, before, after scan) {
	if wrote := changedPaths(before, after); len(wrote) > 0 {
		evidence.Before = before.Fingerprint
		evidence.Wrote = firstFew(wrote)
		evidence.Created = firstFew(slices.DeleteFunc(wrote, before.Holds))
	}
}

// firstFew returns as many paths as are worth storing, or nil for none.
func firstFew(paths []string) []string {
	return append([]string(nil), paths[:min(len(paths), maxWrote)]...)
}

// changedPaths lists the files that are known to differ between two scans.
func changedPaths(before, after scan) []string {
	if before.problem != "" || after.problem != "" || before.Fingerprint == after.Fingerprint {
		return nil
	}
	return workspace.Paths(workspace.Compare(before.Files, after.Files))
}
