package audit

import (
	"context"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"

	"pi-goal/audit/internal/proof"
	"pi-goal/internal/hashes"
	"pi-goal/internal/project"
	"pi-goal/internal/testrun"
	"pi-goal/internal/text"
	"pi-goal/internal/workspace"
	"pi-goal/internal/workspace/scratch"
	"pi-goal/view"
)

// tryInCopy adds a trial, which is a run in a copy of the project, to the runs of c.
// It reuses an earlier trial if that is still valid.
// If no trial can be made, that is not an error: the added run has a cause that says why.
func (r *auditRun) tryInCopy(ctx context.Context, place testrun.Place, c command) error {
	runs := r.runsOf(c)
	isRepeat := runs.has(place)
	trial, stillHolds := r.earlierTrial(place, c)
	if stillHolds && !isRepeat {
		runs.list = append(runs.list, trial)
		return nil
	}
	trial, err := r.makeTrial(ctx, place, c)
	if err != nil {
		return err
	}
	trial.Command = c.text
	trial.Place = place
	runs.list = append(runs.list, trial)
	// Store only the first trial.
	// A repeat only looks for a flaky test, whose failure must not become the result on the original files.
	if !isRepeat {
		r.Goal.Tests.RecordTrial(forStorage(trial))
		r.event.Proof.Trials = append(r.event.Proof.Trials, forStorage(trial))
	}
	return nil
}

func (r *auditRun) conditionsForTrial(place testrun.Place, c command) proof.Conditions {
	if place == testrun.OnBaseline {
		return r.conditionsFor(c, hashes.Exact(r.Goal.Origin.Baseline.Kept))
	}
	return r.conditionsFor(c, r.now.exact)
}

func (r *auditRun) earlierTrial(place testrun.Place, c command) (_ testrun.Run, stillHolds bool) {
	trial, isMade := r.Goal.Tests.LastTrial(place, c.text)
	return trial, isMade && r.conditionsForTrial(place, c).CanReuseTrial(trial)
}

func (r *auditRun) makeTrial(ctx context.Context, place testrun.Place, c command) (testrun.Run, error) {
	if why := r.whyNoTrial(ctx, c); why.Exists() {
		return testrun.Run{Cause: why}, nil
	}
	if !r.canRun(c) {
		return testrun.Run{Cause: testrun.Cause{Kind: testrun.NoCall}}, nil
	}
	r.Progress("copying the project, to test " + view.FilesOfTrial(place))
	copied, err := r.prepareCopy(ctx, place)
	if err != nil {
		return testrun.Run{Cause: testrun.Cause{Kind: testrun.NoCopy, Detail: text.Line(r.withoutLocalPaths(err.Error()), maxProblem)}}, ctx.Err()
	}
	if isSeen, err := r.shellCanAccess(ctx, copied); err != nil || !isSeen {
		return testrun.Run{Cause: testrun.Cause{Kind: testrun.ShellElsewhere}}, err
	}
	r.Progress(fmt.Sprintf("on %s: %s", view.FilesOfTrial(place), text.Line(c.text, maxQuoted)))
	tree := r.currentTree(ctx, r.now)
	if place == testrun.OnBaseline || place == testrun.OnOriginalTests {
		tree = r.originalTree(ctx)
	}
	trial, err := r.execute(ctx, c, tree, &copied)
	trial.Fingerprint = hashes.Fingerprint(r.conditionsForTrial(place, c).Files)
	if trial.ShowsTests() && trial.Passed() {
		trial.Output = text.Tail(trial.Output, shortOutput)
	}
	isOldCode := place == testrun.OnBaseline || place == testrun.OnOriginalCode
	if isOldCode && trial.IsRed() && !trial.Doubt.Exists() {
		trial.Doubt = r.doubtAboutOldCode(ctx, c, copied)
	}
	return trial, err
}

// shellCanAccess reports whether the host's shell can access the copy. A replaced shell may run on another machine.
func (r *auditRun) shellCanAccess(ctx context.Context, copied scratch.Copy) (bool, error) {
	if !r.ShellReplaced {
		return true, nil
	}
	script := "test -d " + text.QuoteShell(copied.Root)
	result, err := r.Host.Run(ctx, Command{Script: script, Bare: project.Invocation{Script: script}, Dir: r.Goal.Origin.Dir, Timeout: r.Goal.CheckTimeout, Gated: true})
	if result.Unreachable {
		return false, errShellUnreachable
	}
	return result.Exit != nil && *result.Exit == 0, err
}

