package audit

import (
	"context"
	"fmt"
	"maps"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"pi-goal/audit/internal/proof"
	"pi-goal/goal"
	"pi-goal/internal/project"
	"pi-goal/internal/scratch"
	"pi-goal/internal/text"
	"pi-goal/internal/workspace"
)

// tryInCopy adds a trial to the runs of c: an earlier one that still holds, or else a new one.
// A trial that cannot be made is no error: it says why.
func (r *auditRun) tryInCopy(ctx context.Context, kind goal.TrialKind, c command) error {
	trial, isKnown := r.earlierTrial(kind, c)
	if !isKnown {
		var err error
		if trial, err = r.makeTrial(ctx, kind, c); err != nil {
			return err
		}
		stored := trial
		stored.Tests = forStorage(trial.Tests)
		if kind == goal.OnBaseline {
			stored.Tests = forStorageAsBefore(trial.Tests)
		}
		r.Goal.RecordTrial(stored)
		r.event.Proof.Trials = append(r.event.Proof.Trials, stored)
	}
	r.runsOf(c).trials[kind] = trial
	return nil
}

func (r *auditRun) momentForTrial(kind goal.TrialKind, c command) proof.Moment {
	if kind == goal.OnBaseline {
		return r.momentFor(c, r.Goal.Baseline.ID)
	}
	return r.momentFor(c, r.now.exact)
}

func (r *auditRun) earlierTrial(kind goal.TrialKind, c command) (_ goal.Trial, stillHolds bool) {
	trial, isMade := r.Goal.LastTrial(kind, c.text)
	return trial, isMade && r.momentForTrial(kind, c).TrialStands(trial)
}

func (r *auditRun) makeTrial(ctx context.Context, kind goal.TrialKind, c command) (goal.Trial, error) {
	trial := goal.Trial{Kind: kind, Command: c.text, Exit: -1, NotMade: r.whyNoTrial(ctx, c)}
	if trial.NotMade != "" {
		return trial, nil
	}
	trial.Key = r.momentForTrial(kind, c).Key
	trial.Activity = r.activity
	r.Progress("copying the project, to test " + kind.Files())
	copied, err := r.prepareCopy(ctx, kind)
	if err != nil {
		trial.NotMade = "no copy could be made: " + text.Line(r.withoutLocalPaths(err.Error()), maxProblem)
		return trial, ctx.Err()
	}
	r.Progress(fmt.Sprintf("on %s: %s", kind.Files(), text.Line(c.text, maxQuoted)))
	tree := r.currentTree(ctx, r.now)
	if kind == goal.OnBaseline || kind == goal.OnOriginalTests {
		tree = r.originalTree(ctx)
	}
	script := r.environmentIn(copied) + copied.Relocate(r.withRealPaths(c.script(tree, r.Workspace.Prefix())))
	done, err := r.execute(ctx, c, script, copied.Root, tree)
	if err != nil {
		return trial, err
	}
	if done.problem != "" && !done.timedOut {
		trial.NotMade = done.problem
		return trial, nil
	}
	trial.Exit = done.exit
	trial.TimedOut = done.timedOut
	trial.Time = done.time
	trial.Tests = testResultsOf(c, done, tree)
	trial.Output = keptOutput(done)
	if runOfTrial(trial).ShowsTests() && trial.Passed() {
		trial.Output = text.Tail(done.output, shortOutput)
	}
	trial.Doubt = r.doubtAbout(ctx, trial, done, copied)
	return trial, nil
}

// whyNoTrial says why a command must not, or cannot, run in a copy, or is empty.
func (r *auditRun) whyNoTrial(ctx context.Context, c command) string {
	why := r.whyNeverInCopy(ctx, c)
	if why == "" && !r.canRun(c) {
		return "the worker made no tool call"
	}
	return why
}

// whyNeverInCopy gives the reasons that no tool call of the worker's would remove.
func (r *auditRun) whyNeverInCopy(ctx context.Context, c command) string {
	switch {
	case r.Goal.NoTrials || r.Copier == nil:
		return "trials are turned off"
	case r.ShellReplaced:
		return "bash has been replaced, and may not reach a copy on this machine"
	case r.currentChanges(ctx).problem != "":
		return "there is no baseline"
	}
	reach := r.reachOf(ctx, c.text)
	if reach.Installs != "" {
		return fmt.Sprintf("it installs the project (%s), and would point an environment at the copy", text.Line(reach.Installs, maxQuoted))
	}
	// With --keep-tests the user has asked for trials of their commands, whatever else those do.
	isWanted := r.Goal.KeepTests && c.author != goal.ByWorker
	if reach.ReachesOut != "" && !isWanted {
		return fmt.Sprintf("it names %s, and a copy isolates only files", reach.ReachesOut)
	}
	return ""
}

