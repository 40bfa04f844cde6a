package audit

import (
	"cmp"
	"context"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"pi-goal/goal"
	"pi-goal/internal/project"
	"pi-goal/internal/runner"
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

// maxOutput is the length at which a host that does not say so has cut an output.
const maxOutput = 8_000_000

// A command is a check or a suite, with the terms under which it runs.
type command struct {
	text    string
	author  goal.Author
	timeout goal.Seconds
	isSuite bool
	found   project.Suite // zero unless the command is the project's own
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

func (a *Auditor) suiteCommand(s suite, text string) command {
	return command{text: text, author: s.Author(), timeout: a.Goal.CheckTimeout, isSuite: true, found: s.found}
}

// script returns what the shell is given. tree holds the scripts that the command will find.
func (c command) script(tree project.Tree, dir string) string {
	script := c.text
	if c.isSuite {
		script = project.WithSwitches(tree, dir, script, c.found)
	}
	if c.author == goal.ByUser {
		return script
	}
	return project.WithStrictPipes(script)
}

// An execution is how one command ended, wherever it ran.
type execution struct {
	exit     int
	problem  string // why there is no exit code
	timedOut bool
	time     goal.Seconds
	// output is all of it as people read it, with paths relative to the root that it ran under.
	output string
	isCut  bool // the host has left out its beginning
	// namesWorkspace says that it ran in the copy, and its output has the path of a file of the real project.
	namesWorkspace bool
	steps          project.Steps
	report         runner.Report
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
	done := execution{exit: -1, time: goal.Seconds(r.Now().Sub(began).Seconds()), isCut: result.Cut || len(result.Output) >= maxOutput}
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
	done.output = text.Plain(runner.Shown(printed))
	done.steps = project.Trace(tree, r.Workspace.Prefix(), c.text).Steps
	done.report = runner.Read(runner.Output{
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
	_, rest, _ := strings.Cut(output, r.Workspace.Root()+"/")
	for after := range strings.SplitSeq(rest, r.Workspace.Root()+"/") {
		if _, isFile := r.now.Find(leadingPath.FindString(after)); isFile {
			return true
		}
	}
	return false
}

var leadingPath = regexp.MustCompile(`^[^\s:'",)]+`)

// A placeRun is one run on the workspace.
type placeRun struct {
	execution
	// evidence holds the whole of the runner's results, which are too large to store.
	evidence      goal.Evidence
	before, after scan
	// isOutdated says that files which the run depends on have changed since it began.
	isOutdated bool
}

// runInPlace runs a command on the workspace, and moves the audit on to the files that it left.
func (r *auditRun) runInPlace(ctx context.Context, c command) (placeRun, error) {
	r.Progress(text.Line(c.text, maxQuoted))
	tree := r.currentTree(ctx, r.now)
	done, err := r.execute(ctx, c, c.script(tree, r.Workspace.Prefix()), r.Workspace.Root(), tree)
	if err != nil {
		return placeRun{}, err
	}
	before := r.now
	r.now = r.scanFiles(ctx)
	r.outdateRuns(ctx, c, before)
	evidence := goal.Evidence{
		Command:     c.text,
		Exit:        done.exit,
		Problem:     done.problem,
		TimedOut:    done.timedOut,
		Output:      text.Tail(done.output, longOutput),
		Fingerprint: r.now.Fingerprint,
		ChangedCode: firstFew(slices.DeleteFunc(changedPaths(before, r.now), isNotCode)),
		Tests:       testResultsOf(c, done, tree),
	}
	if r.now.exact != r.now.Fingerprint {
		evidence.Files = r.now.exact
	}
	noteWrites(&evidence, before, r.now)
	evidence.NoTests = evidence.Passed() && evidence.Tests.IsKnown() && !evidence.Tests.RanTests()
	if c.author == goal.ByWorker && r.now.problem == "" {
		evidence.Unseen = firstFew(r.unseenPaths(ctx, c.text, r.now))
	}
	r.ran = append(r.ran, evidence)
	return placeRun{execution: done, evidence: evidence, before: before, after: r.now}, ctx.Err()
}

// runCheck runs a check in place, and returns its evidence as it is stored.
func (r *auditRun) runCheck(ctx context.Context, c command) (goal.Evidence, error) {
	run, err := r.runInPlace(ctx, c)
	evidence := run.evidence
	evidence.Tests = forStorage(evidence.Tests)
	isTaskCheck := c.author == goal.ByWorker && c.text != r.Goal.Offer
	if isTaskCheck && evidence.Passed() {
		evidence.Output = text.Tail(evidence.Output, shortOutput)
	}
	return evidence, err
}

// runSettled runs a check, and again if it passed while source or tests changed.
func (r *auditRun) runSettled(ctx context.Context, c command) (goal.Evidence, error) {
	before := r.now
	first, err := r.runCheck(ctx, c)
	if err != nil || !first.Passed() || len(first.ChangedCode) == 0 {
		return first, err
	}
	second, err := r.runCheck(ctx, c)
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
	if before.problem != "" || after.problem != "" || before.exact == after.exact {
		return nil
	}
	return workspace.Paths(workspace.Compare(before.Files, after.Files))
}
