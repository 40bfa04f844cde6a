package audit

import (
	"context"
	"path"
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

// A command is a check, a suite or the measure, with the terms under which it runs.
type command struct {
	text      string
	author    goal.Author
	timeout   goal.Seconds
	isSuite   bool
	isMeasure bool
	found     project.Suite // zero unless the command is the project's own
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
	if c.isMeasure {
		return project.WithPipeFailures(script)
	}
	if c.isSuite {
		invocation := project.WithSwitches(tree, dir, script, c.found, c.author != goal.ByUser)
		script = invocation.Script
		for name, value := range invocation.Env {
			script = "export " + name + "='" + strings.ReplaceAll(value, "'", `'\''`) + "'\n" + script
		}
	}
	if c.author == goal.ByUser {
		return script
	}
	return project.WithStrictPipes(script)
}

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
		Output:      keptOutput(done),
		Fingerprint: r.now.Fingerprint,
		ChangedCode: firstFew(slices.DeleteFunc(changedPaths(before, r.now), isNotCode)),
		Tests:       testResultsOf(c, done, tree),
	}
	if r.now.exact != r.now.Fingerprint {
		evidence.Files = r.now.exact
	}
	r.noteWrites(&evidence, before, r.now)
	evidence.NoTests = evidence.Passed() && evidence.Tests.IsKnown() && !evidence.Tests.RanTests()
	if c.author == goal.ByWorker && r.now.problem == "" {
		evidence.Unseen = firstFew(r.unseenPaths(ctx, c.text, r.now, done.began))
	}
	if c.isMeasure {
		// The same command may be a check too, and this run must not stand for that.
		r.ran = append(r.ran, goal.Evidence{ChangedCode: evidence.ChangedCode})
	} else {
		r.ran = append(r.ran, evidence)
	}
	return placeRun{execution: done, evidence: evidence, before: before, after: r.now}, ctx.Err()
}

// keptOutput is the part of a command's output that is stored.
func keptOutput(done execution) string {
	if done.exit == 0 {
		return text.Tail(done.output, longOutput)
	}
	return text.Excerpt(done.output, longOutput)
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
	r.noteWrites(&second, before, r.now)
	return second, err
}

func isNotCode(path string) bool { return !project.AffectsTests(path) }

// noteWrites adds to evidence which files differ between two scans.
func (r *auditRun) noteWrites(evidence *goal.Evidence, before, after scan) {
	if wrote := changedPaths(before, after); len(wrote) > 0 {
		if r.Goal.KeepBest {
			evidence.MayBeEdits = firstFew(r.mayBeEdits(wrote, before))
		}
		evidence.Before = before.Fingerprint
		evidence.Wrote = firstFew(wrote)
		evidence.Created = firstFew(slices.DeleteFunc(wrote, before.Holds))
	}
}

// mayBeEdits leaves out of the files that changed during a run those that are taken for its output.
// A new file that is neither code nor prose is, but only before the work. Else no first round could be undone in a project that leaves such files about.
func (r *auditRun) mayBeEdits(wrote []string, before scan) []string {
	return slices.DeleteFunc(r.withoutVolatile(slices.Clone(wrote)), func(name string) bool {
		isFirstOutput := r.isBeforeWork && !before.Holds(name) && isNotCode(name) && !project.IsProse(name)
		return isFirstOutput || project.IsLitter(name) || project.IsOutputFolder(path.Dir(name))
	})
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
