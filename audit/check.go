package audit

import (
	"cmp"
	"context"
	"slices"

	"pi-goal/audit/internal/findings"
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

// isGated reports whether command may run only through the host's shell tool, with its permission gates.
func (a *Auditor) isGated(command string) bool {
	return !a.Goal.IsUserCheck(command) || a.ShellReplaced
}

// runCheck runs a command on the files that before describes. It changes no
// state, and returns the evidence and the files as the command left them.
func (a *Auditor) runCheck(ctx context.Context, command string, before scan) (goal.Evidence, scan, error) {
	byUser := a.Goal.IsUserCheck(command)
	script := command
	if !byUser {
		script = project.WithStrictPipes(command)
	}
	a.Progress(text.Line(command, maxQuoted))
	began := a.Now()
	result, err := a.Host.Run(ctx, Command{Script: script, Dir: a.Goal.Dir, Timeout: a.Goal.CheckTimeout, Gated: a.isGated(command)})
	if err != nil {
		return goal.Evidence{}, before, err
	}
	evidence := evidenceOf(command, result)
	evidence.TimedOut = evidence.Problem != "" && a.Now().Sub(began) >= a.Goal.CheckTimeout.Duration()
	isTaskCheck := !byUser && command != a.Goal.Offer
	if isTaskCheck && evidence.Passed() {
		evidence.Output = text.Tail(evidence.Output, shortOutput)
	}
	after := a.scanFiles(ctx)
	evidence.Fingerprint = after.Fingerprint
	evidence.ChangedCode = firstFew(slices.DeleteFunc(changedPaths(before, after), isNotCode))
	noteWrites(&evidence, before, after)
	if !byUser && after.problem == "" {
		evidence.Unseen = firstFew(a.unseenPaths(ctx, command, after))
	}
	return evidence, after, ctx.Err()
}

func isNotCode(path string) bool { return !project.AffectsTests(path) }

// noteWrites adds to evidence which files differ between two scans.
func noteWrites(evidence *goal.Evidence, before, after scan) {
	if wrote := changedPaths(before, after); len(wrote) > 0 {
		evidence.Before = before.Fingerprint
		evidence.Wrote = firstFew(wrote)
	}
}

// firstFew returns as many paths as are worth storing, or nil for none.
func firstFew(paths []string) []string {
	return append([]string(nil), paths[:min(len(paths), maxWrote)]...)
}

// evidenceOf keeps what matters of a command's result.
func evidenceOf(command string, result Result) goal.Evidence {
	output := text.Plain(result.Output)
	evidence := goal.Evidence{Command: command, Exit: -1, Output: text.Tail(output, longOutput)}
	if result.Exit == nil || result.Problem != "" {
		evidence.Problem = text.Line(cmp.Or(result.Problem, "no exit code was reported"), maxProblem)
		return evidence
	}
	evidence.Exit = *result.Exit
	evidence.NoTests = evidence.Passed() && findings.RanNoTests(output)
	return evidence
}

// changedPaths lists the files that are known to differ between two scans.
func changedPaths(before, after scan) []string {
	if before.problem != "" || after.problem != "" || before.Fingerprint == after.Fingerprint {
		return nil
	}
	var paths []string
	for _, change := range workspace.Compare(before.Files, after.Files) {
		paths = append(paths, change.Path)
	}
	return paths
}