// whyNoTrial says why a command must not run in a copy, whether or not the worker makes a tool call. It is zero if it may.
func (r *auditRun) whyNoTrial(ctx context.Context, c command) testrun.Cause {
	switch {
	case r.Goal.Tests.Unsafe != "":
		return r.unsafe()
	case r.Goal.NoTrials || r.Copier == nil:
		return testrun.Cause{Kind: testrun.NoTrials}
	case r.currentChanges(ctx).problem != "":
		return testrun.Cause{Kind: testrun.NoBaseline}
	}
	reach := r.reachOf(ctx, c.text)
	if reach.Installs != "" {
		return testrun.Cause{Kind: testrun.Installs, Detail: text.Line(reach.Installs, maxQuoted)}
	}
	// With --keep-tests the user has asked for trials of their commands, whatever else those do.
	isWanted := r.Goal.KeepTests && c.author != testrun.ByWorker
	if reach.ReachesOut != "" && !isWanted {
		return testrun.Cause{Kind: testrun.ReachesOut, Detail: reach.ReachesOut}
	}
	return testrun.Cause{}
}

// reachOf follows commands through the scripts as they are now and as they were, since a copy may hold either.
func (r *auditRun) reachOf(ctx context.Context, commands ...string) project.Reach {
	dir := r.Workspace.Prefix()
	reach := project.Trace(r.originalTree(ctx), dir, commands...)
	return reach.Join(project.Trace(r.currentTree(ctx, r.now), dir, commands...))
}

func (r *auditRun) prepareCopy(ctx context.Context, place testrun.Place) (scratch.Copy, error) {
	replacements, err := r.replacementsFor(ctx, place)
	if err != nil {
		return scratch.Copy{}, err
	}
	return r.Copier.PrepareCopy(ctx, r.now.Snapshot, replacements, r.Goal.Origin.At)
}

// withRealPaths rewrites the paths in a script that reach the workspace through a link or the home folder, so that they use its
// real path.
func (r *auditRun) withRealPaths(script string) string {
	root := r.Workspace.Root()
	script = withoutAliases(script, workspace.Aliases(root, append(absolutePath.FindAllString(script, -1), r.Goal.Origin.Dir)...))
	var spellings []string
	home, _ := os.UserHomeDir()
	if inner, err := filepath.Rel(workspace.RealPath(home), root); err == nil && filepath.IsLocal(inner) {
		for _, name := range []string{"~", "$HOME", "${HOME}", `"$HOME"`} {
			spellings = append(spellings, name+"/"+filepath.ToSlash(inner), filepath.ToSlash(root))
		}
	}
	return strings.NewReplacer(spellings...).Replace(script)
}

var absolutePath = regexp.MustCompile(`(\b[A-Za-z]:)?[/\\][^\s'":;&|<>()]+`)

// withRealRoot rewrites an output to use the workspace's real path.
// A shell that entered the workspace through a link prints the link's path.
func (r *auditRun) withRealRoot(output string) string {
	return withoutAliases(output, workspace.Aliases(r.Workspace.Root(), os.Getenv("PWD")))
}

func withoutAliases(s string, aliases []workspace.Alias) string {
	for _, alias := range aliases {
		s = text.MoveFolder(s, alias.Path, alias.Real)
	}
	return s
}

func (r *auditRun) withoutLocalPaths(message string) string {
	cache, _ := os.UserCacheDir()
	const separator = string(filepath.Separator)
	return strings.NewReplacer(
		r.Workspace.Root()+separator, "",
		workspace.RealPath(cache)+separator, "the cache's ",
		workspace.RealPath(os.TempDir())+separator, "the temporary folder's ",
	).Replace(message)
}

// environmentIn returns the variables to override, so that a command in the copy does not use or change the workspace.
func (r *auditRun) environmentIn(copied scratch.Copy) map[string]string {
	values := map[string]string{}
	for _, variable := range os.Environ() {
		name, value, _ := strings.Cut(variable, "=")
		isShellsOwn := name == "PWD" || name == "OLDPWD" || name == "_"
		moved := copied.Relocate(value)
		switch {
		case moved == value, isShellsOwn, !shellName.MatchString(name):
		case runtime.GOOS == "windows" && strings.EqualFold(name, "PATH"):
			values["PATH"] = text.GitBashPath(filepath.SplitList(moved))
		default:
			values[name] = moved
		}
	}
	// If the copy shared its build folder with the workspace, that folder would be left with a build of the copy's code.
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
	return values
}

var shellName = regexp.MustCompile(`^[A-Za-z_]\w*$`)

func (r *auditRun) hasFile(base string) bool {
	return slices.ContainsFunc(r.now.Files, func(file workspace.File) bool { return path.Base(file.Path) == base })
}

// doubtAboutOldCode says why a failure of the original code may be caused by something that the work has installed or built.
// It is zero if nothing suggests that.
func (r *auditRun) doubtAboutOldCode(ctx context.Context, c command, copied scratch.Copy) testrun.Cause {
	for _, change := range r.currentChanges(ctx).list {
		if project.ChangesEnvironment(change.Path) {
			return testrun.Cause{Kind: testrun.EnvironmentChanged, Detail: text.Line(change.Path, maxQuoted)}
		}
	}
	built := project.LoadedBuildOutput(copied.NewerIgnored, r.currentTree(ctx, r.now))
	if built != "" && !r.reachOf(ctx, c.text).Builds {
		return testrun.Cause{Kind: testrun.BuiltFromNewCode, Detail: text.Line(built, maxQuoted)}
	}
	return testrun.Cause{}
}