// reachOf follows commands through the scripts as they are now and as they were, since a copy may hold either.
func (r *auditRun) reachOf(ctx context.Context, commands ...string) project.Reach {
	dir := r.Workspace.Prefix()
	reach := project.Trace(r.originalTree(ctx), dir, commands...)
	return reach.Join(project.Trace(r.currentTree(ctx, r.now), dir, commands...))
}

func (r *auditRun) prepareCopy(ctx context.Context, kind goal.TrialKind) (scratch.Copy, error) {
	replacements, err := r.replacementsFor(ctx, kind)
	if err != nil {
		return scratch.Copy{}, err
	}
	return r.Copier.PrepareCopy(ctx, r.now.Snapshot, replacements, r.Goal.SetAt)
}

// withRealPaths spells out the ways in which a script may name the workspace other than by its real path.
func (r *auditRun) withRealPaths(script string) string {
	root := r.Workspace.Root()
	spellings := []string{r.Goal.Dir, filepath.Join(root, r.Workspace.Prefix())}
	home, _ := os.UserHomeDir()
	if inner, err := filepath.Rel(home, root); err == nil && filepath.IsLocal(inner) {
		for _, name := range []string{"~", "$HOME", "${HOME}", `"$HOME"`} {
			spellings = append(spellings, name+"/"+inner, root)
		}
	}
	return strings.NewReplacer(spellings...).Replace(script)
}

func (r *auditRun) withoutLocalPaths(message string) string {
	cache, _ := os.UserCacheDir()
	return strings.NewReplacer(r.Workspace.Root()+"/", "", cache+"/", "the cache's ").Replace(message)
}

// environmentIn returns shell lines that keep the host's environment from leading out of the copy.
func (r *auditRun) environmentIn(copied scratch.Copy) string {
	values := map[string]string{}
	for _, variable := range os.Environ() {
		name, value, _ := strings.Cut(variable, "=")
		isShellsOwn := name == "PWD" || name == "OLDPWD" || name == "_"
		if moved := copied.Relocate(value); moved != value && !isShellsOwn && shellName.MatchString(name) {
			values[name] = moved
		}
	}
	// A folder of build output that is shared with the workspace would be left holding the copy's code.
	if os.Getenv("CARGO_TARGET_DIR") != "" || r.hasFile("Cargo.toml") {
		values["CARGO_TARGET_DIR"] = filepath.Join(copied.Root, "target")
	}
	// uv would install the copy into the project's environment, which may lie outside the project.
	if r.hasFile("pyproject.toml") {
		values["UV_NO_SYNC"] = "1"
	}
	// A package that is installed as editable, in an environment elsewhere, would load the workspace's code.
	if roots := project.PythonRoots(treeOf(r.Workspace, r.now.Snapshot, nil)); len(roots) > 0 {
		var entries []string
		for _, root := range roots {
			entries = append(entries, filepath.Join(copied.Root, root))
		}
		inherited := filepath.SplitList(copied.Relocate(os.Getenv("PYTHONPATH")))
		values["PYTHONPATH"] = strings.Join(slices.Concat(inherited, entries), string(os.PathListSeparator))
	}
	var lines strings.Builder
	for _, name := range slices.Sorted(maps.Keys(values)) {
		fmt.Fprintf(&lines, "export %s=%s\n", name, text.QuoteShell(values[name]))
	}
	return lines.String()
}

var shellName = regexp.MustCompile(`^[A-Za-z_]\w*$`)

func (r *auditRun) hasFile(base string) bool {
	return slices.ContainsFunc(r.now.Files, func(file workspace.File) bool { return path.Base(file.Path) == base })
}

// doubtAbout says why a trial may have tested other files than it was meant to, or is empty.
func (r *auditRun) doubtAbout(ctx context.Context, trial goal.Trial, done execution, copied scratch.Copy) string {
	if done.namesWorkspace {
		return "its output names the real project's folder, so it may have tested that"
	}
	isOldCode := trial.Kind == goal.OnBaseline || trial.Kind == goal.OnOriginalCode
	isGreen := trial.Passed() && len(trial.Tests.Failing()) == 0
	if isGreen || !isOldCode {
		return ""
	}
	for _, change := range r.currentChanges(ctx).list {
		if project.ChangesEnvironment(change.Path) {
			return text.Line(change.Path, maxQuoted) + " has changed, so the old code ran on the new packages or data"
		}
	}
	built := project.LoadedBuildOutput(copied.NewerIgnored, r.currentTree(ctx, r.now))
	if built != "" && !r.reachOf(ctx, trial.Command).Builds {
		return "the tests load " + text.Line(built, maxQuoted) + ", which was built from the new code"
	}
	return ""
}
